"""Call a learner's answer, and encode what it did as a reply. No expected value comes here."""

import json
import pickle
import warnings
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import astuple, replace
from difflib import get_close_matches
from traceback import walk_tb
from typing import Any

from cflesson.checking.exercise import Function
from cflesson.checking.protocol import Ask, Reply, Request
from cflesson.checking.runner.console import CappedOutput, non_interactive
from cflesson.checking.runner.isolation import copied_variables, read_only, restored_files
from cflesson.checking.runner.library_use import LibraryWatch, may_call_library
from cflesson.checking.runner.pandas_3_rules import answer_warnings
from cflesson.checking.runner.repairs import ParsedAnswer, numbered_line, try_altered
from cflesson.checking.runner.static_checks import static_findings
from cflesson.checking.runner.stubs import is_stub
from cflesson.checking.runner.tracing import LineCounter, TooManyLines, caught_exceptions
from cflesson.checking.time_limit import Clock, OutOfTime, WallClock
from cflesson.checking.values import encode

_SPARE_LINES = 220  # Libraries take a few other branches on a large input.


def ask_in_process(namespace: dict[str, Any]) -> Ask:
    """A way to call the answers in `namespace`, in this process."""
    parsed_answers: dict[str, ParsedAnswer] = {}

    def ask(request: Request) -> Reply:
        reply = Reply.parse(handle_request(namespace, request, parsed_answers, WallClock()))
        return replace(reply, seconds=request.seconds)

    return ask


def handle_request(
    namespace: dict[str, Any],
    request: Request,
    parsed_answers: dict[str, ParsedAnswer],
    clock: Clock,
) -> str:
    """Carry out `request` on a notebook's `namespace`; the result is for `Reply.parse`.

    `parsed_answers` keeps what was read of each answer's source, from one request to the next.
    """
    if request.name not in namespace:
        return json.dumps({"state": "missing"})
    if is_stub(namespace[request.name]):
        return json.dumps({"state": "blank"})
    reply: dict[str, Any] = {"state": "answered", "outcomes": [], "warnings": []}
    is_altered = request.repairs or request.trace == "numbers"
    try:
        with (
            copied_variables(namespace, request.name),
            read_only() if is_altered else restored_files(),
            clock.limit(request.seconds),
        ):
            value = namespace[request.name]
            if request.name not in parsed_answers:
                parsed_answers[request.name] = ParsedAnswer(request.name, namespace)
            if is_altered:
                try_altered(parsed_answers[request.name], request, reply, clock)
            elif request.trace == "faults":
                reply["outcomes"] = [
                    _first_caught_exception(value, call, namespace) for call in request.calls
                ]
                reply["findings"] = list(
                    map(astuple, static_findings(parsed_answers[request.name]))
                )
                reply["methods"] = parsed_answers[request.name].methods
            elif request.trace == "lines":
                reply["outcomes"] = [_runs_no_loop(value, request.calls, namespace)]
            elif request.calls:
                _call_each(value, parsed_answers[request.name], request, reply)
            else:
                reply["outcomes"].append({"value": encode(value)})
    except (OutOfTime, KeyboardInterrupt) as error:
        reply |= {"state": "timeout", "line": last_learner_line(error, namespace)}
    except Exception as error:
        reply |= {"state": "error", "message": f"`{request.name}` could not be read: {error!r}"}
    return json.dumps(reply)


def last_learner_line(error: BaseException, namespace: dict[str, Any]) -> str:
    """The last line of the learner's own code that `error` passed through, with its number."""
    line, trace = "", error.__traceback__
    while trace:
        if trace.tb_frame.f_globals is namespace:
            code = trace.tb_frame.f_code  # A loop's jump back has no line: take the one before it.
            numbers = [n for start, _, n in code.co_lines() if n and start <= trace.tb_lasti]
            line = numbered_line(code.co_filename, numbers[-1] if numbers else code.co_firstlineno)
        trace = trace.tb_next
    return line


def _call_each(
    function: object, parsed: ParsedAnswer, request: Request, reply: dict[str, Any]
) -> None:
    if not callable(function):
        message = (
            f"`{request.name}` should be a function, but it now holds a value of type "
            f"{type(function).__name__}. Is the name used again for a variable? Rename the "
            "variable, then run the cell with your function again."
        )
        reply |= {"state": "error", "message": message}
        return

    def note_warning(message: object, category: type, *_: object, **__: object) -> None:
        if category.__name__ not in reply["warnings"]:
            reply["warnings"].append(category.__name__)

    namespace, watch = parsed.namespace, LibraryWatch(request.may_use, _call.__code__)
    # Watching doubles a call's time, so code with no way to the package in sight is spot-checked.
    watched = len(request.calls) if may_call_library(function, namespace) else 1
    with answer_warnings("always"), non_interactive(namespace):
        warnings.showwarning = note_warning
        for place, arguments in enumerate(request.calls):
            watching = watch.watching() if place < watched else nullcontext()
            reply["outcomes"].append(_call(function, pickle.loads(arguments), namespace, watching))
    reply["library_call"] = watch.library_call


def _first_caught_exception(
    function: Function, call: bytes, namespace: dict[str, Any]
) -> dict[str, Any]:
    """The first exception that the learner's own code catches during one call, if any."""
    with (
        answer_warnings("ignore"),
        non_interactive(namespace),
        caught_exceptions(namespace) as caught,
    ):
        _call(function, pickle.loads(call), namespace, nullcontext())
    return _describe_exception(caught[0], namespace) if caught else {}


def _runs_no_loop(
    function: Function, calls: tuple[bytes, ...], namespace: dict[str, Any]
) -> dict[str, Any]:
    """True if each call runs hardly more lines than the last; otherwise, where it was stopped."""
    counter = LineCounter()
    try:
        with answer_warnings("ignore"), non_interactive(namespace), redirect_stdout(CappedOutput()):
            function(*pickle.loads(calls[0]))  # A first call also runs imports, and fills caches.
            for arguments in map(pickle.loads, calls):
                with counter:
                    function(*arguments)
                counter = LineCounter(counter.count + _SPARE_LINES)
    except TooManyLines as error:
        return {"value": False, "line": last_learner_line(error, namespace)}
    except Exception as error:
        return _describe_exception(error, namespace)
    return {"value": True}


def _describe_exception(error: BaseException, namespace: dict[str, Any]) -> dict[str, Any]:
    described = {"raised": type(error).__name__, "message": str(error)}
    if isinstance(error, NameError) and error.name:
        frames = (
            frame for frame, _ in walk_tb(error.__traceback__) if frame.f_globals is namespace
        )
        names = {name for frame in frames for name in frame.f_code.co_varnames} - {error.name}
        described["suggestion"] = "".join(get_close_matches(error.name, names, 1, cutoff=0.8))
    return described | {"line": last_learner_line(error, namespace)}


def _call(
    function: Function,
    arguments: tuple[Any, ...],
    namespace: dict[str, Any],
    watching: AbstractContextManager[None],
) -> dict[str, Any]:
    before, printed = _snapshots(arguments), CappedOutput()
    outcome: dict[str, Any]
    try:
        with redirect_stdout(printed), redirect_stderr(CappedOutput()), watching:
            outcome = {"value": encode(function(*arguments))}
    except (OutOfTime, KeyboardInterrupt):
        raise
    except BaseException as error:
        outcome = _describe_exception(error, namespace)
    changed = [place for place, now in enumerate(_snapshots(arguments)) if now != before[place]]
    return outcome | {"printed": printed.getvalue(), "changed": changed}


def _snapshots(arguments: tuple[Any, ...]) -> list[str]:
    return [repr(encode(argument)) for argument in arguments]  # As text, since NaN != NaN.

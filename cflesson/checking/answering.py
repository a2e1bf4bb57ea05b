"""Call a learner's answer and describe what it did. No expected value ever comes here."""

import dis
import json
import pickle
import warnings
from contextlib import redirect_stderr, redirect_stdout
from itertools import islice
from types import FunctionType
from typing import Any

from cflesson.checking.asking import Ask, Reply, Request
from cflesson.checking.exercise import Function
from cflesson.checking.habits import habits
from cflesson.checking.plain import encode
from cflesson.checking.repairs import Workbench, numbered_line
from cflesson.checking.watching import LibraryWatch, OutOfTime, Printed, time_limit, unattended

_SECONDS_A_REPAIR = 0.5  # A repair can turn a loop into an endless one.
_IDLE_INSTRUCTIONS = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


def ask_directly(namespace: dict[str, Any]) -> Ask:
    """A way to call the answers in `namespace`, in this process."""
    return lambda request: Reply.parse(answer(namespace, request))


def answer(namespace: dict[str, Any], request: Request) -> str:
    """Carry out `request` on a notebook's `namespace`; the result is for `Reply.parse`."""
    if request.name not in namespace:
        return json.dumps({"state": "missing"})
    value = namespace[request.name]
    if is_blank(value):
        return json.dumps({"state": "blank"})
    reply: dict[str, Any] = {"state": "answered", "outcomes": [], "warnings": []}
    try:
        with time_limit(request.seconds):
            if request.repairs:
                _try_repairs(namespace, request, reply["outcomes"])
            elif request.calls:
                _call_each(value, namespace, request, reply)
            else:
                reply["outcomes"].append({"value": encode(value)})
    except (OutOfTime, KeyboardInterrupt) as error:
        reply |= {"state": "timeout", "line": own_line(error, namespace)}
    except Exception as error:
        reply |= {"state": "error", "message": f"`{request.name}` could not be read: {error!r}"}
    return json.dumps(reply)


def is_blank(value: object) -> bool:
    """Is this what the exercise notebook starts with: dots, or a function that does nothing?"""
    if isinstance(value, dict):
        return bool(value) and all(part is ... for part in value.values())
    if isinstance(value, FunctionType):
        return all(
            step.opname in _IDLE_INSTRUCTIONS and ("CONST" not in step.opname or _idle(step.argval))
            for step in dis.get_instructions(value)
        )
    return value is ...


def _idle(constant: object) -> bool:
    return constant is None or constant is ...


def own_line(error: BaseException, namespace: dict[str, Any]) -> str:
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
    function: object, namespace: dict[str, Any], request: Request, reply: dict[str, Any]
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

    watch = LibraryWatch(request.may_use, _call.__code__)
    with warnings.catch_warnings(action="always"), unattended(namespace):
        warnings.showwarning = note_warning
        for arguments in request.calls:
            reply["outcomes"].append(_call(function, pickle.loads(arguments), namespace, watch))
    reply |= {"borrowed": watch.borrowed, **habits(request.name, namespace)}


def _call(
    function: Function, arguments: tuple[Any, ...], namespace: dict[str, Any], watch: LibraryWatch
) -> dict[str, Any]:
    before, printed = _snapshots(arguments), Printed()
    outcome: dict[str, Any]
    try:
        with redirect_stdout(printed), redirect_stderr(Printed()), watch.watching():
            outcome = {"value": encode(function(*arguments))}
    except (OutOfTime, KeyboardInterrupt):
        raise
    except BaseException as error:
        line = own_line(error, namespace)
        outcome = {"raised": type(error).__name__, "message": str(error), "line": line}
    changed = [place for place, now in enumerate(_snapshots(arguments)) if now != before[place]]
    return outcome | {"printed": printed.getvalue(), "changed": changed}


def _try_repairs(namespace: dict[str, Any], request: Request, outcomes: list[Any]) -> None:
    """Call repaired versions of the answer. Each outcome's `message` and `line` say which."""
    bench, quiet = Workbench(request.name, namespace), Printed()
    repairs = islice(bench.repairs(), request.repairs.start, request.repairs.stop)
    with warnings.catch_warnings(action="ignore"), unattended(namespace), redirect_stdout(quiet):
        for repair in repairs:
            described = {"message": repair.advice, "line": bench.line(repair.at)}
            for arguments in request.calls:
                try:
                    with time_limit(_SECONDS_A_REPAIR, _TooSlow):
                        value = encode(bench.function_with(repair)(*pickle.loads(arguments)))
                    outcomes.append(described | {"value": value})
                except (Exception, SystemExit, _TooSlow):
                    outcomes.append({"raised": "an exception"})


class _TooSlow(BaseException):
    """One repair has had its time, though the request as a whole has not."""


def _snapshots(arguments: tuple[Any, ...]) -> list[str]:
    return [repr(encode(argument)) for argument in arguments]  # As text, since NaN != NaN.

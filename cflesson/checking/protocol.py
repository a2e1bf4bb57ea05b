"""All that passes between the judge and an answer: a request out, a reply in JSON back."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from cflesson.checking.time_limit import ANSWER_SECONDS
from cflesson.checking.values import decode

MAX_TEXT_LENGTH = 400
State = Literal["answered", "missing", "blank", "error", "timeout"]


@dataclass(frozen=True)
class Request:
    """Call `name` once for each pickled tuple of arguments; with no `calls`, just read it.

    With `repairs`, make those calls on variants of the answer instead, each made by the repairs of
    these numbers. With `trace`, report the "numbers" worked out on the way, or the "faults" that no
    result shows: the first exception that each call caught, and those that show in the source. With
    "lines", report whether the second call runs about as few lines of Python as the first.
    """

    name: str
    calls: tuple[bytes, ...] = ()
    may_use: tuple[str, ...] = ()
    seconds: float = ANSWER_SECONDS
    repairs: tuple[tuple[int, ...], ...] = ()
    trace: Literal["", "numbers", "faults", "lines"] = ""


@dataclass(frozen=True)
class Finding:
    """A cause: a short name to count it under, what to tell the learner, and where.

    A slip in one person's code has no name, since it is no misconception to reteach.
    """

    name: str
    diagnosis: str
    line: str = ""


@dataclass(frozen=True)
class Outcome:
    """What one call did.

    `raised` is an exception's type, `line` the learner's own line, and `suggestion` a name like one
    that was not defined. `changed` has the places of the arguments that the call changed.
    """

    value: Any = None
    raised: str = ""
    message: str = ""
    line: str = ""
    printed: str = ""
    suggestion: str = ""
    changed: tuple[int, ...] = ()
    numbers: frozenset[float] = frozenset()


@dataclass(frozen=True)
class Reply:
    """What became of a request.

    Unless `state` is "answered", `message` and `line` say what happened instead. After a timeout,
    `outcomes` holds the calls that finished. `library_call` is a function of this package that the
    answer had no leave to call. `findings` are the faults that show in its source, or the repair
    that was tried. `notes` are passed on to a learner whose answer is not right.
    """

    state: State
    outcomes: list[Outcome] = field(default_factory=list)
    message: str = ""
    line: str = ""
    library_call: str = ""
    findings: tuple[Finding, ...] = ()
    warnings: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()  # Those that the answer's source names.
    notes: tuple[str, ...] = ()
    seconds: float = 0  # The time limit that applied, which may not be the one in the request.

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """Read what `runner.call.handle_request` wrote, trusting none of it."""
        try:
            data = json.loads(text)
            if data["state"] not in get_args(State):
                raise ValueError(data["state"])
            return cls(
                data["state"],
                [_outcome(outcome) for outcome in data.get("outcomes", [])],
                _text(data, "message"),
                _text(data, "line"),
                _text(data, "library_call"),
                tuple(map(_finding, data.get("findings", [])[:10])),
                _names(data, "warnings"),
                _names(data, "methods", 100),
            )
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError):
            return cls("error", message="Your answer gave back something that could not be read.")


Ask = Callable[[Request], Reply]


def _outcome(data: dict[str, Any]) -> Outcome:
    texts = [_text(data, key) for key in ("raised", "message", "line", "printed", "suggestion")]
    raised, message, line, printed, suggestion = texts
    changed = tuple(map(int, data.get("changed", [])))
    numbers = frozenset(map(float, data.get("numbers", [])))
    value = decode(data.get("value"))
    return Outcome(value, raised, message, line, printed, suggestion, changed, numbers)


def _finding(parts: list[Any]) -> Finding:
    return Finding(*(str(part)[:MAX_TEXT_LENGTH] for part in parts))


def _text(data: dict[str, Any], key: str) -> str:
    return str(data.get(key, ""))[:MAX_TEXT_LENGTH]


def _names(data: dict[str, Any], key: str, most: int = 10) -> tuple[str, ...]:
    return tuple(str(name)[:80] for name in data.get(key, [])[:most])

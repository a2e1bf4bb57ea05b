"""All that passes between the judge and an answer: a request out, a reply in JSON back."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from cflesson.checking.plain import decode

LONGEST_TEXT = 400
State = Literal["answered", "missing", "blank", "error", "timeout"]


@dataclass(frozen=True)
class Request:
    """Call `name` once for each pickled tuple of arguments; with no `calls`, just read it.

    With `repairs`, make those calls on each of these numbered variants of the answer instead.
    """

    name: str
    calls: tuple[bytes, ...] = ()
    may_use: tuple[str, ...] = ()
    seconds: float = 5
    repairs: range = range(0)


@dataclass(frozen=True)
class Outcome:
    """What one call did. `raised` is an exception's type, and `line` the learner's own line."""

    value: Any = None
    raised: str = ""
    message: str = ""
    line: str = ""
    printed: str = ""
    changed: tuple[int, ...] = ()


@dataclass(frozen=True)
class Reply:
    """What became of a request.

    Unless `state` is "answered", `message` and `line` say what happened instead; if it is, they
    point to a doubtful line. After a timeout, `outcomes` holds the calls that finished. `borrowed`
    is a function of this package that the answer had no leave to call, `outside` the notebook's
    variables that it reads, and `unused` the parameters that it does not. `notes` are passed on to
    a learner whose answer is not right.
    """

    state: State
    outcomes: list[Outcome] = field(default_factory=list)
    message: str = ""
    line: str = ""
    borrowed: str = ""
    outside: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str | bytes) -> Self:
        """Read what `answering.answer` wrote, trusting none of it."""
        try:
            data = json.loads(text)
            if data["state"] not in get_args(State):
                raise ValueError(data["state"])
            return cls(
                data["state"],
                [_outcome(outcome) for outcome in data.get("outcomes", [])],
                _text(data, "message"),
                _text(data, "line"),
                _text(data, "borrowed"),
                _names(data, "outside"),
                _names(data, "unused"),
                _names(data, "warnings"),
            )
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError):
            return cls("error", message="Your answer gave back something that could not be read.")


Ask = Callable[[Request], Reply]


def _outcome(data: dict[str, Any]) -> Outcome:
    raised, message, line, printed = (
        _text(data, key) for key in ("raised", "message", "line", "printed")
    )
    changed = tuple(int(position) for position in data.get("changed", []))
    return Outcome(decode(data.get("value")), raised, message, line, printed, changed)


def _text(data: dict[str, Any], key: str) -> str:
    return str(data.get(key, ""))[:LONGEST_TEXT]


def _names(data: dict[str, Any], key: str) -> tuple[str, ...]:
    return tuple(str(name)[:80] for name in data.get(key, [])[:10])

"""The messages that run a notebook in a worker. The judge's own are in `checking.protocol`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

from cflesson.checking.protocol import MAX_TEXT_LENGTH, Request
from cflesson.execution.statements import Statement

State = Literal["done", "checking", "error", "timeout"]


@dataclass(frozen=True)
class Start:
    """Write `files` into the scratch folder, and make `folder` there the working directory."""

    folder: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """Run `statement`, which sets these `answers`. Its value is `Out[output]`, unless that is 0."""

    statement: Statement
    answers: frozenset[str]
    seconds: float
    output: int = 0


@dataclass(frozen=True)
class Resume:
    """Return from the `cf.check` at which the worker is waiting."""


@dataclass(frozen=True)
class Call:
    """Carry out `request`. With `restore`, functions get back the names that were reused."""

    request: Request
    restore: bool


@dataclass(frozen=True)
class Report:
    """The worker's reply to `Start`, `Run` or `Resume`.

    While "checking", it waits inside `cf.check` for requests, and `names` holds the exercise.
    Otherwise `names` are the answers that were functions, and now stand for something else.
    """

    state: State
    raised: str = ""
    message: str = ""
    line: str = ""
    names: tuple[str, ...] = ()

    def to_json(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def parse(cls, text: bytes) -> Self:
        """Read what `to_json` wrote, trusting none of it."""
        try:
            data = json.loads(text)
            if data["state"] not in get_args(State):
                raise ValueError(data["state"])
            raised, message, line = (
                str(data[key])[:MAX_TEXT_LENGTH] for key in ("raised", "message", "line")
            )
            return cls(data["state"], raised, message, line, tuple(map(str, data["names"])))
        except (ValueError, TypeError, LookupError, RecursionError):
            return cls("error", message="its result could not be read")

"""An exercise, defined once: the stub, the solution cell and the checker all come from this."""

import ast
import inspect
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.time_limit import ANSWER_SECONDS

# NumPy promises that RandomState, unlike its newer generators, never changes its stream. So a
# question printed on one machine has the same numbers when it is marked on another.
Random = np.random.RandomState
Function = Callable[..., Any]
START = ""  # In a mistake's `edit`, the place before the first line of the solution's body.


def seeded(name: str, seed: int) -> Random:
    """Random numbers that depend on nothing but `name` and `seed`, of any size."""
    return Random([zlib.crc32(name.encode()), *str(seed).encode()])


class Case:
    """The arguments of one call.

    `when` names an edge case, finishing the sentence "It goes wrong when ...". Give several phrases
    for a case that holds several: `edges` keeps them apart. `truth` is for an exercise's `rule`
    and never reaches the learner's code.
    """

    def __init__(self, *args: Any, when: str | Sequence[str] = "", truth: Any = None) -> None:
        self.args, self.truth = args, truth
        self.edges = tuple(filter(None, [when] if isinstance(when, str) else when))
        self.when = ", and ".join(self.edges)


@dataclass(frozen=True, eq=False)
class Mistake:
    """A wrong implementation, written as an edit of the solution, and what to say about it.

    `edit` maps pieces of the solution's body to their replacements. `diagnosis` speaks of the
    idea, so that it also suits someone with a pencil; `tip` is added for someone writing code.
    """

    name: str
    diagnosis: str
    edit: Mapping[str, str]
    tip: str = ""


Ruling = bool | str | Mistake


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise(ABC):
    """What every marked exercise has. `section` is the lesson heading that teaches it."""

    title: str
    section: str = ""
    hints: Sequence[str] = ()
    why: str = ""
    points: float = 1

    @property
    @abstractmethod
    def id(self) -> str:
        """The name that the answer defines."""

    @abstractmethod
    def stub(self, edition: int) -> str:
        """The answer's cell as it is handed out. `edition` seeds a by-hand problem."""

    @abstractmethod
    def solution_text(self, edition: int) -> str:
        """The answer's cell with a right answer in it."""

    def shown_solution(self, edition: int) -> str:
        """What `cf.solution` shows."""
        return self.solution_text(edition)


@dataclass(frozen=True, eq=False, kw_only=True)
class CodingExercise(Exercise):
    """Write a function. It is right if it agrees with `solution` on every case.

    `example` is a call for the learner to try. `ordered` makes the order of a Series count.
    `may_use` lists the package's functions that an answer may call. Where several results are
    right, `rule(result, case)` judges those that differ from the solution's: True accepts, and
    False, a sentence or a known mistake rejects. `equivalent` lists the changed lines of mutants
    that are right answers too.
    """

    solution: Function
    prompt: str
    example: str
    cases: Callable[[Random], Iterable[Case]]
    mistakes: Sequence[Mistake]
    ordered: bool = False
    may_use: tuple[str, ...] = ()
    rule: Callable[[Any, Case], Ruling] | None = None
    seconds: float = ANSWER_SECONDS
    one_liners: Mapping[str, str] = field(default_factory=dict)  # Praise, by a library's method.
    equivalent: Sequence[str] = ()

    @property
    def id(self) -> str:
        return self.solution.__name__

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def source(self) -> str:
        """The solution's source code."""
        return "".join(self._head_and_body)

    def stub(self, edition: int) -> str:
        """The solution's signature and docstring, with nothing after them."""
        return self._head_and_body[0] + "    ..."

    def solution_text(self, edition: int) -> str:
        return self.source

    def mistake(self, name: str) -> Mistake:
        return {mistake.name: mistake for mistake in self.mistakes}[name]

    def source_with(self, *mistakes: Mistake) -> str:
        """The solution with `mistakes` made in it. ValueError if an edit finds nothing to edit."""
        head, body = self._head_and_body
        for mistake in mistakes:
            for old, new in mistake.edit.items():
                if old not in body:
                    raise ValueError(f"{self.id}: mistake {mistake.name!r} finds no {old!r}")
                body = new + body if old == START else body.replace(old, new)
        return head + body

    def function_with(self, *mistakes: Mistake) -> Function:
        """The function of someone who made `mistakes`."""
        namespace: dict[str, Any] = {"np": np, "pd": pd}  # As in an exercise notebook.
        exec(self.source_with(*mistakes), namespace)
        function: Function = namespace[self.id]
        return function

    @cached_property
    def _head_and_body(self) -> tuple[str, str]:
        source = inspect.getsource(self.solution).rstrip()
        definition = ast.parse(source).body[0]
        if not (isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition)):
            raise ValueError(f"{self.id}: the solution must be a function with a docstring")
        lines, end = source.splitlines(keepends=True), definition.body[0].end_lineno
        return "".join(lines[:end]), "".join(lines[end:])


@cache
def mistaken(exercise: CodingExercise, *mistakes: Mistake) -> Function:
    """`exercise.function_with`, remembered. Edits that clash give a function that never fits."""
    try:
        return exercise.function_with(*mistakes)
    except (ValueError, SyntaxError):
        if len(mistakes) == 1:
            raise
        return _clash


class _ClashError(Exception):
    """Two mistakes edit the same piece of a solution, so nobody can make both."""


def _clash(*_: Any) -> None:
    raise _ClashError

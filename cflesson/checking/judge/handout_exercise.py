"""Exercises as a hand-out carries them: they can be checked, and hold no solution."""

import ast
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from cflesson.checking.by_hand import PersonalExercise, mark_form
from cflesson.checking.exercise import CodingExercise, Function, Mistake
from cflesson.checking.portable_arguments import to_json
from cflesson.checking.protocol import Outcome
from cflesson.checking.runner.static_checks import fault_texts
from cflesson.checking.verdict import StepMark

# The ruling on a result that only the instructor's `rule` could judge.
UNDECIDED = Mistake("", "", {})


@dataclass(frozen=True)
class ResultTable:
    """Stands in for a function, with its outcomes by `key`. KeyError for other arguments."""

    outcomes: Mapping[str, Outcome]

    @staticmethod
    def key(arguments: Sequence[Any]) -> str:
        return json.dumps(to_json(tuple(arguments)))

    def __call__(self, *arguments: Any) -> Any:
        outcome = self.outcomes[self.key(arguments)]
        if outcome.raised:
            raise type(outcome.raised, (Exception,), {})()
        return outcome.value


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordedExercise(CodingExercise):
    """A coding exercise whose `solution` and known mistakes are tables of their public results.

    `head` is the signature and docstring. `mistake_results` has a table for each known mistake and
    each pair, under their names. `harmless` is what `said_of_solution` gave for the real solution.
    """

    name: str
    head: str
    parameter_names: Sequence[str]
    mistake_results: Mapping[frozenset[str], ResultTable]
    harmless: frozenset[int]

    @property
    def id(self) -> str:
        return self.name

    @cached_property
    def parameters(self) -> list[str]:
        return list(self.parameter_names)

    def function_with(self, *mistakes: Mistake) -> Function:
        names = frozenset(mistake.name for mistake in mistakes)
        return self.mistake_results[names] if names else self.solution

    @cached_property
    def _head_and_body(self) -> tuple[str, str]:
        return self.head, "    ..."


@dataclass(frozen=True, eq=False, kw_only=True)
class FormOnlyExercise(PersonalExercise):
    """A by-hand exercise of which only the form is checked: a number under each of `letters`.

    A private one has no generator, but the text of each version in `questions`.
    """

    letters: Sequence[str]
    questions: Sequence[str] = ()

    def keys(self, edition: int) -> list[str]:
        return list(self.letters)

    def question(self, seed: int) -> str:
        return self.questions[seed] if self.questions else super().question(seed)

    def mark(self, edition: int, entries: Sequence[object]) -> list[StepMark]:
        return list(map(mark_form, self.letters, entries))


@cache
def said_of_solution(exercise: CodingExercise) -> frozenset[int]:
    """The `checksum` of each thing that the static checks say of the solution, and so no fault."""
    if isinstance(exercise, RecordedExercise):
        return exercise.harmless
    definition = ast.parse(exercise.source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    return frozenset(map(checksum, fault_texts(definition)))


def checksum(text: str) -> int:
    """What is kept of a text that may quote a solution."""
    return zlib.crc32(text.encode(errors="replace"))

"""Experiments: a question about real data, answered by a number and a written conclusion."""

import ast
import inspect
import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache, cached_property

from cflesson.checking.exercise import Exercise, Mistake
from cflesson.checking.typed_numbers import read_number
from cflesson.checking.written import WrittenExercise


@dataclass(frozen=True, eq=False, kw_only=True)
class ExperimentExercise(Exercise):
    """Find a number by an experiment of your own, and put it in a variable.

    `solution` takes nothing, and its last line returns the number. Its name is the variable's.
    `mistakes` are edits of its body. An answer is right if it is right to `places` decimals.
    """

    solution: Callable[[], float]
    prompt: str
    mistakes: Sequence[Mistake]
    conclusion: WrittenExercise
    places: int = 2

    @property
    def id(self) -> str:
        return self.solution.__name__

    def stub(self, edition: int) -> str:
        return f"# Do your experiment here.\n\n{self.id} = ..."

    def solution_text(self, edition: int) -> str:
        return f"{self._cell}\nround({self.id}, {self.places})"

    def objection(self, given: object) -> Mistake | None:
        """Why `given` is not the number, or None if it is. An unknown cause has no name."""
        value, right = read_number(given), self.result()
        if value is None:
            return Mistake("", f"`{self.id}` should be one number.", {})
        if self._is_near(value, right):
            return None
        causes = [each for each in self.mistakes if self._is_near(value, self.result(each))]
        if len(causes) == 1:
            return causes[0]
        if 0 < abs(right) <= 1 and self._is_near(value / 100, right):
            return Mistake("percentage", "That is a percentage. Give a fraction, from 0 to 1.", {})
        if value == round(right, self.places - 1):
            return Mistake("", f"Give {self.places} decimals, or do not round at all.", {})
        text = f"That is too {'high' if value > right else 'low'}."
        return Mistake("", f"{text} Compare each step of your experiment with the question.", {})

    def result(self, *mistakes: Mistake) -> float:
        """The number that the experiment gives with `mistakes` made in it, worked out once."""
        return _run(self, *mistakes)

    def _is_near(self, value: float, target: float) -> bool:
        """Is it the number itself, or that rounded or cut short to `places` or more?"""
        unit = 10.0**-self.places
        return (
            abs(value - target) <= unit / 2 + 1e-9 or abs(value - int(target / unit) * unit) < 1e-9
        )

    @cached_property
    def _cell(self) -> str:
        """The solution's body, as lines for a cell."""
        source = inspect.getsource(self.solution)
        definition = ast.parse(source).body[0]
        assert isinstance(definition, ast.FunctionDef)
        body = textwrap.dedent("".join(source.splitlines(True)[definition.body[0].end_lineno :]))
        start, _, result = f"\n{body}".rpartition("\nreturn ")
        return f"{start}\n{self.id} = {result}".strip()


@cache
def _run(exercise: ExperimentExercise, *mistakes: Mistake) -> float:
    code, namespace = exercise._cell, dict(exercise.solution.__globals__)
    for old, new in (edit for mistake in mistakes for edit in mistake.edit.items()):
        if old not in code:
            raise ValueError(f"{exercise.id}: a mistake finds no {old!r}")
        code = code.replace(old, new)
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        exec(code, namespace)
    return float(namespace[exercise.id])

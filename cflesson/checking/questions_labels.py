"""Questions answered with labels: pick some of them, or put them all in order.

Both ask for what an exercise's function would return. So the right answer comes from that
exercise's solution, and wrong ones are recognised by running its known mistakes.
"""

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from cflesson.checking.by_hand import any_of
from cflesson.checking.exercise import CodingExercise, Function, Mistake
from cflesson.checking.paper import mistaken
from cflesson.checking.questions import Answer, Feedback, FixedQuestion


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelQuestion(FixedQuestion):
    """`work(function)` finds the labels with `exercise`'s function, right or mistaken.

    `mistakes` says, under the name of each of `exercise`'s that can be made here, what to tell
    someone who gives its labels. `reasons` says what puts each label in or out, or where it stands.
    A label that has no reason of its own has `otherwise`.
    """

    exercise: CodingExercise
    work: Callable[[Function], Iterable[str]]
    mistakes: Mapping[str, str]
    reasons: Mapping[str, str]
    otherwise: str = ""

    def solution(self, problem: int = 0) -> Answer:
        return self._labels(self.exercise.solution)

    @cached_property
    def slips(self) -> dict[Mistake, Answer]:
        """Where each known mistake leads."""
        known = map(self.exercise.mistake, self.mistakes)
        return {mistake: self._labels(mistaken(self.exercise, mistake)) for mistake in known}

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        given, right = self._tidy(answer), self.solution()
        if given == right:
            return Feedback("correct", self.why)
        if causes := tuple(mistake.name for mistake, slip in self.slips.items() if slip == given):
            return Feedback("incorrect", any_of(self.mistakes[name] for name in causes), causes)
        return self._nudge(given, right)

    def _labels(self, function: Function) -> list[str]:
        with warnings.catch_warnings(action="ignore"):
            return self._tidy(self.work(function))

    def _tidy(self, labels: Iterable[str]) -> list[str]:
        return list(labels)

    def _nudge(self, given: Answer, right: Answer) -> Feedback:
        raise NotImplementedError


def cell(row: object, column: object) -> str:
    """The label by which one cell of a table is picked."""
    return f"{row}, {column}"


@dataclass(frozen=True, eq=False, kw_only=True)
class PickQuestion(LabelQuestion):
    """Pick whole rows of the table by their labels, or single cells as `cell(row, column)`."""

    picks: Literal["rows", "cells"]

    def working(self) -> Sequence[str]:
        right = self.solution()
        return [
            f"{'✓' if label in right else '✗'} {label}: {reason}"
            for label, reason in self.reasons.items()
        ]

    def _tidy(self, labels: Iterable[str]) -> list[str]:
        return sorted(set(labels))

    def _nudge(self, given: Collection[str], right: Collection[str]) -> Feedback:
        if not given:
            return Feedback("not_attempted", "Pick at least one first.")
        if extra := [label for label in given if label not in right]:
            reason = self.reasons.get(extra[0], self.otherwise)
            return Feedback("incorrect", f"Look again at {extra[0]}. {reason}")
        missing = len(right) - len(given)
        return Feedback("incorrect", f"All that you picked belong. Find {missing} more.")


@dataclass(frozen=True, eq=False, kw_only=True)
class OrderQuestion(LabelQuestion):
    """Put the labels of `reasons` in order. They are first shown as they stand there."""

    def working(self) -> Sequence[str]:
        return [f"{label}: {self.reasons[label]}" for label in self.solution()]

    def _nudge(self, given: Answer, right: Answer) -> Feedback:
        if sorted(given) != sorted(right):
            return Feedback("not_attempted", "Put them all in order first.")
        above, below = next(
            pair for pair in pairwise(given) if right.index(pair[0]) > right.index(pair[1])
        )
        message = f"“{below}” should not come after “{above}”: {self.reasons[below]}"
        return Feedback("incorrect", message)

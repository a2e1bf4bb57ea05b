"""The kinds of question that a lesson asks through a widget, and how each is marked.

An answer is a list of strings whatever the kind, so that any of them can be saved and restored.
Questions are practice: they carry no points.
"""

import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

import pandas as pd

from cflesson.checking.by_hand import Problem, any_of, generate_problem
from cflesson.checking.exercise import CodingExercise, Function, Mistake, Random, mistaken
from cflesson.checking.typed_numbers import read_number
from cflesson.checking.verdict import Status, StepMark
from cflesson.display import number, render

Answer = Sequence[str]


@dataclass(frozen=True)
class Feedback:
    """`mistakes` names the causes found; `steps` has a mark for each number that was asked for."""

    status: Status
    message: str = ""
    mistakes: tuple[str, ...] = ()
    steps: tuple[StepMark, ...] = ()


@dataclass(frozen=True, eq=False)
class QuestionText:
    """A question as it is put: its words, its table, and its worked answer, a line a step."""

    text: str
    table: pd.DataFrame
    working: Sequence[str]

    @property
    def cells(self) -> pd.DataFrame:
        """The table as text, with nothing in a blank."""
        return as_text(self.table)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    numbers = table.map(lambda e: e if isinstance(e, str) else number(e), na_action="ignore")
    return numbers.astype(object).fillna("")


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    """`why` is the point of the question, shown once it is answered.

    `problem` is the number that a problem is dealt from, and that its answer is saved under. Only
    some kinds have more than one.
    """

    id: str
    title: str
    why: str

    def pose(self, problem: int = 0) -> QuestionText:
        raise NotImplementedError

    def solution(self, problem: int = 0) -> Answer:
        raise NotImplementedError

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        raise NotImplementedError

    def worked(self) -> str:
        """The question as a lesson first shows it, with its worked answer, in Markdown."""
        return render("question.md", question=self, posed=self.pose()).strip()


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberQuestion(Question):
    """Work out each step of a problem. `first`, if given, comes before the generated ones."""

    generate: Callable[[Random], Problem]
    first: Callable[[], Problem] | None = None

    def problem(self, problem: int) -> Problem:
        if self.first and problem == 0:
            return self.first()
        return generate_problem(self.generate, self.id, problem)

    def fresh(self, seen: Sequence[int]) -> int:
        """The number of a problem after those `seen`, whose result is unlike the last few's."""

        def result(problem: int) -> str:
            return self.solution(problem)[-1].lstrip("-")

        recent, start = set(map(result, seen[-5:])), max(seen) + 1
        return next((n for n in range(start, start + 30) if result(n) not in recent), start)

    def pose(self, problem: int = 0) -> QuestionText:
        dealt = self.problem(problem)
        return QuestionText(dealt.text, dealt.table, dealt.working)

    def solution(self, problem: int = 0) -> Answer:
        return [f"{value:z.2f}" for value in self.problem(problem).answers.values()]

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        dealt = self.problem(problem)
        steps = tuple(dealt.mark(dict(zip(dealt.answers, map(str.strip, answer), strict=False))))
        statuses = {step.status for step in steps}
        if statuses == {"correct"}:
            return Feedback("correct", self.why, steps=steps)
        if "incorrect" in statuses:
            mistakes = tuple(name for step in steps for name in step.mistakes)
            return Feedback("incorrect", "", mistakes, steps)
        blank = next(step.label for step in steps if step.status == "not_attempted")
        return Feedback("not_attempted", f"Next: {blank}, to two decimals.", steps=steps)


@dataclass(frozen=True, eq=False, kw_only=True)
class FixedQuestion(Question):
    """A question that is the same every time."""

    text: str
    table: pd.DataFrame = field(default_factory=pd.DataFrame)

    def pose(self, problem: int = 0) -> QuestionText:
        return QuestionText(self.text, self.table, self.working())

    def working(self) -> Sequence[str]:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class ChoiceQuestion(FixedQuestion):
    """Choose one. `options` gives, for each, the reason why it is or is not `right`."""

    options: Mapping[str, str]
    right: str

    def solution(self, problem: int = 0) -> Answer:
        return [self.right]

    def working(self) -> Sequence[str]:
        return [
            f"{'✓' if option == self.right else '✗'} {option.rstrip('.')}. {reason}"
            for option, reason in self.options.items()
        ]

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        if len(answer) != 1 or answer[0] not in self.options:
            return Feedback("not_attempted", "Choose one of the options first.")
        if answer[0] == self.right:
            return Feedback("correct", f"{self.options[self.right]} {self.why}")
        return Feedback("incorrect", self.options[answer[0]])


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


@dataclass(frozen=True)
class Dial:
    """A slider. It begins at `start`, and one way to meet the goal has it at `solved`."""

    label: str
    low: float
    high: float
    step: float
    start: float
    solved: float


@dataclass(frozen=True)
class Gauge:
    """A number from −1 to 1, the range that it has to reach, and what to say until it does."""

    label: str
    value: float
    target: tuple[float, float]
    advice: str

    @property
    def met(self) -> bool:
        """Judged as it is shown, to three decimals."""
        return self.target[0] <= round(self.value, 3) <= self.target[1]


@dataclass(frozen=True, eq=False, kw_only=True)
class GoalQuestion(FixedQuestion):
    """`read(values)` gives the gauges for the dials' values."""

    dials: Sequence[Dial]
    read: Callable[[Sequence[float]], Sequence[Gauge]]

    def solution(self, problem: int = 0) -> Answer:
        return [f"{dial.solved:g}" for dial in self.dials]

    def working(self) -> Sequence[str]:
        settings = ", ".join(f"{dial.label} = {number(dial.solved)}" for dial in self.dials)
        gauges = self.read([dial.solved for dial in self.dials])
        return [f"One way: {settings}", *(f"{g.label}: {number(g.value)}" for g in gauges)]

    def mark(self, answer: Answer, problem: int = 0) -> Feedback:
        values = [value for value in map(read_number, answer) if value is not None]
        if len(values) != len(self.dials):
            return Feedback("not_attempted", "Set every slider first.")
        if unmet := [gauge for gauge in self.read(values) if not gauge.met]:
            gauge = unmet[0]
            return Feedback("incorrect", f"{gauge.label} is {number(gauge.value)}. {gauge.advice}")
        return Feedback("correct", self.why)

"""The kinds of question that a lesson asks through a widget, and how each is marked.

An answer is a list of strings whatever the kind, so that any of them can be saved and restored.
Questions are practice: they carry no points.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from cflesson.checking.by_hand import Problem, deal
from cflesson.checking.exercise import Random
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
class Posed:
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

    def pose(self, problem: int = 0) -> Posed:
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
        return deal(self.generate, self.id, problem)

    def fresh(self, seen: Sequence[int]) -> int:
        """The number of a problem after those `seen`, whose result is unlike the last few's."""

        def result(problem: int) -> str:
            return self.solution(problem)[-1].lstrip("-")

        recent, start = set(map(result, seen[-5:])), max(seen) + 1
        return next((n for n in range(start, start + 30) if result(n) not in recent), start)

    def pose(self, problem: int = 0) -> Posed:
        dealt = self.problem(problem)
        return Posed(dealt.text, dealt.table, dealt.working)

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

    def pose(self, problem: int = 0) -> Posed:
        return Posed(self.text, self.table, self.working())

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

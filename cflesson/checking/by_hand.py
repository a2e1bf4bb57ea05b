"""Questions worked with a pencil, step by step, and diagnosed with the mistakes known for code."""

import math
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import combinations

import pandas as pd

from cflesson.checking.comparing import is_number
from cflesson.checking.exercise import CodingExercise, Exercise, Function, Mistake, Random, seeded
from cflesson.checking.paper import mistaken
from cflesson.checking.plain import Other
from cflesson.checking.verdict import StepMark
from cflesson.display import number

# Two decimals, rounded or cut short, are less than a hundredth out.
TOLERANCE = 0.01 - 1e-9
Numbers = Mapping[str, float]


@dataclass(frozen=True)
class Step:
    """One number to find.

    `work(function, earlier)` finds it with `exercise`'s function, right or mistaken, and the
    earlier steps' numbers by label. `arithmetic` is what a teacher would write before the equals
    sign. `mistakes` names those of `exercise` that can be made here, and `also` gives the
    numbers that others lead to. `slack` allows for rounding inside the step, as of a square root.
    """

    label: str
    exercise: CodingExercise
    work: Callable[[Function, Numbers], float]
    arithmetic: str
    mistakes: Sequence[str] = ()
    also: Mapping[Mistake, float] = field(default_factory=dict)
    slack: float = 0

    def value(self, earlier: Numbers, *mistakes: Mistake) -> float:
        function = mistaken(self.exercise, *mistakes) if mistakes else self.exercise.solution
        with warnings.catch_warnings(action="ignore"):
            return float(self.work(function, earlier))

    def slips(self, earlier: Numbers) -> dict[Mistake, float]:
        """Where each known mistake leads."""
        known = map(self.exercise.mistake, self.mistakes)
        return {mistake: self.value(earlier, mistake) for mistake in known} | dict(self.also)

    def near(self, given: float, target: float) -> bool:
        return abs(given - target) < TOLERANCE + self.slack


@dataclass(frozen=True, eq=False)
class Problem:
    """A question in words, the table that it is about, and the steps to its answer."""

    text: str
    table: pd.DataFrame
    steps: Sequence[Step]

    @cached_property
    def answers(self) -> dict[str, float]:
        answers: dict[str, float] = {}
        for step in self.steps:
            answers[step.label] = step.value(answers)
        return answers

    @property
    def working(self) -> list[str]:
        """The worked solution, a line a step."""
        return [
            f"{step.label} = {step.arithmetic} = {number(self.answers[step.label], 2)}"
            for step in self.steps
        ]

    def is_fair(self) -> bool:
        """Does each known mistake lead somewhere of its own, well clear of the answer?"""
        return all(map(math.isfinite, self.answers.values())) and all(
            abs(one - other) > 3 * (TOLERANCE + step.slack)
            for step in self.steps
            for one, other in combinations(
                [self.answers[step.label], *step.slips(self.answers).values()], 2
            )
        )

    def mark(self, given: Mapping[str, object]) -> list[StepMark]:
        """Mark each step, following the learner's own earlier numbers where they gave any."""
        theirs, marks = dict(self.answers), []
        for step in self.steps:
            entry = given.get(step.label)
            value = read_number(entry)
            if entry in (None, "", Other("ellipsis")):
                marks.append(StepMark(step.label, "not_attempted", "Still to do."))
            elif value is None:
                marks.append(StepMark(step.label, "incorrect", "Give a number, such as 1.25."))
            else:
                sound = all(mark.status != "incorrect" for mark in marks)
                marks.append(self._mark(step, value, theirs, sound_so_far=sound))
                theirs[step.label] = value
        return marks

    def _mark(self, step: Step, value: float, theirs: Numbers, *, sound_so_far: bool) -> StepMark:
        right = self.answers[step.label]
        if step.near(value, right):
            return StepMark(step.label, "correct")
        if step.near(value, step.value(theirs)):
            if sound_so_far:
                return StepMark(step.label, "correct")
            message = "This follows from your earlier numbers, so mend those first."
            return StepMark(step.label, "incorrect", message)
        slips = [*step.slips(self.answers).items(), *step.slips(theirs).items()]
        causes = list(dict.fromkeys(mistake for mistake, slip in slips if step.near(value, slip)))
        message = " Or: ".join(cause.diagnosis for cause in causes) or _distance(value, right)
        return StepMark(step.label, "incorrect", message, tuple(cause.name for cause in causes))


def _distance(value: float, right: float) -> str:
    if abs(value + right) < TOLERANCE:
        return "The size is right and the sign is wrong. Is a subtraction the wrong way round?"
    if abs(value - 100 * right) < 1:
        return "That is a percentage. Give a fraction, from 0 to 1."
    if abs(value - right) <= 0.05:
        return "Close. Keep three decimals or more as you work, and give two at the end."
    return f"That is too {'high' if value > right else 'low'}. Go through the arithmetic again."


def read_number(entry: object) -> float | None:
    """A number as people type it, with a decimal comma or a printed minus sign; else None."""
    if isinstance(entry, str):
        text = entry.strip().replace(",", ".").replace("−", "-").replace("–", "-")
        entry = float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", text) else None
    return float(entry) if is_number(entry) and math.isfinite(entry) else None


@lru_cache(maxsize=256)
def deal(generate: Callable[[Random], Problem], name: str, seed: int) -> Problem:
    """The first fair problem that `generate` makes from this name and seed."""
    random = seeded(name, seed)
    for _ in range(400):
        if (problem := generate(random)).is_fair():
            return problem
    raise ValueError(f"{name}: its mistakes cannot be told from the answer, or from each other")


@dataclass(frozen=True, eq=False, kw_only=True)
class HandExercise(Exercise):
    """Work a problem by hand and put each step's number in a dict called `name`."""

    name: str
    generate: Callable[[Random], Problem]

    @property
    def id(self) -> str:
        return self.name

    def problem(self, edition: int) -> Problem:
        return deal(self.generate, self.name, edition)

    def stub(self, edition: int) -> str:
        return self._assignment(dict.fromkeys(self.problem(edition).answers, "..."))

    def source(self, edition: int) -> str:
        answers = self.problem(edition).answers
        return self._assignment({label: f"{value:z.2f}" for label, value in answers.items()})

    def _assignment(self, entries: Mapping[str, str]) -> str:
        lines = [f'    "{label}": {entry},' for label, entry in entries.items()]
        return "\n".join([f"{self.name} = {{", *lines, "}"])

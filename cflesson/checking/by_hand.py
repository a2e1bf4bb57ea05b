"""Questions worked with a pencil, step by step, and diagnosed with the mistakes known for code."""

import hashlib
import math
import re
import unicodedata
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, lru_cache
from itertools import combinations, product
from string import ascii_lowercase
from typing import Any, Self

import pandas as pd

from cflesson.checking.exercise import (
    CodingExercise,
    Exercise,
    Function,
    Mistake,
    Random,
    mistaken,
    seeded,
)
from cflesson.checking.typed_numbers import agrees, read_number
from cflesson.checking.values import OtherValue
from cflesson.checking.verdict import StepMark
from cflesson.display import number, render

Numbers = Mapping[str, float]
STUDENT_ID = "student_id"  # The variable in which a student types their id.
# Answers in notebooks of release 0.1.0 have the keys on the left.
RENAMED_KEYS = {"top line": "numerator", "bottom line": "denominator"}
_ROUNDED_EARLY = (
    "You may have dropped decimals too early. Keep three or more as you work, and round at the end."
)


def pencil_mistake(name: str, diagnosis: str) -> Mistake:
    """A mistake that is worded for one step of a problem, and is no edit of any code."""
    return Mistake(name, diagnosis, {})


@dataclass(frozen=True)
class Step:
    """One number to find.

    `work(function, earlier)` finds it with `exercise`'s function, right or mistaken, and the
    earlier steps' numbers by label. `arithmetic` is what a teacher would write before the equals
    sign. `slack` allows for rounding inside the step, as of a square root.

    `mistakes` names those of `exercise` that can be made here, and `also` gives the numbers that
    others lead to. A problem is dealt only if all of these and the answer lie `gap` apart, so
    changing them changes the problems that learners already have. `rarer` mistakes, each with its
    number, are diagnosed too but play no part in dealing.
    """

    label: str
    exercise: CodingExercise
    work: Callable[[Function, Numbers], float]
    arithmetic: str
    mistakes: Sequence[str] = ()
    also: Mapping[Mistake, float] = field(default_factory=dict)
    slack: float = 0
    gap: float = 0.03
    rarer: Sequence[tuple[Mistake, float]] = ()

    def value(self, earlier: Numbers, *mistakes: Mistake) -> float:
        function = mistaken(self.exercise, *mistakes) if mistakes else self.exercise.solution
        with warnings.catch_warnings(action="ignore"):
            return float(self.work(function, earlier))

    def slips(self, earlier: Numbers) -> dict[Mistake, float]:
        """Where each of `mistakes` and `also` leads."""
        known = map(self.exercise.mistake, self.mistakes)
        return {mistake: self.value(earlier, mistake) for mistake in known} | dict(self.also)

    def near(self, given: float, target: float) -> bool:
        return agrees(given, float(target), self.slack)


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

    def known_mistakes(self, step: Step) -> list[tuple[Mistake, float]]:
        """Each known mistake with the wrong number that it gives at `step`, lowest first."""
        landings = [*step.slips(self.answers).items(), *step.rarer]
        right = self.answers[step.label]
        wrong = [one for one in landings if math.isfinite(one[1]) and not step.near(one[1], right)]
        return sorted(wrong, key=lambda landing: landing[1])

    def is_fair(self) -> bool:
        """Does each known mistake lead somewhere of its own, well clear of the answer?"""
        return all(map(math.isfinite, self.answers.values())) and all(
            round(abs(one - other), 9) >= step.gap
            for step in self.steps
            for one, other in combinations(
                [self.answers[step.label], *step.slips(self.answers).values()], 2
            )
        )

    def mark(self, given: Mapping[str, object]) -> list[StepMark]:
        """Mark each step, following the learner's own earlier numbers where they gave any."""
        theirs: dict[str, float] = {}
        accepted: dict[str, float] = {}
        marks = []
        for step in self.steps:
            entry = given.get(step.label)
            value = read_number(entry)
            if value is None:
                marks.append(mark_form(step.label, entry))
            elif any(step.near(value, step.value(each)) for each in self._carried(accepted)):
                marks.append(StepMark(step.label, "correct"))
                theirs[step.label] = accepted[step.label] = value
            else:
                marks.append(self._diagnose(step, value, self.answers | theirs))
                theirs[step.label] = value
        return marks

    def _carried(self, accepted: Numbers) -> Iterator[Numbers]:
        """Each way to carry the earlier steps forward: every one exact, or as it was written."""
        ways = [
            dict.fromkeys([exact, accepted.get(label, exact)])
            for label, exact in self.answers.items()
        ]
        return (dict(zip(self.answers, values, strict=True)) for values in product(*ways))

    def _diagnose(self, step: Step, value: float, theirs: Numbers) -> StepMark:
        """The mark for a wrong `value`, with every known cause that leads to it."""
        right = self.answers[step.label]
        if step.near(value, step.value(theirs)):
            message = "This follows from your earlier numbers, so correct those first."
            return StepMark(step.label, "incorrect", message)
        slips = [*step.slips(self.answers).items(), *step.slips(theirs).items(), *step.rarer]
        causes = {each.name: each.diagnosis for each, slip in slips if step.near(value, slip)}
        if not causes:
            return StepMark(step.label, "incorrect", _distance(value, right))
        rounding = [_ROUNDED_EARLY] if _is_close(value, right) else []
        message = any_of([*causes.values(), *rounding])
        return StepMark(step.label, "incorrect", message, tuple(causes))


def mark_form(label: str, entry: object) -> StepMark:
    """The mark that says only whether `entry` is a number."""
    if entry in (None, "", OtherValue("ellipsis")):
        return StepMark(label, "not_attempted", "Still to do.")
    if read_number(entry) is None:
        return StepMark(
            label, "incorrect", "Give one number, such as 1.25, or one fraction, such as 5/4."
        )
    return StepMark(label, "answered", "That is a number.")


def any_of(diagnoses: Iterable[str]) -> str:
    """One diagnosis as it is, or several as alternatives of which only one need be true."""
    listed = list(diagnoses)
    if len(listed) == 1:
        return listed[0]
    numbered = " ".join(f"({place}) {text}" for place, text in enumerate(listed, 1))
    return f"More than one mistake gives this result. See which one is yours. {numbered}"


def _is_close(value: float, right: float) -> bool:
    return abs(value - right) < 0.02


def _distance(value: float, right: float) -> str:
    """How a wrong `value` differs from the `right` one, where the cause is not known."""
    if value == round(right, 1) and value != round(value):
        return "That is right to one decimal. Give two decimals."
    if _is_close(value, right):
        return f"That is close, but the second decimal is not right. {_ROUNDED_EARLY}"
    if agrees(-value, right):
        return "The size is right and the sign is wrong. Check each subtraction and minus sign."
    for factor in (10, 100, 1000):
        if abs(right) >= 0.05 and agrees(value / factor, right):
            advice = "Check the decimal point."
            if factor == 100 and abs(right) <= 1:
                advice += " If you meant a percentage, divide it by 100."
            return f"That is about {factor} times the answer. {advice}"
    return f"That is too {'high' if value > right else 'low'}. Go through the arithmetic again."


@lru_cache(maxsize=256)
def generate_problem(generate: Callable[[Random], Problem], name: str, seed: int) -> Problem:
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
        return generate_problem(self.generate, self.name, edition)

    def keys(self, edition: int) -> list[str]:
        """The keys of the answer's dict, one for each step."""
        return list(self.problem(edition).answers)

    def mark(self, edition: int, entries: Sequence[object]) -> list[StepMark]:
        """A mark for each of `entries`, which are in the order of `keys`."""
        problem = self.problem(edition)
        return problem.mark(dict(zip(problem.answers, entries, strict=True)))

    def stub(self, edition: int) -> str:
        return self._as_dict(dict.fromkeys(self.keys(edition), "..."))

    def solution_text(self, edition: int) -> str:
        answers = zip(self.keys(edition), self.problem(edition).answers.values(), strict=True)
        return self._as_dict({key: f"{value:z.2f}" for key, value in answers})

    def shown_solution(self, edition: int) -> str:
        return "\n".join(self.problem(edition).working)

    def _as_dict(self, entries: Mapping[str, str]) -> str:
        lines = [f'    "{label}": {entry},' for label, entry in entries.items()]
        return "\n".join([f"{self.name} = {{", *lines, "}"])


@dataclass(frozen=True, eq=False, kw_only=True)
class PersonalExercise(HandExercise):
    """A by-hand exercise whose numbers come from the student's id, and not from the edition.

    There are `versions` problems to draw from, or any number if that is None. A step's label may
    differ between them, so the answer's keys are the letters a, b, c and so on.
    """

    versions: int | None = None

    @classmethod
    def of(cls, exercise: HandExercise, **more: Any) -> Self:
        """`exercise`, with `more` for the fields that it lacks."""
        same = {field.name: getattr(exercise, field.name) for field in fields(HandExercise)}
        return cls(**same, **more)

    def seed_for(self, student_id: str) -> int:
        """What to give `problem` in place of an edition."""
        digest = hashlib.sha256(f"{self.name} {normalise_id(student_id)}".encode(errors="replace"))
        seed = int.from_bytes(digest.digest()[:8])
        return seed % self.versions if self.versions else seed

    def keys(self, edition: int) -> list[str]:
        return list(ascii_lowercase[: len(self.problem(edition).steps)])

    def question(self, seed: int) -> str:
        """The problem in Markdown, with what each key stands for."""
        problem = self.problem(seed)
        parts = zip(self.keys(seed), problem.steps, strict=True)
        return render("notebook/own_numbers.md", problem=problem, parts=parts).strip()

    @cached_property
    def fingerprint(self) -> int:
        """A checksum of the numbers in its first problems. New wording leaves it the same."""
        numbers = re.findall(r"−?\d+", "".join(map(self.question, range(3))))
        return zlib.crc32(" ".join(numbers).encode())


def normalise_id(typed: object) -> str:
    """A student's id in lower case, with no spaces; "" if `typed` is not one.

    >>> normalise_id(" AB 1234 "), normalise_id(1234), normalise_id("...")
    ('ab1234', '1234', '')
    """
    if isinstance(typed, bool) or not isinstance(typed, str | int):
        return ""
    text = unicodedata.normalize("NFKC", str(typed)).casefold()
    text = "".join(c for c in text if unicodedata.category(c)[0] not in "CZ")
    return text[:200] if any(map(str.isalnum, text)) else ""

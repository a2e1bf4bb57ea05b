"""Compare the numbers that an answer works out on the way with those of a solution.

Two faults together give a result that matches nothing. But the earlier of them still leaves its
mark part-way through: a mean that counts the blanks, say, whatever is done with it afterwards.
"""

import ast
import pickle
import warnings
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Mistake
from cflesson.checking.judge.case_set import CaseSet
from cflesson.checking.protocol import Outcome, Request
from cflesson.checking.runner.tracing import NumberRecorder, Numbers, numbers_in

_MIN_CASES, _MAX_CASES = 3, 8

Step = Mapping[int, Numbers]  # One expression's numbers, by the position of the case.


class IntermediateValues:
    """The steps of a solution and of each known mistake, on some of a case set's cases."""

    def __init__(self, case_set: CaseSet) -> None:
        self.case_set = case_set
        chosen = sorted(
            range(len(case_set.cases)), key=lambda case: bool(case_set.cases[case].when)
        )
        self.cases = chosen[:_MAX_CASES]
        calls = tuple(case_set.request.calls[case] for case in self.cases)
        self.request: Request = replace(case_set.request, calls=calls, trace="numbers")
        self._given = [
            frozenset({0.0, 1.0}).union(*map(numbers_in, case_set.cases[case].args))
            for case in self.cases
        ]
        self._right = self._steps()

    def mistake(self, outcomes: Sequence[Outcome]) -> Mistake | None:
        """The one known mistake whose own numbers the answer has, in place of the solution's."""
        evidence = {
            mistake: found
            for mistake, (gained, lost) in self._differences.items()
            if (found := sum(_is_computed(step, outcomes) for step in gained))
            if not any(_is_computed(step, outcomes, share=0.4) for step in lost)
        }
        best = [mistake for mistake in evidence if evidence[mistake] == max(evidence.values())]
        return best[0] if len(best) == 1 else None

    @cached_property
    def _differences(self) -> dict[Mistake, tuple[list[Step], list[Step]]]:
        """For each mistake, the numbers that only it has, and those that only the solution has."""
        wrong = {mistake: self._steps(mistake) for mistake in self.case_set.exercise.mistakes}
        return {
            mistake: (_without(steps, self._right), _without(self._right, steps))
            for mistake, steps in wrong.items()
        }

    def _steps(self, *mistakes: Mistake) -> list[Step]:
        exercise, recorder = self.case_set.exercise, NumberRecorder()
        namespace: dict[str, Any] = {"np": np, "pd": pd}
        recorder.define(ast.parse(exercise.source_with(*mistakes)).body, namespace)
        steps: dict[int, dict[int, Numbers]] = defaultdict(dict)
        for place, call in enumerate(self.request.calls):
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                namespace[exercise.id](*pickle.loads(call))
            for expression, numbers in recorder.take().items():
                if not numbers <= self._given[place]:
                    steps[expression][place] = numbers
        return _distinct(steps.values())


def _without(steps: Sequence[Step], others: Sequence[Step]) -> list[Step]:
    """Each step, less the numbers that any of `others` has on the same case, with either sign."""
    known: dict[int, Numbers] = defaultdict(frozenset)
    for other in others:
        for place, numbers in other.items():
            known[place] |= numbers | {-number for number in numbers}
    return _distinct(
        {place: left for place, numbers in step.items() if (left := numbers - known[place])}
        for step in steps
    )


def _distinct(steps: Iterable[Step]) -> list[Step]:
    return list({frozenset(s.items()): s for s in steps if len(s) >= _MIN_CASES}.values())


def _has_fractions(step: Step) -> bool:
    """Counts, labels and totals of stars are whole or halves, and meet by chance far more often."""
    return sum(any(number % 0.5 for number in numbers) for numbers in step.values()) >= _MIN_CASES


def _is_computed(step: Step, outcomes: Sequence[Outcome], share: float = 0.85) -> bool:
    """Did the answer work out the step's numbers on most cases, and not by chance?

    Chance is how often one case's numbers turn up among those of another case.
    """
    hits = sum(numbers <= outcomes[place].numbers for place, numbers in step.items())
    if hits < max(_MIN_CASES, share * len(step)):
        return False
    crossed = [
        numbers <= outcome.numbers
        for place, numbers in step.items()
        for other, outcome in enumerate(outcomes)
        if other != place
    ]
    return sum(crossed) < (0.3 if _has_fractions(step) else 0.12) * len(crossed)


@lru_cache(maxsize=256)
def intermediate_values(case_set: CaseSet) -> IntermediateValues:
    return IntermediateValues(case_set)

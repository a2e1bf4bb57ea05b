"""One seed's cases for a coding exercise, with what the solution and each mistake make of them."""

import pickle
import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from cflesson.checking.asking import Outcome, Request
from cflesson.checking.comparing import conform, same
from cflesson.checking.exercise import Case, CodingExercise, Function, Mistake, Ruling, seeded
from cflesson.checking.plain import plain, to_pandas

PUBLIC_SEED = 0
Mistakes = tuple[Mistake, ...]


class Paper:
    """Cases are known by their position. Results of mistakes are worked out when first needed."""

    def __init__(self, exercise: CodingExercise, seed: int) -> None:
        self.exercise = exercise
        self.cases = list(exercise.cases(seeded(exercise.id, seed)))
        if seed != PUBLIC_SEED:  # An answer has passed the public cases before it meets these.
            passed = set(map(_content, paper(exercise, PUBLIC_SEED).cases))
            self.cases = [case for case in self.cases if _content(case) not in passed]
        calls = tuple(pickle.dumps(case.args) for case in self.cases)
        self.request = Request(exercise.id, calls, exercise.may_use, exercise.seconds)
        with warnings.catch_warnings(action="ignore"):
            self.expected = [plain(exercise.solution(*pickle.loads(call))) for call in calls]
        self._mistaken: dict[tuple[Mistakes, int], Outcome] = {}

    def ruling(self, case: int, outcome: Outcome) -> Ruling:
        """True if the result is right; otherwise False, or the rule's reason."""
        if outcome.raised:
            return False
        expected, rule = self.expected[case], self.exercise.rule
        agrees = same(expected, outcome.value, ordered=self.exercise.ordered)
        if agrees or rule is None:
            return agrees
        value = conform(outcome.value, expected)
        try:
            with warnings.catch_warnings(action="ignore"):
                return type(value) is type(expected) and rule(to_pandas(value), self.cases[case])
        except (ValueError, TypeError, LookupError, AttributeError):
            return False  # A result too odd for the rule to read is not right.

    def explain(self, outcomes: Sequence[Outcome], wrong: Sequence[int], count: int) -> Mistakes:
        """`count` known mistakes that, made together, behave as the answer does."""
        right = [case for case in range(len(self.cases)) if case not in wrong]
        for mistakes in combinations(self.exercise.mistakes, count):
            if all(self._reproduces(mistakes, case, outcomes[case]) for case in wrong) and all(
                self.ruling(case, self._outcome(mistakes, case)) is True for case in right
            ):
                return mistakes
        return ()

    def suspect(self, outcomes: Sequence[Outcome], wrong: Sequence[int]) -> Mistake | None:
        """The known mistake that gives most of the answer's wrong results, edge cases aside."""
        telling = [case for case in wrong if not self.cases[case].when] or wrong
        fits = {
            mistake: sum(self._reproduces((mistake,), case, outcomes[case]) for case in telling)
            for mistake in self.exercise.mistakes
        }
        best = max(fits.values(), default=0)
        leaders = tuple(mistake for mistake, count in fits.items() if count == best)
        clear = len(leaders) == 1 and best >= 2 and best > 2 * len(telling) / 3
        return leaders[0] if clear else None

    def _reproduces(self, mistakes: Mistakes, case: int, outcome: Outcome) -> bool:
        theirs = self._outcome(mistakes, case)
        if theirs.raised or outcome.raised:
            return theirs.raised == outcome.raised
        return same(theirs.value, outcome.value, ordered=self.exercise.ordered)

    def _outcome(self, mistakes: Mistakes, case: int) -> Outcome:
        if (mistakes, case) not in self._mistaken:
            arguments = pickle.loads(self.request.calls[case])
            try:
                with warnings.catch_warnings(action="ignore"):
                    outcome = Outcome(plain(mistaken(self.exercise, *mistakes)(*arguments)))
            except Exception as error:
                outcome = Outcome(raised=type(error).__name__)
            self._mistaken[mistakes, case] = outcome
        return self._mistaken[mistakes, case]


def _content(case: Case) -> str:
    return repr(plain(case.args))  # As text, since NaN != NaN.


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


@lru_cache(maxsize=256)
def paper(exercise: CodingExercise, seed: int) -> Paper:
    """The paper for this seed, set once however many answers sit it."""
    return Paper(exercise, seed)

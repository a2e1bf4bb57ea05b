"""One seed's cases for a coding exercise, with what the solution makes of them."""

import pickle
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from cflesson.checking.exercise import CodingExercise, Mistake, Ruling, seeded
from cflesson.checking.protocol import Outcome, Reply, Request
from cflesson.checking.values import conform, plain, same, to_pandas

PUBLIC_SEED = 0
# The public cases find the faults, so that no mark rests on luck. Fresh ones only have to show that
# an answer is not a table of the public results.
FRESH_CASES = 8


class CaseSet:
    """Cases are known by their position."""

    def __init__(self, exercise: CodingExercise, seed: int) -> None:
        self.exercise = exercise
        made = ((pickle.dumps(c.args), c) for c in exercise.cases(seeded(exercise.id, seed)))
        if seed == PUBLIC_SEED:
            chosen = list(made)
        else:  # An answer has passed the public cases before it meets these.
            passed = set(get_case_set(exercise, PUBLIC_SEED).request.calls)
            chosen = list(islice((pair for pair in made if pair[0] not in passed), FRESH_CASES))
        self.cases = [case for _, case in chosen]
        calls = tuple(call for call, _ in chosen)
        self.request: Request = Request(exercise.id, calls, exercise.may_use, exercise.seconds)
        with warnings.catch_warnings(action="ignore"):
            self.expected = [plain(exercise.solution(*case.args)) for case in self.cases]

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
                ruling = type(value) is type(expected) and rule(to_pandas(value), self.cases[case])
            return (
                ruling if isinstance(ruling, str | Mistake) else bool(ruling)
            )  # NumPy's True too.
        except (ValueError, TypeError, LookupError, AttributeError):
            return False  # A result too odd for the rule to read is not right.

    def fails_at_most_edge_cases(self, reply: Reply) -> bool:
        """Is every ordinary case right, with no exception, library call or changed input at all?"""
        return (
            reply.state == "answered"
            and len(reply.outcomes) == len(self.cases)
            and not reply.library_call
            and not any(outcome.raised or outcome.changed for outcome in reply.outcomes)
            and self.is_right_on_ordinary(reply.outcomes)
        )

    def is_right_on_ordinary(self, outcomes: Sequence[Outcome]) -> bool:
        """Is the outcome of each case that is not an edge case known to be right?"""
        ordinary = (place for place, case in enumerate(self.cases) if not case.edges)
        return all(self.ruling(place, outcomes[place]) is True for place in ordinary)


@lru_cache(maxsize=256)
def get_case_set(exercise: CodingExercise, seed: int) -> CaseSet:
    """The cached cases and expected results for one seed."""
    return CaseSet(exercise, seed)

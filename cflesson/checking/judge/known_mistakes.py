"""Match an answer's results against those of an exercise's known mistakes."""

import math
import pickle
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from cflesson.checking.exercise import Mistake, mistaken
from cflesson.checking.judge.case_set import CaseSet
from cflesson.checking.protocol import Outcome
from cflesson.checking.values import plain, same

Mistakes = tuple[Mistake, ...]


class KnownMistakes:
    """What each known mistake gives on a case set's cases, worked out when first needed."""

    def __init__(self, case_set: CaseSet) -> None:
        self.case_set, self.mistakes = case_set, case_set.exercise.mistakes
        self.cases = range(len(case_set.cases))
        self._outcomes: dict[tuple[Mistakes, int], Outcome] = {}

    def exact(self, outcomes: Sequence[Outcome], wrong: Sequence[int], count: int) -> Mistakes:
        """`count` known mistakes that, made together, behave as the answer does on every case."""
        right = [case for case in self.cases if case not in wrong]
        for mistakes in combinations(self.mistakes, count):
            if all(self.reproduces(mistakes, case, outcomes[case]) for case in wrong) and not any(
                self._fails(mistakes, case) for case in right
            ):
                return mistakes
        return ()

    def partial(self, outcomes: Sequence[Outcome], wrong: Sequence[int]) -> Mistake | None:
        """The known mistake that gives the answer's wrong results wherever nothing else is in play.

        That is on nearly all the ordinary cases. One that only edge cases show has to match on
        those, in an answer that is otherwise sound, or the match may be chance.
        """
        ordinary = {case for case in self.cases if not self.case_set.cases[case].when}
        is_sound, fits = 2 * len(ordinary.intersection(wrong)) < len(ordinary), {}
        for mistake in self.mistakes:
            shows = {case for case in ordinary if self._fails((mistake,), case)}
            if is_sound and not shows:
                shows = self._simplest([n for n in self.cases if self._fails((mistake,), n)])
            hits = [case for case in shows if self.reproduces((mistake,), case, outcomes[case])]
            if shows <= set(wrong) and len(hits) >= 0.85 * len(shows):
                is_rare = len(hits) == len(shows) and 2 * len(wrong) < len(self.cases)
                fits[mistake] = set(hits) if is_rare or _is_telling(outcomes, hits) else set()
        best = max(fits, key=lambda mistake: len(fits[mistake]), default=None)
        if best is None or len(fits[best]) < 2:
            return None
        has_rival = any(fits[other] == fits[best] for other in fits if other is not best)
        return None if has_rival else best

    def pair(self, outcomes: Sequence[Outcome], wrong: Sequence[int]) -> Mistakes:
        """Two known mistakes that behave as the answer does on every ordinary case."""
        ordinary = [case for case in self.cases if not self.case_set.cases[case].when]
        if not _is_telling(outcomes, [case for case in ordinary if case in wrong]):
            return ()
        shown = [one for one in self.mistakes if any(self._fails((one,), n) for n in ordinary)]
        for pair in combinations(shown, 2):
            if all(self.reproduces(pair, case, outcomes[case]) for case in ordinary):
                alone = (self.reproduces((one,), n, outcomes[n]) for one in pair for n in ordinary)
                return () if sum(alone) >= len(ordinary) else pair
        return ()

    def reproduces(self, mistakes: Mistakes, case: int, outcome: Outcome) -> bool:
        theirs = self.outcome(mistakes, case)
        if theirs.raised or outcome.raised:
            return theirs.raised == outcome.raised or all(map(_divides_by_0, (theirs, outcome)))
        return same(theirs.value, outcome.value, ordered=self.case_set.exercise.ordered)

    def _simplest(self, cases: Sequence[int]) -> set[int]:
        """Two or more of these, with the fewest edge cases: there, least else can go wrong."""
        edges = {case: len(self.case_set.cases[case].edges) for case in cases}
        most = max(sorted(edges.values())[:2], default=0)
        return {case for case in cases if edges[case] <= most}

    def _fails(self, mistakes: Mistakes, case: int) -> bool:
        return self.case_set.ruling(case, self.outcome(mistakes, case)) is not True

    def outcome(self, mistakes: Mistakes, case: int) -> Outcome:
        """What the solution gives on a case, with `mistakes` made in it."""
        if (mistakes, case) not in self._outcomes:
            arguments = pickle.loads(self.case_set.request.calls[case])
            try:
                with warnings.catch_warnings(action="ignore"):
                    outcome = Outcome(
                        plain(mistaken(self.case_set.exercise, *mistakes)(*arguments))
                    )
            except Exception as error:
                outcome = Outcome(raised=type(error).__name__)
            self._outcomes[mistakes, case] = outcome
        return self._outcomes[mistakes, case]


def _divides_by_0(outcome: Outcome) -> bool:
    """Python's numbers raise an exception where NumPy's give infinity or NaN."""
    is_infinite = isinstance(outcome.value, float) and not math.isfinite(outcome.value)
    return is_infinite or outcome.raised == "ZeroDivisionError"


def _is_telling(outcomes: Sequence[Outcome], cases: Sequence[int]) -> bool:
    """Any number of faults give NaN, a constant or an exception, so such a match may be chance."""
    return len({repr(outcomes[case].value) for case in cases if not outcomes[case].raised}) > 1


@lru_cache(maxsize=256)
def known_mistakes(case_set: CaseSet) -> KnownMistakes:
    return KnownMistakes(case_set)

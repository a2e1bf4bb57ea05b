"""Match an answer's results against those of an exercise's known mistakes."""

import pickle
import warnings
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from cflesson.checking.asking import Outcome
from cflesson.checking.comparing import same
from cflesson.checking.exercise import Mistake
from cflesson.checking.paper import Paper, mistaken
from cflesson.checking.plain import plain

Mistakes = tuple[Mistake, ...]


class KnownMistakes:
    """What each known mistake gives on a paper's cases, worked out when first needed."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self._mistaken: dict[tuple[Mistakes, int], Outcome] = {}

    def explain(self, outcomes: Sequence[Outcome], wrong: Sequence[int], count: int) -> Mistakes:
        """`count` known mistakes that, made together, behave as the answer does."""
        right = [case for case in range(len(self.paper.cases)) if case not in wrong]
        for mistakes in combinations(self.paper.exercise.mistakes, count):
            if all(self._reproduces(mistakes, case, outcomes[case]) for case in wrong) and all(
                self.paper.ruling(case, self._outcome(mistakes, case)) is True for case in right
            ):
                return mistakes
        return ()

    def suspect(self, outcomes: Sequence[Outcome], wrong: Sequence[int]) -> Mistake | None:
        """The known mistake that gives most of the answer's wrong results, edge cases aside."""
        telling = [case for case in wrong if not self.paper.cases[case].when] or wrong
        fits = {
            mistake: sum(self._reproduces((mistake,), case, outcomes[case]) for case in telling)
            for mistake in self.paper.exercise.mistakes
        }
        best = max(fits.values(), default=0)
        leaders = tuple(mistake for mistake, count in fits.items() if count == best)
        clear = len(leaders) == 1 and best >= 2 and best > 2 * len(telling) / 3
        return leaders[0] if clear else None

    def _reproduces(self, mistakes: Mistakes, case: int, outcome: Outcome) -> bool:
        theirs = self._outcome(mistakes, case)
        if theirs.raised or outcome.raised:
            return theirs.raised == outcome.raised
        return same(theirs.value, outcome.value, ordered=self.paper.exercise.ordered)

    def _outcome(self, mistakes: Mistakes, case: int) -> Outcome:
        if (mistakes, case) not in self._mistaken:
            arguments = pickle.loads(self.paper.request.calls[case])
            try:
                with warnings.catch_warnings(action="ignore"):
                    outcome = Outcome(plain(mistaken(self.paper.exercise, *mistakes)(*arguments)))
            except Exception as error:
                outcome = Outcome(raised=type(error).__name__)
            self._mistaken[mistakes, case] = outcome
        return self._mistaken[mistakes, case]


@lru_cache(maxsize=256)
def known_mistakes(paper: Paper) -> KnownMistakes:
    return KnownMistakes(paper)

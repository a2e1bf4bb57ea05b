"""Find a small change that mends a fault in an answer, by having changes tried on it."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice, tee

from cflesson.checking.asking import Ask, Finding, Outcome, Request
from cflesson.checking.intermediate_values import intermediate_values
from cflesson.checking.known_mistakes import known_mistakes
from cflesson.checking.paper import PUBLIC_SEED, Paper, paper

_BATCH, _MAX_REPAIRS, _MAX_RECORDED, _MAX_TRIALS = 15, 600, 300, 20
# These families delete or change any step, so they can make a known mistake, not only reveal one.
_BLUNT = {"constants", "extras"}
_OTHER_SEED = PUBLIC_SEED + 1


class RepairSearch:
    """Each repair is tried on `case`, which the answer gets wrong, and a promising one on all.

    `allowed` says which repairs may be taken for a cause.
    """

    def __init__(
        self, paper: Paper, ask: Ask, case: int, allowed: Callable[[Finding], bool]
    ) -> None:
        self.paper, self.ask, self.case, self.allowed = paper, ask, case, allowed
        one_case = replace(paper.request, calls=(paper.request.calls[case],))
        (self._on_one_case,) = tee(self._results(one_case), 1)

    def complete(self, most: int = _MAX_REPAIRS) -> Finding | None:
        """The first of `most` repairs that makes the answer right, on other cases too."""
        others = paper(self.paper.exercise, _OTHER_SEED)
        for number in self._promising(most, lambda got: self.paper.ruling(self.case, got) is True):
            repair, after = self._tried(number, self.paper.request)
            is_cure = repair and _is_right(self.paper, after)
            if repair and is_cure and _is_right(others, self._tried(number, others.request)[1]):
                return replace(repair, name="")
        return None

    def partial(self, before: Sequence[Outcome]) -> Finding | None:
        """A repair after which every ordinary case is right, or only a known mistake is left."""
        known, cases = known_mistakes(self.paper), range(len(before))
        was_right = {n for n in cases if self.paper.ruling(n, before[n]) is True}
        ordinary = {n for n in cases if not self.paper.cases[n].when}

        def is_better(repair: Finding, after: Sequence[Outcome]) -> bool:
            wrong = [n for n in cases if self.paper.ruling(n, after[n]) is not True]
            if was_right & set(wrong) or len({repr(outcome.value) for outcome in after}) < 4:
                return False
            mends_ordinary = len(ordinary - was_right) > 1 and not ordinary & set(wrong)
            return mends_ordinary or (
                repair.name not in _BLUNT and bool(known.exact(after, wrong, 1))
            )

        def is_promising(outcome: Outcome) -> bool:
            fits = (known.reproduces((each,), self.case, outcome) for each in known.mistakes)
            is_new = not outcome.raised and repr(outcome.value) != repr(before[self.case].value)
            return is_new and (self.paper.ruling(self.case, outcome) is True or any(fits))

        tried = (
            self._tried(n, self.paper.request) for n in self._promising(_MAX_REPAIRS, is_promising)
        )
        better = (fix for fix, after in tried if fix and is_better(fix, after))
        return next((replace(fix, name="") for fix in better), None)

    def of_a_step(self, before: Sequence[Outcome]) -> Finding | None:
        """A repair after which the answer works out more of the solution's steps, and no fewer."""
        values = intermediate_values(self.paper)
        had, first = values.right_steps(before), values.request.calls[:1]
        results = islice(self._results(replace(values.request, calls=first)), _MAX_RECORDED)
        promising = (n for n, outcome in enumerate(results) if values.may_gain(before[0], outcome))
        tried = (self._tried(n, values.request) for n in islice(promising, _MAX_TRIALS))
        better = (fix for fix, after in tried if fix and values.right_steps(after) > had)
        return next((replace(fix, name="") for fix in better), None)

    def _promising(self, most: int, test: Callable[[Outcome], bool]) -> Iterator[int]:
        """The repairs whose result on `case` passes `test`. None is run twice for that."""
        results = enumerate(islice(copy(self._on_one_case), most))
        return islice((number for number, outcome in results if test(outcome)), _MAX_TRIALS)

    def _tried(self, number: int, request: Request) -> tuple[Finding | None, Sequence[Outcome]]:
        """What to say of a repair, unless it cannot be the cause, and its results."""
        reply = self.ask(replace(request, repairs=range(number, number + 1)))
        whole = len(reply.outcomes) == len(request.calls) and reply.findings
        repair = reply.findings[0] if whole and self.allowed(reply.findings[0]) else None
        return repair, reply.outcomes

    def _results(self, request: Request) -> Iterator[Outcome]:
        for start in range(0, _MAX_REPAIRS, _BATCH):
            outcomes = self.ask(replace(request, repairs=range(start, start + _BATCH))).outcomes
            yield from outcomes[:_BATCH]
            if len(outcomes) < _BATCH:
                return


def _is_right(cases: Paper, outcomes: Sequence[Outcome]) -> bool:
    rulings = [cases.ruling(n, outcome) for n, outcome in enumerate(outcomes[: len(cases.cases)])]
    return rulings == [True] * len(cases.cases)

"""Find a small change that mends a fault in an answer, by having changes tried on it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import combinations, islice, tee

from cflesson.checking.judge.case_set import PUBLIC_SEED, CaseSet, get_case_set
from cflesson.checking.judge.known_mistakes import known_mistakes
from cflesson.checking.protocol import Ask, Finding, Outcome, Request

_BATCH, _MAX_REPAIRS, _MAX_PAIRS, _MAX_TRIALS = 15, 600, 900, 20
# These families delete or change any step, so they can make a fault as well as mend one.
_BLUNT = {"constants", "extras"}
_OTHER_SEED = PUBLIC_SEED + 1

Repairs = tuple[int, ...]  # The numbers of repairs that are made together.
Tried = Iterator[tuple[Repairs, Outcome]]


class RepairSearch:
    """Each repair is tried on `case`, which the answer gets wrong, and a promising one on all.

    `allowed` says which repairs may be taken for a cause.
    """

    def __init__(
        self, case_set: CaseSet, ask: Ask, case: int, allowed: Callable[[Finding], bool]
    ) -> None:
        self.case_set, self.ask, self.case, self.allowed = case_set, ask, case, allowed
        self._one_case = replace(case_set.request, calls=(case_set.request.calls[case],))
        (self._singles,) = tee(self._results(_each(_MAX_REPAIRS), self._one_case), 1)

    def complete(self, most: int = _MAX_REPAIRS) -> Finding | None:
        """The first of `most` repairs that makes the answer right, on other cases too."""
        cures = self._cures(islice(copy(self._singles), most))
        return next((replace(repair, name="") for _, repair in cures), None)

    def two(self, before: Outcome) -> list[Finding]:
        """Two repairs that together make the answer right. Each must alter its result alone."""
        distinct: dict[str, int] = {}
        for (number,), outcome in copy(self._singles):
            if not outcome.raised and repr(outcome.value) != repr(before.value):
                distinct.setdefault(repr(outcome.value), number)
        pairs = sorted(combinations(distinct.values(), 2), key=max)[:_MAX_PAIRS]
        for pair, first in self._cures(self._results(pairs, self._one_case)):
            second = self._tried(pair[::-1], self.case_set.request)[0]
            families = {first.name, second.name if second else ""}
            if second and not ("constants" in families and families <= _BLUNT):  # Curve fitting.
                return [replace(first, name=""), replace(second, name="")]
        return []

    def partial(self, before: Sequence[Outcome]) -> Finding | None:
        """A repair after which every ordinary case is right, or only a known mistake is left."""
        known, cases = known_mistakes(self.case_set), range(len(before))
        was_right = {n for n in cases if self.case_set.ruling(n, before[n]) is True}
        ordinary = {n for n in cases if not self.case_set.cases[n].when}

        def is_better(repair: Finding, after: Sequence[Outcome]) -> bool:
            wrong = [n for n in cases if self.case_set.ruling(n, after[n]) is not True]
            if was_right & set(wrong) or len({repr(outcome.value) for outcome in after}) < 4:
                return False
            if len(ordinary - was_right) > 1 and not ordinary & set(wrong):
                return True
            return repair.name not in _BLUNT and bool(known.exact(after, wrong, 1))

        def is_promising(outcome: Outcome) -> bool:
            fits = (known.reproduces((each,), self.case, outcome) for each in known.mistakes)
            is_new = not outcome.raised and repr(outcome.value) != repr(before[self.case].value)
            return is_new and (self.case_set.ruling(self.case, outcome) is True or any(fits))

        tried = self._promising(copy(self._singles), is_promising, self.case_set.request, was_right)
        return next((replace(r, name="") for _, r, after in tried if is_better(r, after)), None)

    def _cures(self, results: Tried) -> Iterator[tuple[Repairs, Finding]]:
        def passes(outcome: Outcome) -> bool:
            return self.case_set.ruling(self.case, outcome) is True

        every = range(len(self.case_set.cases))
        for repairs, repair, after in self._promising(
            results, passes, self.case_set.request, every
        ):
            if _is_right(self.case_set, after):
                others = get_case_set(self.case_set.exercise, _OTHER_SEED)
                if _is_right(others, self._tried(repairs, others.request)[1]):
                    yield repairs, repair

    def _promising(
        self,
        results: Tried,
        test: Callable[[Outcome], bool],
        request: Request,
        required: Collection[int] = (),
    ) -> Iterator[tuple[Repairs, Finding, Sequence[Outcome]]]:
        """The repairs whose first result passes `test`, with all their results for `request`.

        The caller needs the `required` cases to be right. Repairs that only seem to work tend to
        fail on the same few of those, so a repair meets these first.
        """
        screen = sorted(set(required) - {self.case})[:1]
        for repairs in islice((each for each, outcome in results if test(outcome)), _MAX_TRIALS):
            calls = tuple(request.calls[case] for case in screen)
            if calls and self._failed(
                screen, self._tried(repairs, replace(request, calls=calls))[1]
            ):
                continue
            repair, after = self._tried(repairs, request)
            if required:
                screen += [n for n in self._failed(range(len(after)), after) if n in required][:1]
            if repair:
                yield repairs, repair, after

    def _failed(self, cases: Sequence[int], outcomes: Sequence[Outcome]) -> list[int]:
        pairs = zip(cases[: len(self.case_set.cases)], outcomes, strict=False)
        return [case for case, outcome in pairs if self.case_set.ruling(case, outcome) is not True]

    def _tried(self, repairs: Repairs, request: Request) -> tuple[Finding | None, list[Outcome]]:
        """What to say of the first of `repairs`, unless it cannot be the cause, and the results."""
        reply = self.ask(replace(request, repairs=(repairs,)))
        whole = len(reply.outcomes) == len(request.calls) and reply.findings
        repair = reply.findings[0] if whole and self.allowed(reply.findings[0]) else None
        return repair, reply.outcomes

    def _results(self, repairs: Sequence[Repairs], request: Request) -> Tried:
        for start in range(0, len(repairs), _BATCH):
            batch = tuple(repairs[start : start + _BATCH])
            outcomes = self.ask(replace(request, repairs=batch)).outcomes
            yield from zip(batch, outcomes, strict=False)
            if len(outcomes) < _BATCH:
                return


def _each(count: int) -> list[Repairs]:
    return [(number,) for number in range(count)]


def _is_right(cases: CaseSet, outcomes: Sequence[Outcome]) -> bool:
    rulings = [cases.ruling(n, outcome) for n, outcome in enumerate(outcomes[: len(cases.cases)])]
    return rulings == [True] * len(cases.cases)

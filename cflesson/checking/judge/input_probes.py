"""Find a fault by changing an input in a way whose effect is known, and calling the answer again.

A probe compares the answer with itself, so other faults in it make no difference.
"""

import pickle
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.judge.case_set import CaseSet
from cflesson.checking.protocol import Ask, Finding, Outcome
from cflesson.checking.values import plain, same

Arguments = tuple[Any, ...]
Change = Callable[[Arguments], Arguments]

_MAX_CASES = 8
_TINY = 1e-9


def probe(case_set: CaseSet, ask: Ask, outcomes: Sequence[Outcome]) -> Finding | None:
    """A fault that shows when the inputs are changed, if there is one."""
    prober = _Prober(case_set, ask, outcomes)
    cases = [case for case, outcome in enumerate(outcomes) if not outcome.raised]
    unaligned = [case for case in cases if _is_unaligned(case_set.cases[case].args)][:_MAX_CASES]
    if prober.differs(unaligned, _aligned) and not prober.differs(unaligned, _reversed):
        text = (
            "Your result depends on the order of the labels, so you pair values by position. Pair "
            "them by label: `.values`, `.iloc` and `zip` do not."
        )
        return Finding("paired by position", text)
    for place, name in enumerate(case_set.exercise.parameters):
        nearly, blank = _replacing_zero(place, _TINY), _replacing_zero(place, np.nan)
        zeros = [case for case in cases if _has_zero(case_set.cases[case].args[place])]
        zeros = [case for case in zeros[:_MAX_CASES] if not prober.is_neutral(case, blank)]
        jumps = len(prober.differs(zeros, nearly))  # Rounding can make one now and then.
        if jumps > max(1, len(zeros) / 2) and prober.changed(zeros, blank) == []:
            text = (
                f"You treat a 0 in `{name}` as if it were blank. A test such as `if x` or `x > 0` "
                "does that. Only NaN is blank: use `pd.notna`."
            )
            return Finding("zero as blank", text)
    return None


class _Prober:
    def __init__(self, case_set: CaseSet, ask: Ask, outcomes: Sequence[Outcome]) -> None:
        self.case_set, self.ask, self.outcomes = case_set, ask, outcomes

    def differs(self, cases: Sequence[int], change: Change) -> list[int]:
        """The cases on which `change` moves the answer's result, though not the solution's."""
        return self.changed([case for case in cases if self.is_neutral(case, change)], change) or []

    def changed(self, cases: Sequence[int], change: Change) -> list[int] | None:
        """The cases on which `change` moves the answer's result; None if that is not known."""
        calls = tuple(pickle.dumps(change(self.case_set.cases[case].args)) for case in cases)
        after = self.ask(replace(self.case_set.request, calls=calls)).outcomes if calls else []
        if len(after) != len(cases):
            return None
        pairs = zip(cases, after, strict=True)
        return [n for n, new in pairs if new.raised or not same(self.outcomes[n].value, new.value)]

    def is_neutral(self, case: int, change: Change) -> bool:
        """Does `change` leave the right result as it is? It may give input that has none."""
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            result = self.case_set.exercise.solution(*change(self.case_set.cases[case].args))
            return same(self.case_set.expected[case], plain(result))
        return False


def _labelled(arguments: Arguments) -> list[Any]:
    kinds = pd.Series | pd.DataFrame
    return [one for one in arguments if isinstance(one, kinds) and one.index.is_unique]


def _is_unaligned(arguments: Arguments) -> bool:
    """Are there two arguments with the same labels, in different orders?"""
    match _labelled(arguments):
        case [first, second]:
            return set(first.index) == set(second.index) and not first.index.equals(second.index)
    return False


def _aligned(arguments: Arguments) -> Arguments:
    first, second = _labelled(arguments)
    return tuple(one.reindex(first.index) if one is second else one for one in arguments)


def _reversed(arguments: Arguments) -> Arguments:
    """Both in the opposite order, which pairs the same positions as before."""
    both = _labelled(arguments)
    return tuple(one.iloc[::-1] if any(one is each for each in both) else one for one in arguments)


def _has_zero(argument: Any) -> bool:
    return isinstance(argument, pd.Series | pd.DataFrame) and bool(np.any(argument.eq(0)))


def _replacing_zero(place: int, value: float) -> Change:
    def change(arguments: Arguments) -> Arguments:
        return (*arguments[:place], arguments[place].replace(0.0, value), *arguments[place + 1 :])

    return change

"""The marking rule for exercises that rank: where scores tie, any choice among them is right."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case


@dataclass(frozen=True)
class AnyTies:
    """The rule. `ranking` gives a case's every candidate with its score, best first."""

    ranking: Callable[[Case], pd.Series]

    def __call__(self, result: pd.Series, case: Case) -> bool:
        everything, most = self.ranking(case), case.args[-1]
        return (
            result.index.is_unique
            and len(result) == len(everything.iloc[:most])
            and np.allclose(result, everything.iloc[:most])
            and np.allclose(result, everything.loc[result.index])
        )


def any_ties(solution: Callable[..., pd.Series]) -> AnyTies:
    """A rule for a `solution` that gives a Series, best first, as long as its last argument."""
    return AnyTies(lambda case: solution(*case.args[:-1], 10**6))

"""The marking rule for exercises that rank: where scores tie, any choice among them is right."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case


def any_ties(solution: Callable[..., pd.Series]) -> Callable[[pd.Series, Case], bool]:
    """A rule for a `solution` that gives a Series, best first, as long as its last argument."""

    def rule(result: pd.Series, case: Case) -> bool:
        *arguments, most = case.args
        everything = solution(*arguments, 10**6)
        return (
            result.index.is_unique
            and len(result) == len(everything[:most])
            and np.allclose(result, everything.iloc[:most])
            and np.allclose(result, everything.loc[result.index])
        )

    return rule

"""Write a test: an input that shows the mistakes in `top_k`."""

import numpy as np
import pandas as pd

from cflesson.checking.find_the_bug import WrongVersion, counterexample_exercise
from cflesson.course.l03_neighbourhood import e2_top_k


def input_for_top_k() -> tuple[pd.Series, int]:
    """(similarities, k) on which each wrong version of `top_k` gives a wrong result."""
    return pd.Series({"Ada": -0.9, "Bo": np.nan, "Cyrus": 0.4}), 3


def objection(similarities: pd.Series, k: int) -> str:
    if not isinstance(k, int) or k < 1:
        return "`k` has to be a whole number, and at least 1."
    if not similarities.astype(float).dropna().abs().is_unique:
        return "Ties may be broken in any way, so they prove nothing. Use different sizes."
    return ""


exercise = counterexample_exercise(
    e2_top_k.exercise,
    [
        WrongVersion(
            "ranked by absolute value",
            "ranks by the size of a similarity, and ignores its sign",
            ("It needs a negative similarity that is larger in size than a positive one."),
        ),
        WrongVersion(
            "negatives dropped",
            "leaves out negative similarities",
            "It needs a negative similarity among the top `k`.",
        ),
        WrongVersion(
            "NaN kept",
            "keeps people whose similarity is NaN, if places are left",
            "It needs a NaN, and fewer than `k` numbers.",
        ),
        WrongVersion(
            "not sorted",
            "takes the first `k` in their original order",
            "It needs similarities that are not already in order.",
        ),
    ],
    solution=input_for_top_k,
    objection=objection,
    example="input_for_top_k()",
    title="Write a test: four wrong neighbourhoods",
    returns="a pair: a Series of similarities, no two of the same size, and `k`.",
    hints=[
        ("Two of the mistakes show only when there are few people to choose from."),
        "Three people are enough.",
    ],
    why=(
        "With plenty of positive neighbours, a negative or undefined one is never chosen, and "
        "three of the versions look right. Those mistakes appear for rare items, where every "
        "rater gets a place."
    ),
)

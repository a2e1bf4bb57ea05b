"""Write a test: an input that shows the mistakes in `user_means`."""

import numpy as np
import pandas as pd

from cflesson.checking.find_the_bug import WrongVersion, counterexample_exercise
from cflesson.course.l01_rating_matrix import e2_user_means


def input_for_user_means() -> pd.DataFrame:
    """A rating matrix on which each wrong version of `user_means` gives a wrong result."""
    return pd.DataFrame({"Alien": [0, 3.5], "Brave": [4, np.nan]}, index=["Ada", "Bo"])


def objection(matrix: pd.DataFrame) -> str:
    if matrix.empty or not matrix.astype(float).notna().any(axis="columns").all():
        return "`user_means` may assume that everyone has rated something. Give each user a rating."
    return ""


exercise = counterexample_exercise(
    e2_user_means.exercise,
    [
        WrongVersion(
            "blanks as zeros",
            "counts each blank as a rating of 0",
            "It needs a blank, in a row whose mean is not 0.",
        ),
        WrongVersion(
            "zero as false",
            "takes a rating of 0 for a blank",
            "It needs a 0, beside a different rating.",
        ),
        WrongVersion(
            "half stars lost",
            "cuts each rating down to a whole number",
            "It needs a rating that is not a whole number.",
        ),
    ],
    solution=input_for_user_means,
    objection=objection,
    example="input_for_user_means()",
    title="Write a test: three wrong means",
    returns=("a rating matrix, as a DataFrame in which everyone has rated something."),
    hints=[
        ("Take the versions one at a time. What must be in the matrix for that mistake to matter?"),
        "All three are right on a full table of whole stars from 1 to 5.",
    ],
    why=(
        "Each mistake matters only if the input holds something particular: a blank, a 0 or a "
        "half star. An input made of typical ratings has none of these, so it tests very "
        "little. Good tests are made of the unusual cases."
    ),
)

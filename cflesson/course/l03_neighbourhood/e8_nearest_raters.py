"""Find the bug: the nearest neighbours."""

import pandas as pd

from cflesson.checking.find_the_bug import bug_exercise
from cflesson.course.l03_neighbourhood import e6_neighbourhood


def nearest_raters(matrix: pd.DataFrame, user: str, item: str, k: int) -> pd.Series:
    """The correlations of `user`'s `k` nearest neighbours for `item`, highest first."""
    correlations = matrix.T.corr()[user].drop(user).dropna()
    ranked = correlations.sort_values(ascending=False)
    has_rated = matrix[item].notna()
    return ranked[has_rated].head(k)


exercise = bug_exercise(
    e6_neighbourhood.exercise,
    mended=nearest_raters,
    bug={"ranked[has_rated].head(k)": "ranked.head(k)[has_rated]"},
    bug_name="k before raters",
    title="Find the bug: too few neighbours",
    story=("Everyone that this returns is a fair neighbour, and yet its predictions are poor."),
    example='nearest_raters(matrix, "Carla", "Satin Chemise", 2)',
    hints=[
        "Count the entries in the result. How many should there be?",
        "Two steps make the list shorter. Does their order matter?",
    ],
    why=(
        "The code chose the k nearest people, and then removed those who had not rated the "
        "item. In real data most people have not, so it often had nobody left. Keep the "
        "raters first, and then take k of them."
    ),
)

"""Find the bug: Pearson's correlation."""

import numpy as np
import pandas as pd

from cflesson.checking.find_the_bug import bug_exercise
from cflesson.course.l02_similarity import e4_pearson


def correlation(a: pd.Series, b: pd.Series) -> float:
    """Pearson's correlation over the items that both people rated, or NaN."""
    shared = [item for item in a.index if pd.notna(a[item]) and pd.notna(b[item])]
    mine, theirs = a[shared], b[shared]
    if mine.nunique() < 2 or theirs.nunique() < 2:
        return np.nan
    x, y = mine - mine.mean(), theirs - theirs.mean()
    return float((x * y).sum() / np.sqrt((x**2).sum() * (y**2).sum()))


exercise = bug_exercise(
    e4_pearson.exercise,
    mended=correlation,
    bug={"mine.mean()": "a.mean()", "theirs.mean()": "b.mean()"},
    bug_name="overall means",
    title="Find the bug: a correlation",
    story="This gives numbers between −1 and 1, and they look sensible.",
    example="correlation(carla, alice)",
    hints=[
        (
            "Two people who share just two items always have a correlation of 1 or −1. Do Carla "
            "and Alice?"
        ),
        "Print `x`. Once centred, it should add up to 0.",
    ],
    why=(
        "The code took off each person's mean over everything that they rated. That is a real "
        "measure, and some books call it Pearson's too, so its results look sensible. Only a "
        "case whose answer you know shows the difference."
    ),
)

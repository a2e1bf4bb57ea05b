"""Find the bug: damped means."""

import numpy as np
import pandas as pd

from cflesson.checking.find_the_bug import bug_exercise
from cflesson.course.l05_cold_start import e2_damped_means


def item_scores(matrix: pd.DataFrame, damping: float) -> pd.Series:
    """Each item's mean, as if it also had `damping` ratings equal to the global mean."""
    global_mean = float(np.nanmean(matrix))
    totals = matrix.sum() + damping * global_mean
    counts = matrix.count() + damping
    return totals / counts


exercise = bug_exercise(
    e2_damped_means.exercise,
    mended=item_scores,
    bug={"float(np.nanmean(matrix))": "matrix.mean().mean()"},
    bug_name="mean of means",
    title="Find the bug: damped means",
    story=("The results of this are only a little wrong, which makes the bug hard to notice."),
    example="item_scores(matrix, 5)",
    hints=[
        (
            "With a very large `damping`, every score should be the mean of all the ratings. Try "
            "1000."
        ),
        ("Should an item with one rating count as much in the global mean as one with a hundred?"),
    ],
    why=(
        "`matrix.mean().mean()` is the mean of the items' means, in which every item counts "
        "equally. The global mean counts every rating equally. They differ whenever some "
        "items have more ratings than others."
    ),
)

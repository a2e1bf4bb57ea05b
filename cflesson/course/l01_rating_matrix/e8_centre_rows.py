"""Find the bug: centring, a row at a time."""

import pandas as pd

from cflesson.checking.find_the_bug import bug_exercise
from cflesson.course.l01_rating_matrix import e4_centre


def centre_rows(matrix: pd.DataFrame) -> pd.DataFrame:
    """Each rating minus the mean rating of the user who gave it. Blanks stay blank."""
    centred = matrix.copy()
    for user in matrix.index:
        row = matrix.loc[user]
        centred.loc[user] = row - row.sum() / row.count()
    return centred


exercise = bug_exercise(
    e4_centre.exercise,
    mended=centre_rows,
    bug={"row.count()": "len(row)"},
    bug_name="blanks as zeros",
    title="Find the bug: centring",
    story="A colleague tested this on a table with no blanks, and it worked.",
    example="centre_rows(matrix)",
    hints=[
        ("After centring, each user's ratings should add up to 0. For whom do they?"),
        "Work out Alice's mean by hand, and print the one that the code uses.",
    ],
    why=(
        "`len` counts every item, and `count` only those with a rating. The two agree for "
        "Brenda, who rated everything, and that is why a test on a full table finds nothing. "
        "Test with a blank."
    ),
)

"""How much evidence stands behind each similarity."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables


def overlaps(matrix: pd.DataFrame, user: str) -> pd.Series:
    """For each other user, the number of items that they and `user` have both rated."""
    theirs = matrix.drop(index=user).notna()
    mine = matrix.loc[user].notna()
    return (theirs & mine).sum(axis="columns")


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(3, 4), (3, 5), (5, 7), (6, 4)]:
        table = tables.matrix(random, users, items, 0.35)
        yield Case(table, tables.a_blank(random, table)[0])
    people, films = tables.some(random, tables.PEOPLE, 3), tables.some(random, tables.FILMS, 2)
    for rows, when in [
        ([[0, 4], [3, 0], [2, np.nan]], "a rating is 0"),
        ([[5, np.nan], [np.nan, 1], [2, 2]], "someone has nothing in common with `user`"),
    ]:
        yield Case(pd.DataFrame(rows, people, films), people[0], when=when)


exercise = CodingExercise(
    solution=overlaps,
    title="Counting the evidence",
    section="Two ratings in common",
    prompt=(
        "Return a Series that gives, for every user except `user`, how many items the two have "
        "both rated. Someone with nothing in common gets 0, and a rating of 0 is a rating."
    ),
    example='overlaps(matrix, "Carla")',
    cases=cases,
    hints=[
        "Only the columns that `user` has rated can count.",
        "Keep those columns, and count what is filled in along each of the other rows.",
    ],
    why=(
        "`theirs & mine` lines the user's row up with the columns, and is True where both have a "
        "rating. Summing across gives 2 for Alice, 3 for Brenda and 2 for Dana: little enough "
        "that their correlations with Carla deserve suspicion."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            "Your result includes the user. Leave them out.",
            {".drop(index=user)": ""},
        ),
        Mistake(
            "all their ratings",
            "You count everything that each person rated. Count only what the user rated as well.",
            {"(theirs & mine)": "theirs"},
        ),
        Mistake(
            "either for both",
            "You count the items that either rated. Count those that both did.",
            {" & ": " | "},
        ),
        Mistake(
            "wrong axis",
            "You count down the columns, a number for each item. Count along each user's row.",
            {'"columns"': '"index"'},
        ),
        Mistake(
            "zero as blank",
            "You treat a rating of 0 as no rating. Only NaN is blank.",
            {".notna()": ".gt(0)"},
        ),
    ],
)

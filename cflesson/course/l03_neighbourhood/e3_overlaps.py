"""Coding exercise: how many rated items each user shares with one user."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    NESTED,
    LazyCase,
    Sampler,
    as_matrix,
    column,
    has_blank_row,
    rated,
    sample_cases,
    scale_edges,
)


def overlaps(matrix: pd.DataFrame, user: str) -> pd.Series:
    """For each other user, the number of items that they and `user` have both rated."""
    theirs = matrix.drop(index=user).notna()
    mine = matrix.loc[user].notna()
    return (theirs & mine).sum(axis="columns")


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.2)
    grid = sampler.grid(nested=nested)
    user = sampler.pick(list(grid))
    mine = rated(grid[user])
    shared = [mine.keys() & rated(row).keys() for other, row in grid.items() if other != user]
    used = [grid[one][item] for item in set().union(*shared) for one in column(grid, item)]
    edges = {
        "someone has nothing in common with `user`": not all(shared),
        "a user has no ratings": has_blank_row(grid),
        NESTED: nested,
    }
    return LazyCase(as_matrix(grid), user, edges=scale_edges(used) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(3, 4), (3, 5), (3, 10), (8, 4)]:
        table = tables.matrix(random, users, items, 0.35)
        yield Case(table, tables.a_blank(random, table)[0])
    yield from sample_cases(random, draw)
    people, films = ["Jon", "Jo", "Jonas"], tables.some(random, tables.FILMS, 2)
    fixed: list[tuple[list[list[float]], list[str]]] = [
        ([[0, 4], [3, 0], [2, np.nan]], ["a rating is 0"]),
        ([[-1, 4], [3, -2], [1, np.nan]], ["a rating is negative"]),
        ([[5, 1], [5, 1], [2, np.nan]], ["someone has just the same ratings as `user`"]),
    ]
    for rows, when in fixed:
        yield Case(pd.DataFrame(rows, ["Bo", "Ada", "Kai"], films, float), "Bo", when=when)
    yield Case(pd.DataFrame(3.0, people, films), "Jon", when=NESTED)


exercise = CodingExercise(
    solution=overlaps,
    title="Counting the evidence",
    section="Two ratings in common",
    prompt=(
        "Return a Series that gives, for every user except `user`, how many items the two have "
        f"both rated. Someone with nothing in common gets 0. {ANY_RATING}"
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
        *common_mistakes.taken_for_blanks("matrix"),
        Mistake(
            "no overlap left out",
            "You leave out the people who have nothing in common with the user. They get 0.",
            {'"columns")': '"columns").loc[lambda count: count > 0]'},
        ),
    ],
)

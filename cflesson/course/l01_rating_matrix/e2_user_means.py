"""Coding exercise: each user's mean rating."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_matrix,
    has_blank_column,
    has_blank_row,
    has_repeats,
    rated,
    ratings_in,
    sample_cases,
    scale_edges,
)


def user_means(matrix: pd.DataFrame) -> pd.Series:
    """Each user's mean over the items that they rated, labelled by user."""
    return matrix.mean(axis="columns")


def draw(sampler: Sampler) -> LazyCase | None:
    grid = sampler.grid(3, 5)
    if has_blank_row(grid):
        return None
    rows = [list(rated(row).values()) for row in grid.values()]
    edges = {
        "nobody has rated one of the items": has_blank_column(grid),
        "a user has only one rating": min(map(len, rows)) == 1,
        "a user's mean is 0": 0 in map(sum, rows),
        "two users have the same mean": has_repeats([sum(row) / len(row) for row in rows]),
    }
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(2, 3), (3, 5), (5, 4), (4, 7)]:
        yield Case(tables.matrix(random, users, items))
    yield from sample_cases(random, draw)
    yield Case(tables.matrix(random, 7, 3) / 8, when="a rating is not a whole number")


exercise = CodingExercise(
    solution=user_means,
    title="Tough and easy raters",
    section="Tough and easy raters",
    prompt=(
        "Return each user's mean rating, as a Series labelled by user. A blank is not a rating, "
        "so it counts neither in the sum nor in the count. "
        f"{ANY_RATING} Everyone has rated something."
    ),
    example="user_means(matrix)",
    cases=cases,
    hints=[
        "A user is a row. You want one number a row, worked out across the columns.",
        "The summaries of a DataFrame skip NaN already, and take an `axis` that says which way.",
    ],
    why=(
        "pandas leaves NaN out of both the sum and the count, so Alice gets (5 + 4 + 4) / 3 = "
        "4.33. `axis` names the direction that disappears: average the columns away and the users "
        "are left."
    ),
    mistakes=[
        Mistake(
            "blanks as zeros",
            "You count each blank as a rating of 0, which lowers the mean. Divide by the "
            "number of ratings, not by the number of items.",
            {"matrix.mean": "matrix.fillna(0).mean"},
        ),
        Mistake(
            "wrong axis",
            "You average down each column, which gives the items' means. A user is a row.",
            {'"columns"': '"index"'},
            tip="Look at the `axis` argument.",
        ),
        Mistake(
            "sum for mean",
            "That is the total of the ratings. Divide it by how many there are.",
            {".mean(": ".sum("},
        ),
        Mistake(
            "incomplete rows dropped",
            "You drop every user who has a blank. Skip the blanks, and keep the users.",
            {"matrix.mean": "matrix.dropna().mean"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
        common_mistakes.half_stars_lost("matrix"),
    ],
)

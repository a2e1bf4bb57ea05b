"""Make it fast: the number of shared items of every pair of users."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.checking.vectorised import NO_LOOPS, VectorisedExercise
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_matrix,
    has_blank_row,
    ratings_in,
    sample_cases,
    scale_edges,
)


def all_overlaps(matrix: pd.DataFrame) -> pd.DataFrame:
    """The number of items that both have rated, for every pair of users."""
    has_rated = matrix.notna().astype(int)
    return has_rated @ has_rated.T


def draw(sampler: Sampler) -> LazyCase:
    grid = sampler.grid(4, 5)
    edges = {"a user has no ratings": has_blank_row(grid)}
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(2, 3), (3, 5), (5, 4)]:
        yield Case(tables.matrix(random, users, items))
    yield from sample_cases(random, draw)


exercise = VectorisedExercise(
    solution=all_overlaps,
    title="Make it fast: every overlap at once",
    section="Shrinkage",
    prompt=(
        "Shrinkage needs the number of shared items for every pair of users. Return them as a "
        "DataFrame with the users both down and across. The diagonal holds each user's own "
        "number of ratings, which may be 0."
        f" {ANY_RATING}\n\n{NO_LOOPS}"
    ),
    example="all_overlaps(matrix)",
    cases=cases,
    arguments_of_size=lambda random, n: (tables.square_matrix(random, n),),
    hints=[
        ("Write 1 for a rating and 0 for a blank. What is the product of two such entries?"),
        ("`table @ table.T` holds, for every two rows, the sum of their products."),
    ],
    why=(
        "A product of ones and zeros is 1 only where both people have a rating. So the dot "
        "product of two rows counts the shared items, and one matrix product does that for "
        "every pair."
    ),
    mistakes=[
        Mistake(
            "True for a number",
            (
                "A matrix product of True and False says whether two people share an item, not how "
                "many. Convert to numbers first."
            ),
            {".astype(int)": ""},
        ),
        Mistake(
            "ratings multiplied",
            "You multiply the ratings themselves. Use 1 for every rating.",
            {"matrix.notna().astype(int)": "matrix.fillna(0)"},
        ),
        Mistake(
            "items compared",
            ("You count the users that two items share. The transpose goes on the right."),
            {"has_rated @ has_rated.T": "has_rated.T @ has_rated"},
        ),
        Mistake(
            "blanks counted",
            "You count the items that neither person rated. Use `notna`.",
            {"notna": "isna"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
    ],
)

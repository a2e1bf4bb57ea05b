"""Make it fast: the cosine of every pair of users."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.checking.vectorised import NO_LOOPS, VectorisedExercise
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_matrix,
    has_blank_column,
    rated,
    ratings_in,
    sample_cases,
    scale_edges,
)


def all_cosines(matrix: pd.DataFrame) -> pd.DataFrame:
    """The cosine of every pair of users, with the users both down and across."""
    filled = matrix.fillna(0)
    lengths = np.sqrt((filled**2).sum(axis="columns"))
    dots = filled @ filled.T
    return pd.DataFrame(dots / np.outer(lengths, lengths))


def draw(sampler: Sampler) -> LazyCase | None:
    grid = sampler.grid(4, 5)
    rows = [rated(row) for row in grid.values()]
    if not all(any(row.values()) for row in rows):
        return None
    edges = {
        "two users have nothing in common": not rows[0].keys() & rows[1].keys(),
        "nobody has rated one of the items": has_blank_column(grid),
    }
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(2, 3), (3, 5), (5, 4)]:
        yield Case(tables.matrix(random, users, items))
    yield from sample_cases(random, draw)


exercise = VectorisedExercise(
    solution=all_cosines,
    title="Make it fast: every cosine at once",
    section="The angle between two people",
    prompt=(
        "Calling your `cosine` for every pair of MovieLens's 671 users would take minutes. "
        "Return all the cosines at once, as a DataFrame with the users both down and across, "
        "and 1 on the diagonal. As before, each length runs over everything that the person "
        "rated. Everyone has a rating other than 0."
        f" {ANY_RATING}\n\n{NO_LOOPS}"
    ),
    example="all_cosines(matrix)",
    cases=cases,
    arguments_of_size=lambda random, n: (tables.square_matrix(random, n),),
    points=2,
    hints=[
        (
            "For this measure a blank adds nothing to any sum, so here it is safe to fill blanks "
            "with 0."
        ),
        "`table @ table.T` holds the dot product of every row with every row.",
        "`np.outer(v, v)` holds the product of every entry of `v` with every entry.",
    ],
    why=(
        "One matrix product makes every numerator, and the outer product of the lengths makes "
        "every denominator. Both run in compiled code, which is far faster than a loop in Python."
    ),
    mistakes=[
        Mistake(
            "no lengths",
            "Those are the dot products. Divide each by the lengths of both rows.",
            {" / np.outer(lengths, lengths)": ""},
        ),
        Mistake(
            "one length only",
            "You divide by the length of one of the two users. Divide by both.",
            {"dots / np.outer(lengths, lengths)": 'dots.div(lengths, axis="index")'},
        ),
        Mistake(
            "one length squared",
            "You divide by one user's length twice. The transpose of a Series is the same Series, "
            "so multiplying by it does not make a table of pairs.",
            {"np.outer(lengths, lengths)": "lengths**2"},
        ),
        Mistake(
            "no square root",
            ("You divide by the sums of squares. A length is the square root of such a sum."),
            {"np.sqrt": ""},
        ),
        Mistake(
            "blanks kept",
            ("One blank turns a whole matrix product into NaN. Fill the blanks with 0 first."),
            {"matrix.fillna(0)": "matrix"},
        ),
        Mistake(
            "items compared",
            ("You compare the items. The users are the rows, so the transpose goes on the right."),
            {"matrix.fillna(0)": "matrix.fillna(0).T"},
        ),
        common_mistakes.half_stars_lost("matrix"),
    ],
)

"""Coding exercise: the share of a matrix that is blank."""

from collections.abc import Iterator

import numpy as np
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
    items_of,
    ratings_in,
    sample_cases,
    scale_edges,
)


def sparsity(matrix: pd.DataFrame) -> float:
    """The fraction of the matrix's cells that are blank, from 0 to 1."""
    blanks = matrix.isna().sum().sum()
    return float(blanks / matrix.size)


def draw(sampler: Sampler) -> LazyCase:
    grid = sampler.grid(blank=sampler.pick([0, 0.3, 0.3, 0.5]))
    ratings = ratings_in(grid)
    edges = {
        "there are no blanks": len(ratings) == len(grid) * len(items_of(grid)),
        "a user has no ratings": has_blank_row(grid),
        "an item has no ratings": has_blank_column(grid),
    }
    return LazyCase(as_matrix(grid), edges=scale_edges(ratings) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, blank in [(3, 5, 0.3), (5, 3, 0.2), (5, 7, 0.5), (7, 9, 0.6)]:
        yield Case(tables.matrix(random, users, items, blank))
    yield from sample_cases(random, draw)
    yield Case(tables.matrix(random, 2, 3) * 0, when="every rating is 0")
    yield Case(tables.matrix(random, 2, 3) * np.nan, when="every cell is blank")


exercise = CodingExercise(
    solution=sparsity,
    title="Mostly holes",
    section="Mostly holes",
    prompt=(
        "Return the matrix's sparsity: the fraction of its cells that are blank, from 0 for a "
        f"full matrix to 1 for one that is all blanks. {ANY_RATING}"
    ),
    example="sparsity(matrix)",
    cases=cases,
    hints=[
        "You need two counts: the blank cells, and all the cells.",
        "`isna` gives a table of True and False, and True adds up as 1. Summing a table once "
        "leaves a number for each column.",
    ],
    why=(
        "The first `sum` counts the blanks in each column and the second adds those up; `size` is "
        "rows times columns. The fitting room has 3 blanks in 16 cells, which is 0.1875."
    ),
    mistakes=[
        Mistake(
            "density for sparsity",
            "That is the density, the fraction of cells that are filled. Sparsity counts blanks.",
            {"isna": "notna"},
        ),
        Mistake(
            "zeros sought",
            "You look for blanks by comparing with 0, but a blank is NaN.",
            {"matrix.isna()": "(matrix == 0)"},
            tip="Use `isna`.",
        ),
        Mistake(
            "compared with NaN",
            "You find no blanks at all. NaN is not equal to anything, not even to NaN.",
            {"matrix.isna()": "(matrix == np.nan)"},
            tip="Use `isna`, and not `==`.",
        ),
        Mistake(
            "divided by users",
            "You divide by the number of users. Divide by the number of cells: users times items.",
            {"matrix.size": "len(matrix)"},
            tip="`len` of a DataFrame counts only its rows.",
        ),
        Mistake(
            "divided by ratings",
            "You divide by the number of ratings. Divide by all the cells, the blank ones too.",
            {"matrix.size": "matrix.count().sum()"},
        ),
        Mistake(
            "count for fraction",
            "That is the number of blanks. Give it as a fraction of all the cells.",
            {" / matrix.size": ""},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
    ],
)

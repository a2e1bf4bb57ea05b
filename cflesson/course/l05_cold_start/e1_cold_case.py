"""Coding exercise: name the kind of cold start."""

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
    items_of,
    rated,
    ratings_in,
    sample_cases,
)
from cflesson.course.l03_neighbourhood._shared import Rows, case_from_rows


def cold_case(matrix: pd.DataFrame, user: str, item: str) -> str:
    """One of "new user", "new item", "no overlap" or "warm"."""
    rated = matrix.notna()
    if user not in rated.index or not rated.loc[user].any():
        return "new user"
    if item not in rated.columns or not rated[item].any():
        return "new item"
    shared = (rated[rated[item]] & rated.loc[user]).sum(axis="columns")
    return "warm" if shared.max() >= 2 else "no overlap"


def draw(sampler: Sampler) -> LazyCase:
    nested = sampler.chance(0.2)
    grid = sampler.grid(4, 5, blank=0.25, nested=nested)
    user, item = sampler.pick(list(grid)), sampler.pick(items_of(grid))
    for film in items_of(grid) if sampler.chance(0.15) else [item]:
        grid[user][film] = np.nan
    for one in grid if sampler.chance(0.15) else []:
        grid[one][item] = np.nan
    mine, theirs = rated(grid[user]), column(grid, item)
    if no_row := sampler.chance(0.2):
        del grid[user]
    if no_column := sampler.chance(0.2):
        grid = {one: {i: r for i, r in row.items() if i != item} for one, row in grid.items()}
    edges = {
        "the user has no row": no_row,
        "the user's row is all blanks": not (mine or no_row),
        "the item has no column": no_column,
        "the item's column is all blanks": not (theirs or no_column),
        "a rating is 0 or less": min(ratings_in(grid), default=1) <= 0,
        NESTED: nested,
    }
    return LazyCase(as_matrix(grid), user, item, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(3, 4), (4, 5), (5, 6), (4, 6), (6, 5), (5, 7)]:
        table = tables.matrix(random, users, items, 0.45)
        yield Case(table, *tables.a_blank(random, table))
    yield from sample_cases(random, draw)
    nan = np.nan
    fixed: list[tuple[Rows, str]] = [
        ([[5, 3, nan], [4, 2, nan], [nan, nan, 1]], ""),
        ([[5, 3, nan], [4, nan, 2], [nan, 1, 1]], ""),
        ([[5, 3, 1, nan], [4, 2, 2, 1]], ""),
        ([[5, 3, nan], [nan, 4, 2], [4, 2, 1], [1, nan, 5]], ""),
        ([[0, 0, nan], [0, 0, 0]], "ratings are 0"),
        ([[-1, 1, nan], [-2, -1, -2], [nan, nan, 2]], "ratings are negative"),
        ([[-1, -2, nan], [2, 1, -1]], "ratings are negative"),
        ([[4, 4, nan], [3, 3, 1]], "someone gives every shared item the same rating"),
        ([[4, nan, nan], [3, 2, 1]], "the user has only one rating"),
    ]
    for rows, when in fixed:
        yield Case(*case_from_rows(rows), when=when)
    nested = pd.DataFrame({"Rock": [4.0, 2.0], "Rocky V": [3.0, 5.0]}, ["Jo", "Jonas"])
    yield Case(nested, "Jon", "Rock", when=["the user has no row", NESTED])
    yield Case(nested, "Jo", "Rocky", when=["the item has no column", NESTED])


exercise = CodingExercise(
    solution=cold_case,
    title="Name the cold case",
    section="Three ways to know nothing",
    prompt=(
        f"`user` has not rated `item`. {ANY_RATING} Return the first of these that "
        "applies:\n\n"
        '- `"new user"`, if the user has no ratings: no row, or a row of blanks;\n'
        '- `"new item"`, if the item has no ratings: no column, or a column of blanks;\n'
        '- `"no overlap"`, if none of the item\'s raters has two or more rated items in common '
        "with the user;\n"
        '- `"warm"` otherwise.'
    ),
    example='cold_case(matrix, "Erin", "Satin Chemise")',
    cases=cases,
    points=2,
    hints=[
        "Write the tests in the order given, each with its own `return`.",
        "Ask whether a label is in the `.index` or the `.columns` before you look it up. "
        "`or` stops at the first True.",
        "For the third, count the shared items of each rater, and look at the best of them.",
    ],
    why=(
        "Each early `return` lets the lines after it assume more: by the last two, the row and "
        "the column exist and have ratings. Erin has no row, so she is a new user. Two shared "
        "items is the least on which a correlation can be computed."
    ),
    mistakes=[
        Mistake(
            "blank row overlooked",
            "A user with a row of blanks is as new as one with no row.",
            {" or not rated.loc[user].any()": ""},
        ),
        Mistake(
            "blank column overlooked",
            "An item with a column of blanks is as new as one with no column.",
            {" or not rated[item].any()": ""},
        ),
        Mistake(
            "item tested first",
            'When the user and the item are both new you say "new item". The user is tested first.',
            {
                "    if user not": (
                    '    if item not in rated:\n        return "new item"\n    if user not'
                )
            },
        ),
        Mistake(
            "one shared item trusted",
            "You call it warm on one shared item. A correlation needs two.",
            {">= 2": ">= 1"},
        ),
        Mistake(
            "three shared items required",
            "You ask for more than two shared items. Two is enough.",
            {">= 2": "> 2"},
        ),
        Mistake(
            "overlap with non-raters",
            "You look for overlap with anyone at all. Only those who rated the item can help.",
            {"rated[rated[item]]": "rated.drop(user)"},
        ),
        Mistake(
            "overlap with every rater",
            "You require every rater to overlap with the user. One is enough.",
            {".max()": ".min()"},
        ),
        Mistake(
            "overlaps added up",
            "You add up the overlap over all the raters. It takes one rater with two shared items.",
            {"shared.max()": "shared.sum()"},
        ),
        *common_mistakes.taken_for_blanks("matrix"),
    ],
)

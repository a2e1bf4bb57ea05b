"""Coding exercise: pivot a list of ratings into a rating matrix."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_table,
    has_blank_column,
    has_blank_row,
    ratings_in,
    sample_cases,
    scale_edges,
)


def long_to_wide(ratings: pd.DataFrame) -> pd.DataFrame:
    """The rating matrix: a row a user, a column an item, NaN where there is no rating."""
    return ratings.pivot(index="user", columns="item", values="rating")


def draw(sampler: Sampler) -> LazyCase | None:
    grid, further = sampler.grid(3, 3), sampler.chance(0.25)
    if has_blank_row(grid) or has_blank_column(grid):
        return None
    records = sampler.records(grid)
    if further:
        records = [row | {"timestamp": place or np.nan} for place, row in enumerate(records)]
    edges = {"there is a further column, with a blank in it": further}
    return LazyCase(as_table(records), edges=scale_edges(ratings_in(grid)) | edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(2, 3), (4, 3), (3, 5)]:
        yield Case(tables.long(random, tables.matrix(random, users, items)))
    yield from sample_cases(random, draw)
    yield Case(
        tables.long(random, tables.matrix(random, 6, 7) / 8), when="a rating is not a whole number"
    )
    ratings = tables.long(random, tables.matrix(random, 2, 3))
    yield Case(ratings.assign(timestamp=range(len(ratings))), when="there is a further column")
    yield Case(ratings.head(1), when="there is only one rating")


exercise = CodingExercise(
    solution=long_to_wide,
    title="Long to wide",
    section="Long and wide",
    prompt=(
        "`ratings` has a row for each rating, with columns `user`, `item` and `rating`, and "
        "perhaps others, which you should ignore. Return the rating matrix: users down, items "
        "across, and NaN where there is no rating. Rows and columns may come in any order. "
        f"Nobody rates an item twice. {ANY_RATING}"
    ),
    example="long_to_wide(ratings)",
    cases=cases,
    one_liners={
        "pivot": ("`pivot` is just how this is done in practice. One line is a full answer."),
    },
    hints=[
        "Three columns have three jobs: one labels the rows, one the columns, one fills the cells.",
        "Reshaping from long to wide is called pivoting. Run `ratings.pivot?` in a cell.",
    ],
    why=(
        "`pivot` gives each distinct user a row and each distinct item a column, and puts NaN "
        "wherever the long table had nothing to say. The 13 ratings fill 13 of the 4 × 4 cells."
    ),
    mistakes=[
        Mistake(
            "transposed",
            "Your matrix is transposed. Users go down and items go across.",
            {'index="user", columns="item"': 'index="item", columns="user"'},
        ),
        Mistake(
            "blanks as zeros",
            "You fill the blanks with 0, which says that the user hated the item. Leave them NaN.",
            {'"rating")': '"rating").fillna(0)'},
        ),
        Mistake(
            "zero as blank",
            "Ratings of 0 or less have turned into blanks. They belong in the matrix.",
            {'"rating")': '"rating").where(lambda cell: cell > 0)'},
        ),
        Mistake(
            "values not named",
            "Your columns are pairs such as ('rating', 'Dune'), where they should be plain items.",
            {', values="rating"': ""},
            tip="Say which column holds the `values`, as a string and not a list.",
        ),
        Mistake(
            "positions as labels",
            "Your rows are numbered 0, 1, 2. They should be labelled by user.",
            {'"rating")': '"rating").reset_index()'},
            tip="Leave the users in the index.",
        ),
        Mistake(
            "counts for ratings",
            "Your cells count the ratings, 1 or 0. They should hold the ratings themselves.",
            {'"rating")': '"rating").notna() * 1'},
            tip="`crosstab` counts; `pivot` rearranges.",
        ),
        Mistake(
            "ones for ratings",
            "Every rated cell holds 1. You are counting the ratings, as `crosstab` does, "
            "where the cell should hold the rating itself.",
            {'"rating")': '"rating") * 0 + 1'},
        ),
        Mistake(
            "zero as false",
            "A rating of exactly 0 has turned into a blank. It belongs in the matrix.",
            {'"rating")': '"rating").replace(0, np.nan)'},
        ),
        Mistake(
            "half stars lost",
            "You cut each rating down to a whole number, so 3.5 becomes 3. Keep the half stars.",
            {'"rating")': '"rating").apply(np.trunc)'},
            tip="`int` and `astype(int)` drop everything after the decimal point.",
        ),
        Mistake(
            "further column not ignored",
            "You drop the rows that have a blank in another column. Those ratings still count.",
            {"ratings.pivot": "ratings.dropna().pivot"},
        ),
    ],
)

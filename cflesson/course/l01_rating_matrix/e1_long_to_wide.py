"""From a list of ratings to a rating matrix."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables


def long_to_wide(ratings: pd.DataFrame) -> pd.DataFrame:
    """The rating matrix: a row a user, a column an item, NaN where there is no rating."""
    return ratings.pivot(index="user", columns="item", values="rating")


def cases(random: Random) -> Iterator[Case]:
    for users, items in [(2, 3), (4, 3), (3, 5)]:
        yield Case(tables.long(random, tables.matrix(random, users, items)))
    ratings = tables.long(random, tables.with_zero(tables.matrix(random, 2, 3)))
    yield Case(ratings, when="a rating is 0")
    ratings = tables.long(random, tables.matrix(random, 2, 3))
    yield Case(ratings.assign(timestamp=range(len(ratings))), when="there is a further column")


exercise = CodingExercise(
    solution=long_to_wide,
    title="Long to wide",
    section="Long and wide",
    prompt=(
        "`ratings` has a row for each rating, with columns `user`, `item` and `rating`, and "
        "perhaps others, which you should ignore. Return the rating matrix: users down, items "
        "across, and NaN where there is no rating. Rows and columns may come in any order. "
        "Nobody rates an item twice, and 0 is a rating like any other."
    ),
    example="long_to_wide(ratings)",
    cases=cases,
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
            "Your matrix is on its side. Users go down and items go across.",
            {'index="user", columns="item"': 'index="item", columns="user"'},
        ),
        Mistake(
            "blanks as zeros",
            "You fill the blanks with 0, which says that the user hated the item. Leave them NaN.",
            {'"rating")': '"rating").fillna(0)'},
        ),
        Mistake(
            "zero as blank",
            "A rating of 0 has turned into a blank. It is a rating, and belongs in the matrix.",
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
    ],
)

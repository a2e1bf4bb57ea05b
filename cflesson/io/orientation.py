"""Notice that users and items have changed places, in a file that does not say which is which."""

import pandas as pd

from cflesson.io.errors import Advice, Option, ReadError, advice
from cflesson.io.grid import HEAD
from cflesson.io.layout import Long, Wide
from cflesson.io.titles import split_year


def refuse_films_as_users(ratings: pd.DataFrame, layout: Long | Wide) -> None:
    """Labels such as "Heat (1995)" are seldom people's names."""
    if layout.sure or _mostly_dated(ratings["item"]) or not _mostly_dated(ratings["user"]):
        return
    raise ReadError(
        f"Line {ratings.index[0]} is read as having the user {ratings['user'].iloc[0]!r}, which "
        "looks like an item. If it is one, pass ",
        *other_way(layout),
        *advice(
            ". If not, pass {}.", Option("layout", "wide" if isinstance(layout, Wide) else "long")
        ),
    )


def other_way(layout: Long | Wide) -> Advice:
    """The options that make the users items and the items users."""
    if isinstance(layout, Wide):
        return (Option("layout", "transposed"),)
    return advice("{} and {}", Option("user_column", 2), Option("item_column", 1))


def _mostly_dated(labels: pd.Series) -> bool:
    sample = labels.drop_duplicates().head(HEAD)
    return 2 * sum(split_year(str(label))[1] is not None for label in sample) > len(sample)

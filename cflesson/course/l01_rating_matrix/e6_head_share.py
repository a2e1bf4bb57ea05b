"""How much of the attention goes to the most rated items."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables


def head_share(ratings: pd.DataFrame, n: int) -> float:
    """The fraction of all the ratings that go to the `n` most often rated items."""
    counts = ratings["item"].value_counts()
    return float(counts.nlargest(n).sum() / counts.sum())


def cases(random: Random) -> Iterator[Case]:
    for users, items, n in [(3, 4, 1), (5, 4, 2), (6, 5, 3), (7, 6, 2), (8, 5, 1)]:
        yield Case(tables.long(random, tables.matrix(random, users, items, 0.4)), n)
    ratings = tables.long(random, tables.matrix(random, 2, 3))
    yield Case(ratings, 5, when="there are fewer than `n` items")


exercise = CodingExercise(
    solution=head_share,
    title="The head and the tail",
    section="Mostly holes",
    prompt=(
        "`ratings` is a long table, with columns `user`, `item` and `rating`. Return the fraction "
        "of its rows that belong to the `n` items rated most often. If there are fewer than `n` "
        "items, that is all of the rows."
    ),
    example="head_share(ratings, 1)",
    cases=cases,
    hints=[
        "How many times does each item appear? The stars themselves play no part.",
        "`value_counts` counts the rows for each value of a column. Keep the biggest counts.",
    ],
    why=(
        "Counting rows by item gives the long-tail curve; its `n` largest values are the head. "
        "The Plunge Bra has 4 of the 13 ratings, which is 0.31. Ties do not matter, because tied "
        "items add the same count."
    ),
    mistakes=[
        Mistake(
            "users for items",
            "You count the busiest users. Count the ratings that each item received.",
            {'"item"': '"user"'},
        ),
        Mistake(
            "tail for head",
            "You take the least rated items. Sort from the largest count down.",
            {"nlargest": "nsmallest"},
        ),
        Mistake(
            "not sorted",
            "You take the first items in alphabetical order. Sort by count first.",
            {"nlargest": "sort_index().head"},
        ),
        Mistake(
            "stars for counts",
            "You add up stars. Count ratings: a 1 is as much a rating as a 5.",
            {'ratings["item"].value_counts()': 'ratings.groupby("item")["rating"].sum()'},
        ),
        Mistake(
            "divided by items",
            "You divide by the number of items. Divide by the number of ratings.",
            {"/ counts.sum()": "/ len(counts)"},
        ),
        Mistake(
            "best rated for most rated",
            "You choose the items with the highest ratings. Choose those with the most ratings.",
            {".nlargest(n)": '[ratings.groupby("item").rating.mean().nlargest(n).index]'},
        ),
    ],
)

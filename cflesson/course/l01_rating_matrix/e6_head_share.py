"""Coding exercise: the share of all ratings that the most rated items get."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    as_table,
    column,
    has_repeats,
    items_of,
    ratings_in,
    sample_cases,
)


def head_share(ratings: pd.DataFrame, n: int) -> float:
    """The fraction of all the ratings that go to the `n` most often rated items."""
    counts = ratings["item"].value_counts()
    return float(counts.nlargest(n).sum() / counts.sum())


def draw(sampler: Sampler) -> LazyCase | None:
    grid, n = sampler.grid(5, 5, blank=0.4), sampler.between(1, 3)
    counts = sorted(filter(None, (len(column(grid, item)) for item in items_of(grid))))[::-1]
    if not counts:
        return None
    edges = {
        "there are fewer than `n` items": len(counts) < n,
        "there are exactly `n` items": len(counts) == n,
        "items tie for the last place": len(counts) > n and counts[n - 1] == counts[n],
        "items tie within the first `n`": has_repeats(counts[:n]),
        "a rating is 0 or less": min(ratings_in(grid)) <= 0,
    }
    return LazyCase(as_table(sampler.records(grid)), n, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for users, items, n in [(3, 4, 1), (5, 4, 2), (6, 5, 3), (7, 6, 2), (6, 9, 7)]:
        yield Case(tables.long(random, tables.matrix(random, users, items, 0.4)), n)
    yield from sample_cases(random, draw)
    zeros = pd.DataFrame({"user": ["Bo", "Ada", "Bo"], "item": ["Elf", "Elf", "Coco"]})
    yield Case(zeros.assign(rating=[0.0, 3.0, 4.0]), 1, when="a rating is 0 or less")


exercise = CodingExercise(
    solution=head_share,
    title="The head and the tail",
    section="Mostly holes",
    prompt=(
        "`ratings` is a long table, with columns `user`, `item` and `rating`. Return the fraction "
        "of its rows that belong to the `n` items rated most often. If there are fewer than `n` "
        "items, that is all of the rows. Items may tie, and every row counts, whatever its rating."
    ),
    example="head_share(ratings, 1)",
    cases=cases,
    hints=[
        "How many times does each item appear? The stars themselves play no part.",
        "`value_counts` counts the rows for each value of a column. Keep the biggest counts.",
    ],
    why=(
        "Counting rows by item gives the long-tail curve; its `n` largest values are the head. "
        "The Linen Shirt has 4 of the 13 ratings, which is 0.31. Ties do not matter, because tied "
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
        Mistake(
            "ties let in",
            "You keep every item that ties for the last place, which makes more than `n` items.",
            {".nlargest(n)": '.nlargest(n, keep="all")'},
        ),
        Mistake(
            "equal counts merged",
            "Items with the same count are counted once between them. Each is an item of its own.",
            {".nlargest(n)": ".drop_duplicates().nlargest(n)"},
            tip="A set of counts, or a dict with counts as its keys, keeps one of each.",
        ),
    ],
)

"""Coding exercise: hold out the latest ratings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    as_table,
    has_repeats,
    sample_cases,
)


def split_latest(ratings: pd.DataFrame, n: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(train, test): the `n` latest ratings are the test set, and the rest the training set."""
    in_order = ratings.sort_values("timestamp")
    return in_order.iloc[:-n], in_order.iloc[-n:]


def draw(sampler: Sampler) -> LazyCase | None:
    records = sampler.records(sampler.grid(3, 3))
    if len(records) < 3:
        return None
    start, spread = sampler.pick([0, 95, 1_700_000_000]), sampler.pick([3, 60])
    times = [start + sampler.between(0, spread) for _ in records]
    n, index = sampler.between(1, len(records) - 1), None
    if sampler.chance(0.3):
        index = sampler.shuffled(range(20))[: len(records)]
    edges = {
        "times tie": has_repeats(times),
        "a time is 0": 0 in times,
        "the index is not 0, 1, 2 and so on": index is not None,
        "`train` gets only one rating": n == len(records) - 1,
        "a rating is 0 or less": min(row["rating"] for row in records) <= 0,
    }
    timed = [row | {"timestamp": time} for row, time in zip(records, times, strict=True)]
    return LazyCase(as_table(timed, index), n, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def timed(users: int, items: int) -> pd.DataFrame:
        ratings = tables.long(random, tables.matrix(random, users, items))
        return ratings.assign(timestamp=10 * np.roll(np.arange(1, len(ratings) + 1), 3))

    for users, items, n in [(2, 3, 1), (3, 4, 2), (4, 3, 3), (5, 4, 7)]:
        yield Case(timed(users, items), n)
    ratings = timed(2, 3)
    yield Case(ratings.assign(timestamp=ratings["timestamp"].clip(0, 30)), 1, when="times tie")
    yield from sample_cases(random, draw)
    yield Case(ratings.assign(timestamp=50), 2, when="all the times are the same")


NOT_SORTED = Mistake(
    "not sorted by time",
    "Some of your training ratings are later than your test ratings, so the model would see the "
    "future. Sort by time before you cut.",
    {'.sort_values("timestamp")': ""},
)
OLDEST = Mistake(
    "oldest held out",
    "You hold out the oldest ratings, and would predict the past from the future.",
    {"in_order.iloc[:-n], in_order.iloc[-n:]": "in_order.iloc[n:], in_order.iloc[:n]"},
)
LEAK = Mistake(
    "test ratings left in training",
    "Your test ratings are in the training set too, so the model would be asked what it was told.",
    {"in_order.iloc[:-n]": "in_order"},
    tip="Cut both from the same sorted table, with `iloc`: a `.loc` slice includes its end.",
)
SWAPPED = Mistake(
    "train and test swapped",
    "Your first table has the size that the test set should have. Return the training set "
    "first, and put `n` ratings in the test set.",
    {"in_order.iloc[:-n], in_order.iloc[-n:]": "in_order.iloc[-n:], in_order.iloc[:-n]"},
)
N_IN_TRAINING = Mistake(
    "n ratings in training",
    "You put `n` ratings in the training set. It is the test set that has `n`.",
    {"in_order.iloc[:-n], in_order.iloc[-n:]": "in_order.iloc[:n], in_order.iloc[n:]"},
)


def rule(result: list[pd.DataFrame], case: Case) -> bool | str | Mistake:
    (train, test), (ratings, n) = result, case.args

    def rows(*parts: pd.DataFrame) -> list[tuple[object, ...]]:
        return sorted(tuple(row) for part in parts for row in part[ratings.columns].to_numpy())

    if not all(set(ratings.columns) <= set(part.columns) for part in result):
        return "Both of your tables should have all the columns of `ratings`."
    if set(rows(train)) & set(rows(test)):
        return LEAK
    if rows(train, test) != rows(ratings):
        return "Between them, your two tables should hold every rating exactly once."
    if len(test) != n:
        return SWAPPED if len(train) == n else "Your test set should have exactly `n` ratings."
    if train["timestamp"].max() > test["timestamp"].min():
        return OLDEST if test["timestamp"].max() <= train["timestamp"].min() else NOT_SORTED
    return True


exercise = CodingExercise(
    solution=split_latest,
    title="Split by time",
    section="Hide some ratings",
    prompt=(
        "`ratings` is a long table with a `timestamp` column, in no particular order. Return two "
        "tables with the same columns, `(train, test)`: `test` holds the `n` latest ratings and "
        "`train` all the others. `n` is at least 1, and less than the number of ratings. Where "
        "times tie, either rating may go either way. No two rows of `ratings` share an index "
        "label, and your tables may have any order and index."
    ),
    example="split_latest(ratings.head(5), 2)",
    cases=cases,
    rule=rule,
    hints=[
        "Put the rows in order of time. Then the split is a single cut.",
        "`iloc` slices rows as you would slice a list, and a negative position counts "
        "from the end.",
    ],
    why=(
        "One cut through one sorted table guarantees that no rating is lost, that none is on both "
        "sides, and that nothing in training is later than anything in the test. Cutting at a "
        "time instead would give the wrong size when times tie."
    ),
    mistakes=[NOT_SORTED, OLDEST, LEAK, SWAPPED, N_IN_TRAINING],
)

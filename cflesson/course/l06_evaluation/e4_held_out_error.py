"""Coding exercise: the error on held-out ratings, without a leak."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_table,
    sample_cases,
    scale_edges,
)


def held_out_error(train: pd.DataFrame, test: pd.DataFrame) -> float:
    """The RMSE on `test` of predicting each item's mean rating in `train`."""
    means = train.groupby("item")["rating"].mean()
    predicted = test["item"].map(means).fillna(train["rating"].mean())
    return float(np.sqrt(((predicted - test["rating"]) ** 2).mean()))


def draw(sampler: Sampler) -> LazyCase | None:
    records, n = sampler.records(sampler.grid(4, 3, blank=0.15)), sampler.between(1, 3)
    train, test = records[n:], records[:n]
    if len(train) < 2:
        return None
    tested = [row["item"] for row in test]
    seen = [[row["rating"] for row in train if row["item"] == item] for item in tested]
    ratings = [row["rating"] for row in records]
    edges = {
        "a test item has no rating in `train`": not all(seen),
        "an item's mean is 0": any(given and sum(given) == 0 for given in seen),
        "a test user has no rating in `train`": not _users(test) <= _users(train),
    }
    return LazyCase(as_table(train), as_table(test), edges=scale_edges(ratings) | edges)


def _users(records: list[dict[str, Any]]) -> set[str]:
    return {row["user"] for row in records}


def cases(random: Random) -> Iterator[Case]:
    def split(users: int, items: int, n: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        ratings = tables.long(random, tables.matrix(random, users, items, 0.15))
        test = ratings[ratings.duplicated("item")].tail(n)
        return ratings.drop(test.index), test

    for users, items, n in [(3, 4, 2), (4, 3, 3), (5, 4, 4), (6, 5, 6)]:
        yield Case(*split(users, items, n))
    for users, items in [(3, 4), (5, 3)]:
        train, test = split(users, items, 2)
        test = test.assign(item=["Up", test["item"].iloc[1]])
        yield Case(train, test, when="a test item has no rating in `train`")
    yield from sample_cases(random, draw)
    columns = ["user", "item", "rating"]
    train = pd.DataFrame(
        [["Bo", "Elf", 0.0], ["Bo", "Jaws", 4.0], ["Kai", "Jaws", 4.0]], None, columns
    )
    test = pd.DataFrame(
        [["Ada", "Elf", 2.0], ["Kai", "Elf", 0.0], ["Kai", "Up", 3.0]], None, columns
    )
    yield Case(train, test, when=["an item's mean is 0", "a test item has no rating in `train`"])
    yield Case(train, train.assign(user="Lena").head(2), when="every prediction is exactly right")
    yield Case(
        train,
        train.assign(user="Lena", item=["Up", "Elf", "Jaws"]),
        when="a test item has no rating in `train`",
    )


_MEANS = 'means = train.groupby("item")'

exercise = CodingExercise(
    solution=held_out_error,
    title="An honest experiment",
    section="Leaks",
    prompt=(
        "`train` and `test` are long tables. Fit the simplest of models, which predicts an item's "
        "mean rating, and return its RMSE on all of `test`. For an item that it has never seen, "
        f"the model predicts the mean of all the ratings in `train`. {ANY_RATING}"
    ),
    example="held_out_error(ratings.head(10), ratings.tail(3))",
    cases=cases,
    may_use=("rmse",),
    points=2,
    hints=[
        "Everything that the model knows has to come from one of the two tables.",
        "`groupby` gives a mean for each item, and `map` looks one up for each test row.",
    ],
    why=(
        '`test["rating"]` appears once, on the last line, after the predictions are fixed. That '
        "is the thing to check in any experiment: the hidden ratings are touched only to be scored."
    ),
    mistakes=[
        Mistake(
            "fitted before splitting",
            "Your means include the test ratings, so each helps to predict itself and the error "
            "looks better than it is. Fit on the training ratings alone.",
            {"    means =": "    train = pd.concat([train, test])\n    means ="},
        ),
        Mistake(
            "fitted on the test set",
            "Your means come from the test ratings themselves. Fit on the training ratings.",
            {_MEANS: 'means = test.groupby("item")'},
        ),
        Mistake(
            "scored on the training set",
            "You score the ratings that the model was fitted on. Score the held-out ones.",
            {"    means =": "    test = train\n    means ="},
        ),
        Mistake(
            "unknown items skipped",
            "You leave out the items that the model has never seen, which are the hard ones. "
            "Predict the mean of the training ratings for them.",
            {'.fillna(train["rating"].mean())': ""},
        ),
        Mistake(
            "0 as the fallback",
            "You predict 0 for an unknown item. Use the mean of the training ratings.",
            {'train["rating"].mean()': "0"},
        ),
        Mistake(
            "mean of means",
            "For an unknown item you use the mean of the items' means. Use the mean of all the "
            "training ratings.",
            {'train["rating"].mean()': "means.mean()"},
        ),
        Mistake(
            "MSE for RMSE",
            "That is the mean squared error. Take its square root.",
            {"np.sqrt": ""},
        ),
        Mistake(
            "MAE for RMSE",
            "That is the mean absolute error. Square the errors, average them, and take the root.",
            {"np.sqrt": "", " ** 2)": ".abs())"},
        ),
        Mistake(
            "fallback from the test set",
            "For an unknown item you predict the mean of the test ratings, which the "
            "model is not allowed to see. Use the training ratings.",
            {'train["rating"].mean()': 'test["rating"].mean()'},
        ),
        Mistake(
            "mean of 0 as false",
            "You treat an item whose mean is 0 as one that the model has never seen.",
            {".map(means)": ".map(means[means != 0])"},
            tip="In an `if` or an `or`, a mean of 0 counts as false.",
        ),
    ],
)

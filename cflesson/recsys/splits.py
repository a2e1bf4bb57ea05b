"""Holding ratings back, so that a model is judged on what it has not seen."""

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Ints
from cflesson.recsys.labels import encode
from cflesson.recsys.ratings import clean_ratings, require_columns, times


def random_split(
    ratings: pd.DataFrame, *, test_fraction: float = 0.2, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(train, test), with a random `test_fraction` of the ratings held out.

    One seed holds out the same ratings whatever the order of the rows. Repeats are merged
    first, so no pair is on both sides.
    """
    ratings = clean_ratings(ratings)
    # RandomState's stream is frozen, so a seed gives the same split in every version of NumPy.
    shuffled = np.random.RandomState(seed).permutation(_by_label(ratings))
    return _hold_out_last(ratings, shuffled, test_fraction)


def time_split(
    ratings: pd.DataFrame, *, test_fraction: float = 0.2
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """(train, test), with the latest `test_fraction` of the ratings held out. Ties go by label."""
    require_columns(ratings, "user", "item", "rating", "timestamp")
    ratings = clean_ratings(ratings)
    when = times(ratings)
    if when.hasnans:
        raise ValueError(f"The rating in row {when.index[when.isna()][0]} has no timestamp.")
    order = _by_label(ratings)
    order = order[when.iloc[order].argsort(kind="stable").to_numpy()]
    return _hold_out_last(ratings, order, test_fraction)


def _by_label(ratings: pd.DataFrame) -> Ints:
    (_, users), (items, item) = encode(ratings["user"]), encode(ratings["item"])
    return np.argsort(users * len(items) + item)


def _hold_out_last(
    ratings: pd.DataFrame, order: Ints, fraction: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    if not 0 < fraction < 1:
        raise ValueError(f"test_fraction must lie between 0 and 1, such as 0.2, not {fraction!r}.")
    held = round(len(ratings) * fraction)
    if not 0 < held < len(ratings):
        raise ValueError(
            f"test_fraction={fraction} of {len(ratings)} ratings leaves train or test empty."
        )
    return ratings.iloc[np.sort(order[:-held])], ratings.iloc[np.sort(order[-held:])]

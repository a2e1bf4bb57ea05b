"""Settle several ratings of one item by one user, as the option `repeats` says."""

from typing import Literal

import numpy as np
import pandas as pd

from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.options import Options
from cflesson.recsys.ratings import RepeatedRatingError, clean_ratings

MERGE_THEM = advice(
    "pass {} to keep the later rating, or {}, {} or {}.",
    *(Option("repeats", how) for how in ("last", "first", "mean", "sum")),
)


def settle_repeats(ratings: pd.DataFrame, options: Options) -> pd.DataFrame:
    """`ratings`, which are in the file's order and indexed by line, with one row for each pair."""
    if (how := options.get("repeats", "separate")) != "separate":
        ratings = _merged(ratings, how)
    try:
        return clean_ratings(ratings)
    except RepeatedRatingError as error:
        raise ReadError(error.problem, " Delete all but one, or ", *MERGE_THEM) from error


def _merged(ratings: pd.DataFrame, how: Literal["first", "last", "mean", "sum"]) -> pd.DataFrame:
    """First and last go by `timestamp` where there is one, and then by the order in the file."""
    rows = ratings.reset_index(drop=True)
    if "timestamp" in rows:
        rows = rows.sort_values("timestamp", kind="stable", na_position="first")
    rows["rating"] = rows.groupby(["user", "item"], dropna=False)["rating"].transform(how)
    rows = rows.drop_duplicates(["user", "item"], keep="first" if how == "first" else "last")
    return rows.sort_index().set_axis(ratings.index[np.sort(rows.index)])

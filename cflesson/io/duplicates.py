"""Settle repeated ratings, and labels that may mean the same, such as `Alice` and `alice`."""

import unicodedata
from typing import Literal

import numpy as np
import pandas as pd

from cflesson.io import column_names
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.options import ReadOptions
from cflesson.recsys.ratings import RepeatedRatingError, clean_ratings

REPEATS_ADVICE = advice(
    "use {} to keep the later rating, or {}, {} or {}.",
    *(Option("repeats", how) for how in ("last", "first", "mean", "sum")),
)
_LOOKALIKE_ADVICE = advice(
    "Use {} if these are the same, or {} if they are not.",
    Option("lookalikes", "merge"),
    Option("lookalikes", "keep"),
)
_TYPOGRAPHY = str.maketrans("\u2018’“”–—", "''\"\"--")


def settle_repeats(ratings: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """`ratings`, which are in the file's order and indexed by line, with one row for each pair."""
    if (how := options.get("repeats", "separate")) != "separate":
        ratings = _merged(ratings, how)
    try:
        return clean_ratings(ratings)
    except RepeatedRatingError as error:
        raise ReadError(error.problem, " Delete all but one, or ", *REPEATS_ADVICE) from error


def _merged(ratings: pd.DataFrame, how: Literal["first", "last", "mean", "sum"]) -> pd.DataFrame:
    """One row for each pair. First and last go by `timestamp`, then by the order in the file."""
    rows = ratings.reset_index(drop=True)
    if "timestamp" in rows:
        rows = rows.sort_values("timestamp", kind="stable", na_position="first")
    rows["rating"] = rows.groupby(["user", "item"], dropna=False)["rating"].transform(how)
    rows = rows.drop_duplicates(["user", "item"], keep="first" if how == "first" else "last")
    return rows.sort_index().set_axis(ratings.index[np.sort(rows.index)])


def settle_lookalikes(ratings: pd.DataFrame, options: ReadOptions) -> pd.DataFrame:
    """`ratings`, which are indexed by line, with such labels merged or kept as the options say."""
    users, items = (_spellings(ratings[role], options) for role in ("user", "item"))
    for name in ratings.columns:
        if column_names.key(name) in ("year", "releaseyear") and items.dtype.kind != "i":
            items = _remakes(items, ratings[name], options)
    return ratings.assign(user=users, item=items)


def _remakes(items: pd.Series, years: pd.Series, options: ReadOptions) -> pd.Series:
    """`items`, with the year added where one title has several and the options say to keep them."""
    remade = (years.groupby(items).transform("nunique") > 1) & years.notna()
    if not remade.any() or options.get("lookalikes") == "merge":
        return items
    if "lookalikes" not in options:
        raise ReadError(
            f"The item {items[remade].iloc[0]!r} on line {items[remade].index[0]} comes with "
            "more than one year. ",
            *_LOOKALIKE_ADVICE,
        )
    return items.mask(remade, items + " (" + years.astype("str") + ")")


def _spellings(labels: pd.Series, options: ReadOptions) -> pd.Series:
    if labels.dtype.kind == "i" or options.get("lookalikes") == "keep":
        return labels
    usual: dict[str, str] = {}
    commonest_first = map(str, labels.value_counts().index)
    rarer = {
        label: twin
        for label in commonest_first
        if (twin := usual.setdefault(_normalised(label), label)) != label
    }
    if rarer and "lookalikes" not in options:
        first = labels[labels.isin(rarer)]
        raise ReadError(
            f"Line {first.index[0]} has the {labels.name} {first.iloc[0]!r}, and the file also has "
            f"{rarer[first.iloc[0]]!r}. ",
            *_LOOKALIKE_ADVICE,
        )
    return labels.map(rarer).fillna(labels) if rarer else labels


def _normalised(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().translate(_TYPOGRAPHY).rstrip(".")

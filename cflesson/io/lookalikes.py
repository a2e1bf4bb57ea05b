"""Labels that may or may not mean the same: `Alice` and `alice`, or the `Dune` of two years."""

import unicodedata

import pandas as pd

from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.names import key
from cflesson.io.options import Options

_ADVICE = advice(
    "Pass {} if these are the same, or {} if they are not.",
    Option("lookalikes", "merge"),
    Option("lookalikes", "keep"),
)
_TYPOGRAPHY = str.maketrans("\u2018’“”–—", "''\"\"--")


def settle_lookalikes(ratings: pd.DataFrame, options: Options) -> pd.DataFrame:
    """`ratings`, which are indexed by line, with such labels merged or kept as the options say."""
    users, items = (_spellings(ratings[role], options) for role in ("user", "item"))
    for name in ratings.columns:
        if key(name) in ("year", "releaseyear") and items.dtype.kind != "i":
            items = _remakes(items, ratings[name], options)
    return ratings.assign(user=users, item=items)


def _remakes(items: pd.Series, years: pd.Series, options: Options) -> pd.Series:
    """The year may be a film's, so that these are two films, or just that of the rating."""
    remade = (years.groupby(items).transform("nunique") > 1) & years.notna()
    if not remade.any() or options.get("lookalikes") == "merge":
        return items
    if "lookalikes" not in options:
        raise ReadError(
            f"The item {items[remade].iloc[0]!r} on line {items[remade].index[0]} comes with "
            "more than one year. ",
            *_ADVICE,
        )
    return items.mask(remade, items + " (" + years.astype("str") + ")")


def _spellings(labels: pd.Series, options: Options) -> pd.Series:
    if labels.dtype.kind == "i" or options.get("lookalikes") == "keep":
        return labels
    usual: dict[str, str] = {}
    commonest_first = map(str, labels.value_counts().index)
    rarer = {
        label: twin
        for label in commonest_first
        if (twin := usual.setdefault(_look(label), label)) != label
    }
    if rarer and "lookalikes" not in options:
        first = labels[labels.isin(rarer)]
        raise ReadError(
            f"Line {first.index[0]} has the {labels.name} {first.iloc[0]!r}, and the file also has "
            f"{rarer[first.iloc[0]]!r}. ",
            *_ADVICE,
        )
    return labels.map(rarer).fillna(labels) if rarer else labels


def _look(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().translate(_TYPOGRAPHY).rstrip(".")

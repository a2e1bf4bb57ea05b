"""Labels such as `Alice` and `alice`: one person typed twice, or two ids that differ in case."""

import unicodedata

import pandas as pd

from cflesson.recsys.reading.options import Options

_TYPOGRAPHY = str.maketrans("\u2018’“”–—", "''\"\"--")


def settle_lookalikes(labels: pd.Series, options: Options) -> pd.Series:
    """`labels`, which are indexed by line, merged or kept as the options say."""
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
        raise ValueError(
            f"Line {first.index[0]} has the {labels.name} {first.iloc[0]!r}, and the file also has "
            f'{rarer[first.iloc[0]]!r}. Pass lookalikes="merge" if such labels mean the same, or '
            'lookalikes="keep" if they do not.'
        )
    return labels.map(rarer).fillna(labels) if rarer else labels


def _look(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().translate(_TYPOGRAPHY).rstrip(".")

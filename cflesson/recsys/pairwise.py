"""The similarity of two users, or of two items, each given as a Series of ratings.

Ratings are paired by label, NaN means "not rated", and a result with no evidence is NaN.
"""

import math

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Numbers, aligned, as_labelled
from cflesson.recsys.labels import refuse_twins
from cflesson.recsys.measures import MEASURES, deviations


def pearson(a: Numbers, b: Numbers) -> float:
    """The correlation over the shared entries, each centred on its mean over those entries.

    >>> round(pearson(pd.Series([4, 3, None, 5]), pd.Series([2, 3, 3, 2])), 3)
    -0.866
    """
    return _similarity("pearson", a, b)


def pearson_overall(a: Numbers, b: Numbers) -> float:
    """The cosine over the shared entries, each centred on its mean over all that it rated."""
    return _similarity("pearson_overall", a, b)


def centred_cosine(a: Numbers, b: Numbers) -> float:
    """The cosine once each is centred on its own mean, with blanks then counted as 0."""
    return _similarity("centred_cosine", a, b)


def cosine(a: Numbers, b: Numbers) -> float:
    """The cosine of the raw ratings, with blanks counted as 0."""
    return _similarity("cosine", a, b)


def cosine_shared(a: Numbers, b: Numbers) -> float:
    """The cosine of the raw ratings, over the shared entries alone."""
    return _similarity("cosine_shared", a, b)


def jaccard(a: Numbers, b: Numbers) -> float:
    """How many both rated, over how many either rated."""
    return _similarity("jaccard", a, b)


def _similarity(name: str, a: Numbers, b: Numbers) -> float:
    measure = MEASURES[name]
    x, y = _paired(a, b)
    has_x, has_y = ~np.isnan(x), ~np.isnan(y)
    if not (has_x.any() and has_y.any()):
        return 0.0 if name == "jaccard" else math.nan
    shared = has_x & has_y
    if measure.lengths == "shared" and shared.sum() < 2:
        return math.nan
    if measure.subtracts != "nothing":
        over_x, over_y = (shared, shared) if measure.subtracts == "shared mean" else (has_x, has_y)
        x, y = _centred(x, x[over_x]), _centred(y, y[over_y])

    def sums(p: int, q: int) -> Floats:
        return np.array([x[shared] ** p @ y[shared] ** q])

    if measure.lengths == "shared":
        return measure.over_shared(sums).item()
    power = 0 if name == "jaccard" else 2
    x_size, y_size = (x[has_x] ** power).sum(), (y[has_y] ** power).sum()
    return measure.over_all(sums, x_size, y_size).item()


def _centred(ratings: Floats, sample: Floats) -> Floats:
    return deviations(ratings, sample.mean(), np.abs(sample).mean())


def _paired(a: Numbers, b: Numbers) -> list[Floats]:
    x, y = as_labelled(a), as_labelled(b)
    if isinstance(x, pd.Series) and isinstance(y, pd.Series) and not x.index.equals(y.index):
        for labels in (x.index, y.index):
            if not labels.is_unique:
                raise ValueError(f"The label {labels[labels.duplicated()][0]} occurs twice.")
        if x.index.dtype != y.index.dtype or x.index.dtype == object:
            refuse_twins("The pair of Series", [*x.index, *y.index])
        x, y = x.align(y)
    return aligned(a=x, b=y)

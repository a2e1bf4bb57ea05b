"""The formulas of the course, bare: no choice of neighbours, no fallback and no clipping."""

import math
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Ints, Numbers, aligned

Values = TypeVar("Values", bound="float | Floats | pd.Series")


def predict_user_based(
    user_mean: float, similarities: Numbers, ratings: Numbers, neighbour_means: Numbers
) -> float:
    """mean(u) + Σ sim(u,v)·(r(v,i) − mean(v)) / Σ |sim(u,v)|, over the neighbours v.

    A neighbour with a blank in any of the three is left out. With no weight left, it is NaN.

    >>> round(predict_user_based(3.5, [0.9, 0.8, 0.5], [5, 4, 3], [4.0, 3.2, 3.8]), 3)
    4.018
    """
    weights, given, means = aligned(
        similarities=similarities, ratings=ratings, neighbour_means=neighbour_means
    )
    return float(user_mean) + _weighted_average(weights, given - means)


def predict_item_based(similarities: Numbers, ratings: Numbers) -> float:
    """Σ sim(i,j)·r(u,j) / Σ |sim(i,j)|, over the items j that the user rated.

    An item with a blank in either is left out. With no weight left, it is NaN.

    >>> round(predict_item_based([0.95, 0.88, 0.70], [5, 4, 4]), 4)
    4.3755
    """
    return _weighted_average(*aligned(similarities=similarities, ratings=ratings))


def shrink(similarity: Values, shared: "Values | Ints", shrinkage: float) -> Values:
    """similarity × (n − 1) / (n − 1 + λ), for n `shared` ratings and a `shrinkage` of λ.

    >>> print(shrink(1.0, 2, shrinkage=9))
    0.1
    """
    if not shrinkage:
        return similarity
    evidence = np.maximum(np.subtract(shared, 1), 0)
    return cast(Values, similarity * (evidence / (evidence + shrinkage)))


def damped_mean(total: Values, count: "Values | Ints", prior: float, damping: float) -> Values:
    """The mean of `count` ratings that add up to `total`, and of `damping` more equal to `prior`.

    >>> damped_mean(5.0, 1, prior=3.0, damping=3)
    3.5
    """
    return cast(Values, (total + damping * prior) / (count + damping))


def _weighted_average(weights: Floats, values: Floats) -> float:
    known = ~np.isnan(weights + values)
    total = np.abs(weights[known]).sum()
    return float(weights[known] @ values[known] / total) if total else math.nan

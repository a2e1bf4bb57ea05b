"""Scores for predictions, and for one recommended list."""

import math
from collections.abc import Hashable, Iterable

import numpy as np

from cflesson.recsys import options
from cflesson.recsys.arrays import Floats, Numbers, aligned
from cflesson.recsys.labels import item_list, refuse_twins


def rmse(actual: Numbers, predicted: Numbers) -> float:
    """The root of the mean squared error, over the pairs in which neither is blank.

    >>> rmse([4, 2, 5], [3, 3, None])
    1.0
    """
    return math.sqrt(_mean(_errors(actual, predicted) ** 2))


def mae(actual: Numbers, predicted: Numbers) -> float:
    """The mean absolute error, over the pairs in which neither is blank."""
    return _mean(np.abs(_errors(actual, predicted)))


def coverage(predicted: Numbers) -> float:
    """The share of predictions that are not blank.

    A model fills its blanks from the baseline, so for a model's own coverage use
    `model.fallbacks(pairs).isna().mean()`, which is what `compare` reports.
    """
    [values] = aligned(predicted=predicted)
    return _mean((~np.isnan(values)).astype(float))


def precision_at(
    recommended: Iterable[Hashable], relevant: Iterable[Hashable], n: int = 10
) -> float:
    """The share of the first `n` places that hold a relevant item. An empty place is a miss.

    Either list may be a Series of scores, whose labels are then the items, in the order given.

    >>> precision_at(["a", "b", "c"], {"a", "c", "z"}, n=4)
    0.5
    """
    return len(_hits(recommended, set(item_list(relevant)), n)) / n


def ndcg_at(recommended: Iterable[Hashable], relevant: Iterable[Hashable], n: int = 10) -> float:
    """Σ 1 / log₂(place + 1) over the hits in the first `n` places, as a share of the best possible.

    With nothing relevant it is 0.

    >>> round(ndcg_at(["a", "b", "c"], {"b"}), 3)
    0.631
    """
    wanted = set(item_list(relevant))
    gain = _gain(_hits(recommended, wanted, n))
    return gain / _gain(range(1, min(n, len(wanted)) + 1)) if wanted else 0.0


def _errors(actual: Numbers, predicted: Numbers) -> Floats:
    truth, guesses = aligned(actual=actual, predicted=predicted)
    errors = guesses - truth
    return errors[~np.isnan(errors)]


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else math.nan


def _hits(recommended: Iterable[Hashable], relevant: set[Hashable], n: int) -> list[int]:
    """The places, counted from 1, that hold a relevant item for the first time."""
    top = item_list(recommended)[: options.whole("n", n)]
    refuse_twins("The pair of lists", [*top, *relevant])
    return sorted(top.index(item) + 1 for item in relevant.intersection(top))


def _gain(places: Iterable[int]) -> float:
    return sum(1 / math.log2(place + 1) for place in places)

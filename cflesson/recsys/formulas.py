"""The formulas of the course, written out in plain pandas as they are in the lessons.

First come the similarity measures, then the two prediction formulas, and then a whole predictor
made of them. `cf.pearson` and the other functions of these names run exactly this code. The
models give the same results faster, and are tested against it.

NaN means "not rated", and pandas leaves it out of every sum and mean. A result with no evidence
behind it is NaN too.
"""

import math
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from cflesson.recsys._pairing import aligned, paired
from cflesson.recsys.arrays import Floats, Ints, Numbers

Values = TypeVar("Values", bound="float | Floats | pd.Series")
PRECISION = 1e-9  # Similarities that are closer than this differ only by rounding.
ROUNDING = 1e-10  # A difference below this share of a rating is rounding error.


# Similarity (lessons 02 and 03)


def jaccard(a: Numbers, b: Numbers) -> float:
    """The Jaccard similarity: how many items both rated, over how many either rated.

    Parameters
    ----------
    a, b : Series, dict or list
        The ratings of two users, or of two items. Series and dicts are paired by label.

    Returns
    -------
    float
        From 0 to 1. It is 0 if nobody rated anything.

    Examples
    --------
    >>> cf.jaccard({"Alien": 5, "Brave": 3}, {"Brave": 4, "Coco": 2, "Dune": 1})
    0.25
    """
    a, b = paired(a, b)
    both = (a.notna() & b.notna()).sum()
    either = (a.notna() | b.notna()).sum()
    return _similarity(both, either) if either else 0.0


def cosine(a: Numbers, b: Numbers) -> float:
    """The cosine similarity of the raw ratings, with blanks counted as 0.

    Parameters
    ----------
    a, b : Series, dict or list
        The ratings of two users, or of two items. Series and dicts are paired by label.

    Returns
    -------
    float
        From −1 to 1, or NaN if either length is 0.

    Examples
    --------
    >>> cf.cosine({"Alien": 3, "Brave": 4}, {"Brave": 5})
    0.8
    """
    a, b = paired(a, b)
    dot = (a * b).sum()
    lengths = np.sqrt((a**2).sum()) * np.sqrt((b**2).sum())
    return _similarity(dot, lengths)


def cosine_shared(a: Numbers, b: Numbers) -> float:
    """The cosine similarity of the raw ratings, over only the items that both rated.

    Parameters
    ----------
    a, b : Series, dict or list
        The ratings of two users, or of two items. Series and dicts are paired by label.

    Returns
    -------
    float
        From −1 to 1, or NaN if fewer than two items are shared or either length is 0.

    Examples
    --------
    >>> cf.cosine_shared([3, 4, 5], [4, 3, None])
    0.96
    """
    a, b = paired(a, b)
    shared = a.notna() & b.notna()
    if shared.sum() < 2:
        return math.nan
    return cosine(a[shared], b[shared])


def centred_cosine(a: Numbers, b: Numbers) -> float:
    """The cosine similarity once each is centred on its own mean, with blanks then counted as 0.

    Parameters
    ----------
    a, b : Series, dict or list
        The ratings of two users, or of two items. Series and dicts are paired by label.

    Returns
    -------
    float
        From −1 to 1, or NaN if either gives every item the same rating.

    Examples
    --------
    >>> round(cf.centred_cosine([4, 3, None, 5], [2, 3, 3, 2]), 3)
    -0.707
    """
    a, b = paired(a, b)
    return cosine(centred(a), centred(b))


def pearson(a: Numbers, b: Numbers) -> float:
    """Pearson's correlation over the shared items, each centred on its mean over those items.

    Parameters
    ----------
    a, b : Series, dict or list
        The ratings of two users, or of two items. Series and dicts are paired by label.

    Returns
    -------
    float
        From −1 to 1, or NaN if either gives every shared item the same rating.

    Examples
    --------
    >>> round(cf.pearson([4, 3, None, 5], [2, 3, 3, 2]), 3)
    -0.866
    """
    a, b = paired(a, b)
    shared = a.notna() & b.notna()
    x, y = centred(a[shared]), centred(b[shared])
    dot = (x * y).sum()
    lengths = np.sqrt((x**2).sum()) * np.sqrt((y**2).sum())
    return _similarity(dot, lengths)


def pearson_overall(a: Numbers, b: Numbers) -> float:
    """Pearson's correlation over the shared items, each centred on its mean over all it rated.

    Parameters
    ----------
    a, b : Series, dict or list
        The ratings of two users, or of two items. Series and dicts are paired by label.

    Returns
    -------
    float
        From −1 to 1, or NaN if fewer than two items are shared or either length is 0.

    Examples
    --------
    >>> round(cf.pearson_overall([4, 3, None, 5], [2, 3, 3, 2]), 3)
    -0.816
    """
    a, b = paired(a, b)
    return cosine_shared(centred(a), centred(b))


def adjusted_cosine(a: pd.Series, b: pd.Series, user_means: pd.Series) -> float:
    """The similarity of two items, once each user's own mean is taken from their ratings."""
    return cosine_shared(deviations(a, user_means), deviations(b, user_means))


def pearson_baseline(
    a: pd.Series, b: pd.Series, a_baselines: pd.Series, b_baselines: pd.Series
) -> float:
    """The similarity of what is left once the baseline's prediction is taken from each rating."""
    return cosine_shared(deviations(a, a_baselines), deviations(b, b_baselines))


def centred(ratings: pd.Series) -> pd.Series:
    """The ratings, less their mean."""
    return _without_rounding(ratings - ratings.mean(), ratings.abs().mean())


def deviations(ratings: pd.Series, centres: pd.Series) -> pd.Series:
    """Each rating, less the centre that has its label."""
    centres = centres.reindex(ratings.index)
    return _without_rounding(ratings - centres, centres.abs().to_numpy())


def _without_rounding(differences: pd.Series, size: "float | Floats") -> pd.Series:
    """A computer finds that 0.7 is not quite the mean of 0.7, 0.7 and 0.7. Make that exactly 0."""
    values = differences.to_numpy()
    return pd.Series(np.where(np.abs(values) <= ROUNDING * size, 0.0, values), differences.index)


def _similarity(numerator: float, denominator: float) -> float:
    """The fraction, or NaN over 0. Rounding may not carry it past ±1, or away from 0."""
    if denominator == 0:
        return math.nan
    fraction = float(np.clip(numerator / denominator, -1, 1))
    return 0.0 if abs(fraction) < PRECISION else fraction


def shrink(similarity: Values, shared: "Values | Ints", shrinkage: float) -> Values:
    """A similarity drawn toward 0 where it rests on little: similarity × (n − 1) / (n − 1 + λ).

    Parameters
    ----------
    similarity : float, array or Series
        One similarity, or many.
    shared : int, array or Series
        n, the number of shared ratings behind each.
    shrinkage : float
        λ. With 0, nothing changes.

    Returns
    -------
    float, array or Series
        The shrunk similarities.

    Examples
    --------
    >>> from cflesson.recsys import shrink
    >>> print(shrink(1.0, 2, shrinkage=9))
    0.1
    """
    if not shrinkage:
        return similarity
    evidence = np.maximum(np.subtract(shared, 1), 0)
    return cast(Values, similarity * (evidence / (evidence + shrinkage)))


# Prediction (lessons 04 and 05)


def predict_user_based(
    user_mean: float, similarities: Numbers, ratings: Numbers, neighbour_means: Numbers
) -> float:
    """The user-based prediction: mean(u) + Σ sim(u,v)·(r(v,i) − mean(v)) / Σ |sim(u,v)|.

    Parameters
    ----------
    user_mean : float
        The mean rating of the user u.
    similarities, ratings, neighbour_means : Series, dict or list
        For each neighbour v: the similarity to u, the rating of the item i, and the mean rating.
        Series and dicts are paired by label. A neighbour with a blank in any is left out.

    Returns
    -------
    float
        The prediction, not clipped. With no weight to average, it is NaN.

    Examples
    --------
    >>> round(cf.predict_user_based(3.5, [0.9, 0.8, 0.5], [5, 4, 3], [4.0, 3.2, 3.8]), 3)
    4.018
    """
    weights, given, means = aligned(
        similarities=similarities, ratings=ratings, neighbour_means=neighbour_means
    )
    return float(user_mean) + weighted_average(given - means, weights)


def predict_item_based(similarities: Numbers, ratings: Numbers) -> float:
    """The item-based prediction: Σ sim(i,j)·r(u,j) / Σ |sim(i,j)|.

    Parameters
    ----------
    similarities, ratings : Series, dict or list
        For each item j: its similarity to the item i, and the user's rating of it. Series and
        dicts are paired by label. An item with a blank in either is left out.

    Returns
    -------
    float
        The prediction, not clipped. With no weight to average, it is NaN.

    Examples
    --------
    >>> round(cf.predict_item_based([0.95, 0.88, 0.70], [5, 4, 4]), 4)
    4.3755
    """
    weights, given = aligned(similarities=similarities, ratings=ratings)
    return weighted_average(given, weights)


def weighted_average(values: pd.Series, weights: pd.Series) -> float:
    """Σ weight × value / Σ |weight|, over the entries that have both."""
    numerator = (weights * values).sum()
    denominator = weights[values.notna()].abs().sum()
    return float(numerator / denominator) if denominator else math.nan


def damped_mean(total: Values, count: "Values | Ints", prior: float, damping: float) -> Values:
    """A mean drawn toward `prior` where it rests on few ratings.

    Parameters
    ----------
    total, count : float, array or Series
        The sum of the ratings, and how many there are.
    prior : float
        The value to expect with no ratings.
    damping : float
        How many imaginary ratings equal to `prior` to add.

    Returns
    -------
    float, array or Series
        The damped means.

    Examples
    --------
    >>> from cflesson.recsys import damped_mean
    >>> damped_mean(5.0, 1, prior=3.0, damping=3)
    3.5
    """
    return cast(Values, (total + damping * prior) / (count + damping))


# A whole predictor. `UserKNN` and `ItemKNN` add only a fallback for NaN, and clipping.


def predict_by_users(
    matrix: pd.DataFrame,
    user: Hashable,
    item: Hashable,
    k: int = 40,
    measure: Callable[[pd.Series, pd.Series], float] = pearson,
) -> float:
    """What `user` would give `item`, from the k most similar users who rated it.

    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> round(predict_by_users(matrix, "Carla", "Satin Chemise", k=2), 3)
    3.589
    """
    people = matrix.T  # a column for each user
    ratings = matrix[item].drop(index=[user]).dropna()
    similarities = {other: measure(people[user], people[other]) for other in ratings.index}
    weights = nearest(pd.Series(similarities, dtype=float), k)
    ratings, means = ratings.loc[weights.index], people.mean().loc[weights.index]
    return predict_user_based(people[user].mean(), weights, ratings, means)


def predict_by_items(matrix: pd.DataFrame, user: Hashable, item: Hashable, k: int = 40) -> float:
    """What `user` would give `item`, from the k most similar items that they rated.

    >>> matrix = cf.rating_matrix(cf.datasets.fitting_room())
    >>> round(predict_by_items(matrix, "Carla", "Satin Chemise", k=2), 3)
    3.0
    """
    means = matrix.mean(axis="columns")
    ratings = matrix.T[user].drop(index=[item]).dropna()
    similarities = {j: adjusted_cosine(matrix[item], matrix[j], means) for j in ratings.index}
    weights = nearest(pd.Series(similarities, dtype=float), k)
    weights = weights[weights > 0]  # A negative weight makes no sense for a raw rating.
    return predict_item_based(weights, ratings.loc[weights.index])


def nearest(similarities: pd.Series, k: int) -> pd.Series:
    """The k highest similarities. Of two that are equal, the first label wins."""
    in_order = similarities.dropna().sort_index()
    ranks = (in_order / PRECISION).round().rank(method="first", ascending=False)
    return in_order[ranks <= k]

"""Evaluation: train and test splits, metrics, and comparing models."""

import copy
import math
from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import pandas as pd

from cflesson.recsys._labels import encode, refuse_twins
from cflesson.recsys._pairing import aligned, item_list
from cflesson.recsys._progress import progress
from cflesson.recsys._validation import check_int
from cflesson.recsys.arrays import Ints, Numbers
from cflesson.recsys.base import Model
from cflesson.recsys.baselines import Baseline, GlobalMean, MostPopular
from cflesson.recsys.formulas import ROUNDING
from cflesson.recsys.knn import KNN
from cflesson.recsys.ratings import clean_ratings, require_columns, times


def random_split(
    ratings: pd.DataFrame, *, test_fraction: float = 0.2, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split ratings at random into a training set and a test set.

    Repeats are merged first, so no pair is on both sides.

    Parameters
    ----------
    ratings : DataFrame
        A row for each rating, with the columns `user`, `item` and `rating`.
    test_fraction : float, default 0.2
        The share of the ratings to hold out.
    seed : int, default 0
        One seed holds out the same ratings, whatever the order of the rows.

    Returns
    -------
    train, test : DataFrame
        The ratings to learn from, and those held out.

    Examples
    --------
    >>> train, test = cf.random_split(cf.datasets.fitting_room())
    >>> len(train), len(test)
    (10, 3)
    """
    ratings = clean_ratings(ratings)
    # RandomState's stream is frozen, so a seed gives the same split in every version of NumPy.
    shuffled = np.random.RandomState(seed).permutation(_by_label(ratings))
    return _hold_out_last(ratings, shuffled, test_fraction)


def time_split(
    ratings: pd.DataFrame, *, test_fraction: float = 0.2
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split ratings by time, so that the latest are the test set. Ties go by label.

    Parameters
    ----------
    ratings : DataFrame
        With the columns `user`, `item`, `rating` and `timestamp`.
    test_fraction : float, default 0.2
        The share of the ratings to hold out.

    Returns
    -------
    train, test : DataFrame
        The ratings to learn from, and those held out.

    Examples
    --------
    >>> train, test = cf.time_split(cf.datasets.synthetic())
    >>> print(train["timestamp"].max() < test["timestamp"].min())
    True
    """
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


def rmse(actual: Numbers, predicted: Numbers) -> float:
    """The root of the mean squared error.

    Parameters
    ----------
    actual, predicted : Series, dict or list
        Series and dicts are paired by label. A pair with a blank is left out.

    Returns
    -------
    float
        In the units of the ratings, or NaN with no pairs.

    Examples
    --------
    >>> cf.rmse([4, 2, 5], [3, 3, None])
    1.0
    """
    return math.sqrt((_differences(actual, predicted) ** 2).mean())


def mae(actual: Numbers, predicted: Numbers) -> float:
    """The mean absolute error.

    Parameters
    ----------
    actual, predicted : Series, dict or list
        Series and dicts are paired by label. A pair with a blank is left out.

    Returns
    -------
    float
        In the units of the ratings, or NaN with no pairs.

    Examples
    --------
    >>> cf.mae([4, 2], [3, 4])
    1.5
    """
    return float(_differences(actual, predicted).abs().mean())


def coverage(predicted: Numbers) -> float:
    """The share of predictions that are not blank.

    A model fills its blanks from the baseline, so for a model's own coverage use
    `model.fallbacks(pairs).isna().mean()`, which is what `compare` reports.

    Parameters
    ----------
    predicted : Series, dict or list
        The predictions, with a blank where there is none.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> cf.coverage([3.5, None, 4, 2])
    0.75
    """
    [values] = aligned(predicted=predicted)
    return float(values.notna().mean())


def precision_at(
    recommended: Iterable[Hashable], relevant: Iterable[Hashable], n: int = 10
) -> float:
    """Precision at n: the share of the first n places that hold a relevant item.

    Parameters
    ----------
    recommended : list, Series or DataFrame
        The items, best first. A table gives its `item` column, and a Series of scores its labels,
        in the order given.
    relevant : list, set, Series or DataFrame
        The items that the user really liked.
    n : int, default 10
        How many places of the list count.

    Returns
    -------
    float
        From 0 to 1. An empty place is a miss.

    Examples
    --------
    >>> cf.precision_at(["a", "b", "c"], {"a", "c", "z"}, n=4)
    0.5
    """
    return len(_hits(recommended, set(item_list(relevant)), n)) / n


def ndcg_at(recommended: Iterable[Hashable], relevant: Iterable[Hashable], n: int = 10) -> float:
    """nDCG at n: Σ 1 / log₂(place + 1) over the hits, as a share of the best possible.

    Parameters
    ----------
    recommended : list, Series or DataFrame
        The items, best first. A table gives its `item` column, and a Series of scores its labels,
        in the order given.
    relevant : list, set, Series or DataFrame
        The items that the user really liked.
    n : int, default 10
        How many places of the list count.

    Returns
    -------
    float
        From 0 to 1. With nothing relevant it is 0.

    Examples
    --------
    >>> round(cf.ndcg_at(["a", "b", "c"], {"b"}), 3)
    0.631
    """
    wanted = set(item_list(relevant))
    gain = _gain(_hits(recommended, wanted, n))
    return gain / _gain(range(1, min(n, len(wanted)) + 1)) if wanted else 0.0


def _differences(actual: Numbers, predicted: Numbers) -> pd.Series:
    truth, guesses = aligned(actual=actual, predicted=predicted)
    return (guesses - truth).dropna()


def _hits(recommended: Iterable[Hashable], relevant: set[Hashable], n: int) -> list[int]:
    """The places, counted from 1, that hold a relevant item for the first time."""
    top = item_list(recommended)[: check_int("n", n)]
    refuse_twins("The pair of lists", [*top, *relevant])
    return sorted(top.index(item) + 1 for item in relevant.intersection(top))


def _gain(places: Iterable[int]) -> float:
    return sum(1 / math.log2(place + 1) for place in places)


def compare(
    models: Mapping[str, Model],
    train: pd.DataFrame,
    test: pd.DataFrame,
    *,
    n: int = 10,
    by: str = "evidence",
    relevant_from: float | None = None,
    ranking: bool = True,
    baselines: bool = True,
) -> pd.DataFrame:
    """Compare models: fit a copy of each on `train`, and score it on `test`.

    Parameters
    ----------
    models : dict
        The models, by name.
    train, test : DataFrame
        The ratings to learn from, and those to score on.
    n : int, default 10
        The length of each list.
    by : {"evidence", "rating"}, default "evidence"
        Rank by the model's score for lists, or by the predicted rating.
    relevant_from : float, optional
        The lowest rating in `test` that makes an item relevant. By default, the mean of `train`.
    ranking : bool, default True
        Score the lists too.
    baselines : bool, default True
        Add rows for the three baselines.

    Returns
    -------
    DataFrame
        A row for each model. `rmse` and `mae` are over all of `test`, and `coverage` is the share
        of it that was predicted without falling back. `precision@n` and `ndcg@n` are for lists
        drawn from the whole catalogue, averaged over the users who have a relevant item.

    Examples
    --------
    >>> train, test = cf.random_split(cf.datasets.synthetic())
    >>> cf.compare({"user-based": cf.UserKNN()}, train, test)["rmse"].round(2).to_dict()
    {'global mean': 0.98, 'baseline': 0.8, 'most popular': 0.9, 'user-based': 0.8}
    """
    if not isinstance(models, Mapping) or not all(isinstance(m, Model) for m in models.values()):
        raise TypeError('Give the models by name, such as {"user-based": UserKNN()}.')
    test = _held_out(test)
    relevant = relevant_items(train, test, relevant_from) if ranking else {}
    standard = {"global mean": GlobalMean(), "baseline": Baseline(), "most popular": MostPopular()}
    entrants = {**(standard if baselines else {}), **models}
    rows = {}
    for name in progress(list(entrants), "Comparing models"):
        model = copy.copy(entrants[name]).fit(train)
        rows[name] = _errors(test, model.predict_details(test))
        if ranking:
            # "Most popular" is the list to beat, however the others are ranked.
            how = "evidence" if isinstance(model, MostPopular) else by
            rows[name] |= score_lists(model.recommend_many(relevant, n, by=how), relevant, n)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def sweep_k(model: KNN, train: pd.DataFrame, test: pd.DataFrame, ks: Iterable[int]) -> pd.DataFrame:
    """Score a model at several values of k, at little more than the cost of the largest.

    Parameters
    ----------
    model : UserKNN or ItemKNN
        Its other options are kept.
    train, test : DataFrame
        The ratings to learn from, and those to score on.
    ks : list of int
        The values of k.

    Returns
    -------
    DataFrame
        `rmse`, `mae` and `coverage`, by k.

    Examples
    --------
    >>> train, test = cf.random_split(cf.datasets.synthetic())
    >>> cf.sweep_k(cf.UserKNN(), train, test, ks=[1, 20])["rmse"].round(2).to_dict()
    {1: 1.04, 20: 0.8}
    """
    if not isinstance(model, KNN):
        raise TypeError(f"Only a UserKNN or an ItemKNN has a k to sweep, and this is {model!r}.")
    sizes, test = [check_int("k", k) for k in ks], _held_out(test)
    if not sizes:
        raise ValueError("ks is empty. Give the sizes to try, such as [5, 10, 20, 40].")
    details = copy.copy(model).fit(train).predict_by_k(test, sizes)
    return pd.DataFrame([_errors(test, each) for each in details], pd.Index(sizes, name="k"))


def relevant_items(
    train: pd.DataFrame, test: pd.DataFrame, relevant_from: float | None = None
) -> dict[Hashable, list[Hashable]]:
    """The held-out items that each user rated highly, for the users who have any."""
    if relevant_from is None:
        mean = clean_ratings(train)["rating"].mean()
        relevant_from = mean - ROUNDING * abs(mean)
    return _lists(test[test["rating"] >= relevant_from])


def score_lists(
    recommended: pd.DataFrame, relevant: Mapping[Hashable, list[Hashable]], n: int = 10
) -> dict[str, float]:
    """Mean precision and nDCG over the users in `relevant`. A user with no list scores 0."""
    lists = _lists(recommended)
    return {
        f"{name}@{n}": pd.Series(
            [metric(lists.get(user, []), items, n) for user, items in relevant.items()], dtype=float
        ).mean()
        for name, metric in (("precision", precision_at), ("ndcg", ndcg_at))
    }


def _lists(pairs: pd.DataFrame) -> dict[Hashable, list[Hashable]]:
    lists: dict[Hashable, list[Hashable]] = {}
    for user, item in zip(pairs["user"].tolist(), pairs["item"].tolist(), strict=True):
        lists.setdefault(user, []).append(item)
    return lists


def _held_out(test: pd.DataFrame) -> pd.DataFrame:
    test = clean_ratings(test)
    if test.empty:
        raise ValueError("There are no ratings to test on: the table is empty or all blank.")
    return test


def _errors(test: pd.DataFrame, details: pd.DataFrame) -> dict[str, float]:
    return {
        "rmse": rmse(test["rating"], details["prediction"]),
        "mae": mae(test["rating"], details["prediction"]),
        "coverage": details["fallback"].isna().mean(),
    }

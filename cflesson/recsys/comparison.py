"""Models side by side, on ratings that none of them has seen."""

import copy
from collections.abc import Hashable, Iterable, Mapping

import pandas as pd

from cflesson.recsys import options
from cflesson.recsys.baselines import Baseline, GlobalMean, MostPopular
from cflesson.recsys.knn import KNN
from cflesson.recsys.measures import ROUNDING
from cflesson.recsys.metrics import mae, ndcg_at, precision_at, rmse
from cflesson.recsys.model import Model
from cflesson.recsys.progress import tracked
from cflesson.recsys.ratings import clean_ratings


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
    """Fit a copy of each model on `train` and score it on `test`, a row a model.

    `rmse` and `mae` are over all of `test`, and `coverage` is the share of it that the model
    predicted without falling back. `precision@n` and `ndcg@n` are for lists drawn from the whole
    catalogue, ranked as `by` says, and averaged over the users with a relevant item in `test`:
    one rated `relevant_from` or more, by default the mean of `train`.

    `ranking=False` leaves out the lists, and `baselines=False` the three baselines' rows.
    """
    if not isinstance(models, Mapping) or not all(isinstance(m, Model) for m in models.values()):
        raise TypeError('Give the models by name, such as {"user-based": UserKNN()}.')
    test = _held_out(test)
    relevant = relevant_items(train, test, relevant_from) if ranking else {}
    standard = {"global mean": GlobalMean(), "baseline": Baseline(), "most popular": MostPopular()}
    entrants = {**(standard if baselines else {}), **models}
    rows = {}
    for name in tracked(list(entrants)):
        model = copy.copy(entrants[name]).fit(train)
        rows[name] = _errors(test, model.predict_details(test))
        if ranking:
            # "Most popular" is the list to beat, however the others are ranked.
            how = "evidence" if isinstance(model, MostPopular) else by
            rows[name] |= score_lists(model.recommend_many(relevant, n, by=how), relevant, n)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")


def sweep_k(model: KNN, train: pd.DataFrame, test: pd.DataFrame, ks: Iterable[int]) -> pd.DataFrame:
    """`rmse`, `mae` and `coverage` for each k, at little more than the cost of the largest."""
    if not isinstance(model, KNN):
        raise TypeError(f"Only a UserKNN or an ItemKNN has a k to sweep, and this is {model!r}.")
    sizes, test = [options.whole("k", k) for k in ks], _held_out(test)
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

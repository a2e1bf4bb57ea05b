"""The scores of a learner's own recommender on part of MovieLens, beside those of the package."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from cflesson import recsys
from cflesson.checking.runner.stubs import is_stub
from cflesson.widgets.figures.plots import bars

_NOT_WRITTEN = "Write your function, and run its cell. This cell will then score it."


def predictor_scores(predict: Callable[[pd.DataFrame, pd.DataFrame], Any]) -> object:
    """The RMSE of your predictions beside the package's, for 100 users and 200 famous films.

    Parameters
    ----------
    predict : function
        `predict(train, pairs)` gives a rating for each row of `pairs`, in order.

    Returns
    -------
    Picture
        A chart of the errors, or a reminder if `predict` is not written yet.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.figures.predictor_scores(lambda train, pairs: [3.5] * len(pairs))  # doctest: +ELLIPSIS
    Figure: Your predictions come 4th of 4...
    """
    if is_stub(predict):
        return _NOT_WRITTEN
    train, test = _split()
    errors = {
        "yours": recsys.rmse(list(test["rating"]), list(predict(train, test[["user", "item"]])))
    }
    for model in recsys.Baseline(), recsys.UserKNN(), recsys.Recommender():
        predicted = model.fit(train).predict_many(test)
        errors[type(model).__name__] = recsys.rmse(test["rating"], predicted)
    ranked = pd.Series(errors).sort_values()
    title = f"Your predictions come {_place(ranked)}"
    start = round(ranked.min() - 0.05, 2)
    return bars(ranked, title, x="RMSE (lower is better)", mark=["yours"], start=start)


def list_scores(recommend: Callable[[pd.DataFrame, int, int], Any]) -> object:
    """The nDCG of your lists of ten beside the package's, for 100 users and 200 famous films.

    Parameters
    ----------
    recommend : function
        `recommend(train, user, n)` gives a Series labelled by film, best first.

    Returns
    -------
    Picture
        A chart of the scores, or a reminder if `recommend` is not written yet.

    Examples
    --------
    >>> import cflesson as cf
    >>> def least_rated(train, user, n):
    ...     return train["item"].value_counts(ascending=True).head(n)
    >>> cf.figures.list_scores(least_rated)  # doctest: +ELLIPSIS
    Figure: Your lists come 4th of 4...
    """
    if is_stub(recommend):
        return _NOT_WRITTEN
    train, test = _split()
    liked = test[test["rating"] >= 4].groupby("user")["item"].agg(set)
    lists = {"yours": [list(recommend(train, user, 10).keys()) for user in liked.index]}
    for model in recsys.MostPopular(), recsys.UserKNN(), recsys.Recommender():
        made = model.fit(train).recommend_many(liked.index).groupby("user")["item"].agg(list)
        lists[type(model).__name__] = list(made[liked.index])
    scores = {name: list(map(recsys.ndcg_at, each, liked)) for name, each in lists.items()}
    ranked = pd.DataFrame(scores).mean().sort_values(ascending=False)
    title = f"Your lists come {_place(ranked)}"
    return bars(ranked, title, x="nDCG@10 (higher is better)", mark=["yours"])


def _split() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Few enough ratings for functions that compare one pair of users at a time."""
    ratings = recsys.datasets.movielens()[["user", "item", "rating"]]
    counts = ratings.groupby("item").size().sort_values(ascending=False, kind="stable")
    chosen = ratings[ratings["item"].isin(counts.index[:200]) & (ratings["user"] <= 100)]
    train, test = recsys.random_split(chosen)
    return train, test[test["user"].isin(train["user"]) & test["item"].isin(train["item"])]


def _place(ranked: "pd.Series[float]") -> str:
    return f"{('1st', '2nd', '3rd', '4th')[list(ranked.index).index('yours')]} of {len(ranked)}"

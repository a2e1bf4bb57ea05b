"""`Model`, the base class of every model: fit, predict, explain and recommend."""

import copy
import inspect
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from cflesson.recsys._engine.sparse_ratings import BIAS_DAMPING, GroupedRatings, SparseRatings
from cflesson.recsys._labels import UNKNOWN
from cflesson.recsys._pairing import item_list
from cflesson.recsys._validation import check_choice, check_int, check_non_negative, check_scale
from cflesson.recsys.arrays import Bools, Floats, Ints
from cflesson.recsys.explanation import Explanation, PredictionTerms
from cflesson.recsys.ranking import ByRating, Ranking, best_unseen
from cflesson.recsys.ratings import clean_ratings, require_columns

Given: TypeAlias = "Mapping[Hashable, float] | Mapping[str, float] | pd.Series"
# Indexed by: 1 if the user is unknown, plus 2 if the item is.
REASONS = np.array(["no neighbours", "unknown user", "unknown item", "unknown user and item"])


class _OptionNameCheck:
    """Lists the options when one is misspelt, which Python's own error does not.

    It is a class apart so that `help` shows the signature of a model's `__init__`, not this one.
    """

    def __new__(cls, *_: object, **given: object) -> Self:
        if given:
            _check_names(cls, given, list(inspect.signature(cls.__init__).parameters)[1:])
        return super().__new__(cls)


@dataclass(kw_only=True, eq=False, repr=False)
class Model(_OptionNameCheck):
    """The base class of every model. On its own it predicts the baseline.

    The options are the dataclass's fields. Setting one checks it, and fits a fitted model again on
    the same ratings, so a model always does what its attributes say.

    A subclass gives its own `_estimate`, `_terms` and `_evidence`. These deal in positions: of
    users within `people`, which is the table's users or a newcomer, and of items.

    Parameters
    ----------
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> from cflesson.recsys import Model
    >>> isinstance(cf.UserKNN(), Model)
    True
    """

    bias_damping: float = BIAS_DAMPING
    scale: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        self._check_options()
        self._fitted: SparseRatings | None = None

    def __setattr__(self, name: str, value: object) -> None:
        if "_fitted" in vars(self) and name in self.get_params():
            self.set_params(**{name: value})
        else:
            super().__setattr__(name, value)

    def __repr__(self) -> str:
        changed = [
            f"{option.name}={value!r}"
            for option in fields(self)
            if (value := getattr(self, option.name)) != option.default
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def get_params(self, deep: bool = True) -> dict[str, object]:
        """The model's options.

        Parameters
        ----------
        deep : bool, default True
            Accepted as in scikit-learn. It changes nothing, as no option is itself a model.

        Returns
        -------
        dict
            Each option's value, by name.

        Examples
        --------
        >>> cf.UserKNN(k=2).get_params()["k"]
        2
        """
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def set_params(self, **params: object) -> Self:
        """Change options, and fit again if the model is fitted.

        Parameters
        ----------
        **params
            The new values, by name. After an error the model is as it was.

        Returns
        -------
        Model
            This model.

        Examples
        --------
        >>> cf.UserKNN().set_params(k=5)
        UserKNN(k=5)
        """
        _check_names(type(self), params, list(self.get_params()))
        changed = copy.copy(self)
        vars(changed).update(params)
        changed._check_options()
        if self._fitted is not None:
            changed.fit(self._fitted.to_frame())
        vars(self).update(vars(changed))
        return self

    def clone(self) -> Self:
        """A new model with the same options, as from scikit-learn's `clone`.

        Returns
        -------
        Model
            The copy, not yet fitted.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> model.clone()
        UserKNN(k=2)
        """
        params: dict[str, Any] = self.get_params()
        return type(self)(**params)

    def fit(self, ratings: pd.DataFrame) -> Self:
        """Learn from ratings, in place of any that the model had.

        Parameters
        ----------
        ratings : DataFrame
            A row for each rating, with the columns `user`, `item` and `rating`.

        Returns
        -------
        Model
            This model.

        Examples
        --------
        >>> cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        UserKNN(k=2)
        """
        table = SparseRatings(ratings, self.bias_damping)
        self._check_scale(*table.range)
        self._fitted = table
        return self

    def predict(self, user: Hashable, item: Hashable) -> float:
        """Predict the rating that one user would give one item.

        Parameters
        ----------
        user, item : label
            As they are written in the ratings. Either may be unknown to the model.

        Returns
        -------
        float
            The prediction, clipped to the scale. It is the baseline where the model has nothing
            better.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> round(model.predict("Carla", "Satin Chemise"), 3)
        3.589
        """
        ratings, _ = self._predict(self._table.users, *self._find([user], [item]))
        return float(self._clip(ratings)[0])

    def predict_many(self, pairs: pd.DataFrame) -> pd.Series:
        """Predict many ratings at once, which is much faster than `predict` in a loop.

        Parameters
        ----------
        pairs : DataFrame
            A row for each prediction, with the columns `user` and `item`.

        Returns
        -------
        Series
            The predictions, with the index of `pairs`.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> pairs = pd.DataFrame({"user": ["Carla", "Eve"], "item": "Satin Chemise"})
        >>> model.predict_many(pairs).round(3).tolist()
        [3.589, 3.856]
        """
        ratings, _ = self._predict(self._table.users, *self._find_pairs(pairs))
        return pd.Series(self._clip(ratings), pairs.index, name="prediction")

    def predict_details(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Predict many ratings, and say how each was made.

        Parameters
        ----------
        pairs : DataFrame
            A row for each prediction, with the columns `user` and `item`.

        Returns
        -------
        DataFrame
            `prediction`, `unclipped` and `fallback`, as in `explain`, with the index of `pairs`.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> pairs = pd.DataFrame({"user": ["Carla", "Eve"], "item": "Satin Chemise"})
        >>> model.predict_details(pairs).round(3).loc[1].to_dict()
        {'prediction': 3.856, 'unclipped': 3.856, 'fallback': 'unknown user'}
        """
        users, items = self._find_pairs(pairs)
        return self._details(pairs, users, items, self._estimates(self._table.users, users, items))

    def predict_for(self, ratings: Given, items: Iterable[Hashable]) -> pd.Series:
        """Predict ratings for a newcomer. The model does not change.

        Parameters
        ----------
        ratings : dict or Series
            The newcomer's ratings, by item.
        items : list
            The items to predict.

        Returns
        -------
        Series
            The predictions, by item.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> given = {"Linen Shirt": 5, "Wool Jumper": 3}
        >>> model.predict_for(given, ["Denim Jacket"]).round(3).to_dict()
        {'Denim Jacket': 4.75}
        """
        people, user = self._newcomer(ratings)
        labels = pd.Index(item_list(items), name="item")
        positions = self._table.items.labels.find(labels.tolist())
        predictions, _ = self._predict(people, user.repeat(len(labels)), positions)
        return pd.Series(self._clip(predictions), labels, name="prediction")

    def fallbacks(self, pairs: pd.DataFrame) -> pd.Series:
        """Say why predictions are only the baseline.

        Parameters
        ----------
        pairs : DataFrame
            A row for each prediction, with the columns `user` and `item`.

        Returns
        -------
        Series
            "no neighbours", "unknown user", "unknown item" or "unknown user and item". It is blank
            where the model made its own prediction.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> pairs = pd.DataFrame({"user": ["Carla", "Eve"], "item": "Satin Chemise"})
        >>> model.fallbacks(pairs).dropna().to_dict()
        {1: 'unknown user'}
        """
        return self.predict_details(pairs)["fallback"]

    def explain(self, user: Hashable, item: Hashable) -> Explanation:
        """Show how one prediction is made.

        Parameters
        ----------
        user, item : label
            As they are written in the ratings. Either may be unknown to the model.

        Returns
        -------
        Explanation
            The prediction, with its neighbours and its arithmetic.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> model.explain("Carla", "Satin Chemise").neighbours["neighbour"].tolist()
        ['Alice', 'Brenda']
        """
        users, items = self._find([user], [item])
        ratings, fell_back = self._predict(self._table.users, users, items)
        return Explanation(
            user=user,
            item=item,
            rating=float(self._clip(ratings)[0]),
            unclipped=float(ratings[0]),
            fallback=_reasons(users, items, fell_back)[0],
            scale=self.scale or self._table.range,
            baseline=self._baseline_terms(users[0], items[0]),
            terms=() if fell_back[0] else self._terms(users[0], items[0]),
            known=(self._table.users.labels, self._table.items.labels),
        )

    def recommend(self, user: Hashable, n: int = 10, *, by: str = "evidence") -> pd.DataFrame:
        """Recommend items that a user has not rated.

        Where the evidence runs out, as for an unknown user, the most popular items fill the list.

        Parameters
        ----------
        user : label
            As it is written in the ratings.
        n : int, default 10
            The length of the list.
        by : {"evidence", "rating"}, default "evidence"
            Rank by the model's score for lists, or by the predicted rating.

        Returns
        -------
        DataFrame
            `item`, `score`, the predicted `rating` and `because`, best first.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> model.recommend("Carla")[["item", "because"]].loc[0].tolist()
        ['Satin Chemise', 'liked by similar user Alice']
        """
        people = self._table.users
        return self._recommend(people, people.labels.find([user]), n, by)

    def recommend_for(self, ratings: Given, n: int = 10, *, by: str = "evidence") -> pd.DataFrame:
        """Recommend items to a newcomer. The model does not change.

        Parameters
        ----------
        ratings : dict or Series
            The newcomer's ratings, by item.
        n : int, default 10
            The length of the list.
        by : {"evidence", "rating"}, default "evidence"
            Rank by the model's score for lists, or by the predicted rating.

        Returns
        -------
        DataFrame
            `item`, `score`, the predicted `rating` and `because`, best first.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> model.recommend_for({"Linen Shirt": 5, "Wool Jumper": 3})["item"].tolist()
        ['Denim Jacket', 'Satin Chemise']
        """
        return self._recommend(*self._newcomer(ratings), n, by)

    def recommend_many(
        self, users: Iterable[Hashable], n: int = 10, *, by: str = "evidence"
    ) -> pd.DataFrame:
        """Recommend items to many users at once, without reasons.

        Parameters
        ----------
        users : list
            The users. One that is repeated gets one list.
        n : int, default 10
            The length of each list.
        by : {"evidence", "rating"}, default "evidence"
            Rank by the model's score for lists, or by the predicted rating.

        Returns
        -------
        DataFrame
            `user`, `item` and `score`, with each user's best item first.

        Examples
        --------
        >>> model = cf.UserKNN(k=2).fit(cf.datasets.fitting_room())
        >>> model.recommend_many(["Carla", "Dana"])["item"].tolist()
        ['Satin Chemise', 'Wool Jumper']
        """
        people = self._table.users
        labels = pd.Series(list(dict.fromkeys(users)))
        positions = people.labels.find(labels)
        ranking = self._ranking(people, positions, by)
        rows, items, scores = best_unseen(ranking, check_int("n", n))
        names = self._table.items.labels.index[items]
        return pd.DataFrame({"user": labels.array[rows], "item": names, "score": scores})

    def _check_options(self) -> None:
        check_non_negative("bias_damping", self.bias_damping)
        vars(self)["scale"] = check_scale(self.scale)

    def _estimate(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        """Unclipped predictions for known users and items; NaN where the model has none."""
        return self._baseline(people, users, items)

    def _terms(self, user: int, item: int) -> tuple[PredictionTerms, ...]:
        return ()

    def _evidence(self, people: GroupedRatings, users: Ints) -> Ranking:
        return ByRating(self._table, people, users, partial(self._baseline, people))

    @property
    def _table(self) -> SparseRatings:
        if self._fitted is None:
            raise RuntimeError(f"{self!r} has no ratings yet. Call .fit(ratings) first.")
        return self._fitted

    def _find(self, users: Iterable[Hashable], items: Iterable[Hashable]) -> tuple[Ints, Ints]:
        return self._table.users.labels.find(users), self._table.items.labels.find(items)

    def _find_pairs(self, pairs: pd.DataFrame) -> tuple[Ints, Ints]:
        require_columns(pairs, "user", "item")
        return self._find(pairs["user"], pairs["item"])

    def _newcomer(self, ratings: Given) -> tuple[GroupedRatings, Ints]:
        """The `people` and the position under which to ask about someone who gave `ratings`."""
        if not isinstance(ratings, Mapping | pd.Series):
            raise TypeError(f"Give ratings as {{item: rating}}, not as a {type(ratings).__name__}.")
        rows = [("you", item, rating) for item, rating in ratings.items()]
        labels = [item for _, item, _ in rows]
        given = clean_ratings(pd.DataFrame(rows, labels, ["user", "item", "rating"]))
        if given.empty:
            return self._table.users, np.array([UNKNOWN])
        values = given["rating"].to_numpy()
        self._check_scale(values.min(), values.max())
        items = self._table.items.labels.require(given["item"])
        return self._table.newcomer(items, values), np.array([0])

    def _estimates(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        """As `_estimate`, for any users and items."""
        known = (users != UNKNOWN) & (items != UNKNOWN)
        estimates = np.full(len(users), np.nan)
        estimates[known] = self._estimate(people, users[known], items[known])
        return estimates

    def _predict(self, people: GroupedRatings, users: Ints, items: Ints) -> tuple[Floats, Bools]:
        return self._fall_back(people, users, items, self._estimates(people, users, items))

    def _fall_back(
        self, people: GroupedRatings, users: Ints, items: Ints, estimates: Floats
    ) -> tuple[Floats, Bools]:
        """Unclipped predictions, and which of them fell back on the baseline."""
        blank = np.isnan(estimates)
        return np.where(blank, self._baseline(people, users, items), estimates), blank

    def _details(
        self, pairs: pd.DataFrame, users: Ints, items: Ints, estimates: Floats
    ) -> pd.DataFrame:
        ratings, fell_back = self._fall_back(self._table.users, users, items, estimates)
        reasons = pd.Index(_reasons(users, items, fell_back), dtype="str")
        columns = {"prediction": self._clip(ratings), "unclipped": ratings, "fallback": reasons}
        return pd.DataFrame(columns, pairs.index)

    def _baseline(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        return self._table.baseline(people, users, items)

    def _baseline_terms(self, user: int, item: int) -> dict[str, float]:
        terms = {"global mean": self._table.global_mean}
        for side, row in (self._table.users, user), (self._table.items, item):
            if row != UNKNOWN:
                terms[f"{side.labels.kind} bias"] = float(side.biases[row])
        return terms

    def _clip(self, ratings: Floats) -> Floats:
        return ratings.clip(*(self.scale or self._table.range))

    def _check_scale(self, lowest: float, highest: float) -> None:
        if self.scale and (lowest < self.scale[0] or highest > self.scale[1]):
            raise ValueError(
                f"The ratings run from {lowest:g} to {highest:g}, which is outside "
                f"scale=({self.scale[0]:g}, {self.scale[1]:g})."
            )

    def _ranking(self, people: GroupedRatings, users: Ints, by: str) -> Ranking:
        if check_choice("by", by, ("evidence", "rating")) == "evidence":
            return self._evidence(people, users)
        return ByRating(
            self._table, people, users, lambda *pairs: self._clip(self._predict(people, *pairs)[0])
        )

    def _recommend(self, people: GroupedRatings, users: Ints, n: int, by: str) -> pd.DataFrame:
        ranking = self._ranking(people, users, by)
        rows, items, scores = best_unseen(ranking, check_int("n", n))
        ratings, _ = self._predict(people, users[rows], items)
        return pd.DataFrame(
            {
                "item": self._table.items.labels.index[items],
                "score": scores,
                "rating": self._clip(ratings),
                "because": pd.Index(ranking.reasons(items), dtype="str"),
            }
        )


def _check_names(model: type, given: Iterable[str], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise TypeError(
            f"{model.__name__} has no option {unknown[0]!r}. "
            f"Its options are: {', '.join(known) or 'none'}."
        )


def _reasons(users: Ints, items: Ints, fell_back: Bools) -> list[str | None]:
    reasons = REASONS.astype(object)[(users == UNKNOWN) + 2 * (items == UNKNOWN)]
    reasons[~fell_back] = None
    return list(reasons)

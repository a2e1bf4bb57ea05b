"""What every model does: fit, predict, explain and recommend."""

import copy
import inspect
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd

from cflesson.recsys import options
from cflesson.recsys.arrays import Bools, Floats, Ints
from cflesson.recsys.explanation import Explanation, Working
from cflesson.recsys.labels import UNKNOWN, item_list
from cflesson.recsys.ranking import ByRating, Ranking, best_unseen
from cflesson.recsys.ratings import clean_ratings, require_columns
from cflesson.recsys.table import BIAS_DAMPING, Side, Table

Given: TypeAlias = "Mapping[Hashable, float] | Mapping[str, float] | pd.Series"
# Indexed by: 1 if the user is unknown, plus 2 if the item is.
REASONS = np.array(["no neighbours", "unknown user", "unknown item", "unknown user and item"])


@dataclass(kw_only=True, eq=False, repr=False)
class Model:
    """The shared part of every model. On its own it predicts the baseline.

    A subclass gives its own `_estimate`, `_workings` and `_evidence`. These deal in positions:
    of users within `people`, which is the table's users or a newcomer, and of items.

    The options are the dataclass's fields. Setting one checks it, and fits a fitted model again
    on the same ratings, so a model always does what its attributes say.
    """

    bias_damping: float = BIAS_DAMPING
    scale: tuple[float, float] | None = None

    def __new__(cls, *_: object, **given: object) -> Self:
        # Python's own error for a misspelt option does not say what the options are.
        if given:
            _check_names(cls, given, list(inspect.signature(cls.__init__).parameters)[1:])
        return super().__new__(cls)

    def __post_init__(self) -> None:
        self._check_options()
        self._fitted: Table | None = None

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
        """The options by name. `deep` is accepted as in scikit-learn; no option is a model."""
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def set_params(self, **params: object) -> Self:
        """Change options, and fit again if fitted. After an error the model is as it was."""
        _check_names(type(self), params, list(self.get_params()))
        changed = copy.copy(self)
        vars(changed).update(params)
        changed._check_options()
        if self._fitted is not None:
            changed.fit(self._fitted.to_frame())
        vars(self).update(vars(changed))
        return self

    def clone(self) -> Self:
        """A new model with the same options, not yet fitted."""
        params: dict[str, Any] = self.get_params()
        return type(self)(**params)

    def fit(self, ratings: pd.DataFrame) -> Self:
        """Learn from a long table with the columns `user`, `item` and `rating`."""
        table = Table(ratings, self.bias_damping)
        self._check_scale(*table.range)
        self._fitted = table
        return self

    def predict(self, user: Hashable, item: Hashable) -> float:
        """The rating that `user` would give `item`."""
        ratings, _ = self._predict(self._table.users, *self._find([user], [item]))
        return float(self._clip(ratings)[0])

    def predict_many(self, pairs: pd.DataFrame) -> pd.Series:
        """A prediction for each row of `pairs`, which has the columns `user` and `item`."""
        ratings, _ = self._predict(self._table.users, *self._find_pairs(pairs))
        return pd.Series(self._clip(ratings), pairs.index, name="prediction")

    def predict_details(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """`prediction`, `unclipped` and `fallback` for each row of `pairs`, as in `explain`."""
        users, items = self._find_pairs(pairs)
        return self._details(pairs, users, items, self._estimates(self._table.users, users, items))

    def predict_for(self, ratings: Given, items: Iterable[Hashable]) -> pd.Series:
        """Predictions for a newcomer who gave `ratings`, by item. The model does not change."""
        people, user = self._newcomer(ratings)
        labels = pd.Index(item_list(items), name="item")
        positions = self._table.items.labels.find(labels.tolist())
        predictions, _ = self._predict(people, user.repeat(len(labels)), positions)
        return pd.Series(self._clip(predictions), labels, name="prediction")

    def fallbacks(self, pairs: pd.DataFrame) -> pd.Series:
        """For each row of `pairs`, why its prediction is only the baseline; blank if it is not."""
        return self.predict_details(pairs)["fallback"]

    def explain(self, user: Hashable, item: Hashable) -> Explanation:
        """The prediction for one pair, with its neighbours and its arithmetic."""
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
            workings=() if fell_back[0] else self._workings(users[0], items[0]),
            known=(self._table.users.labels, self._table.items.labels),
        )

    def recommend(self, user: Hashable, n: int = 10, *, by: str = "evidence") -> pd.DataFrame:
        """The best `n` items that `user` has not rated: `item`, `score`, `rating`, `because`.

        `by="evidence"` ranks by a sum of votes, and `by="rating"` by the predicted rating.
        Where the votes run out, as for an unknown user, the most popular items fill the list.
        """
        people = self._table.users
        return self._recommend(people, people.labels.find([user]), n, by)

    def recommend_for(self, ratings: Given, n: int = 10, *, by: str = "evidence") -> pd.DataFrame:
        """As `recommend`, for a newcomer who gave these ratings. The model does not change."""
        return self._recommend(*self._newcomer(ratings), n, by)

    def recommend_many(
        self, users: Iterable[Hashable], n: int = 10, *, by: str = "evidence"
    ) -> pd.DataFrame:
        """The lists of many users at once, without reasons: `user`, `item`, `score`."""
        people = self._table.users
        labels = pd.Series(list(dict.fromkeys(users)))
        positions = people.labels.find(labels)
        ranking = self._ranking(people, positions, by)
        rows, items, scores = best_unseen(ranking, options.whole("n", n))
        names = self._table.items.labels.index[items]
        return pd.DataFrame({"user": labels.array[rows], "item": names, "score": scores})

    def _check_options(self) -> None:
        options.amount("bias_damping", self.bias_damping)
        vars(self)["scale"] = options.rating_scale(self.scale)

    def _estimate(self, people: Side, users: Ints, items: Ints) -> Floats:
        """Unclipped predictions for known users and items; NaN where the model has none."""
        return self._baseline(people, users, items)

    def _workings(self, user: int, item: int) -> tuple[Working, ...]:
        return ()

    def _evidence(self, people: Side, users: Ints) -> Ranking:
        return ByRating(self._table, people, users, partial(self._baseline, people))

    @property
    def _table(self) -> Table:
        if self._fitted is None:
            raise RuntimeError(f"{self!r} has no ratings yet. Call .fit(ratings) first.")
        return self._fitted

    def _find(self, users: Iterable[Hashable], items: Iterable[Hashable]) -> tuple[Ints, Ints]:
        return self._table.users.labels.find(users), self._table.items.labels.find(items)

    def _find_pairs(self, pairs: pd.DataFrame) -> tuple[Ints, Ints]:
        require_columns(pairs, "user", "item")
        return self._find(pairs["user"], pairs["item"])

    def _newcomer(self, ratings: Given) -> tuple[Side, Ints]:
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

    def _estimates(self, people: Side, users: Ints, items: Ints) -> Floats:
        """As `_estimate`, for any users and items."""
        known = (users != UNKNOWN) & (items != UNKNOWN)
        estimates = np.full(len(users), np.nan)
        estimates[known] = self._estimate(people, users[known], items[known])
        return estimates

    def _predict(self, people: Side, users: Ints, items: Ints) -> tuple[Floats, Bools]:
        return self._fall_back(people, users, items, self._estimates(people, users, items))

    def _fall_back(
        self, people: Side, users: Ints, items: Ints, estimates: Floats
    ) -> tuple[Floats, Bools]:
        """Unclipped predictions, and which of them fell back on the baseline."""
        blank = np.isnan(estimates)
        return np.where(blank, self._baseline(people, users, items), estimates), blank

    def _details(
        self, pairs: pd.DataFrame, users: Ints, items: Ints, estimates: Floats
    ) -> pd.DataFrame:
        ratings, fell_back = self._fall_back(self._table.users, users, items, estimates)
        reasons = pd.array(_reasons(users, items, fell_back), dtype="str")
        columns = {"prediction": self._clip(ratings), "unclipped": ratings, "fallback": reasons}
        return pd.DataFrame(columns, pairs.index)

    def _baseline(self, people: Side, users: Ints, items: Ints) -> Floats:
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

    def _ranking(self, people: Side, users: Ints, by: str) -> Ranking:
        if options.one_of("by", by, ("evidence", "rating")) == "evidence":
            return self._evidence(people, users)
        return ByRating(
            self._table, people, users, lambda *pairs: self._clip(self._predict(people, *pairs)[0])
        )

    def _recommend(self, people: Side, users: Ints, n: int, by: str) -> pd.DataFrame:
        ranking = self._ranking(people, users, by)
        rows, items, scores = best_unseen(ranking, options.whole("n", n))
        ratings, _ = self._predict(people, users[rows], items)
        return pd.DataFrame(
            {
                "item": self._table.items.labels.index[items],
                "score": scores,
                "rating": self._clip(ratings),
                "because": pd.array(ranking.reasons(items), dtype="str"),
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

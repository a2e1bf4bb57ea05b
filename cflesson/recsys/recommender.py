"""The best that the course arrives at. `benchmarks/tuning.py` chooses its settings."""

from typing import Self

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.explanation import Working
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.model import Model
from cflesson.recsys.ranking import Ranking
from cflesson.recsys.route import Method, Route
from cflesson.recsys.similarity import Similarity
from cflesson.recsys.table import Side, Table
from cflesson.recsys.tastes import ByTaste, Tastes

USUAL_SHARE = 0.5  # of each route, where there are too few ratings to learn better
USUAL_WEIGHT = 10.0  # how firmly to hold to it
MOST_HELD_BACK = 5000


class Recommender(Model):
    """Predicts by both routes and ranks by neighbours' votes. It needs no options.

        P(u,i) = baseline + a·(similar users' adjustment) + b·(similar items' adjustment)

    An adjustment is what a `UserKNN` or an `ItemKNN` adds to the baseline, given
    `similarity="pearson_baseline"`, `centre="baseline"`, `positive_only=True` and the settings
    below. The shares a and b are learnt on a few ratings that `fit` holds back. So where
    neighbours tell nothing, they fall toward 0 and leave the baseline.

    Lists come from `Tastes`: what people choose to rate says more about what they will choose
    next than a predicted rating does.
    """

    k = 40
    shrinkage = 100.0
    damping = 0.3
    voters = 100
    indifference = 0.1
    discount = 0.8
    crowd = 8.0

    def __init__(self, *, scale: tuple[float, float] | None = None) -> None:
        super().__init__(scale=scale)
        self._shares = np.full(2, USUAL_SHARE)

    def fit(self, ratings: pd.DataFrame) -> Self:
        super().fit(ratings)
        self._routes = self._both_routes(self._table)
        self._shares = self._learn_shares()
        self._tastes = Tastes(
            self._table, self.voters, self.indifference, self.discount, self.crowd
        )
        return self

    @property
    def shares(self) -> pd.Series:
        """How much of each route's adjustment goes into a prediction."""
        return pd.Series(self._shares, ["users", "items"], name="share")

    def _both_routes(self, table: Table) -> list[Route]:
        similarity = Similarity("pearson_baseline", shrinkage=self.shrinkage)
        methods = (
            Method(between, similarity, self.k, "baseline", damping=self.damping)
            for between in ("users", "items")
        )
        return [Route(method, table, table.users) for method in methods]

    def _adjustments(self, routes: list[Route], people: Side, users: Ints, items: Ints) -> Floats:
        """What each route adds to the baseline, a row a route; NaN where it has no neighbours."""
        estimates = [route.serving(people).predict(users, items, [self.k]) for route in routes]
        return np.concatenate(estimates) - routes[0].table.baseline(people, users, items)

    def _learn_shares(self) -> Floats:
        """Least squares on held-back ratings, drawn toward the usual shares and never negative."""
        table, users, items, actual = _hold_back(self._table)
        residuals = actual - table.baseline(table.users, users, items)
        if not (np.abs(residuals) > table.tolerance).any():
            return np.full(2, USUAL_SHARE)
        moves = self._adjustments(self._both_routes(table), table.users, users, items)
        moves, pull = np.nan_to_num(moves), USUAL_WEIGHT * np.mean(residuals**2)
        shares = np.linalg.solve(
            moves @ moves.T + pull * np.eye(2), moves @ residuals + pull * USUAL_SHARE
        )
        return np.maximum(shares, 0).round(2)

    def _estimate(self, people: Side, users: Ints, items: Ints) -> Floats:
        moves = self._adjustments(self._routes, people, users, items)
        blend = self._baseline(people, users, items)
        blend += np.nansum(self._shares[:, None] * moves, axis=0)
        return np.where(np.isnan(moves).all(axis=0), np.nan, blend)

    def _workings(self, user: int, item: int) -> tuple[Working, ...]:
        return tuple(
            route.working(user, item, float(share))
            for route, share in zip(self._routes, self._shares, strict=True)
        )

    def _evidence(self, people: Side, users: Ints) -> Ranking:
        return ByTaste(self._tastes, people, users)


def _hold_back(whole: Table) -> tuple[Table, Ints, Ints, Floats]:
    """A table that lacks a few of the ratings, and their users, items and values."""
    rated = whole.users
    ratings = pd.DataFrame({"user": rated.owners, "item": rated.partners, "rating": rated.ratings})
    order = np.random.RandomState(0).permutation(len(ratings))
    held, rest = np.split(order, [min(len(ratings) // 10, MOST_HELD_BACK)])
    table, check = Table(ratings.iloc[rest], whole.bias_damping), ratings.iloc[held]
    users, items = table.users.labels.find(check["user"]), table.items.labels.find(check["item"])
    known = (users != UNKNOWN) & (items != UNKNOWN)
    return table, users[known], items[known], rated.ratings[held][known]

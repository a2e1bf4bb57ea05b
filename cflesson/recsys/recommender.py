"""The best that the course arrives at. `benchmarks/tuning.py` chooses its settings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cflesson.recsys import options
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.explanation import Working
from cflesson.recsys.model import Model
from cflesson.recsys.ranking import Ranking
from cflesson.recsys.route import Method, Route
from cflesson.recsys.shares import USUAL, best_shares, hold_back
from cflesson.recsys.similarity import Similarity
from cflesson.recsys.table import Side, Table
from cflesson.recsys.tastes import ByTaste, Tastes


@dataclass(kw_only=True, eq=False, repr=False)
class Recommender(Model):
    """Predicts by both routes and ranks by neighbours' votes. It needs no options.

        P(u,i) = baseline + a·(similar users' adjustment) + b·(similar items' adjustment)

    An adjustment is what a `UserKNN` or an `ItemKNN` adds to the baseline, given
    `similarity="pearson_baseline"`, `centre="baseline"`, `positive_only=True` and the settings
    below. The shares a and b are learnt on a few ratings that `fit` holds back. Where those
    show that neighbours tell nothing, both are 0, which leaves the baseline.

    Lists come from `Tastes`: what people choose to rate says more about what they will choose
    next than a predicted rating does.
    """

    k: int = 40
    shrinkage: float = 100.0
    damping: float = 0.3
    voters: int = 100
    indifference: float = 0.1
    discount: float = 0.8
    crowd: float = 8.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._shares = USUAL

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

    def _check_options(self) -> None:
        super()._check_options()
        for name in ("k", "voters"):
            options.whole(name, getattr(self, name))
        for name in ("shrinkage", "damping", "indifference", "discount", "crowd"):
            options.amount(name, getattr(self, name))
        if self.indifference >= 0.5:  # Equal ratings each beat half, and must count for something.
            raise ValueError(f"indifference must be below 0.5, not {self.indifference!r}.")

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
        table, users, items, actual = hold_back(self._table)
        if not len(actual):
            return USUAL
        misses = actual - table.baseline(table.users, users, items)
        # A handful of held-back ratings can all lie near the baseline by luck.
        fitted_misses = table.users.ratings - table.baselines(table.users)
        typical = max(np.sqrt(np.mean(each**2)) for each in (misses, fitted_misses))
        if typical <= table.tolerance:
            return USUAL
        moves = self._adjustments(self._both_routes(table), table.users, users, items)
        return best_shares(np.nan_to_num(moves) / typical, misses / typical)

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

"""`Recommender`, the model that needs no options. `benchmarks/tuning.py` chooses its settings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cflesson.recsys._engine.neighbourhood import KNNOptions, Neighbourhood
from cflesson.recsys._engine.sparse_products import Similarity
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._labels import UNKNOWN
from cflesson.recsys._validation import check_int, check_non_negative
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.base import Model
from cflesson.recsys.blend import Blend
from cflesson.recsys.explanation import PredictionTerms
from cflesson.recsys.ranking import Ranking

DEFAULT_WEIGHTS = np.full(2, 0.5)  # the shares, where there are too few ratings to learn them
PRIOR_STRENGTH = 10.0  # how firmly to hold to them
MAX_BAYES_FACTOR = 3.0  # for "neighbours tell nothing"; above it, both shares are 0
MAX_HELD_BACK = 5000
MAX_SAMPLE = 1_000_000  # ratings, of a random part of the users, on which the shares are learnt


@dataclass(kw_only=True, eq=False, repr=False)
class Recommender(Model):
    """Predicts by both routes and ranks by learnt item weights. It needs no options.

        P(u,i) = baseline + a·(similar users' adjustment) + b·(similar items' adjustment)

    An adjustment is what a `UserKNN` or an `ItemKNN` adds to the baseline, given
    `similarity="pearson_baseline"`, `centre="baseline"`, `positive_only=True` and the settings
    below. The shares a and b are learnt on a few held-back ratings, at the first prediction.
    Where those show that neighbours tell nothing, both are 0, which leaves the baseline.

    Lists come from a blend of three `EASE` models, which `blend.py` describes: what people
    choose to rate says more about what they will choose next than a predicted rating does.

    Parameters
    ----------
    k : int, default 40
        The most neighbours on each route to a predicted rating.
    shrinkage : float, default 100
        λ multiplies a similarity on n shared ratings by (n − 1) / (n − 1 + λ).
    damping : float, default 0.3
        Added to the sum of the weights on each route.
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.Recommender().fit(cf.datasets.fitting_room())
    >>> model.recommend("Carla")["item"].tolist()
    ['Satin Chemise']
    """

    k: int = 40
    shrinkage: float = 100.0
    damping: float = 0.3

    def __post_init__(self) -> None:
        super().__post_init__()
        self._learnt_shares: Floats | None = DEFAULT_WEIGHTS

    def fit(self, ratings: pd.DataFrame) -> Self:
        super().fit(ratings)
        self._routes = self._both_routes(self._table)
        self._learnt_shares = None
        self._blend = Blend(self._table)
        return self

    @property
    def shares(self) -> pd.Series:
        """How much of each route's adjustment goes into a prediction."""
        return pd.Series(self._shares, ["users", "items"], name="share")

    @property
    def _shares(self) -> Floats:
        """The shares, learnt when they are first needed: `recommend_many` does without them."""
        if self._learnt_shares is None:
            self._learnt_shares = self._learn_shares()
        return self._learnt_shares

    def _check_options(self) -> None:
        super()._check_options()
        check_int("k", self.k)
        for name in ("shrinkage", "damping"):
            check_non_negative(name, getattr(self, name))

    def _both_routes(self, table: SparseRatings) -> list[Neighbourhood]:
        similarity = Similarity("pearson_baseline", shrinkage=self.shrinkage)
        both = (
            KNNOptions(between, similarity, self.k, "baseline", damping=self.damping)
            for between in ("users", "items")
        )
        return [Neighbourhood(options, table, table.users) for options in both]

    def _adjustments(
        self, routes: list[Neighbourhood], people: GroupedRatings, users: Ints, items: Ints
    ) -> Floats:
        """What each route adds to the baseline, a row a route; NaN where it has no neighbours."""
        estimates = [route.for_users(people).predict(users, items, [self.k]) for route in routes]
        return np.concatenate(estimates) - routes[0].table.baseline(people, users, items)

    def _learn_shares(self) -> Floats:
        table, users, items, actual = hold_back(self._table)
        if not len(actual):
            return DEFAULT_WEIGHTS
        misses = actual - table.baseline(table.users, users, items)
        # A handful of held-back ratings can all lie near the baseline by luck.
        fitted_misses = table.users.ratings - table.baselines(table.users)
        typical = max(np.sqrt(np.mean(each**2)) for each in (misses, fitted_misses))
        if typical <= table.tolerance:
            return DEFAULT_WEIGHTS
        moves = self._adjustments(self._both_routes(table), table.users, users, items)
        return blend_weights(np.nan_to_num(moves) / typical, misses / typical)

    def _estimate(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        moves = self._adjustments(self._routes, people, users, items)
        blend = self._baseline(people, users, items)
        blend += np.nansum(self._shares[:, None] * moves, axis=0)
        return np.where(np.isnan(moves).all(axis=0), np.nan, blend)

    def _terms(self, user: int, item: int) -> tuple[PredictionTerms, ...]:
        return tuple(
            route.terms(user, item, float(share))
            for route, share in zip(self._routes, self._shares, strict=True)
        )

    def _evidence(self, people: GroupedRatings, users: Ints) -> Ranking:
        return self._blend.ranking(people, users)


def hold_back(whole: SparseRatings) -> tuple[SparseRatings, Ints, Ints, Floats]:
    """A table that lacks a few of the ratings, and their users, items and values."""
    rated = whole.users
    if len(rated.ratings) > MAX_SAMPLE:
        sample = np.random.RandomState(0).permutation(len(rated))
        rated = rated.subset(sample[: len(rated) * MAX_SAMPLE // len(rated.ratings) + 1])
    ratings = pd.DataFrame({"user": rated.owners, "item": rated.partners, "rating": rated.ratings})
    order = np.random.RandomState(0).permutation(len(ratings))
    held, rest = np.split(order, [min(len(ratings) // 10, MAX_HELD_BACK)])
    table, check = SparseRatings(ratings.iloc[rest], whole.bias_damping), ratings.iloc[held]
    users, items = table.users.labels.find(check["user"]), table.items.labels.find(check["item"])
    known = (users != UNKNOWN) & (items != UNKNOWN)
    return table, users[known], items[known], rated.ratings[held][known]


def blend_weights(moves: Floats, misses: Floats) -> Floats:
    """The shares of `moves`, a row a route, that best make up for the baseline's `misses`.

    Both are in units of a typical miss. This is least squares, drawn toward the usual shares.
    Some share always fits a little by chance, so it also has to beat having no shares at all:
    that is the test on the Bayes factor for none.
    """
    certainty = moves @ moves.T + PRIOR_STRENGTH * np.eye(2)
    shares = np.linalg.solve(certainty, moves @ misses + PRIOR_STRENGTH * DEFAULT_WEIGHTS)
    log_det = np.log(np.linalg.det(certainty / PRIOR_STRENGTH))
    log_bayes_factor = (
        log_det + PRIOR_STRENGTH * DEFAULT_WEIGHTS @ DEFAULT_WEIGHTS - shares @ certainty @ shares
    ) / 2
    return (
        np.zeros(2)
        if log_bayes_factor > np.log(MAX_BAYES_FACTOR)
        else np.maximum(shares, 0).round(2)
    )

"""`Recommender`, the model that needs no options. `benchmarks/tuning.py` chooses its settings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cflesson.recsys._engine.neighbourhood import KNNOptions, Neighbourhood
from cflesson.recsys._engine.similarity import Similarity
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._engine.top_k import top_k
from cflesson.recsys._labels import UNKNOWN
from cflesson.recsys._validation import check_int, check_non_negative
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.base import Model
from cflesson.recsys.explanation import PredictionTerms
from cflesson.recsys.ranking import ByVotes, Ranking

DEFAULT_WEIGHTS = np.full(2, 0.5)  # the shares, where there are too few ratings to learn them
PRIOR_STRENGTH = 10.0  # how firmly to hold to them
MAX_BAYES_FACTOR = 3.0  # for "neighbours tell nothing"; above it, both shares are 0
MAX_HELD_BACK = 5000
COSINE = Similarity("cosine")


@dataclass(kw_only=True, eq=False, repr=False)
class Recommender(Model):
    """Predicts by both routes and ranks by neighbours' votes. It needs no options.

        P(u,i) = baseline + a·(similar users' adjustment) + b·(similar items' adjustment)

    An adjustment is what a `UserKNN` or an `ItemKNN` adds to the baseline, given
    `similarity="pearson_baseline"`, `centre="baseline"`, `positive_only=True` and the settings
    below. The shares a and b are learnt on a few ratings that `fit` holds back. Where those
    show that neighbours tell nothing, both are 0, which leaves the baseline.

    Lists come from `LikingModel`: what people choose to rate says more about what they will choose
    next than a predicted rating does.

    Parameters
    ----------
    k : int, default 40
        The most neighbours on each route to a predicted rating.
    shrinkage : float, default 100
        λ multiplies a similarity on n shared ratings by (n − 1) / (n − 1 + λ).
    damping : float, default 0.3
        Added to the sum of the weights on each route.
    voters : int, default 100
        How many similar users vote for a list.
    liking_floor : float, default 0.1
        The share of the lowest ratings that give no vote.
    discount : float, default 0.8
        The share of an item's mean liking that is taken from each vote for it.
    crowd : float, default 8
        The weight of everybody's mean liking, where users share few items.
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
    voters: int = 100
    liking_floor: float = 0.1
    discount: float = 0.8
    crowd: float = 8.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._shares = DEFAULT_WEIGHTS

    def fit(self, ratings: pd.DataFrame) -> Self:
        super().fit(ratings)
        self._routes = self._both_routes(self._table)
        self._shares = self._learn_shares()
        self._liking_model = LikingModel(
            self._table, self.voters, self.liking_floor, self.discount, self.crowd
        )
        return self

    @property
    def shares(self) -> pd.Series:
        """How much of each route's adjustment goes into a prediction."""
        return pd.Series(self._shares, ["users", "items"], name="share")

    def _check_options(self) -> None:
        super()._check_options()
        for name in ("k", "voters"):
            check_int(name, getattr(self, name))
        for name in ("shrinkage", "damping", "liking_floor", "discount", "crowd"):
            check_non_negative(name, getattr(self, name))
        if self.liking_floor >= 0.5:  # Equal ratings each beat half, and must count for something.
            raise ValueError(f"liking_floor must be below 0.5, not {self.liking_floor!r}.")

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
        return ByLiking(self._liking_model, people, users)


def hold_back(whole: SparseRatings) -> tuple[SparseRatings, Ints, Ints, Floats]:
    """A table that lacks a few of the ratings, and their users, items and values."""
    rated = whole.users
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


class LikingModel:
    """Ratings turned into likings from 0 to 1, which mean the same on any scale.

    A liking grows with the share of all ratings that the rating beats, counting half of those
    it equals. The lowest `liking_floor` of ratings count for nothing, and the highest for 1.
    Where all ratings are equal, as with clicks or purchases, every liking is 1.

    Where two users typically share less than one item, the nearest are mostly accidents. Then
    everybody's mean liking gets a vote too, as heavy as `crowd` × (1 / that overlap − 1),
    unless there are so few users that all of them are voters already.
    """

    def __init__(
        self, table: SparseRatings, voters: int, liking_floor: float, discount: float, crowd: float
    ) -> None:
        self.table = table
        self._levels, counts = np.unique(table.users.ratings, return_counts=True)
        beaten = (counts.cumsum() - counts / 2) / counts.sum()
        self._likings = np.maximum(beaten - liking_floor, 0) / (beaten[-1] - liking_floor)
        likings = table.converted(self.liking)
        self.route = Neighbourhood(KNNOptions("users", COSINE, voters), likings, likings.users)
        self.items = COSINE.vectors(likings, likings.items)
        self.likes = table.users.matrix(table.liked(table.users).astype(float))
        mean_liking = likings.items.totals(likings.items.ratings) / len(table.users)
        overlap = np.square(table.items.counts / len(table.users)).sum()
        self.popularity_penalty = discount * mean_liking
        weight = crowd * max(1 / overlap - 1, 0) if len(table.users) > voters else 0
        self.crowd_vote = weight * mean_liking

    def liking(self, ratings: Floats) -> Floats:
        """Each rating as a liking. A newcomer's may fall between the levels seen so far."""
        return np.asarray(np.interp(ratings, self._levels, self._likings))


class ByLiking(ByVotes):
    """Each neighbour votes for an item with similarity × (liking − popularity penalty).

    The penalty is a share, `discount`, of the mean liking for the item over all users.
    Without it, what everybody likes would top the list of a person with any taste whatever.
    """

    def __init__(self, liking_model: LikingModel, people: GroupedRatings, users: Ints) -> None:
        route = liking_model.route
        if people is not liking_model.table.users:
            route = route.for_users(people.converted(liking_model.liking))
        super().__init__(route, users, liking=lambda side: side.ratings)
        self.liking_model, self.rated = liking_model, people

    def scores(self, rows: slice) -> Floats:
        weights: Floats = self.voters[rows].sum(axis=1)
        votes = super().scores(rows)
        votes += self.liking_model.crowd_vote - np.outer(
            weights, self.liking_model.popularity_penalty
        )
        return np.where(votes > 0, votes, 0.0)

    def _reason(self, voters: Ints, item: int) -> str:
        """Strangers' ids mean little, so name something that the item's fans and the user like."""
        table, own = self.liking_model.table, self.rated.entries(self.users[0])
        likes = self.liking_model.likes[voters]
        fans = likes[np.flatnonzero(likes[:, [item]].toarray())]
        if not (count := fans.shape[0]):
            return "similar users rated it, though none highly"
        reason = f"{count} similar user{'' if count == 1 else 's'} voted for it"
        liked = self.rated.partners[own][table.liked(self.rated)[own]]
        if not len(shared := liked[fans.sum(axis=0)[liked] > 0]):
            return reason
        nearness = COSINE.between(
            self.liking_model.items, np.array([item]), self.liking_model.items
        )[:, shared]
        return f"{reason}; you liked {table.items.labels[shared[top_k(nearness, 1).item()]]}"

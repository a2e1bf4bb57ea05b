"""Baseline models, which use no neighbours. Any other model has to beat them."""

import numpy as np
import pandas as pd

from cflesson.recsys._engine.sparse_ratings import GroupedRatings
from cflesson.recsys._labels import UNKNOWN
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.base import Model
from cflesson.recsys.ranking import ByPopularity, Ranking


class Baseline(Model):
    """Predicts global mean + user bias + item bias.

    The item biases are fitted first, and the user biases on what they leave. Each is a sum of
    residuals over (count + `bias_damping`).

    Parameters
    ----------
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.Baseline().fit(cf.datasets.fitting_room())
    >>> round(model.predict("Carla", "Satin Chemise"), 3)
    3.955
    """

    @property
    def global_mean(self) -> float:
        """The mean of all the ratings."""
        return self._table.global_mean

    @property
    def user_bias(self) -> pd.Series:
        """How far each user rates above what the items usually get."""
        return _biases(self._table.users)

    @property
    def item_bias(self) -> pd.Series:
        """How far each item is rated above the global mean."""
        return _biases(self._table.items)


class GlobalMean(Model):
    """Predicts the mean of all the ratings, whoever asks and whatever about.

    Parameters
    ----------
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.GlobalMean().fit(cf.datasets.fitting_room())
    >>> round(model.predict("Carla", "Satin Chemise"), 3)
    3.769
    """

    def _baseline(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        return np.full(len(users), self._table.global_mean)

    def _estimates(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        return self._baseline(people, users, items)  # It needs to know nobody, so never falls back.

    def _baseline_terms(self, user: int, item: int) -> dict[str, float]:
        return super()._baseline_terms(UNKNOWN, UNKNOWN)


class MostPopular(Model):
    """Recommends the items with the most ratings, and predicts an item's damped mean.

    Parameters
    ----------
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.MostPopular().fit(cf.datasets.fitting_room())
    >>> model.recommend("Eve", n=1)["because"].tolist()
    ['popular: 4 ratings']
    """

    def _baseline(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        return super()._baseline(people, np.full_like(users, UNKNOWN), items)

    def _baseline_terms(self, user: int, item: int) -> dict[str, float]:
        return super()._baseline_terms(UNKNOWN, item)

    def _evidence(self, people: GroupedRatings, users: Ints) -> Ranking:
        return ByPopularity(self._table, people, users)


def _biases(side: GroupedRatings) -> pd.Series:
    return pd.Series(side.biases, side.labels.index.rename(side.labels.kind), name="bias")

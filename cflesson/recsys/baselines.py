"""Models that use no neighbours. Anything cleverer has to beat them."""

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.model import Model
from cflesson.recsys.ranking import ByPopularity, Ranking
from cflesson.recsys.table import Side


class Baseline(Model):
    """Predicts global mean + user bias + item bias.

    The item biases are fitted first, and the user biases on what they leave. Each is a sum of
    residuals over (count + `bias_damping`).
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
    """Predicts the mean of all the ratings, whoever asks and whatever about."""

    def _baseline(self, people: Side, users: Ints, items: Ints) -> Floats:
        return np.full(len(users), self._table.global_mean)

    def _estimates(self, people: Side, users: Ints, items: Ints) -> Floats:
        return self._baseline(people, users, items)  # It needs to know nobody, so never falls back.

    def _baseline_terms(self, user: int, item: int) -> dict[str, float]:
        return super()._baseline_terms(UNKNOWN, UNKNOWN)


class MostPopular(Model):
    """Recommends the items with the most ratings, and predicts an item's damped mean."""

    def _baseline(self, people: Side, users: Ints, items: Ints) -> Floats:
        return super()._baseline(people, np.full_like(users, UNKNOWN), items)

    def _baseline_terms(self, user: int, item: int) -> dict[str, float]:
        return super()._baseline_terms(UNKNOWN, item)

    def _evidence(self, people: Side, users: Ints) -> Ranking:
        return ByPopularity(self._table, people, users)


def _biases(side: Side) -> pd.Series:
    return pd.Series(side.biases, side.labels.index.rename(side.labels.kind), name="bias")

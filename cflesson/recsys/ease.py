"""EASE, which learns the weights between items by one regression."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cflesson.recsys._engine.item_weights import DEFAULT_RANK, Inputs, decompose, ease_weights
from cflesson.recsys._engine.sparse_ratings import GroupedRatings
from cflesson.recsys._validation import check_choice, check_int, check_non_negative
from cflesson.recsys.arrays import Ints
from cflesson.recsys.base import Model
from cflesson.recsys.ranking import ByWeights, Ranking

POWERS = {"rated": 0, "liked": 0, "rating": 1, "squared": 2}
MAX_INPUT = 1e9


@dataclass(kw_only=True, eq=False, repr=False)
class EASE(Model):
    """Ranks by learnt item-to-item weights (Steck, 2019). Its predictions are the baseline's.

    X has a row a user and a column an item, with 0 for a blank. The weights B make X·B as near
    to X as they can, where no item may predict itself. A user's scores are their row of X·B:

        P = np.linalg.inv(X.T @ X + penalty * np.eye(X.shape[1]))
        B = -P / np.diag(P)
        np.fill_diagonal(B, 0)
        scores = X @ B

    Parameters
    ----------
    penalty : float, default 200
        The weight of Σ B² in the loss. Larger inputs need a larger one.
    inputs : {"rated", "liked", "rating", "squared"}, default "rated"
        What X holds: 1 for any rating, 1 for a rating at or above the global mean, the rating,
        or its square.
    rank : int, default 512
        The result is exact up to five times this many users, or items. Beyond that, the
        weights are approximated from this many eigenvectors of XᵀX.
    bias_damping : float, default 5
        Added to the count behind each bias in the baseline.
    scale : (float, float), optional
        The lowest and the highest rating, to clip predictions to. By default, the range in the
        ratings.

    Examples
    --------
    >>> model = cf.EASE(penalty=1, inputs="liked").fit(cf.datasets.fitting_room())
    >>> model.recommend("Carla")[["item", "score"]].round(3)
                item  score
    0  Satin Chemise  0.462
    """

    penalty: float = 200.0
    inputs: str = "rated"
    rank: int = DEFAULT_RANK

    def fit(self, ratings: pd.DataFrame) -> Self:
        super().fit(ratings)
        spectrum = decompose(self._matrix(self._table.users), self.rank)
        self._weights = ease_weights(spectrum, np.array([float(self.penalty)]))
        return self

    def _check_options(self) -> None:
        super()._check_options()
        if not check_non_negative("penalty", self.penalty):
            raise ValueError("penalty must be above 0, such as 200.")
        check_choice("inputs", self.inputs, POWERS)
        check_int("rank", self.rank)

    def _matrix(self, people: GroupedRatings) -> Inputs:
        """X, for these people."""
        if self.inputs == "liked":
            return people.matrix(self._table.liked(people).astype(float))
        values = people.ratings ** POWERS[self.inputs]
        if (largest := np.abs(values).max(initial=0)) > MAX_INPUT:
            raise ValueError(
                f"With inputs={self.inputs!r}, these ratings give numbers up to {largest:g}, and "
                f"the limit is {MAX_INPUT:g}. Scale them down, or use inputs='liked'."
            )
        return people.matrix(values)

    def _evidence(self, people: GroupedRatings, users: Ints) -> Ranking:
        rows = people.subset(users)
        return ByWeights(self._table, people, users, [(self._matrix(rows), self._weights)])

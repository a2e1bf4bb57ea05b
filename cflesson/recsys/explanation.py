"""How one prediction was made."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cflesson.display import render
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.board import write_up
from cflesson.recsys.labels import Labels


@dataclass(frozen=True, eq=False)
class Working:
    """The terms of one route's formula: start + Σ sim·deviation / (Σ |sim| + damping)."""

    route: str  # "users" or "items"
    centre: str
    share: float  # of the whole prediction: 1, unless routes are blended
    start: float
    damping: float
    prior: float  # the deviation that damping pulls toward: 0, or the baseline if uncentred
    labels: list[Hashable]
    similarities: Floats
    shared: Ints
    ratings: Floats
    deviations: Floats

    @property
    def weight(self) -> float:
        """Σ |sim|."""
        return float(np.abs(self.similarities).sum())

    @property
    def products(self) -> Floats:
        """sim·deviation, for each neighbour."""
        return self.similarities * self.deviations

    @property
    def pulls(self) -> Floats:
        """How far each neighbour moves this route's estimate."""
        return self.products / (self.weight + self.damping) if self.weight else self.products

    @property
    def estimate(self) -> float:
        """The formula's result."""
        damped = self.damping * self.prior / (self.weight + self.damping) if self.damping else 0
        return self.start + float(self.pulls.sum()) + damped


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """A prediction and its arithmetic. It draws itself in a notebook, and prints as text.

    `fallback` is None, or why the prediction is only the baseline: "unknown user",
    "unknown item", "unknown user and item" or "no neighbours".
    """

    user: Hashable
    item: Hashable
    rating: float
    unclipped: float
    fallback: str | None
    scale: tuple[float, float]
    baseline: dict[str, float]  # the global mean, and whichever biases are known
    workings: tuple[Working, ...]
    known: tuple[Labels, Labels]  # the model's users and items, to suggest one after a slip

    @property
    def start(self) -> float:
        """Where the prediction stands before any neighbour pulls on it."""
        return self.unclipped - sum(each.share * float(each.pulls.sum()) for each in self.workings)

    @cached_property
    def neighbours(self) -> pd.DataFrame:
        """A row a neighbour, nearest first. `start` plus the column `pull` makes `unclipped`.

        `shared` counts the ratings behind the similarity, and `deviation` is `rating` less
        `offset`, which is the neighbour's mean, its baseline or 0. Where two routes are
        blended, a further column, `route`, says which each neighbour belongs to.
        """
        parts = self.workings
        columns: dict[str, object] = {
            "neighbour": [label for each in parts for label in each.labels],
            "similarity": _joined([each.similarities for each in parts]),
            "shared": _joined([each.shared for each in parts]).astype(int),
            "rating": _joined([each.ratings for each in parts]),
            "offset": _joined([each.ratings - each.deviations for each in parts]),
            "deviation": _joined([each.deviations for each in parts]),
            "pull": _joined([each.share * each.pulls for each in parts]),
        }
        if len(parts) > 1:
            columns["route"] = [each.route for each in parts for _ in each.labels]
        return pd.DataFrame(columns)

    def _repr_html_(self) -> str:
        return self._draw("explanation.html")

    def __repr__(self) -> str:
        return self._draw("explanation.txt")

    def _draw(self, template: str) -> str:
        return render(template, board=write_up(self)).strip()


def _joined(arrays: list[Floats] | list[Ints]) -> Floats:
    return np.concatenate([np.empty(0), *arrays])

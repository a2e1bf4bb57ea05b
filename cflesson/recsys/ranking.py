"""From a score for every item to a short list of the best ones that a user has not rated."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from cflesson.recsys.arrays import Floats, Ints, blocks
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.neighbours import highest
from cflesson.recsys.table import Side, Table


class Ranking(ABC):
    """A way to score every item for each of `users`, who are positions within `people`."""

    def __init__(self, table: Table, people: Side, users: Ints) -> None:
        self.table, self.people, self.users = table, people, users

    @abstractmethod
    def scores(self, rows: slice) -> Floats:
        """A row of scores for each of these users."""

    @abstractmethod
    def reasons(self, items: Ints) -> list[str]:
        """Why each of `items` is on the first user's list."""

    def order(self, scores: Floats) -> Floats:
        """What to sort by, highest first."""
        return scores


class ByPopularity(Ranking):
    """The same scores for everyone: how many people rated the item."""

    @property
    def popularity(self) -> Floats:
        """Each item's number of ratings."""
        return self.table.items.counts.astype(float)

    def scores(self, rows: slice) -> Floats:
        return np.tile(self.popularity, (len(self.users[rows]), 1))

    def reasons(self, items: Ints) -> list[str]:
        return [f"popular: {_ratings(count)}" for count in self.table.items.counts[items]]


class ByRating(Ranking):
    """The score is the predicted rating, however little it rests on."""

    def __init__(
        self, table: Table, people: Side, users: Ints, predict: Callable[[Ints, Ints], Floats]
    ) -> None:
        super().__init__(table, people, users)
        self.predict = predict

    def scores(self, rows: slice) -> Floats:
        users, items = np.meshgrid(self.users[rows], range(len(self.table.items)), indexing="ij")
        return self.predict(users.ravel(), items.ravel()).reshape(users.shape)

    def order(self, scores: Floats) -> Floats:
        # Ties are judged against the largest score, so a log scale keeps a huge one in bounds.
        return np.arcsinh(scores / self._typical)

    @cached_property
    def _typical(self) -> float:
        sizes = np.abs(self.table.users.ratings)
        return float(np.median(sizes[sizes > 0])) if sizes.any() else 1.0

    def reasons(self, items: Ints) -> list[str]:
        counts = self.table.items.counts[items]
        return [f"high predicted rating; it has {_ratings(count)}" for count in counts]


def best_unseen(ranking: Ranking, n: int) -> tuple[Ints, Ints, Floats]:
    """Each user's best `n` items, best first: the user's row, the item and its score."""
    people = ranking.people
    found = [(np.empty(0, int), np.empty(0, int), np.empty(0))]
    for block in blocks(len(ranking.users), people.width):
        scores = ranking.scores(block)
        order = ranking.order(scores)
        order = order / (np.abs(order).max(axis=1, keepdims=True) + np.finfo(float).tiny)
        for row, user in enumerate(ranking.users[block]):
            if user != UNKNOWN:
                order[row, people.partners[people.entries(user)]] = np.nan
        best = highest(order, n)
        rows, places = np.nonzero(~np.isnan(np.take_along_axis(order, best, axis=1)))
        items = best[rows, places]
        found.append((rows + block.start, items, scores[rows, items]))
    users, items, scores = map(np.concatenate, zip(*found, strict=True))
    return users, items, scores


def _ratings(count: int) -> str:
    return f"{count:,} rating{'' if count == 1 else 's'}"

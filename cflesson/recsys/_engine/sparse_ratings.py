"""Ratings as a fitted model keeps them: sparse, and grouped both by user and by item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array

from cflesson.recsys._labels import UNKNOWN, Labels
from cflesson.recsys.arrays import Bools, Floats, Ints, Sparse
from cflesson.recsys.formulas import ROUNDING, damped_mean
from cflesson.recsys.ratings import encode_ratings

BIAS_DAMPING = 5.0


@dataclass(frozen=True, eq=False)
class GroupedRatings:
    """The ratings grouped by user, or by item: a row for each, holding only what was rated.

    `owners`, `partners` and `ratings` have one entry a rating, sorted by owner and then by
    partner. A user's partners are items, and an item's are users.
    """

    labels: Labels
    width: int  # how many partners there are in all
    owners: Ints
    partners: Ints
    ratings: Floats
    biases: Floats

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def counts(self) -> Ints:
        """How many ratings each row has."""
        return np.bincount(self.owners, minlength=len(self))

    @cached_property
    def starts(self) -> Ints:
        """Row r is the entries from `starts[r]` up to `starts[r + 1]`."""
        return np.concatenate([[0], self.counts.cumsum()])

    @cached_property
    def means(self) -> Floats:
        """Each row's mean rating."""
        return self.totals(self.ratings) / self.counts

    @cached_property
    def magnitudes(self) -> Floats:
        """Each row's mean absolute rating, which bounds the rounding error in its mean."""
        return self.totals(np.abs(self.ratings)) / self.counts

    @cached_property
    def origins(self) -> Floats:
        """The number nearest 0 within each row's range, which no one huge rating can move far."""
        ends = (end.reduceat(self.ratings, self.starts[:-1]) for end in (np.minimum, np.maximum))
        return np.asarray(np.clip(0.0, *ends))

    @cached_property
    def _padded_partners(self) -> Ints:
        return np.pad(self.partners, (0, self.counts.max()))

    @property
    def partner_windows(self) -> Ints:
        """Row e holds the partners from entry e on, as many as the longest row has."""
        return sliding_window_view(self._padded_partners, int(self.counts.max()))

    def totals(self, values: Floats) -> Floats:
        """Each row's sum of `values`, which has one entry a rating."""
        return np.bincount(self.owners, values, len(self)).astype(float)

    def entries(self, row: int) -> slice:
        """Where one row's entries are."""
        return slice(self.starts[row], self.starts[row + 1])

    def all_entries(self, rows: Ints) -> Ints:
        """The entries of several rows, end to end."""
        counts = self.counts[rows]
        entries: Ints = (self.starts[rows + 1] - counts.cumsum()).repeat(counts)
        entries += np.arange(len(entries))
        return entries

    def bias(self, rows: Ints) -> Floats:
        """The bias of each of `rows`, or 0 for an unknown one."""
        return np.where(rows == UNKNOWN, 0.0, self.biases[rows])

    def subset(self, rows: Ints) -> "GroupedRatings":
        """These rows alone, in this order and labelled by their places. An unknown one is empty."""
        known = np.flatnonzero(rows != UNKNOWN)
        entries = self.all_entries(rows[known])
        labels = Labels(self.labels.kind, pd.RangeIndex(len(rows)))
        rated = (
            known.repeat(self.counts[rows[known]]),
            self.partners[entries],
            self.ratings[entries],
        )
        return GroupedRatings(labels, self.width, *rated, self.bias(rows))

    def matrix(self, values: Floats) -> Sparse:
        """A sparse matrix with `values` where the ratings are."""
        return csr_array((values, *self._layout), shape=(len(self), self.width))

    @cached_property
    def _layout(self) -> tuple[np.ndarray, np.ndarray]:
        return self.partners.astype(np.int32), self.starts.astype(np.int32)


class SparseRatings:
    """The ratings grouped both ways, and the baseline: global mean + user bias + item bias.

    Item biases are fitted first, then user biases on what is left. Each is a sum of residuals
    over (count + `bias_damping`), so a bias that rests on few ratings stays near 0.
    """

    def __init__(self, ratings: pd.DataFrame, bias_damping: float = BIAS_DAMPING) -> None:
        users, user, items, item, values = encode_ratings(ratings)
        by_user = np.argsort(user * len(items) + item)
        user, item, values = user[by_user], item[by_user], values[by_user]
        by_item = np.argsort(item * len(users) + user)

        self.bias_damping = bias_damping
        self.global_mean = float(values.mean())
        self.range = float(values.min()), float(values.max())
        self.magnitude = float(np.abs(values).mean())
        self.tolerance = ROUNDING * self.magnitude
        item_biases = self._biases(item, values)
        user_biases = self._biases(user, values - item_biases[item])
        self.users = GroupedRatings(
            Labels("user", users), len(items), user, item, values, user_biases
        )
        regrouped = item[by_item], user[by_item], values[by_item]
        self.items = GroupedRatings(Labels("item", items), len(users), *regrouped, item_biases)

    def to_frame(self) -> pd.DataFrame:
        """The ratings as a long table."""
        rated = self.users
        users, items = rated.labels.index[rated.owners], self.items.labels.index[rated.partners]
        return pd.DataFrame({"user": users, "item": items, "rating": rated.ratings})

    def opposite(self, side: GroupedRatings) -> GroupedRatings:
        """The side that holds the partners of `side`."""
        return self.users if side is self.items else self.items

    def baseline(self, people: GroupedRatings, users: Ints, items: Ints) -> Floats:
        """The global mean plus whichever biases are known, for each user and item."""
        return self.global_mean + people.bias(users) + self.items.bias(items)

    def baselines(self, side: GroupedRatings) -> Floats:
        """The baseline for each rating of `side`."""
        partners = self.opposite(side).biases[side.partners]
        return self.global_mean + side.biases[side.owners] + partners

    def liked(self, side: GroupedRatings) -> Bools:
        """Which ratings of `side` are a like: the global mean or more. Every click is one."""
        return side.ratings >= self.global_mean - self.tolerance

    def newcomer(self, items: Ints, ratings: Floats) -> GroupedRatings:
        """A side with one user, who is not in the table and who gave `items` these `ratings`."""
        order = np.argsort(items)
        items, ratings, owners = items[order], ratings[order], np.zeros_like(items)
        bias = self._biases(owners, ratings - self.items.biases[items])
        labels = Labels("user", pd.Index(["you"]))
        return GroupedRatings(labels, len(self.items), owners, items, ratings, bias)

    def _biases(self, owners: Ints, values: Floats) -> Floats:
        residuals = np.bincount(owners, values - self.global_mean).astype(float)
        return damped_mean(residuals, np.bincount(owners), 0.0, self.bias_damping)

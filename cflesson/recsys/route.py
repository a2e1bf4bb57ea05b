"""A route through the matrix to a prediction: by way of similar users, or of similar items.

The two are mirror images. The *subject* is the one whose neighbours are sought, and the *group*
is where the candidates come from:

    route   subject    candidates
    users   the user   the users who rated the item
    items   the item   the items that the user rated
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cflesson.recsys import options
from cflesson.recsys.arrays import Floats, Ints, blocks
from cflesson.recsys.explanation import Working
from cflesson.recsys.neighbours import nearest
from cflesson.recsys.similarity import Similarity, Vectors
from cflesson.recsys.table import Side, Table


@dataclass(frozen=True)
class Method:
    """The choices that make one neighbourhood method."""

    between: str
    similarity: Similarity
    k: int
    centre: str = "none"
    positive_only: bool = True
    damping: float = 0.0

    def __post_init__(self) -> None:
        options.whole("k", self.k)
        options.one_of("centre", self.centre, ("none", "mean", "baseline"))
        options.amount("damping", self.damping)
        if self.positive_only not in (True, False):
            raise ValueError(f"positive_only must be True or False, not {self.positive_only!r}.")


class Route:
    """A method at work on a table, for `people`: the table's own users, or a newcomer."""

    def __init__(
        self, method: Method, table: Table, people: Side, others: Vectors | None = None
    ) -> None:
        self.method, self.table, self.people = method, table, people
        self.by_users = method.between == "users"
        self.subjects, self.groups = (
            (people, table.items) if self.by_users else (table.items, people)
        )
        self.others = others or method.similarity.vectors(table, table.opposite(self.groups))

    def serving(self, people: Side) -> "Route":
        """The same route for other people, with nothing fitted again."""
        if people is self.people:
            return self
        return Route(self.method, self.table, people, self.others)

    def blocks(self, subjects: int) -> list[slice]:
        """Cut so many subjects into blocks whose similarities take a few megabytes."""
        return blocks(subjects, len(self.others.side) // 4, least=64)

    def similarities(self, subjects: Ints, among: Ints | None = None) -> Floats:
        """Each subject's similarity to everyone, or to those `among`; NaN to itself."""
        result = self.method.similarity.between(self._vectors, subjects, self.others, among)
        if self.subjects is self.others.side:
            selves = (
                (range(len(subjects)), subjects) if among is None else subjects[:, None] == among
            )
            result[selves] = np.nan
        return result

    def shared(self, subjects: Ints) -> Floats:
        """How many ratings each subject shares with everyone."""
        return self._vectors.sums(subjects, self.others)(0, 0).T

    def predict(self, users: Ints, items: Ints, ks: Sequence[int]) -> Floats:
        """start + Σ sim·deviation / (Σ |sim| + damping), with a row for each k in `ks`.

        It is NaN where there is no weight to average.
        """
        subjects, groups = self._roles(users, items)
        start, prior = self._start(subjects, groups)
        damping = self.method.damping
        result = np.empty((len(ks), len(users)))
        for batch, entries, weights in self._neighbours(subjects, groups, max(ks)):
            weights = np.where(np.isnan(weights), 0.0, weights)
            # Neighbours come best first, so running totals hold the sums for every k at once.
            last = np.minimum(ks, weights.shape[1]) - 1
            above = (weights * self._deviations[entries]).cumsum(axis=1)[:, last].T
            below = np.abs(weights).cumsum(axis=1)[:, last].T
            below[below == 0] = np.nan
            result[:, batch] = (above + damping * prior[batch]) / (below + damping)
        return start + result

    def working(self, user: int, item: int, share: float) -> Working:
        """The terms of one prediction."""
        subjects, groups = self._roles(np.array([user]), np.array([item]))
        start, prior = self._start(subjects, groups)
        [(_, entries, weights)] = self._neighbours(subjects, groups, self.method.k)
        entries, weights = entries[~np.isnan(weights)], weights[~np.isnan(weights)]
        neighbours = self.groups.partners[entries]
        shared = self.shared(subjects)[0, neighbours]
        return Working(
            route=self.method.between,
            centre=self.method.centre,
            share=share,
            start=float(start[0]),
            damping=self.method.damping,
            prior=float(prior[0]),
            labels=[self.others.side.labels[neighbour] for neighbour in neighbours],
            similarities=weights,
            shared=shared.astype(np.int64),
            ratings=self.groups.ratings[entries],
            deviations=self._deviations[entries],
        )

    def _roles(self, users: Ints, items: Ints) -> tuple[Ints, Ints]:
        return (users, items) if self.by_users else (items, users)

    def _start(self, subjects: Ints, groups: Ints) -> tuple[Floats, Floats]:
        """What the neighbours' average is added to, and the deviation that damping pulls toward."""
        baseline = self.table.global_mean + self.subjects.biases[subjects]
        baseline += self.groups.biases[groups]
        zero = np.zeros(len(subjects))
        if self.method.centre == "none":
            return zero, baseline  # A raw rating must not be damped toward 0 stars.
        return (self.subjects.means[subjects] if self.method.centre == "mean" else baseline), zero

    def _neighbours(
        self, subjects: Ints, groups: Ints, k: int
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """As `nearest`, working out each subject's similarities once, a block at a time."""
        # A negative weight flips a deviation, but makes nonsense of a raw rating.
        positive_only = self.method.positive_only or self.method.centre == "none"
        order = np.argsort(subjects, kind="stable")
        distinct, rows = np.unique(subjects[order], return_inverse=True)
        for block in self.blocks(len(distinct)):
            within = slice(*np.searchsorted(rows, [block.start, block.stop]))
            questions = order[within]
            among = self._few_candidates(groups[questions])
            similarities = self.similarities(distinct[block], among)
            for batch, entries, weights in nearest(
                similarities, among, rows[within] - block.start, self.groups, groups[questions], k
            ):
                if positive_only:
                    weights[weights <= 0] = np.nan
                yield questions[batch], entries, weights

    def _few_candidates(self, groups: Ints) -> Ints | None:
        """The candidates in `groups`, if they are so few that it pays to ignore everyone else."""
        groups = np.unique(groups)
        if self.groups.counts[groups].sum() > len(self.others.side) / 2:
            return None
        return np.unique(self.groups.partners[self.groups.gather(groups)[1]])

    @cached_property
    def _vectors(self) -> Vectors:
        if self.subjects is self.others.side:
            return self.others
        return self.method.similarity.vectors(self.table, self.subjects)

    @cached_property
    def _deviations(self) -> Floats:
        """Each candidate's rating, less what it is centred on."""
        if self.method.centre == "mean":
            return self.groups.ratings - self.others.side.means[self.groups.partners]
        if self.method.centre == "baseline":
            return self.groups.ratings - self.table.baselines(self.groups)
        return self.groups.ratings

"""Choosing neighbours and predicting from them, for many pairs at once.

The two routes are mirror images. The *subject* is the one whose neighbours are sought, and the
*group* is where the candidates come from:

    route   subject    candidates
    users   the user   the users who rated the item
    items   the item   the items that the user rated
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cflesson.recsys._engine.blocks import blocks
from cflesson.recsys._engine.similarity import Similarity, Vectors
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._engine.top_k import top_k
from cflesson.recsys._validation import check_choice, check_int, check_non_negative
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.explanation import PredictionTerms


@dataclass(frozen=True)
class KNNOptions:
    """The options of one neighbourhood method, as `UserKNN` describes them."""

    between: str
    similarity: Similarity
    k: int
    centre: str = "none"
    positive_only: bool = True
    damping: float = 0.0

    def __post_init__(self) -> None:
        check_int("k", self.k)
        check_choice("centre", self.centre, ("none", "mean", "baseline"))
        check_non_negative("damping", self.damping)
        if self.positive_only not in (True, False):
            raise ValueError(f"positive_only must be True or False, not {self.positive_only!r}.")


class Neighbourhood:
    """Finds neighbours in a table and predicts from them, for `people`: its users or a newcomer."""

    def __init__(
        self,
        options: KNNOptions,
        table: SparseRatings,
        people: GroupedRatings,
        others: Vectors | None = None,
    ) -> None:
        self.options, self.table, self.people = options, table, people
        self.by_users = options.between == "users"
        self.subjects, self.groups = (
            (people, table.items) if self.by_users else (table.items, people)
        )
        self.others = others or options.similarity.vectors(table, table.opposite(self.groups))

    def for_users(self, people: GroupedRatings) -> "Neighbourhood":
        """The same route for other people, with nothing fitted again."""
        if people is self.people:
            return self
        return Neighbourhood(self.options, self.table, people, self.others)

    def blocks(self, subjects: int) -> list[slice]:
        """Cut so many subjects into blocks whose similarities take a few megabytes."""
        return blocks(subjects, len(self.others.side) // 4, least=64)

    def similarities(self, subjects: Ints, among: Ints | None = None) -> Floats:
        """Each subject's similarity to everyone, or to those `among`; NaN to itself."""
        result = self.options.similarity.between(self._vectors, subjects, self.others, among)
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
        damping = self.options.damping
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

    def terms(self, user: int, item: int, share: float) -> PredictionTerms:
        """The terms of one prediction."""
        subjects, groups = self._roles(np.array([user]), np.array([item]))
        start, prior = self._start(subjects, groups)
        [(_, entries, weights)] = self._neighbours(subjects, groups, self.options.k)
        entries, weights = entries[~np.isnan(weights)], weights[~np.isnan(weights)]
        neighbours = self.groups.partners[entries]
        shared = self.shared(subjects)[0, neighbours]
        return PredictionTerms(
            route=self.options.between,
            centre=self.options.centre,
            share=share,
            start=float(start[0]),
            damping=self.options.damping,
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
        if self.options.centre == "none":
            return zero, baseline  # A raw rating must not be damped toward 0 stars.
        return (self.subjects.means[subjects] if self.options.centre == "mean" else baseline), zero

    def _neighbours(
        self, subjects: Ints, groups: Ints, k: int
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """As `nearest`, working out each subject's similarities once, a block at a time."""
        # A negative weight flips a deviation, but makes nonsense of a raw rating.
        positive_only = self.options.positive_only or self.options.centre == "none"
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
        return self.options.similarity.vectors(self.table, self.subjects)

    @cached_property
    def _deviations(self) -> Floats:
        """Each candidate's rating, less what it is centred on."""
        if self.options.centre == "mean":
            return self.groups.ratings - self.others.side.means[self.groups.partners]
        if self.options.centre == "baseline":
            return self.groups.ratings - self.table.baselines(self.groups)
        return self.groups.ratings


def nearest(
    similarities: Floats,
    among: Ints | None,
    rows: Ints,
    candidates: GroupedRatings,
    groups: Ints,
    k: int,
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """The neighbours for many questions, a batch of questions at a time.

    Question q chooses among the partners of `groups[q]` in `candidates` (those who rated its
    item, say), by row `rows[q]` of `similarities`, whose columns are everyone or those `among`.
    A batch is the questions' numbers, their neighbours' entries in `candidates`, and the
    neighbours' similarities, which end in NaN where there are too few.
    """
    counts = candidates.counts[groups]
    for batch in _alike_in_size(counts):
        steps = np.arange(counts[batch].max())
        first = candidates.starts[groups[batch], None]
        partners = candidates.partners.take(first + steps, mode="clip")
        columns = partners if among is None else among.searchsorted(partners)
        columns += rows[batch, None] * similarities.shape[1]
        weights = similarities.take(columns, mode="clip")
        weights[steps >= counts[batch, None]] = np.nan  # past the end of this question's group
        best = top_k(weights, k)
        entries = np.minimum(first + best, len(candidates.partners) - 1)
        yield batch, entries, np.take_along_axis(weights, best, axis=1)


def _alike_in_size(counts: Ints) -> Iterator[Ints]:
    """Batches of questions with about as many candidates, to fit a rectangle with little waste."""
    sizes = np.ceil(2 * np.log2(counts))
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for block in blocks(len(alike), 4 * counts[alike].max()):
            yield alike[block]

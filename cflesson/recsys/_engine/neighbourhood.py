"""Choosing neighbours and predicting from them, for many pairs at once.

The two routes are mirror images. The *subject* is the one whose neighbours are sought, and the
*group* is where the candidates come from:

    route   subject    candidates
    users   the user   the users who rated the item
    items   the item   the items that the user rated
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cflesson.recsys._engine.blocks import on_each
from cflesson.recsys._engine.sparse_products import Similarity
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._engine.top_k import BLANK, columns, first_keys, sort_keys
from cflesson.recsys._engine.vectors import SharedSums, Vectors
from cflesson.recsys._validation import check_choice, check_int, check_non_negative
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.explanation import PredictionTerms

# Candidates in a batch: enough to outweigh the cost of a NumPy call, and few enough for the cache.
MIN_BATCH, MAX_BATCH = 2**14, 2**16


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

    def similarities(self, subjects: Ints) -> Floats:
        """Each subject's similarity to everyone; NaN to itself."""
        result = self.options.similarity.between(self._vectors, subjects, self.others)
        if self.subjects is self.others.side:
            result[np.arange(len(subjects)), subjects] = np.nan
        return result

    def shared(self, subjects: Ints) -> Floats:
        """How many ratings each subject shares with everyone."""
        return SharedSums(self._vectors, subjects, self.others)(0, 0).T.astype(float)

    def predict(self, users: Ints, items: Ints, ks: Sequence[int]) -> Floats:
        """start + Σ sim·deviation / (Σ |sim| + damping), with a row for each k in `ks`.

        It is NaN where there is no weight to average.
        """
        subjects, groups = self._roles(users, items)
        start, prior = self._start(subjects, groups)
        damping = self.options.damping
        result = np.empty((len(ks), len(users)))
        # Each subject's similarities are worked out once. Those with few ratings share blocks,
        # whose products can then skip most of the table.
        order = np.argsort(self.subjects.counts[subjects] * len(self.subjects) + subjects)
        firsts = np.flatnonzero(np.diff(subjects[order], prepend=-1, append=-1))

        def fill(block: slice) -> None:
            questions = order[firsts[block.start] : firsts[min(block.stop, len(firsts) - 1)]]
            found = self._neighbours(subjects[questions], groups[questions], max(ks))
            for batch, entries, weights in found:
                asked = questions[batch]
                weights[np.isnan(weights)] = 0.0
                # Neighbours come best first, so running totals hold the sums for every k at once.
                last = np.minimum(ks, weights.shape[1]) - 1
                above = (weights * self._deviations(entries, groups[asked])).cumsum(axis=1)
                above, below = above[:, last].T, np.abs(weights).cumsum(axis=1)[:, last].T
                below[below == 0] = np.nan
                result[:, asked] = (above + damping * prior[asked]) / (below + damping)

        on_each(fill, self.others.blocks(len(firsts) - 1), "Predicting")
        return start + result

    def terms(self, user: int, item: int, share: float) -> PredictionTerms:
        """The terms of one prediction."""
        subjects, groups = self._roles(np.array([user]), np.array([item]))
        start, prior = self._start(subjects, groups)
        [(_, entries, weights)] = self._neighbours(subjects, groups, self.options.k)
        deviations = self._deviations(entries, groups)[~np.isnan(weights)]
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
            deviations=deviations,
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
        """The neighbours for one block of questions, a batch of questions at a time.

        A batch is the questions' numbers, their neighbours' entries in `self.groups`, and the
        neighbours' similarities, which end in NaN where there are too few.
        """
        counts, starts = self.groups.counts[groups], self.groups.starts[groups]
        similarities, locate = self._candidates(subjects, groups)
        # A negative weight flips a deviation, but makes nonsense of a raw rating.
        floor = 0 if self.options.positive_only or self.options.centre == "none" else -2
        keys = sort_keys(similarities)
        for batch in _alike_in_size(counts):
            sizes = counts[batch, None]
            shortest, longest = sizes[0, 0], sizes[-1, 0]
            cells = locate(batch, longest)
            candidates = keys.take(cells, mode="clip")
            candidates[:, shortest:][np.arange(shortest, longest) >= sizes] = BLANK  # past the end
            best = first_keys(candidates, k)
            steps = np.minimum(columns(best), sizes - 1)
            weights = similarities.take(
                cells.take(steps + np.arange(0, cells.size, longest)[:, None])
            )
            np.putmask(weights, (best >= BLANK) | (weights <= floor), np.nan)
            yield batch, starts[batch, None] + steps, weights

    def _candidates(
        self, subjects: Ints, groups: Ints
    ) -> tuple[Floats, Callable[[Ints, int], Ints]]:
        """The similarities that these questions need, and a function to find them there.

        Given some questions' numbers and a length, it gives a row of that many flat indexes for
        each: those of the question's candidates, and then any others.
        """
        distinct, rows = np.unique(subjects, return_inverse=True)
        counts, width = self.groups.counts[groups], len(self.others.side)
        if counts.sum() > len(distinct) * width:  # Most pairs are needed, and many several times.
            windows, starts = self.groups.partner_windows, self.groups.starts[groups]
            return self.similarities(
                distinct
            ), lambda batch, length: windows[starts[batch], :length] + rows[batch, None] * width
        candidates = self.groups.partners.take(self.groups.all_entries(groups))
        similarities = self.options.similarity.of_pairs(
            self._vectors, distinct, self.others, rows.repeat(counts), candidates
        )
        if self.subjects is self.others.side:
            similarities[candidates == subjects.repeat(counts)] = np.nan
        firsts = counts.cumsum() - counts
        return similarities, lambda batch, length: firsts[batch, None] + np.arange(length)

    def _deviations(self, entries: Ints, groups: Ints) -> Floats:
        """The ratings at `entries`, a row for each of `groups`, less what they are centred on."""
        ratings, neighbours = self.groups.ratings.take(entries), self.groups.partners.take(entries)
        if self.options.centre == "mean":
            ratings -= self.others.side.means.take(neighbours)
        elif self.options.centre == "baseline":
            own = self.table.global_mean + self.groups.biases[groups, None]
            ratings -= own + self.others.side.biases.take(neighbours)
        return ratings

    @cached_property
    def _vectors(self) -> Vectors:
        if self.subjects is self.others.side:
            return self.others
        return self.options.similarity.vectors(self.table, self.subjects)


def _alike_in_size(counts: Ints) -> Iterator[Ints]:
    """Batches of questions with about as many candidates, to fit a rectangle with little waste.

    Each has its questions in order, from the fewest candidates to the most.
    """
    order = counts.argsort()
    ordered, stop = counts[order], len(counts)
    while stop:
        width = int(ordered[stop - 1])
        alike = stop - int(ordered.searchsorted(0.75 * width))
        height = max(1, min(max(alike, MIN_BATCH // width), MAX_BATCH // width))
        yield order[max(0, stop - height) : stop]
        stop = max(0, stop - height)

"""The similarity measures in bulk: a block of rows against all the others, by matrix products.

All but Jaccard are one cosine, x·y / (|x| |y|). They differ in what is subtracted from the
ratings first, and in which entries the two lengths run over.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from cflesson.recsys._engine.blocks import on_each
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._engine.vectors import SharedSums, Vectors, distinct
from cflesson.recsys._validation import check_choice, check_int, check_non_negative
from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.formulas import PRECISION, ROUNDING, shrink

# sums(p, q) is Σ xᵖ·yᵠ over the entries that x and y share. So sums(0, 0) counts those entries,
# sums(1, 1) is the dot product, and sums(2, 0) is the squared length of x over them.
Sums: TypeAlias = Callable[[int, int], Floats]


@dataclass(frozen=True)
class Measure:
    """One way to say how alike two users, or two items, are."""

    subtracts: Literal["nothing", "own mean", "shared mean", "user mean", "baseline"]
    lengths: Literal["shared", "all", "none"]

    def over_shared(self, sums: Sums) -> Floats:
        """The similarity of pairs that share two entries or more, with lengths over those.

        It is NaN where a length is 0.
        """
        if self.subtracts == "shared mean":
            dot, xx, yy = _recentred(sums)
        else:
            dot, xx, yy = sums(1, 1), sums(2, 0), sums(0, 2)
        return _cosine(dot, _length(xx), _length(yy))

    def over_all(self, sums: Sums, x_size: Floats, y_size: Floats) -> Floats:
        """The similarity given each one's size: its length or, for Jaccard, its count."""
        if self.lengths == "none":
            return sums(0, 0) / (x_size + y_size - sums(0, 0))
        return _cosine(sums(1, 1), x_size, y_size)


MEASURES = {
    "pearson": Measure("shared mean", "shared"),
    "pearson_overall": Measure("own mean", "shared"),
    "centred_cosine": Measure("own mean", "all"),
    "cosine": Measure("nothing", "all"),
    "cosine_shared": Measure("nothing", "shared"),
    "adjusted_cosine": Measure("user mean", "shared"),
    "pearson_baseline": Measure("baseline", "shared"),
    "jaccard": Measure("nothing", "none"),
}


def _length(squares: Floats) -> Floats:
    """The root of a sum of squares, or NaN for 0."""
    lengths = np.sqrt(squares)
    lengths[lengths == 0] = np.nan
    return lengths


def _cosine(dot: Floats, x_length: Floats, y_length: Floats) -> Floats:
    cosines = dot / x_length
    cosines /= y_length
    cosines *= np.abs(cosines) >= PRECISION  # Rounding must not make a neighbour out of a 0,
    cosines += 0.0  # nor leave it as −0.
    return np.clip(cosines, -1, 1, out=cosines)


def _recentred(sums: Sums) -> tuple[Floats, Floats, Floats]:
    """x·y, x·x and y·y about the means of the shared entries: Σ(x − x̄)(y − ȳ) = Σxy − ΣxΣy / n."""

    def spread(squares: Floats, total: Floats) -> Floats:
        left = squares - total * total / n
        left[left <= 1e-12 * squares] = 0.0  # That much is rounding error.
        return left

    n, x, y = sums(0, 0), sums(1, 0), sums(0, 1)
    return sums(1, 1) - x * y / n, spread(sums(2, 0), x), spread(sums(0, 2), y)


@dataclass(frozen=True)
class Similarity:
    """A measure, and how far to trust it when it rests on few shared entries."""

    measure: str
    min_overlap: int = 0
    shrinkage: float = 0.0

    def __post_init__(self) -> None:
        check_choice("similarity", self.measure, MEASURES)
        check_int("min_overlap", self.min_overlap, minimum=0)
        check_non_negative("shrinkage", self.shrinkage)

    def vectors(self, table: SparseRatings, side: GroupedRatings) -> Vectors:
        """The rows of `side`, less whatever the measure subtracts."""
        measure = MEASURES[self.measure]
        if measure.subtracts == "nothing":
            values = side.ratings
        elif measure.subtracts == "baseline":
            values = _deviations(side.ratings, table.baselines(side), table.magnitude)
        elif measure.subtracts == "shared mean":
            # Pearson is centred again for each pair. A shift now keeps its sums accurate.
            origins = side.origins[side.owners]
            values = _deviations(side.ratings, origins, np.abs(origins))
        else:
            by_partner = measure.subtracts == "user mean" and side is table.items
            raters, rows = (table.users, side.partners) if by_partner else (side, side.owners)
            values = _deviations(side.ratings, raters.means[rows], raters.magnitudes[rows])
        sizes = side.totals(values ** (0 if measure.lengths == "none" else 2))
        return Vectors(side, values, sizes)

    def between(self, these: Vectors, rows: Ints, others: Vectors) -> Floats:
        """The similarity of each of `rows` to every row of `others`."""
        result = np.empty((len(rows), len(others.side)))

        def fill(block: slice) -> None:
            sums = SharedSums(these, rows[block], others)
            result[block] = self._apply(sums, these.sizes[rows[block]], others.sizes[:, None]).T

        on_each(fill, others.blocks(len(rows)), "Working out similarities")
        return result

    def of_pairs(
        self, these: Vectors, rows: Ints, others: Vectors, places: Ints, partners: Ints
    ) -> Floats:
        """The similarity of each `rows[places]` to the row of `others` in `partners`."""
        sums = SharedSums(these, rows, others, distinct(partners, len(others.side)))
        cells = sums.cells(places, partners)
        sizes = these.sizes[rows], others.sizes
        return self._apply(lambda p, q: sums(p, q).take(cells), *sizes, places, partners)

    def _apply(self, sums: Sums, x_size: Floats, y_size: Floats, *pairs: Ints) -> Floats:
        measure = MEASURES[self.measure]
        if measure.lengths == "shared":
            return self._over_shared(sums)
        sums = cache(lambda p, q, raw=sums: raw(p, q).astype(float, copy=False))
        if measure.lengths == "all":
            x_size, y_size = _length(x_size), _length(y_size)
        if pairs:
            x_size, y_size = x_size.take(pairs[0]), y_size.take(pairs[1])
        result = measure.over_all(sums, x_size, y_size)
        if self.min_overlap:
            result[sums(0, 0) < self.min_overlap] = np.nan
        return shrink(result, sums(0, 0), self.shrinkage) if self.shrinkage else result

    def _over_shared(self, sums: Sums) -> Floats:
        """Most pairs share too little to have a similarity, so keep the sums of the rest alone."""
        counts = sums(0, 0)
        cells = np.flatnonzero(counts >= max(2, self.min_overlap))
        result = np.full(counts.shape, np.nan)
        if len(cells):

            @cache
            def picked(p: int, q: int) -> Floats:
                return (sums(p, q) if p or q else counts).take(cells).astype(float, copy=False)

            values = MEASURES[self.measure].over_shared(picked)
            result.ravel()[cells] = shrink(values, picked(0, 0), self.shrinkage)
        return result


def _deviations(ratings: Floats, centres: Floats, magnitudes: Floats | float) -> Floats:
    """`ratings` − `centres`, with 0 for a difference that is only rounding error.

    `magnitudes` is the size of the numbers that each centre was worked out from. Judging each
    difference by its own numbers keeps one huge rating from making all the others look like 0.
    """
    differences = ratings - centres
    differences[np.abs(differences) <= ROUNDING * magnitudes] = 0.0
    return differences

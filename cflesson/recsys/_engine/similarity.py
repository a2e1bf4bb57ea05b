"""The similarity measures in bulk: a block of rows against all the others, by matrix products.

All but Jaccard are one cosine, x·y / (|x| |y|). They differ in what is subtracted from the
ratings first, and in which entries the two lengths run over.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from cflesson.recsys._engine.blocks import blocks, on_each
from cflesson.recsys._engine.sparse_ratings import GroupedRatings, SparseRatings
from cflesson.recsys._validation import check_choice, check_int, check_non_negative
from cflesson.recsys.arrays import Floats, Ints, Sparse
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
            return _cosine(*_recentred(sums))
        return _cosine(sums(1, 1), sums(2, 0), sums(0, 2))

    def over_all(self, sums: Sums, x_size: Floats, y_size: Floats) -> Floats:
        """The similarity given each one's size: its squared length or, for Jaccard, its count."""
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


def _cosine(dot: Floats, xx: Floats, yy: Floats) -> Floats:
    x_length, y_length = (np.sqrt(np.where(each > 0, each, np.nan)) for each in (xx, yy))
    cosines = dot / x_length
    cosines /= y_length
    cosines *= np.abs(cosines) >= PRECISION  # Rounding must not make a neighbour out of a 0,
    cosines += 0.0  # nor leave it as −0.
    return np.clip(cosines, -1, 1, out=cosines)


def _recentred(sums: Sums) -> tuple[Floats, Floats, Floats]:
    """x·y, x·x and y·y about the means of the shared entries: Σ(x − x̄)(y − ȳ) = Σxy − ΣxΣy / n."""

    def spread(squares: Floats, total: Floats) -> Floats:
        left = squares - total * total / n
        return np.where(left > 1e-12 * squares, left, 0.0)  # Less than that is rounding error.

    n, x, y = sums(0, 0), sums(1, 0), sums(0, 1)
    return sums(1, 1) - x * y / n, spread(sums(2, 0), x), spread(sums(0, 2), y)


MIN_ROWS = 32  # A sparse product with fewer columns than this spends its time on overheads.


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

    def vectors(self, table: SparseRatings, side: GroupedRatings) -> "Vectors":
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

    def between(
        self, these: "Vectors", rows: Ints, others: "Vectors", among: Ints | None = None
    ) -> Floats:
        """The similarity of each of `rows` to every row of `others`, or to those `among` them."""
        result = np.empty((len(rows), len(others.side) if among is None else len(among)))

        def fill(block: slice) -> None:
            sums = these.sums(rows[block], others, among)
            sizes = others.sizes if among is None else others.sizes[among]
            result[block] = self._apply(sums, these.sizes[rows[block]], sizes[:, None]).T

        on_each(fill, blocks(len(rows), max(result.shape[1], others.side.width), MIN_ROWS))
        return result

    def _apply(self, sums: Sums, x_size: Floats, y_size: Floats) -> Floats:
        measure = MEASURES[self.measure]
        if measure.lengths == "shared":
            return self._over_shared(sums)
        sums = cache(sums)
        result = measure.over_all(sums, x_size, y_size)
        if self.min_overlap:
            result[sums(0, 0) < self.min_overlap] = np.nan
        return shrink(result, sums(0, 0), self.shrinkage) if self.shrinkage else result

    def _over_shared(self, sums: Sums) -> Floats:
        """Most pairs share too little to have a similarity, so keep the sums of the rest alone."""
        block = sums(0, 0)
        cells = np.flatnonzero(block >= max(2, self.min_overlap))
        shared = block.take(cells)
        block.fill(np.nan)  # The counts are picked out, so their array can hold the result.
        if len(cells):
            picked = cache(lambda p, q: sums(p, q).take(cells) if p or q else shared)
            values = MEASURES[self.measure].over_shared(picked)
            block.put(cells, shrink(values, shared, self.shrinkage))
        return block


class Vectors:
    """One side's rows as vectors, ready to be multiplied."""

    def __init__(self, side: GroupedRatings, values: Floats, sizes: Floats) -> None:
        self.side, self.values, self.sizes = side, values, sizes
        self._matrices: dict[int, Sparse] = {}

    def sums(self, rows: Ints, others: "Vectors", among: Ints | None = None) -> Sums:
        """Σ xᵖ·yᵠ over the shared entries: a column for each x in `rows`, a row for each y.

        Only ratings are raised to a power. A blank stays 0, so it drops out of every sum.
        """
        places, entries = self.side.gather(rows)
        x = np.zeros((self.side.width, len(rows)))

        @cache
        def y(power: int) -> Sparse:
            return others._matrix(power) if among is None else others._matrix(power)[among]

        def sums(p: int, q: int) -> Floats:
            x[self.side.partners[entries], places] = self.values[entries] ** p
            return np.asarray(y(q) @ x)

        return sums

    def _matrix(self, power: int) -> Sparse:
        if power not in self._matrices:
            self._matrices[power] = self.side.matrix(self.values**power)
        return self._matrices[power]


def _deviations(ratings: Floats, centres: Floats, magnitudes: Floats | float) -> Floats:
    """`ratings` − `centres`, with 0 for a difference that is only rounding error.

    `magnitudes` is the size of the numbers that each centre was worked out from. Judging each
    difference by its own numbers keeps one huge rating from making all the others look like 0.
    """
    differences = ratings - centres
    differences[np.abs(differences) <= ROUNDING * magnitudes] = 0.0
    return differences

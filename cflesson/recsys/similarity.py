"""Similarities in bulk: a block of rows against all the others, by sparse matrix products."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from cflesson.recsys import options
from cflesson.recsys.arrays import Floats, Ints, Sparse, blocks, on_each
from cflesson.recsys.formulas import shrink
from cflesson.recsys.measures import MEASURES, Sums, deviations
from cflesson.recsys.ratings import check_size, in_display_order
from cflesson.recsys.table import BIAS_DAMPING, Side, Table

MIN_ROWS = 32  # A sparse product with fewer columns than this spends its time on overheads.


@dataclass(frozen=True)
class Similarity:
    """A measure, and how far to trust it when it rests on few shared entries."""

    measure: str
    min_overlap: int = 0
    shrinkage: float = 0.0

    def __post_init__(self) -> None:
        options.one_of("similarity", self.measure, MEASURES)
        options.whole("min_overlap", self.min_overlap, least=0)
        options.amount("shrinkage", self.shrinkage)

    def vectors(self, table: Table, side: Side) -> "Vectors":
        """The rows of `side`, less whatever the measure subtracts."""
        measure = MEASURES[self.measure]
        if measure.subtracts == "nothing":
            values = side.ratings
        elif measure.subtracts == "baseline":
            values = deviations(side.ratings, table.baselines(side), table.magnitude)
        elif measure.subtracts == "shared mean":
            # Pearson is centred again for each pair. A shift now keeps its sums accurate.
            origins = side.origins[side.owners]
            values = deviations(side.ratings, origins, np.abs(origins))
        else:
            by_partner = measure.subtracts == "user mean" and side is table.items
            raters, rows = (table.users, side.partners) if by_partner else (side, side.owners)
            values = deviations(side.ratings, raters.means[rows], raters.magnitudes[rows])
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

    def __init__(self, side: Side, values: Floats, sizes: Floats) -> None:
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


def similarity_matrix(
    ratings: pd.DataFrame,
    measure: str = "pearson",
    between: str = "users",
    *,
    min_overlap: int = 0,
    shrinkage: float = 0.0,
    bias_damping: float = BIAS_DAMPING,
) -> pd.DataFrame:
    """Every user against every user, or every item against every item, as a labelled square.

    A similarity with no evidence, or on fewer than `min_overlap` shared entries, is NaN.
    `shrinkage` λ multiplies one on n shared entries by (n − 1) / (n − 1 + λ).
    """
    similarity = Similarity(options.one_of("measure", measure, MEASURES), min_overlap, shrinkage)
    options.one_of("between", between, ("users", "items"))
    table = Table(ratings, options.amount("bias_damping", bias_damping))
    side = table.users if between == "users" else table.items
    check_size(len(side), len(side))
    vectors, rows = similarity.vectors(table, side), np.arange(len(side))
    cells = similarity.between(vectors, rows, vectors)
    kind = side.labels.kind
    labels = side.labels.index.rename(kind)
    return in_display_order(pd.DataFrame(cells, labels, labels, copy=False), ratings, kind, kind)

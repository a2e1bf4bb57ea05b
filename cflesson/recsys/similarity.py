"""Similarities in bulk: a block of rows against all the others, by sparse matrix products."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cflesson.recsys import options
from cflesson.recsys.arrays import Floats, Ints, blocks
from cflesson.recsys.formulas import shrink
from cflesson.recsys.measures import MEASURES
from cflesson.recsys.ratings import check_size, in_display_order
from cflesson.recsys.table import BIAS_DAMPING, Side, Table

SMALL = 4096  # Up to this many cells, setting up a sparse matrix costs more than it saves.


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
            values = side.ratings - table.baselines(side)
        elif measure.subtracts == "user mean" and side is table.items:
            values = side.ratings - table.users.means[side.partners]
        else:  # Pearson is centred again for each pair. Centring now keeps its sums accurate.
            values = side.ratings - side.means[side.owners]
        sizes = side.totals(values ** (0 if measure.lengths == "none" else 2))
        return Vectors(side, values, sizes, table.tolerance)

    def between(self, these: "Vectors", rows: Ints, others: "Vectors") -> Floats:
        """The similarity of each of `rows` to every row of `others`."""

        @cache
        def sums(p: int, q: int) -> Floats:
            return these.products(rows, p, others, q)

        measure = MEASURES[self.measure]
        result = measure(sums, these.sizes[rows, None], others.sizes, others.tolerance)
        if self.shrinkage:
            result = shrink(result, sums(0, 0), self.shrinkage)
        if self.min_overlap:
            result[sums(0, 0) < self.min_overlap] = np.nan
        return result


class Vectors:
    """One side's rows as vectors, ready to be multiplied."""

    def __init__(self, side: Side, values: Floats, sizes: Floats, tolerance: float) -> None:
        self.side, self.values, self.sizes, self.tolerance = side, values, sizes, tolerance
        self._transposes: dict[int, csr_array[np.float64]] = {}

    def products(self, rows: Ints, p: int, others: "Vectors", q: int) -> Floats:
        """Σ xᵖ·yᵠ over the shared entries, for each x among `rows` and each y in `others`."""
        if len(others.side) * others.side.width <= SMALL:
            return self._dense(p)[rows] @ others._dense(q).T
        return (_power(self._matrix[rows], p) @ others._transposed(q)).toarray()

    @cached_property
    def _matrix(self) -> "csr_array[np.float64]":
        return self.side.matrix(self.values)

    def _transposed(self, power: int) -> "csr_array[np.float64]":
        if power not in self._transposes:
            self._transposes[power] = (
                self._matrix.T.tocsr() if power == 1 else _power(self._transposed(1), power)
            )
        return self._transposes[power]

    def _dense(self, power: int) -> Floats:
        cells = np.zeros((len(self.side), self.side.width))
        cells[self.side.owners, self.side.partners] = self.values**power
        return cells


def _power(matrix: "csr_array[np.float64]", power: int) -> "csr_array[np.float64]":
    """Raise the stored entries alone: to the power 0, each rating becomes 1 and blanks stay 0."""
    return csr_array((matrix.data**power, matrix.indices, matrix.indptr), shape=matrix.shape)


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
    cells = np.empty((len(side), len(side)))
    for block in blocks(len(side), len(side)):
        cells[block] = similarity.between(vectors, rows[block], vectors)
    kind = side.labels.kind
    labels = side.labels.index.rename(kind)
    return in_display_order(pd.DataFrame(cells, labels, labels, copy=False), ratings, kind, kind)

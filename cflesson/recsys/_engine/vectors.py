"""Ratings as sparse vectors, and the sums over shared entries that every similarity is made of."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cflesson.recsys._engine import blocks
from cflesson.recsys._engine.sparse_ratings import GroupedRatings
from cflesson.recsys.arrays import Floats, Ints

Matrix: TypeAlias = "csr_array[Any]"
LANES = 16  # A sparse product is fastest with a multiple of this many dense columns.
CACHED_CELLS = 2**19  # about as many numbers as stay in the processor's cache
SINGLE_PRECISION = 2**24  # Every whole number up to this is exact as a float32.


class Vectors:
    """The rows of one side, with `values` in place of the ratings, and each row's size."""

    def __init__(self, side: GroupedRatings, values: Floats, sizes: Floats) -> None:
        self.side, self.values, self.sizes = side, values, sizes
        self._matrices: dict[tuple[int, np.dtype, bool], Matrix] = {}

    @cached_property
    def partner_counts(self) -> Ints:
        """How many rows have an entry for each partner."""
        return np.bincount(self.side.partners, minlength=self.side.width)

    @cached_property
    def sum_type(self) -> np.dtype:
        """float32 if it holds every sum exactly, as it does for half stars. It is twice as fast."""
        halves = 2 * self.values
        exact = (halves == np.rint(halves)).all()
        exact = exact and self.side.totals(halves**2).max() < SINGLE_PRECISION
        return np.dtype(np.float32 if exact else np.float64)

    @cached_property
    def count_type(self) -> np.dtype:
        """The smallest type that holds a count of shared entries."""
        return np.min_scalar_type(self.side.counts.max())

    def blocks(self, subjects: int) -> list[slice]:
        """Cut so many subjects into blocks, each to be compared with these rows in one product."""
        height = max(2, blocks.BLOCK // LANES // max(len(self.side), self.side.width)) * LANES
        return [slice(top, top + height) for top in range(0, subjects, height)]

    def matrix(self, power: int, dtype: np.dtype, transposed: bool) -> Matrix:
        """The values to a `power`, as a sparse matrix. Blanks stay 0."""
        if (key := (power, dtype, transposed)) not in self._matrices:
            self._matrices[key] = _raised(
                self._by_partner if transposed else self._by_row, *key[:2]
            )
        return self._matrices[key]

    @cached_property
    def _by_row(self) -> Matrix:
        return self.side.matrix(self.values)

    @cached_property
    def _by_partner(self) -> Matrix:
        return self._by_row.T.tocsr()


class SharedSums:
    """Σ xᵖ·yᵠ over shared entries, for each x in `rows` of `these` and each y of `others`.

    Calling it with p and q gives an array with a column for each x and a row for each y. Where
    only the y in `wanted` matter, it may leave out the rest: `cells` says where a pair is.

    Each is one product of the sparse y with the dense x. The product runs either over the y that
    are wanted, or over the partners that the x have, whichever is less work. Both add the same
    terms in the same order, so the choice never changes a result.
    """

    def __init__(
        self, these: Vectors, rows: Ints, others: Vectors, wanted: Ints | None = None
    ) -> None:
        self._these, self._others, self._height = these, others, len(rows)
        self._places = np.arange(len(rows)).repeat(these.side.counts[rows])
        entries = these.side.all_entries(rows)
        self._partners, self._values = these.side.partners[entries], these.values[entries]
        side, total = others.side, len(others.values)

        partners = distinct(self._partners, side.width)
        over_rows = total if wanted is None else side.counts[wanted].sum()
        over_partners = others.partner_counts[partners].sum()
        # Over rows, a product jumps about in the dense x. Over partners, it does so in its result.
        x_cost, result_cost = (_cost(size * len(rows)) for size in (side.width, len(side)))
        self._transposed = bool(
            result_cost * (1.25 * over_partners + len(side)) < x_cost * (over_rows + side.width)
        )
        kept, work = (partners, over_partners) if self._transposed else (wanted, over_rows)
        # Copying most of a matrix takes longer than multiplying the rest of it.
        self._kept = kept if work < 0.75 * total else None
        if self._kept is not None:
            self._kept_values = others.matrix(1, others.sum_type, self._transposed)[self._kept]
            if self._transposed:
                self._partners = _positions(self._partners, partners, side.width)

    def __call__(self, p: int, q: int) -> NDArray[Any]:
        dtype = self._others.count_type
        if p or q:
            dtype = np.promote_types(self._these.sum_type, self._others.sum_type)
        if self._kept is None:
            y = self._others.matrix(q, dtype, self._transposed)
        else:
            y = _raised(self._kept_values, q, dtype)
        x = np.zeros((y.shape[0 if self._transposed else 1], self._height), dtype)
        x[self._partners, self._places] = self._values**p
        return np.asarray((y.T if self._transposed else y) @ x)

    def cells(self, places: Ints, others: Ints) -> Ints:
        """The flat index in a result of each pair: the x at a place in `rows`, and a y."""
        if self._kept is not None and not self._transposed:
            others = _positions(others, self._kept, len(self._others.side))
        return others * self._height + places


def distinct(positions: Ints, size: int) -> Ints:
    """`np.unique` for positions below `size`, without a sort."""
    present = np.zeros(size, dtype=bool)
    present[positions] = True
    return np.flatnonzero(present)


def _cost(cells: int) -> float:
    """The relative time that it takes to jump about in an array of this size."""
    return 1.0 if cells <= CACHED_CELLS else 3.0


def _positions(values: Ints, kept: Ints, size: int) -> Ints:
    """Where each of `values` is in `kept`."""
    lookup = np.empty(size, dtype=np.int64)
    lookup[kept] = np.arange(len(kept))
    return lookup.take(values)


def _raised(matrix: Matrix, power: int, dtype: np.dtype) -> Matrix:
    """`matrix` with each stored value, even a 0, raised to the `power` 0, 1 or 2."""
    values = matrix.data.astype(dtype, copy=False) if power else np.ones(matrix.nnz, dtype)
    values = values * values if power == 2 else values
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)

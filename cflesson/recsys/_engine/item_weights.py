"""EASE's item-to-item weights, kept as eigenvectors and never as a square of items.

With XᵀX = V·diag(s)·Vᵀ, the weight from item i to another item j is Hᵢⱼ / (1 − Hⱼⱼ), where
H = V·diag(s / (s + penalty))·Vᵀ. So one decomposition serves every penalty, and keeping only
the largest eigenvalues bounds the time and the memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import iadd
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.sparse import csr_array

from cflesson.recsys._engine.blocks import blocks, on_each
from cflesson.recsys._progress import progress
from cflesson.recsys.arrays import Floats, Ints

Dense: TypeAlias = NDArray[Any]  # in single or double precision
Inputs: TypeAlias = "csr_array[Any]"  # a row a user and a column an item

DEFAULT_RANK = 512
EXACT_UP_TO = 5  # times the rank. With no more users or items than that, exact is about as quick.
MAX_CELLS = 2**26  # in the eigenvectors
PASSES = 3  # of subspace iteration
COLUMNS = 64  # multiplied at once, by one thread
DENSE_SPEED = 300  # multiplications in a dense product, in the time of one in a sparse product
SPARSE_OVERLAP = 2.0  # items that two random users share, below which a table counts as sparse
FEW_ROWS = 8
MAX_FACTOR_DENSITY = 0.05  # above which it is quicker to multiply by the eigenvectors themselves
MIN_BATCH_ROWS, BATCH_CELLS = 256, 2**22  # of the scores that one product gives


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The eigenvalues of XᵀX, largest first, and their eigenvectors, a row an item.

    In a sparse table, much of the evidence lies in small eigenvalues. If those were left out,
    `inputs` is X, by which they are counted to first order: s / (s + penalty) ≈ slope × s.
    In a dense table they are mostly noise, and all are taken to equal `floor`.
    With few users and mostly blanks, `factors` are a sparse and a small matrix whose product is
    `vectors`, and which are quicker to multiply by.
    """

    values: Floats
    vectors: Dense
    inputs: "Inputs | None" = None
    floor: float = 0.0
    factors: "tuple[Inputs, Dense] | None" = None


@dataclass(frozen=True, eq=False)
class ItemWeights:
    """A sum of terms t, each (V·diag(filters[t])·Vᵀ + slopes[t]·XᵀX)·diag(scales[t]).

    An item's weight to itself is meaningless, and so is the score of an item in the input.
    """

    spectrum: Spectrum
    filters: Floats  # terms × eigenvalues
    slopes: Floats  # terms
    scales: Floats  # terms × items

    def __len__(self) -> int:
        return len(self.filters)

    def weighted(self, shares: Floats) -> "ItemWeights":
        """The same terms, each multiplied by its share."""
        return replace(self, scales=self.scales * shares[:, None])

    def scores(self, rows: Inputs) -> Dense:
        """Every item's score for each row of inputs."""
        vectors = self.spectrum.vectors
        left = rows.astype(vectors.dtype).tocsc() @ vectors  # By columns, V is read only once.
        scores: Dense
        if (
            len(left) <= FEW_ROWS
        ):  # Adding up the terms' weights first would cost more than it saves.
            scores = (self._filtered(left, vectors) * self.scales[:, None]).sum(axis=0)
        elif len(self) == 1 and self.spectrum.factors:
            sparse, small = self.spectrum.factors
            scores = (sparse @ self._filtered(left, small)[0].T).T
            scores *= self.scales.astype(vectors.dtype)
        else:
            scores = np.empty((len(left), len(vectors)), vectors.dtype)
            for items in blocks(*vectors.shape):
                np.matmul(left, self._right(items).T, out=scores[:, items])
        if (inputs := self.spectrum.inputs) is not None:
            scores += _shared(rows, inputs).toarray() * (self.slopes @ self.scales)
        return scores

    def terms(self, rows: Inputs, items: Ints) -> Floats:
        """Each term's score for a row of `items` to each row of inputs: terms × rows × items."""
        vectors = self.spectrum.vectors
        distinct, places = np.unique(items, return_inverse=True)
        terms = self._filtered(rows.astype(vectors.dtype) @ vectors, vectors[distinct])
        terms = np.take_along_axis(terms, places.reshape(1, *items.shape), axis=2)
        if (inputs := self.spectrum.inputs) is not None:
            shared = np.take_along_axis(_shared(rows, inputs).toarray(), items, axis=1)
            terms += self.slopes[:, None, None] * shared
        return np.asarray(terms * self.scales[:, items])

    def between(self, sources: Ints, targets: Ints) -> Floats:
        """The weights from some items, a row each, to others."""
        vectors, scales = self.spectrum.vectors, self.scales[:, targets]
        weights: Floats = vectors[sources] @ (vectors[targets] * (scales.T @ self.filters)).T
        if (inputs := self.spectrum.inputs) is not None:
            shared = inputs[:, sources].T @ inputs[:, targets]
            weights += shared.toarray() * (self.slopes @ scales)
        return weights

    def _filtered(self, left: Dense, right: Dense) -> Dense:
        terms, rows = len(self), len(left)
        stacked = self.filters.astype(left.dtype)[:, None] * left
        return np.reshape(stacked.reshape(terms * rows, -1) @ right.T, (terms, rows, -1))

    def _right(self, items: slice) -> Dense:
        """These items' rows of V, with every term's filter and scale applied and added up."""
        vectors = self.spectrum.vectors[items]
        scales = self.scales[:, items].T.astype(vectors.dtype)
        right: Dense = scales @ self.filters.astype(vectors.dtype)
        right *= vectors
        return right


def summed_scores(
    parts: list[tuple[Inputs, ItemWeights]], description: str = "Scoring"
) -> Iterator[tuple[slice, Dense]]:
    """Blocks of rows, each with the sum of its scores from every pair of inputs and weights.

    A product reads all the weights, so it is quickest on many rows. What is then done with the
    scores is quickest on few, so they are handed out in smaller blocks.
    """
    rows, items = parts[0][0].shape
    for batch in progress(
        blocks(rows, items, max(MIN_BATCH_ROWS, BATCH_CELLS // items)), description
    ):
        scores = reduce(iadd, (weights.scores(inputs[batch]) for inputs, weights in parts))
        for block in blocks(*scores.shape):
            top = batch.start + block.start
            yield slice(top, top + len(scores[block])), scores[block]


def ease_weights(spectrum: Spectrum, penalties: Floats) -> ItemWeights:
    """EASE's weights, with a term for each penalty."""
    values, vectors, inputs = spectrum.values, spectrum.vectors, spectrum.inputs
    slopes = np.zeros(len(penalties)) if inputs is None else 1 / (penalties + values[-1])
    filters = (values - spectrum.floor) / (values + penalties[:, None]) - slopes[:, None] * values
    squares = (np.square(vectors[block]) for block in blocks(*vectors.shape))
    diagonal = np.hstack([filters.astype(vectors.dtype) @ each.T for each in squares], dtype=float)
    if inputs is not None:
        diagonal += slopes[:, None] * inputs.power(2).sum(axis=0)
    rounding = 10 * np.finfo(vectors.dtype).eps
    return ItemWeights(spectrum, filters, slopes, 1 / np.maximum(1 - diagonal, rounding))


def decompose(inputs: Inputs, rank: int = DEFAULT_RANK, *, remainder: bool = True) -> Spectrum:
    """The spectrum of XᵀX: all of it for a small table, or else the `rank` largest eigenvalues.

    With `remainder`, the eigenvalues that are left out are allowed for, as `Spectrum` says.
    """
    users, items = inputs.shape
    side = min(users, items)
    if side <= EXACT_UP_TO * rank and side * items <= MAX_CELLS * max(1, rank / DEFAULT_RANK) ** 2:
        # XXᵀ has the same eigenvalues as XᵀX, so take whichever is smaller.
        return _from_factor(inputs.T.tocsr()) if users < items else _eigen(_gram(inputs))
    inputs = inputs.astype(np.float32, copy=False)
    if rank <= DEFAULT_RANK:
        rank = max(1, min(rank, side, MAX_CELLS // 2 // items))
    spectrum = _from_factor(_sketch(inputs, rank))
    if not remainder or len(spectrum.values) <= rank // 2:  # With so few, none were left out.
        return spectrum
    if mean_overlap(inputs) < SPARSE_OVERLAP:
        return replace(spectrum, inputs=inputs)
    return replace(spectrum, floor=float(spectrum.values[-1]))


def mean_overlap(inputs: Inputs) -> float:
    """How many items two random users share, on average."""
    return float(np.square(np.bincount(inputs.indices) / inputs.shape[0]).sum())


def _shared(rows: Inputs, inputs: Inputs) -> Inputs:
    """rows·XᵀX, by way of the users, since XᵀX itself may be too large to hold."""
    return csr_array((inputs @ rows.T.astype(inputs.dtype)).T) @ inputs


def _gram(tall: "Inputs | Dense") -> Dense:
    """tallᵀ·tall, by whichever of a sparse and a dense product is quicker."""
    if isinstance(tall, np.ndarray):
        return np.asarray(tall.T @ tall)
    rows, width = tall.shape
    if DENSE_SPEED * np.square(np.diff(tall.indptr), dtype=float).sum() < rows * width**2:
        return np.asarray((tall.T @ tall).toarray())
    gram = np.zeros((width, width), tall.dtype)
    for block in blocks(rows, width, least=2048):
        gram += _gram(tall[block].toarray())
    return gram


def _eigen(gram: Dense) -> Spectrum:
    """The spectrum of a symmetric matrix, less the eigenvalues that are only rounding errors."""
    values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    kept = np.flatnonzero(values > values.max(initial=0) * 10 * np.finfo(gram.dtype).eps)[::-1]
    return Spectrum(values[kept].astype(float), np.ascontiguousarray(vectors[:, kept]))


def _whitening(small: Spectrum) -> Dense:
    """The eigenvectors, each divided by the square root of its eigenvalue."""
    return np.asarray(small.vectors / np.sqrt(small.values).astype(small.vectors.dtype))


def _from_factor(factor: "Inputs | Dense") -> Spectrum:
    """The spectrum of factor·factorᵀ, for a factor with few columns."""
    small = _eigen(_gram(factor))
    whitening = _whitening(small)
    spectrum = Spectrum(small.values, np.asarray(factor @ whitening))
    if isinstance(factor, np.ndarray) or factor.nnz > MAX_FACTOR_DENSITY * spectrum.vectors.size:
        return spectrum
    return replace(spectrum, factors=(factor, whitening))


def _sketch(inputs: Inputs, rank: int) -> Dense:
    """A factor F with `rank` columns and F·Fᵀ ≈ XᵀX: subspace iteration, then Nyström's formula."""

    def multiply(basis: Dense, columns: slice) -> None:
        image[:, columns] = inputs.T @ (inputs @ basis[:, columns])

    signs = np.random.RandomState(0).randint(0, 2, (inputs.shape[1], rank), np.int8)
    image = (2 * signs - 1).astype(np.float32)
    parts = [slice(first, first + COLUMNS) for first in range(0, rank, COLUMNS)]
    for done in range(PASSES):
        # Without this, every column would turn toward the first eigenvector.
        basis = linalg.lu(image, permute_l=True, check_finite=False)[0]
        on_each(partial(multiply, basis), parts, f"Learning weights, pass {done + 1} of {PASSES}")
    return np.asarray(image @ _whitening(_eigen(basis.T @ image)))

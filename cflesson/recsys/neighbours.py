"""Choosing neighbours: the k highest of many rows at once, with ties going by label."""

from collections.abc import Iterator

import numpy as np

from cflesson.recsys.arrays import Floats, Ints, blocks
from cflesson.recsys.measures import PRECISION
from cflesson.recsys.table import Side


def highest(values: Floats, k: int) -> Ints:
    """The columns of each row's k highest values, best first and NaN last. Values lie in [−1, 1].

    Each value is rounded and packed into one integer with its column. A plain sort of those
    integers then ranks by value and settles ties by column, even ties blurred by rounding.
    """
    width = values.shape[1]
    bits = width.bit_length()
    keys = np.rint(np.fmax(values, -2) * (-1 / PRECISION)).astype(np.int64)
    keys <<= bits
    keys |= np.arange(width)
    if k < width:
        keys.partition(k - 1, axis=1)
    best = np.sort(keys[:, :k], axis=1)
    best &= 2**bits - 1  # Keep the column, and drop the value.
    return best


def nearest(
    similarities: Floats, among: Ints | None, rows: Ints, candidates: Side, groups: Ints, k: int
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
        best = highest(weights, k)
        entries = np.minimum(first + best, len(candidates.partners) - 1)
        yield batch, entries, np.take_along_axis(weights, best, axis=1)


def _alike_in_size(counts: Ints) -> Iterator[Ints]:
    """Batches of questions with about as many candidates, to fit a rectangle with little waste."""
    sizes = np.ceil(2 * np.log2(counts))
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        for block in blocks(len(alike), 4 * counts[alike].max()):
            yield alike[block]

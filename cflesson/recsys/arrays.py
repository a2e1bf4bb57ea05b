"""The kinds of array that the library passes around, and working on them in blocks."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[np.float64]"
Numbers: TypeAlias = "Sequence[float] | Floats | pd.Series"

# How many numbers one step works on: few enough to stay in the processor's cache.
BLOCK = 2**18
MOST_THREADS = 4  # Each holds a block of its own in memory.


def blocks(rows: int, width: int, least: int = 1) -> list[slice]:
    """Cut `rows` rows of `width` numbers each into slices of about `BLOCK` numbers."""
    height = max(least, BLOCK // max(1, width))
    return [slice(top, top + height) for top in range(0, rows, height)]


def on_each(work: Callable[[slice], None], parts: list[slice]) -> None:
    """Do `work` on every part, on a few cores at once: sparse products let other threads run."""
    threads = min(len(parts), os.cpu_count() or 1, MOST_THREADS)
    with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
        list((pool.map if pool else map)(work, parts))


def aligned(**sequences: Numbers) -> list[Floats]:
    """The sequences as arrays of one length. Series with the same labels are paired by label."""
    arrays = []
    first = next((each for each in sequences.values() if isinstance(each, pd.Series)), None)
    for values in sequences.values():
        if first is not None and isinstance(values, pd.Series):
            values = _in_order(values, first.index)
        arrays.append(np.asarray(values, dtype=float))
    if any(array.ndim != 1 or array.shape != arrays[0].shape for array in arrays):
        sizes = ", ".join(
            f"{name} has shape {array.shape}" for name, array in zip(sequences, arrays, strict=True)
        )
        raise ValueError(f"Expected flat sequences of one length, but {sizes}.")
    return arrays


def _in_order(values: pd.Series, labels: pd.Index) -> pd.Series:
    if values.index.equals(labels) or not labels.is_unique or len(values) != len(labels):
        return values
    return values.reindex(labels) if labels.isin(values.index).all() else values

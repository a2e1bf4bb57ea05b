"""The kinds of array that the library passes around, and working on them in blocks."""

import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import permutations, product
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
Numbers: TypeAlias = "Sequence[float] | Floats | pd.Series | Mapping[Hashable, float]"

# How many numbers one step works on: few enough to stay in the processor's cache.
BLOCK = 2**18
MAX_THREADS = 4  # Each holds a block of its own in memory.


def blocks(rows: int, width: int, least: int = 1) -> list[slice]:
    """Cut `rows` rows of `width` numbers each into slices of about `BLOCK` numbers."""
    height = max(least, BLOCK // max(1, width))
    return [slice(top, top + height) for top in range(0, rows, height)]


def on_each(work: Callable[[slice], None], parts: list[slice]) -> None:
    """Do `work` on every part, on a few cores at once: sparse products let other threads run."""
    threads = min(len(parts), os.cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads) if threads > 1 else nullcontext() as pool:
        list((pool.map if pool else map)(work, parts))


def aligned(**sequences: Numbers) -> list[Floats]:
    """The sequences as arrays of one length.

    Series and dicts are paired by label, so all must have the same labels. The rest are paired
    by position.
    """
    given = {name: as_labelled(values) for name, values in sequences.items()}
    labelled = {name: values for name, values in given.items() if isinstance(values, pd.Series)}
    for (first, leader), (name, values) in product(list(labelled.items())[:1], labelled.items()):
        if not values.index.equals(leader.index):
            _check_same_labels({first: leader.index, name: values.index})
            if unlabelled := [other for other in given if other not in labelled]:
                raise ValueError(
                    f"{first} and {name} have their labels in different orders, and "
                    f"{unlabelled[0]} has no labels. Make it a Series too."
                )
            given[name] = values.reindex(leader.index)
    arrays = [np.asarray(values, dtype=float) for values in given.values()]
    if any(array.ndim != 1 or array.shape != arrays[0].shape for array in arrays):
        sizes = ", ".join(
            f"{name} has shape {array.shape}" for name, array in zip(sequences, arrays, strict=True)
        )
        raise ValueError(f"Expected flat sequences of one length, but {sizes}.")
    return arrays


def as_labelled(values: Numbers) -> "Sequence[float] | Floats | pd.Series":
    """A dict as a Series, and anything else as it is."""
    return pd.Series(values, dtype=float) if isinstance(values, Mapping) else values


def _check_same_labels(indexes: dict[str, pd.Index]) -> None:
    for (name, labels), (other, others) in permutations(indexes.items()):
        if lone := labels.difference(others, sort=False).tolist():
            problem = f"{name} has the label {lone[0]!r} and {other} does not"
        elif repeated := labels[labels.duplicated()].tolist():
            problem = f"{name} has the label {repeated[0]!r} more than once"
        else:
            continue
        raise ValueError(
            f"{name} and {other} are paired by label, but {problem}. Give both the same labels "
            "or, to pair them by position, pass .to_numpy() of each."
        )

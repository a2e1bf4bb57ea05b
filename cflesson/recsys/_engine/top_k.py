"""The k highest values of many rows at once, with ties going by label.

Each value is rounded and packed into one integer with its column. A plain sort of those integers
then ranks by value and settles ties by column, even ties blurred by rounding.
"""

import numpy as np

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.formulas import PRECISION

COLUMN_BITS = 32  # for rows of any length; the rest of a key just holds a value in [−2, 2]
BLANK = round(2 / PRECISION) << COLUMN_BITS  # the key of NaN, which sorts after every value


def top_k(values: Floats, k: int) -> Ints:
    """The columns of each row's k highest values, all in [−1, 1]: best first, and NaN last."""
    bits = values.shape[1].bit_length()
    return columns(first_keys(sort_keys(values, bits), k), bits)


def sort_keys(values: Floats, bits: int = COLUMN_BITS) -> Ints:
    """For each value, an integer that is lower where the value is higher, with `bits` left free."""
    scaled = np.fmax(values, -2, order="C")
    scaled *= -1 / PRECISION
    keys = np.rint(scaled, out=scaled).astype(np.int64)
    keys <<= bits
    return keys


def first_keys(keys: Ints, k: int) -> Ints:
    """Each row's k lowest keys in order, each with its column packed in. `keys` is overwritten."""
    keys |= np.arange(keys.shape[1])
    if k < keys.shape[1]:
        keys.partition(k - 1, axis=1)
    return np.sort(keys[:, :k], axis=1)


def columns(keys: Ints, bits: int = COLUMN_BITS) -> Ints:
    """The columns that `first_keys` packed."""
    return np.asarray(keys & (2**bits - 1))

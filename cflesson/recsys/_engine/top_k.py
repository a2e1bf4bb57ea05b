"""The k highest values of many rows at once, with ties going by label."""

import numpy as np

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.formulas import PRECISION


def top_k(values: Floats, k: int) -> Ints:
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

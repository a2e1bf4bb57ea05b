"""The similarity measures.

All but Jaccard are one cosine, x·y / (|x| |y|). They differ in what is subtracted from the
ratings first, and in which entries the two lengths run over.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from cflesson.recsys.arrays import Floats

# sums(p, q) is Σ xᵖ·yᵠ over the entries that x and y share. So sums(0, 0) counts those entries,
# sums(1, 1) is the dot product, and sums(2, 0) is the squared length of x over them.
Sums: TypeAlias = Callable[[int, int], Floats]
PRECISION = 1e-9  # Similarities that are closer than this differ only by rounding.


@dataclass(frozen=True)
class Measure:
    """One way to say how alike two users, or two items, are."""

    subtracts: Literal["nothing", "own mean", "shared mean", "user mean", "baseline"]
    lengths: Literal["shared", "all", "none"]

    def __call__(self, sums: Sums, x_size: Floats, y_size: Floats, tolerance: float) -> Floats:
        """The similarity of each pair, or NaN where there is no evidence.

        A size is the squared length over all of one's ratings; for Jaccard, their number.
        A length below `tolerance` counts as zero.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.lengths == "none":
                return sums(0, 0) / (x_size + y_size - sums(0, 0))
            if self.lengths == "all":
                return _cosine(sums(1, 1), x_size, y_size, tolerance)
            shared = np.where(sums(0, 0) < 2, np.nan, sums(0, 0))
            if self.subtracts == "shared mean":
                return _cosine(*_recentred(sums, shared), tolerance)
            dot = np.where(np.isnan(shared), np.nan, sums(1, 1))
            return _cosine(dot, sums(2, 0), sums(0, 2), tolerance)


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


def _cosine(dot: Floats, xx: Floats, yy: Floats, tolerance: float) -> Floats:
    x_length, y_length = (np.sqrt(np.where(each > tolerance**2, each, np.nan)) for each in (xx, yy))
    cosines = np.clip(dot / (x_length * y_length), -1, 1)
    return np.where(np.abs(cosines) < PRECISION, 0.0, cosines)


def _recentred(sums: Sums, n: Floats) -> tuple[Floats, Floats, Floats]:
    """x·y, x·x and y·y about the means of the shared entries: Σ(x − x̄)(y − ȳ) = Σxy − ΣxΣy / n."""

    def spread(squares: Floats, total: Floats) -> Floats:
        left = squares - total * total / n
        return np.where(left > 1e-12 * squares, left, 0.0)  # Less than that is rounding error.

    x, y = sums(1, 0), sums(0, 1)
    return sums(1, 1) - x * y / n, spread(sums(2, 0), x), spread(sums(0, 2), y)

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
ROUNDING = 1e-10  # A difference below this share of a rating is rounding error.


@dataclass(frozen=True)
class Measure:
    """One way to say how alike two users, or two items, are."""

    subtracts: Literal["nothing", "own mean", "shared mean", "user mean", "baseline"]
    lengths: Literal["shared", "all", "none"]

    def over_shared(self, sums: Sums) -> Floats:
        """The similarity of pairs that share two entries or more, with lengths over those.

        It is NaN where a length is 0.
        """
        if self.subtracts == "shared mean":
            return _cosine(*_recentred(sums))
        return _cosine(sums(1, 1), sums(2, 0), sums(0, 2))

    def over_all(self, sums: Sums, x_size: Floats, y_size: Floats) -> Floats:
        """The similarity given each one's size: its squared length or, for Jaccard, its count."""
        if self.lengths == "none":
            return sums(0, 0) / (x_size + y_size - sums(0, 0))
        return _cosine(sums(1, 1), x_size, y_size)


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


def deviations(ratings: Floats, centres: Floats | float, magnitudes: Floats | float) -> Floats:
    """`ratings` − `centres`, with 0 for a difference that is only rounding error.

    `magnitudes` is the size of the numbers that each centre was worked out from. Judging each
    difference by its own numbers keeps one huge rating from making all the others look like 0.
    """
    differences = ratings - centres
    differences[np.abs(differences) <= ROUNDING * magnitudes] = 0.0
    return differences


def _cosine(dot: Floats, xx: Floats, yy: Floats) -> Floats:
    x_length, y_length = (np.sqrt(np.where(each > 0, each, np.nan)) for each in (xx, yy))
    cosines = dot / x_length
    cosines /= y_length
    cosines *= np.abs(cosines) >= PRECISION  # Rounding must not make a neighbour out of a 0,
    cosines += 0.0  # nor leave it as −0.
    return np.clip(cosines, -1, 1, out=cosines)


def _recentred(sums: Sums) -> tuple[Floats, Floats, Floats]:
    """x·y, x·x and y·y about the means of the shared entries: Σ(x − x̄)(y − ȳ) = Σxy − ΣxΣy / n."""

    def spread(squares: Floats, total: Floats) -> Floats:
        left = squares - total * total / n
        return np.where(left > 1e-12 * squares, left, 0.0)  # Less than that is rounding error.

    n, x, y = sums(0, 0), sums(1, 0), sums(0, 1)
    return sums(1, 1) - x * y / n, spread(sums(2, 0), x), spread(sums(0, 2), y)

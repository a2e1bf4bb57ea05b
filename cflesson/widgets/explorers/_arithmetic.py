"""A similarity's arithmetic, written out. The result itself comes from the library."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cflesson import recsys
from cflesson.display import number
from cflesson.recsys.arrays import Floats

MEASURES: dict[str, Callable[[Floats, Floats], float]] = {
    "jaccard": recsys.jaccard,
    "cosine": recsys.cosine,
    "cosine_shared": recsys.cosine_shared,
    "centred_cosine": recsys.centred_cosine,
    "pearson_overall": recsys.pearson_overall,
    "pearson": recsys.pearson,
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two people's ratings of the same items, NaN for "not rated", under one measure."""

    measure: str
    a: Floats
    b: Floats

    @property
    def value(self) -> float:
        return MEASURES[self.measure](self.a, self.b)

    @property
    def shared(self) -> np.ndarray:
        return np.flatnonzero(~np.isnan(self.a + self.b))

    def origin(self, ratings: Floats) -> float:
        """What the measure subtracts from `ratings`, which is `a` or `b`; NaN if undefined."""
        subtracts = recsys.MEASURES[self.measure].subtracts
        if subtracts == "nothing":
            return 0.0
        over = ratings[self.shared] if subtracts == "shared mean" else ratings[~np.isnan(ratings)]
        return float(over.mean()) if len(over) else math.nan

    @property
    def arithmetic(self) -> str:
        lengths = recsys.MEASURES[self.measure].lengths
        if lengths == "none":
            either = np.count_nonzero(~(np.isnan(self.a) & np.isnan(self.b)))
            return f"{len(self.shared)} rated by both / {either} rated by either = {self._result}"
        x, y = self.a - self.origin(self.a), self.b - self.origin(self.b)
        if lengths == "shared":
            x, y = x[self.shared], y[self.shared]
        dot, xx, yy = (number(np.nansum(each)) for each in (x * y, x * x, y * y))
        return f"Σxy / (√Σx² × √Σy²) = {dot} / (√{xx} × √{yy}) = {self._result}"

    @property
    def _result(self) -> str:
        if not math.isnan(value := self.value):
            return number(value)
        too_few = recsys.MEASURES[self.measure].lengths == "shared" and len(self.shared) < 2
        return f"undefined ({'fewer than two shared ratings' if too_few else 'a length is 0'})"

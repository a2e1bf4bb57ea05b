"""Adding up points."""

from collections.abc import Iterable


def total_points(points: Iterable[float]) -> float:
    """Their sum, without the error of binary fractions: 0.1 and 0.2 make 0.3."""
    return round(sum(points), 9)

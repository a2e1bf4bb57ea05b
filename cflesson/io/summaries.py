"""Find the columns of a matrix that are the mean or the total of others, whatever their names."""

import numpy as np

from cflesson.recsys.arrays import Bools, Floats

_SAMPLE = 50  # Rows enough to be sure, so that a large matrix costs little.
_ROUNDING = 0.0501  # A mean may be given to one decimal place.


def summary_columns(ratings: Floats) -> Bools:
    """Which columns sum up all the others, or all on one side, too well for it to be chance."""
    sample = ratings[:_SAMPLE]
    filled = np.nan_to_num(sample)
    terms = np.stack([~np.isnan(sample), filled, filled**2, filled % 0.5 != 0])
    before = terms.cumsum(axis=2) - terms
    others = terms.sum(axis=2, keepdims=True) - terms
    evidence = [_evidence(sample, parts) for parts in (others, before, others - before)]
    # The more columns there are, the likelier that one of them fits by chance.
    return np.asarray(np.max(evidence, axis=0) >= 4 + np.log10(1 + sample.shape[1]))


def _evidence(sample: Floats, parts: Floats) -> Floats:
    """A point for each row that fits, and two more if nobody would give that number as a rating.

    To agree with ratings that are all the same shows nothing. One row may miss, at a price: it
    may be a summary itself.
    """
    count, total, squares, finer_than_halves = parts
    varied = count * squares - total**2 > 1e-6
    as_mean = abs(sample * count - total) <= _ROUNDING * count, (sample % 0.5 > 0) * 2
    as_total = abs(sample - total) < 1e-6, ((sample > 5) & (count > 2)) * 2
    scores = []
    for fits, odd in (as_mean, as_total):
        points = (fits * (varied + odd * (finer_than_halves == 0) * (count > 1))).sum(axis=0)
        misses = (~fits & ~np.isnan(sample)).sum(axis=0)
        scores.append(np.where(misses > 1, 0, points - 2 * misses))
    return np.asarray(np.maximum(*scores), dtype=float)

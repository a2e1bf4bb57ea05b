"""Made-up ratings with the structure of real ones."""

import numpy as np
import pandas as pd

from cflesson.recsys import options
from cflesson.recsys.arrays import Floats, Ints

TASTES = 6


def synthetic(
    users: int = 300, items: int = 200, ratings: int = 12_000, *, seed: int = 0
) -> pd.DataFrame:
    """Whole-star ratings from 1 to 5, with columns `user`, `item`, `rating` and `timestamp`.

    People have hidden tastes and items hidden traits. A rating is the user's generosity, plus
    the item's quality, plus how well the two match, plus noise. A few items are rated far more
    often than the rest, a few people rate far more, and they tend to pick what suits them.
    """
    cells = options.whole("users", users) * options.whole("items", items)
    if not users <= options.whole("ratings", ratings) <= cells:
        raise ValueError(f"ratings must lie between {users:,} and {cells:,}, not {ratings:,}.")
    random = np.random.RandomState(seed)  # whose stream is the same in every version of NumPy
    tastes, traits = random.normal(size=(users, TASTES)), random.normal(size=(items, TASTES))
    traits /= np.sqrt(TASTES)
    generosity, quality = random.normal(0, 0.4, users), random.normal(0, 0.4, items)
    fame = random.normal(0, 1.3, items) + quality

    rows = []
    for user, count in enumerate(_shares(random.lognormal(0, 0.9, users), ratings, items)):
        match = traits @ tastes[user]
        # The highest of (log-odds + Gumbel noise) are a weighted sample without replacement.
        seen = np.sort(
            np.argpartition(-(fame + match + random.gumbel(size=items)), count - 1)[:count]
        )
        liking = generosity[user] + quality[seen] + 0.55 * match[seen]
        stars = np.rint(3.1 + liking + random.normal(0, 0.6, count)).clip(1, 5)
        rows.append((np.full(count, user + 1), seen + 1, stars))
    columns = map(np.concatenate, zip(*rows, strict=True))
    table = pd.DataFrame(dict(zip(["user", "item", "rating"], columns, strict=True)))
    return table.assign(timestamp=random.permutation(ratings))


def _shares(weights: Floats, total: int, most: int) -> Ints:
    """Whole numbers from 1 to `most` that add up to `total`, about in proportion to `weights`."""
    counts = np.ones(len(weights), dtype=np.int64)
    while left := total - counts.sum():
        room = weights * (counts < most)
        bounds = np.rint(room.cumsum() / room.sum() * left).astype(np.int64)
        counts = np.minimum(counts + np.diff(bounds, prepend=0), most)
    return counts

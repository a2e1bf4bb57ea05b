"""What the exercises on measures of similarity share: their cases, and some mistakes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.course import tables

SAME_ITEMS = (
    '`a` and `b` are two people\'s ratings: Series labelled by item, with NaN for "not rated". '
    "They list the same items, though not always in the same order, and a 0 is a rating."
)
NO_ROOT = Mistake(
    "no square root",
    "You divide by the sums of squares themselves. A length is the square root of such a sum.",
    {"np.sqrt": ""},
)
CRASH = Mistake(
    "crash on a constant rater",
    "Someone whose ratings are all the same has a length of 0 once centred, and you divide by it. "
    "Test for that first, and return NaN.",
    {"return np.nan": "return 1 / 0"},
)


def zero_as_blank(first_line: str) -> Mistake:
    """The mistake of dropping zeros, for a solution that starts with `first_line`."""
    return Mistake(
        "zero as blank",
        "You treat a rating of 0 as no rating. Only NaN is blank.",
        {first_line: f"    a, b = a.where(a > 0), b.where(b > 0)\n{first_line}"},
    )


def by_position(first_line: str) -> Mistake:
    """The mistake of ignoring the labels, for a solution that starts with `first_line`."""
    return Mistake(
        "paired by position",
        "You pair the ratings by position, first with first. Pair them by item.",
        {first_line: f"    b = b.set_axis(a.index)\n{first_line}"},
        tip="Arithmetic between two Series lines them up by label; `.values` and `zip` do not.",
    )


def pair(random: Random, shared: int, only_a: int, only_b: int) -> tuple[pd.Series, pd.Series]:
    """Two rows with this much in common and to themselves, and one item that neither rated."""
    films = tables.some(random, tables.FILMS, shared + only_a + only_b + 1)
    a, b = tables.stars(random, shared), tables.stars(random, shared)
    a += tables.stars(random, only_a) + [np.nan] * (only_b + 1)
    b += [np.nan] * only_a + tables.stars(random, only_b) + [np.nan]
    order = random.permutation(len(films))
    return pd.Series(np.take(a, order), films), pd.Series(np.take(b, order), films)


def both_ways(a: pd.Series, b: pd.Series, when: str) -> list[Case]:
    """An answer may be careful of one of the two and not of the other."""
    return [Case(a, b, when=when), Case(b, a, when=when)]


def ordinary(random: Random) -> Iterator[Case]:
    for counts in [(3, 1, 0), (3, 1, 1), (4, 1, 2), (2, 2, 1), (5, 3, 1)]:
        yield Case(*pair(random, *counts))
    for counts in [(3, 1, 0), (4, 2, 1)]:
        a, b = pair(random, *counts)
        b = b.iloc[np.roll(range(len(b)), 1)]
        yield Case(a, b, when="the two list their items in different orders")
    a, b = pair(random, 4, 1, 1)
    zeros = (a == a[b.notna()].min()) | (a.notna() & b.isna())  # shared, and not shared
    yield from both_ways(a.mask(zeros, 0), b, "a rating is 0")
    yield Case(*pair(random, 0, 2, 2), when="they have nothing in common")


def centred_edges(random: Random) -> Iterator[Case]:
    a, b = pair(random, 3, 1, 0)
    yield from both_ways(a, b * 0 + 4, "someone gives everything the same rating")
    a, b = (pd.Series(row, tables.FILMS[:3], float) for row in ([1, 3, 5], [4, 5, 3]))
    yield Case(a, b, when="each gives one item exactly their mean rating")
    a, b = (pd.Series(row, tables.FILMS[:4], float) for row in ([4, 3, 4, 3], [1, 2, 2, 1]))
    yield Case(a, b, when="the two are exactly unrelated")

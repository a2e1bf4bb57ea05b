"""Test cases and known mistakes that the similarity exercises share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    SCALES,
    Edges,
    LazyCase,
    Row,
    Sampler,
    as_series,
    rated,
    sample_cases,
    scale_edges,
)

SAME_ITEMS = (
    '`a` and `b` are two people\'s ratings: Series labelled by item, with NaN for "not rated". '
    f"They list the same items, though not always in the same order. {ANY_RATING}"
)
_OFF_SCALE = ["a rating is above 5", "a rating is not a whole number"]
NO_SQUARE_ROOT = Mistake(
    "no square root",
    "You divide by the sums of squares themselves. A length is the square root of such a sum.",
    {"np.sqrt": ""},
)
CRASH_ON_CONSTANT_RATER = Mistake(
    "crash on a constant rater",
    "Someone whose ratings are all the same has a length of 0 once centred, and you divide by it. "
    "Test for that first, and return NaN.",
    {"return np.nan": "return 1 / 0"},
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


def both_ways(first: list[float], second: list[float], when: str) -> list[Case]:
    """An answer may be careful of one of the two and not of the other."""
    a, b = rows(first, second)
    return [Case(a, b, when=when), Case(b, a, when=when)]


def draw_pair(sampler: Sampler, edges: Callable[[Row, Row], Edges | None]) -> LazyCase | None:
    """Two people who have each rated something. `edges` gets their rows without the blanks."""
    films, scale = sampler.films(3, 6), sampler.pick(SCALES)
    a, b = sampler.row(films, scale, 0.25), sampler.row(films, scale, 0.25)
    mine, theirs = rated(a), rated(b)
    if not (mine and theirs) or (own := edges(mine, theirs)) is None:
        return None
    if reordered := sampler.chance(0.2):
        b = {film: b[film] for film in films[1:] + films[:1]}
    shared = {
        "the two list their items in different orders": reordered,
        "they have nothing in common": not mine.keys() & theirs.keys(),
    }
    scale_used = scale_edges([*mine.values(), *theirs.values()])
    return LazyCase(as_series(a), as_series(b), edges=scale_used | shared | own)


def cases(random: Random, edges: Callable[[Row, Row], Edges | None]) -> Iterator[Case]:
    """The cases of a measure whose own `edges` are these. None from it rules a pair out."""
    for counts in [(3, 1, 0), (3, 1, 1), (4, 1, 2), (2, 2, 1)]:
        yield Case(*pair(random, *counts))
    yield from sample_cases(random, partial(draw_pair, edges=edges))
    yield Case(*rows([0, 4, 1, 0, np.nan], [2, 0, 5, np.nan, 0]), when="a rating is 0")
    yield Case(*rows([-2, 4, 1, -1, np.nan], [3, -1, 2, np.nan, -3]), when="a rating is negative")
    yield Case(*rows([0.5, 4, 30, 2.125], [3.5, 0.125, 2, 20]), when=_OFF_SCALE)


def rows(*ratings: list[float]) -> list[pd.Series]:
    return [pd.Series(row, tables.FILMS[: len(row)], float) for row in ratings]


def is_constant(ratings: Iterable[float]) -> bool:
    return len(set(ratings)) == 1


def centred_edges() -> Iterator[Case]:
    yield Case(*rows([1, 3, 5], [4, 5, 3]), when="each gives one item exactly their mean rating")
    yield Case(*rows([4, 3, 4, 3], [1, 2, 2, 1]), when="the two are exactly unrelated")
    yield Case(*rows([3, 3.5], [1.5, 1]), when="each one's ratings are only half a star apart")

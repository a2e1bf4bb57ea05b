"""Coding exercise: the k most similar users."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    as_series,
    has_repeats,
    rated,
    sample_cases,
)
from cflesson.course.ties import any_ties


def top_k(similarities: pd.Series, k: int) -> pd.Series:
    """The `k` highest similarities, highest first, under their labels."""
    known = similarities.dropna()
    return known.sort_values(ascending=False).head(k)


def draw(sampler: Sampler) -> LazyCase:
    similarities, k = (
        sampler.similarities(sampler.people(1, 5), np.nan, 0, 1, -1),
        sampler.between(1, 3),
    )
    known = sorted(rated(similarities).values(), reverse=True)
    edges = {
        "a similarity is NaN": len(known) < len(similarities),
        "there are fewer than `k` people to choose from": len(known) < k,
        "similarities tie": has_repeats(known[: k + 1]),
        "one of the highest similarities is 0": 0 in known[:k],
        "a similarity is exactly 1 or −1": 1 in known or -1 in known[:k],
        "every similarity is negative": bool(known) and known[0] < 0,
    }
    return LazyCase(as_series(similarities), k, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def scores(count: int, negative: int) -> pd.Series:
        people = tables.some(random, tables.PEOPLE, count)
        return pd.Series(tables.weights(random, count, negative=negative), people)

    for count, negative, k in [(4, 1, 2), (5, 3, 3), (6, 2, 1), (8, 4, 3), (9, 5, 6)]:
        yield Case(scores(count, negative), k)
    for count, k in [(5, 2), (3, 3)]:
        values = scores(count, 0)
        yield Case(values.mask(values == values.max()), k, when="a similarity is NaN")
    yield from sample_cases(random, draw)
    yield Case(scores(4, 0).rank().clip(upper=2) / 4, 4, when="similarities tie")
    both = ["a similarity is NaN", "one of the highest similarities is 0"]
    yield Case(pd.Series({"Kai": np.nan, "Bo": -0.5, "Ada": 0.0, "Gus": np.nan}), 2, when=both)
    yield Case(scores(2, 0) * np.nan, 1, when="every similarity is NaN")
    yield Case(
        pd.Series({"Bo": -1.0, "Kai": 1.0, "Ada": 0.0}), 3, when="a similarity is exactly 1 or −1"
    )


exercise = CodingExercise(
    solution=top_k,
    title="The top k",
    section="The top k",
    prompt=(
        "`similarities` is a Series labelled by the candidates' names. Return the `k` highest, "
        "highest first, as a Series with their labels. Negative similarities rank lowest but may "
        "be chosen; NaN never is. If fewer than `k` remain, return those, even if there are none. "
        "Break ties any way."
    ),
    example="top_k(to_carla, 2)",
    cases=cases,
    ordered=True,
    rule=any_ties(top_k),
    one_liners={
        "nlargest": ("`nlargest` is the right tool: it sorts and cuts in one step."),
    },
    hints=[
        "There are three steps: throw out, put in order, cut off.",
        "Sorting goes from low to high unless told otherwise. `head` does not mind a short Series.",
    ],
    why=(
        "NaN goes first, or it would fill the places left over when few people remain. Sorting "
        "on the signed value puts Alice (1) before Brenda (−0.866) before Dana (−1), and `head` "
        "treats k as a maximum."
    ),
    mistakes=[
        Mistake(
            "ascending",
            "You pick the least similar people. Sort from high to low.",
            {"ascending=False": ""},
        ),
        Mistake(
            "ranked by absolute value",
            "You rank by size and ignore the sign, so an opposite beats a friend. Rank by the "
            "signed similarity.",
            {"ascending=False": "ascending=False, key=abs"},
        ),
        Mistake(
            "NaN sorted first",
            "Someone whose similarity is NaN comes top. Sorting upwards puts NaN last, and "
            "reversing then puts it first. Drop it beforehand.",
            {".dropna()": "", "ascending=False": 'ascending=False, na_position="first"'},
        ),
        Mistake(
            "NaN kept",
            "When few people remain, you fill the places with those whose similarity is NaN. "
            "Drop them.",
            {".dropna()": ""},
        ),
        Mistake(
            "NaN as zero",
            "You turn NaN into 0, which makes a neighbour of someone we know nothing about.",
            {".dropna()": ".fillna(0)"},
        ),
        Mistake(
            "first dropped as self",
            "You skip the top entry, as if it were the user. They are not in this list, so you "
            "lose the best neighbour.",
            {".head(k)": ".iloc[1 : k + 1]"},
        ),
        Mistake(
            "negatives dropped",
            "You drop negative similarities. Here they rank last, but still count.",
            {"known.sort": "known[known > 0].sort"},
        ),
        Mistake(
            "k assumed to exist",
            "You take exactly k entries, and there may be fewer. k is a maximum.",
            {".head(k)": ".iloc[list(range(k))]"},
        ),
        Mistake(
            "not sorted",
            "You take the first k in their original order. Sort them first.",
            {".sort_values(ascending=False)": ""},
            tip="`sort_values` returns a sorted copy, and leaves the original as it was.",
        ),
        Mistake(
            "zero as false",
            "You leave out a similarity of exactly 0. It ranks above the negative ones, and "
            "counts.",
            {"known.sort": "known[known != 0].sort"},
            tip="In an `if` or an `and`, a similarity of 0 counts as false. Use `notna`.",
        ),
        Mistake(
            "equal similarities merged",
            "Of several people with the same similarity, you keep only one.",
            {"known.sort": "known.drop_duplicates().sort"},
            tip="A dict with similarities as its keys, or a search by value, finds one of each.",
        ),
        Mistake(
            "ties let in",
            "You keep everyone who ties for the last place, which makes more than k.",
            {".head(k)": '.nlargest(k, keep="all")'},
        ),
    ],
)

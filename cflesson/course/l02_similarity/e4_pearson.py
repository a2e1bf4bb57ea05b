"""Coding exercise: Pearson's correlation over the shared items."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes
from cflesson.course.edge_cases import (
    Edges,
    Row,
)
from cflesson.course.l02_similarity import _shared


def pearson(a: pd.Series, b: pd.Series) -> float:
    """The correlation of two people's ratings over the items that both rated, or NaN."""
    shared = a.dropna().index.intersection(b.dropna().index)
    x = a[shared] - a[shared].mean()
    y = b[shared] - b[shared].mean()
    lengths = np.sqrt((x**2).sum()) * np.sqrt((y**2).sum())
    if lengths == 0:
        return np.nan
    return float((x * y).sum() / lengths)


_CONSTANT = "someone gives every shared item the same rating"


def edges(a: Row, b: Row) -> Edges:
    shared = a.keys() & b.keys()
    constant = any(_shared.is_constant(row[item] for item in shared) for row in (a, b))
    return {"they share only one item": len(shared) == 1, _CONSTANT: len(shared) > 1 and constant}


def cases(random: Random) -> Iterator[Case]:
    yield from _shared.cases(random, edges)
    yield from _shared.both_ways([3, 3, 5], [4, 1, np.nan], _CONSTANT)
    yield Case(*_shared.rows([4, 4, 4], [4, 4, 4]), when="both give everything the same rating")
    yield from _shared.centred_edges()


_OVERALL = {"a[shared].mean()": "a.mean()", "b[shared].mean()": "b.mean()"}

exercise = CodingExercise(
    solution=pearson,
    title="Pearson's correlation",
    section="Pearson's correlation",
    prompt=(
        f"{_shared.SAME_ITEMS} Keep only the items that both rated. Take off each person's mean "
        "over those items, and return the cosine of what is left. Return `np.nan` if they share "
        "fewer than two items, or if either gave all the shared items the same rating."
    ),
    example="pearson(carla, brenda)",
    cases=cases,
    may_use=("cosine",),
    points=2,
    one_liners={
        "corr": (
            "`corr` is the right tool for this, and knowing the library is part of the job. "
            "`weighted_pearson`, further down, needs the steps that it hides."
        ),
    },
    hints=[
        "The order of the steps is the whole difference from centred cosine: cut down, "
        "then centre.",
        "Once both Series hold the shared items only, forget that there ever were others.",
        "What is the length of a centred row with one entry, or with none? One test may "
        "do for all.",
    ],
    why=(
        "Carla and Brenda share three garments, which centre to 0, −1, 1 and −0.33, 0.67, −0.33. "
        "The numerator is −1 and the lengths are 1.414 and 0.816, which gives −0.866. "
        "With one shared "
        "item, or none, or equal ratings, nothing is left after centring, so one test of the "
        "lengths catches every undefined case."
    ),
    mistakes=[
        Mistake(
            "not centred",
            "You keep the shared items but do not centre them. Take off each person's mean.",
            {" - a[shared].mean()": "", " - b[shared].mean()": ""},
        ),
        Mistake(
            "overall means",
            "You take off each person's mean over everything they rated. Pearson's correlation "
            "uses their means over the shared items only.",
            _OVERALL,
        ),
        Mistake(
            "centred cosine instead",
            "That is the centred cosine, with means and lengths over everything each person "
            "rated. Cut both down to the shared items first.",
            {"[shared]": ""},
        ),
        Mistake(
            "centred after filling",
            'You fill the blanks with 0 and correlate everything, so "not rated" counts as '
            '"hated". Keep only the items that both rated.',
            {"    shared =": "    a, b = a.fillna(0), b.fillna(0)\n    shared ="},
        ),
        _shared.NO_SQUARE_ROOT,
        Mistake(
            "sign lost",
            "You lose the sign. Opposite tastes should give a negative number.",
            {"float(": "abs("},
        ),
        Mistake(
            "one shared item trusted",
            "You call two people perfectly alike on one shared item. One point shows no trend, so "
            "the answer is NaN.",
            {"    if lengths": "    if len(shared) == 1:\n        return 1.0\n    if lengths"},
        ),
        Mistake(
            "0 for undefined",
            'You return 0 where the correlation is undefined. 0 would mean "unrelated"; the '
            'truth is "no way to tell", which is NaN.',
            {"np.nan": "0.0"},
        ),
        _shared.CRASH_ON_CONSTANT_RATER,
        _shared.by_position("    shared ="),
        Mistake(
            "n against n − 1",
            "You divide by n in the numerator and by n − 1 in the denominator, so the two do not "
            "cancel. Use plain sums in both.",
            {"/ lengths)": "/ lengths * (len(x) - 1) / len(x))"},
            tip="pandas' `std` divides by n − 1, and `mean` by n.",
        ),
        Mistake(
            "two shared items refused",
            "You return NaN for two shared items. Two are enough for a correlation.",
            {"lengths == 0": "len(shared) <= 2 or lengths == 0"},
        ),
        *common_mistakes.taken_for_blanks("a", "b"),
        common_mistakes.half_stars_lost("a", "b"),
    ],
)

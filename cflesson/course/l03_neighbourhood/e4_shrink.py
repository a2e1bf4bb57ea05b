"""Coding exercise: shrink similarities by their overlap."""

from collections.abc import Iterator

import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    as_series,
    has_repeats,
    sample_cases,
)


def shrink(similarities: pd.Series, counts: pd.Series, shrinkage: float) -> pd.Series:
    """Each similarity, pulled towards 0 the more, the fewer shared ratings it rests on."""
    trust = (counts - 1) / (counts - 1 + shrinkage)
    return similarities * trust


def draw(sampler: Sampler) -> LazyCase:
    people = sampler.people(2, 4)
    similarities = sampler.similarities(people, 0, 1, -1)
    counts = {one: sampler.pick([2, 3, 4, 5, 7, 9, 12, 18, 30, 45, 400]) for one in people}
    shrinkage = sampler.pick([0, 0.5, 5, 10, 25, 100])
    if reordered := sampler.chance(0.25):
        counts = {one: counts[one] for one in people[1:] + people[:1]}
    edges = {
        "`shrinkage` is 0": shrinkage == 0,
        "`shrinkage` is between 0 and 1": 0 < shrinkage < 1,
        "the two Series are in different orders": reordered,
        "a similarity is 0": 0 in similarities.values(),
        "two similarities are equal": has_repeats(similarities.values()),
        "a count is 2": 2 in counts.values(),
    }
    return LazyCase(as_series(similarities), as_series(counts), shrinkage, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def evidence(count: int) -> tuple[pd.Series, pd.Series]:
        people = tables.some(random, tables.PEOPLE, count)
        similarities = pd.Series(tables.weights(random, count, negative=1), people)
        return similarities, pd.Series(random.permutation(40)[:count] + 2, people)

    for count, shrinkage in [(2, 10), (3, 25), (5, 2.5), (7, 100)]:
        yield Case(*evidence(count), shrinkage)
    yield from sample_cases(random, draw)


exercise = CodingExercise(
    solution=shrink,
    title="Shrinkage",
    section="Shrinkage",
    prompt=(
        "`similarities` and `counts` are labelled by the same people, not always in the same "
        "order. `counts` gives the number $n$ of shared ratings behind each similarity, always 2 "
        r"or more. With `shrinkage` as $\lambda$, which may be 0, return a Series of"
        "\n\n"
        r"$$\text{similarity} \times \frac{n - 1}{n - 1 + \lambda}$$"
    ),
    example="shrink(to_carla, shared_with_carla, 10)",
    cases=cases,
    hints=[
        "Arithmetic on a Series applies to every entry, so the formula needs no loop.",
        "Mind the brackets, in the numerator and in the denominator.",
    ],
    why=(
        "The factor is near 0 for thin evidence and near 1 for plenty. At λ = 10, Alice's 1 on "
        "two shared ratings becomes 1 × 1 / 11 = 0.09, and Brenda's −0.866 on three becomes "
        "−0.866 × 2 / 12 = −0.14. Signs never change."
    ),
    mistakes=[
        Mistake(
            "n for n − 1",
            "You use n where the formula has n − 1. The first shared rating only fixes the mean.",
            {"counts - 1": "counts"},
        ),
        Mistake(
            "n − 1 above only",
            "You have n − 1 in the numerator but n in the denominator. It is n − 1 + λ below.",
            {"counts - 1 + ": "counts + "},
        ),
        Mistake(
            "factor alone",
            "That is the shrinking factor. Multiply the similarity by it.",
            {"similarities * trust": "trust"},
        ),
        Mistake(
            "factor upside down",
            "You keep the share that should be thrown away, so more evidence means less trust.",
            {"* trust": "* (1 - trust)"},
        ),
        Mistake(
            "brackets missing",
            "Only part of n − 1 + λ is below your line. Put brackets round all of it.",
            {"(counts - 1 + shrinkage)": "counts - 1 + shrinkage"},
        ),
        Mistake(
            "paired by position",
            "You pair similarities with counts by position. Pair them by name.",
            {"* trust": "* trust.to_numpy()"},
            tip="Arithmetic between two Series does that for you; `.values` and `zip` do not.",
        ),
    ],
)

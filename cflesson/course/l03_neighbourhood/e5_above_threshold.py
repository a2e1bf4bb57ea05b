"""Coding exercise: neighbours chosen by a similarity threshold."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import START, Case, CodingExercise, Mistake, Random
from cflesson.course import tables
from cflesson.course.edge_cases import (
    LazyCase,
    Sampler,
    as_series,
    sample_cases,
)


def above_threshold(
    similarities: pd.Series, counts: pd.Series, threshold: float, min_overlap: int
) -> pd.Series:
    """The similarities that are above `threshold` and rest on at least `min_overlap` ratings."""
    return similarities[(similarities > threshold) & (counts >= min_overlap)]


def draw(sampler: Sampler) -> LazyCase:
    people = sampler.people(2, 4)
    threshold, least = sampler.pick([-0.5, 0, 0.1, 0.25, 0.3]), sampler.pick([0, 2, 3, 3, 5, 5])
    similarities = sampler.similarities(people, np.nan, 0, threshold, 1)
    counts = {one: sampler.between(0, 9) for one in people}
    enough = [value for one, value in similarities.items() if counts[one] >= least]
    above = [counts[one] for one, value in similarities.items() if value > threshold]
    edges = {
        "a similarity is NaN": bool(np.isnan(sum(enough))),
        "a similarity is 0": 0 in enough,
        "the threshold is 0 or less": threshold <= 0,
        "a similarity equals the threshold": threshold in enough,
        "a count equals `min_overlap`": least in above,
        "nobody qualifies": max(above, default=-1) < least,
    }
    return LazyCase(as_series(similarities), as_series(counts), threshold, least, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def case(rows: list[tuple[float, int]], threshold: float, least: int, when: str = "") -> Case:
        people = tables.some(random, tables.PEOPLE, len(rows))
        similarities, counts = (pd.Series(column, people) for column in zip(*rows, strict=True))
        return Case(similarities, counts, threshold, least, when=when)

    for threshold, least in [(0.25, 5), (0.05, 9), (-0.35, 3), (0.45, 7)]:
        counts = random.permutation(8) * 2 + 2
        rows = list(zip(tables.weights(random, 8, negative=3), counts, strict=True))
        yield case(rows, threshold, least)
    yield case([(0.8, 9), (-0.9, 8), (1.0, 2), (0.1, 7)], 0.3, 5)
    yield from sample_cases(random, draw)
    yield case([(np.nan, 6), (-0.2, 8)], -0.5, 4, "a similarity is NaN, and the threshold negative")
    yield case([(0.0, 6), (-0.7, 8)], -0.5, 4, "a similarity is 0, and the threshold negative")
    yield case([(0.6, 0), (0.4, 1), (-0.1, 3)], 0, 0, "`threshold` and `min_overlap` are 0")
    yield case([(0.6, 5), (0.6, 2), (0.6, 5)], 0.2, 4, "similarities are equal")


exercise = CodingExercise(
    solution=above_threshold,
    title="A threshold",
    section="Shrinkage",
    prompt=(
        "Instead of a fixed number of neighbours, take everyone who is good enough. "
        "`similarities` and `counts` (of shared ratings) are labelled by the same people, "
        "in the same order. Return, "
        "as a Series in any order, the similarities that are strictly above `threshold` and rest "
        "on at least `min_overlap` shared ratings. The threshold may be 0 or negative. "
        "NaN never qualifies, and perhaps nobody does."
    ),
    example="above_threshold(to_carla, shared_with_carla, 0, 2)",
    cases=cases,
    hints=[
        "Each of the two conditions is a Series of True and False.",
        "Join them with `&`, with brackets round each, and select with the result.",
    ],
    why=(
        "Any comparison with NaN is False, so undefined similarities drop out unaided. Above 0, "
        "Carla is left with Alice alone; ask for three shared ratings too and she has nobody. A "
        "threshold promises quality, and k promises numbers."
    ),
    mistakes=[
        Mistake(
            "either for both",
            "You keep people who pass either test. They have to pass both.",
            {" & ": " | "},
        ),
        Mistake(
            "threshold on absolute value",
            "You compare the size of the similarity, so strong opposites get in. Keep its sign.",
            {"(similarities >": "(similarities.abs() >"},
        ),
        Mistake(
            "threshold itself let in",
            "You keep a similarity equal to the threshold. It has to be strictly above.",
            {"> threshold": ">= threshold"},
        ),
        Mistake(
            "minimum itself shut out",
            "You drop someone with exactly the minimum overlap. That many is enough.",
            {">= min_overlap": "> min_overlap"},
        ),
        Mistake(
            "overlap ignored",
            "You test the similarity but not the overlap, so a lucky 1 on two ratings gets in.",
            {" & (counts >= min_overlap)": ""},
        ),
        Mistake(
            "NaN as zero",
            "You turn NaN into 0, which is above a negative threshold. NaN never qualifies.",
            {START: "    similarities = similarities.fillna(0)\n"},
        ),
        Mistake(
            "NaN let in",
            "You keep a similarity that is NaN. NaN never qualifies.",
            {"(similarities > threshold)": "~(similarities <= threshold)"},
            tip="NaN fails `<=` as well as `>`, so one is not the opposite of the other.",
        ),
        Mistake(
            "zero as false",
            "You leave out a similarity of exactly 0, though it is above a negative threshold.",
            {"(similarities > threshold)": "(similarities > threshold) & (similarities != 0)"},
            tip="In an `if` or an `and`, a similarity of 0 counts as false.",
        ),
        Mistake(
            "negatives dropped",
            "You keep only positive similarities. The threshold can be negative, and it alone "
            "decides.",
            {"> threshold": "> max(threshold, 0)"},
        ),
    ],
)

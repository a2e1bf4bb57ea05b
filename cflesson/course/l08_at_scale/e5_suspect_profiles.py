"""Coding exercise: find the profiles that are too similar to their neighbours."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course.edge_cases import LazyCase, Sampler, as_matrix, rated, sample_cases
from cflesson.course.l08_at_scale import _shared


def suspect_profiles(similarities: pd.DataFrame, k: int, threshold: float) -> pd.Series:
    """The mean similarity to their k nearest other users, for those above the threshold."""
    others = similarities.mask(np.eye(len(similarities), dtype=bool))
    places = others.rank(axis="columns", ascending=False, method="first")
    closeness = others.where(places <= k).mean(axis="columns")
    return closeness[closeness > threshold]


def draw(sampler: Sampler) -> LazyCase | None:
    people = sampler.people(3, 6, nested=sampler.chance(0.1))
    grid, k = _shared.square(sampler, people, np.nan, 1), sampler.between(1, 3)
    threshold = sampler.pick([0.125, 0.375, 0.5, 0.5, 0.75, 0.875])
    rows = [
        sorted((s for other, s in rated(row).items() if other != person), reverse=True)[:k]
        for person, row in grid.items()
    ]
    gaps = [(sum(row) / len(row) - threshold, row) for row in rows if row]
    level = [row for gap, row in gaps if abs(gap) < 1e-6]
    if any(s * 8 % 1 for row in level for s in row):
        return None  # Only eighths add up to exactly the threshold in any arithmetic.
    edges = {
        "a mean equals the threshold": bool(level),
        "nobody is above the threshold": all(gap <= 0 for gap, _ in gaps),
        "a user has fewer than k similarities": any(len(row) < k for row in rows),
        "one of the nearest has a negative similarity": any(gap > 0 > row[-1] for gap, row in gaps),
    }
    return LazyCase(as_matrix(grid), k, threshold, edges=_shared.square_edges(grid) | edges)


def cases(random: Random) -> Iterator[Case]:
    yield from sample_cases(random, draw)
    nan, people = np.nan, ["Kai", "Bo", "Lena"]
    for rows, threshold, when in [
        ([[1, 0.5, 0.25], [0.5, 1, 0.75], [0.25, 0.75, 1]], 0.5, "a mean equals the threshold"),
        ([[1, 0.9, nan], [0.9, 1, nan], [nan, nan, 1]], 0.25, "a user has no similarities"),
        ([[1, 0.9, -0.2], [0.9, 1, 0], [-0.2, 0, 1]], 0.25, "a similarity is 0 or negative"),
    ]:
        yield Case(pd.DataFrame(rows, people, people), 2, threshold, when=when)


exercise = CodingExercise(
    solution=suspect_profiles,
    title="Spot the fake profiles",
    section="Finding the fake profiles",
    prompt=(
        "`similarities` has the same users down and across, in the same order, and 1 on its "
        "diagonal. Other entries may be 1 too, or 0, or negative. For each user, take the mean of "
        "their `k` largest similarities to *other* users. Skip NaN: a user with fewer than `k` "
        "similarities gets the mean of those that they have, and a user with none is not a "
        "suspect. Return the means that are **above** `threshold`, as a Series labelled by user, "
        "in any order. It may be empty."
    ),
    example="suspect_profiles(user_similarities, 2, 0.8)",
    cases=cases,
    points=2,
    hints=[
        "For one user: drop their own label from their row, take the k largest, and average.",
        "Two fake profiles may be exact copies, so a 1 is not always on the diagonal.",
    ],
    why=(
        "Profiles that one program made are more like each other than real people are. A high "
        "mean is a reason to look at an account, and not proof: two real people who each liked "
        "the same single film also score 1."
    ),
    mistakes=[
        Mistake(
            "oneself included",
            "You count each user as their own nearest neighbour. Remove the diagonal first.",
            {".mask(np.eye(len(similarities), dtype=bool))": ""},
        ),
        Mistake(
            "every 1 taken for oneself",
            "You remove every similarity of 1, which hides exact copies. Remove only the diagonal.",
            {"np.eye(len(similarities), dtype=bool)": "similarities == 1"},
        ),
        Mistake(
            "k ignored",
            "You average over all the other users. Use only the k nearest.",
            {".where(places <= k)": ""},
        ),
        Mistake(
            "ascending",
            "You average the k smallest similarities. Use the largest.",
            {"ascending=False": "ascending=True"},
        ),
        Mistake(
            "ranked by absolute value",
            "You rank by size and ignore the sign. The nearest users have the largest values.",
            {"others.rank": "others.abs().rank"},
        ),
        Mistake(
            "k neighbours assumed",
            "You divide by k even when a user has fewer similarities. Divide by how many you add.",
            {'.mean(axis="columns")': '.sum(axis="columns") / k'},
        ),
        Mistake(
            "threshold included",
            "You include a mean that equals the threshold. It must be above it.",
            {"> threshold": ">= threshold"},
        ),
        Mistake(
            "threshold ignored",
            "You return every user's mean. Keep only those above the threshold.",
            {"[closeness > threshold]": ""},
        ),
    ],
)

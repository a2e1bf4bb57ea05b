"""Coding exercise: the items that add most to one recommendation's score."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import tables, ties
from cflesson.course.edge_cases import (
    NESTED,
    LazyCase,
    Sampler,
    as_matrix,
    as_series,
    has_repeats,
    sample_cases,
)

_NEGATIVE = "a watched item has a negative weight"
_REORDERED = "`history` is in another order than `weights`"


def reasons_for(weights: pd.DataFrame, history: pd.Series, item: str, n: int) -> pd.Series:
    """The `n` largest positive contributions to the score of `item`, largest first."""
    contributions = history * weights[item]
    return contributions[contributions > 0].nlargest(n)


def draw(sampler: Sampler) -> LazyCase:
    nested, reordered = sampler.chance(0.15), sampler.chance(0.3)
    films, n = sampler.films(3, 5, nested=nested), sampler.between(1, 3)
    sizes = (-0.5, -0.125, 0.0, 0.0625, 0.125, 0.25, 0.375, 0.5, 0.75)
    weights = {film: sampler.row(films, sizes) | {film: 0.0} for film in films}
    inputs = sampler.pick([(0.0, 1.0, 1.0, 1.0), (0.0, 1.0, 1.0, 1.0), (0.0, 2.0, 3.5, 5.0)])
    item = sampler.pick(films)
    history = sampler.row(films[::-1] if reordered else films, inputs) | {item: 0.0}
    parts = [history[film] * weights[film][item] for film in films if history[film]]
    positive = [part for part in parts if part > 0]
    edges = {
        NESTED: nested,
        _REORDERED: reordered,
        "`history` holds ratings": max(history.values()) > 1,
        _NEGATIVE: min(parts, default=0) < 0,
        "a watched item has a weight of 0": 0 in parts,
        "no contribution is positive": not positive,
        "fewer than n contributions are positive": 0 < len(positive) < n,
        "two contributions are equal": has_repeats(positive),
    }
    return LazyCase(as_matrix(weights), as_series(history), item, n, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    for count, n in [(5, 2), (6, 3), (6, 1), (7, 2)]:
        films = tables.some(random, tables.FILMS, count)
        sizes = (random.permutation(count**2).reshape(count, count) + 1) / 100
        weights = pd.DataFrame(sizes * (1 - np.eye(count)), films, films)
        history = pd.Series(1.0, films)
        history[history.index.isin([films[1], weights[films[1]].idxmax()])] = 0
        yield Case(weights, history, films[1], n)
    yield from sample_cases(random, draw)
    films = ["Heat", "Coco", "Elf"]
    weights = pd.DataFrame([[0, 0.1, -0.5], [0.2, 0, 0.3], [-0.4, 0.1, 0]], films, films)
    history = pd.Series([1.0, 1.0, 0.0], films)
    for n in (1, 3):
        yield Case(weights, history, "Elf", n, when=_NEGATIVE)
    yield Case(
        weights, pd.Series({"Coco": 1.0, "Elf": 0.0, "Heat": 0.0}), "Elf", 1, when=_REORDERED
    )


exercise = CodingExercise(
    solution=reasons_for,
    title="Explain one recommendation",
    section="Why this film?",
    ordered=True,
    rule=ties.any_ties(reasons_for),
    prompt=(
        "In `weights`, row $i$, column $j$ is the weight of item $i$ in predicting item $j$. "
        "`history` is one user's row of $X$, labelled by the same items, in any order. It holds 0 "
        "for an item that they have not watched, and otherwise 1 or a positive rating. An item's "
        "*contribution* is its entry in `history` times its weight in predicting `item`.\n\n"
        "Return the `n` largest contributions, largest first, as a Series labelled by item. Keep "
        "only those above 0, so the Series may be shorter than `n`, or empty. Equal contributions "
        "may come in any order."
    ),
    example=(
        "films = watched.columns\n"
        "rows = [[0, 0.55, 0.5], [0.5, 0, -0.25], [0.67, -0.36, 0]]\n"
        "weights = pd.DataFrame(rows, films, films)\n"
        'reasons_for(weights, pd.Series([0, 1, 1], films), "Shrek", 2)'
    ),
    cases=cases,
    hints=[
        "The weights that predict an item are in its column.",
        "Two Series are multiplied label by label. Then filter, and take the largest.",
    ],
    why=(
        "A score is the sum of the contributions, so this explanation is the calculation itself. "
        "Negative contributions are part of the score too, but they are not reasons to watch."
    ),
    mistakes=[
        Mistake(
            "row for column",
            "You use the item's row, which holds its weights for other items. Use its column.",
            {"weights[item]": "weights.loc[item]"},
        ),
        Mistake(
            "history ignored",
            "You give the largest weights of any items. Multiply by `history`, so that only what "
            "this user watched can be a reason.",
            {"history * weights[item]": "weights[item]"},
        ),
        Mistake(
            "ratings ignored",
            "You count every watched item as 1. Multiply each weight by its entry in `history`.",
            {"history * weights": "(history > 0) * weights"},
        ),
        Mistake(
            "zeros kept",
            "You keep contributions of 0. Keep only those above 0.",
            {"contributions > 0": "contributions >= 0"},
        ),
        Mistake(
            "nothing filtered",
            "You keep contributions of 0 and below. Keep only those above 0.",
            {"[contributions > 0]": ""},
        ),
        Mistake(
            "negatives kept",
            "You keep negative contributions, which count against the item. Keep those above 0.",
            {"[contributions > 0]": "[contributions != 0]"},
        ),
        Mistake(
            "smallest first",
            "You take the smallest contributions. Take the largest.",
            {"nlargest": "nsmallest"},
        ),
        Mistake(
            "paired by position",
            "You pair `history` with the weights by position. Pair them by item.",
            {"history * weights": "history.to_numpy() * weights"},
        ),
    ],
)

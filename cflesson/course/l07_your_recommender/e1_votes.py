"""Coding exercise: rank items by the neighbours' votes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import START, Case, CodingExercise, Mistake, Random
from cflesson.course import common_mistakes, tables
from cflesson.course.edge_cases import (
    ANY_RATING,
    LazyCase,
    Sampler,
    as_matrix,
    as_series,
    has_blank_column,
    has_repeats,
    ratings_in,
    sample_cases,
)


def votes(matrix: pd.DataFrame, similarities: pd.Series, like: float) -> pd.Series:
    """For each item, the total similarity of the neighbours who rated it `like` or more."""
    liked = matrix.loc[similarities.index] >= like
    weights = similarities.clip(lower=0)
    return liked.mul(weights, axis="index").sum()


def draw(sampler: Sampler) -> LazyCase | None:
    grid = sampler.grid(4, 3, blank=0.25)
    neighbours = sampler.shuffled(grid)[: sampler.between(1, 3)]
    similarities = sampler.similarities(neighbours, 0, 1)
    given = ratings_in({one: grid[one] for one in neighbours if similarities[one] > 0})
    if not (ratings := ratings_in(grid)):
        return None
    like = sampler.pick(ratings) - sampler.pick([0, 0.25, 0.25])
    edges = {
        "a rating is exactly `like`": like in given,
        "`like` is 0 or less": like <= 0,
        "a rating is not a whole number": any(rating % 1 for rating in given),
        "a similarity is negative": min(similarities.values()) < 0,
        "two similarities are equal": has_repeats(similarities.values()),
        "no similarity is positive": max(similarities.values()) <= 0,
        "nobody has rated one of the items": has_blank_column(grid),
    }
    return LazyCase(as_matrix(grid), as_series(similarities), like, edges=edges)


def cases(random: Random) -> Iterator[Case]:
    def case(users: int, items: int, like: float, negative: int = 0, when: str = "") -> Case:
        table = tables.matrix(random, users, items)
        table.iloc[:, 0] = 4
        neighbours = tables.some(random, list(table.index), users - 1)
        similarities = pd.Series(tables.weights(random, users - 1, negative=negative), neighbours)
        return Case(table, similarities, like, when=when)

    for users, items, like in [(3, 4, 3.5), (4, 3, 2.5), (5, 7, 3.5), (8, 5, 3.7)]:
        yield case(users, items, like)
    yield case(2, 3, 4, when="a rating is exactly `like`")
    yield case(4, 3, 3.5, 1, when="a similarity is negative")
    yield from sample_cases(random, draw)
    table = pd.DataFrame([[0, np.nan, -1], [3.5, 7, -2]], ["Bo", "Ada"], tables.FILMS[:3])
    for like, when in [
        (0, "`like` is 0 or less"),
        (-1.5, "`like` is 0 or less"),
        (3.5, "a rating is not a whole number"),
        (3.75, "a rating is not a whole number"),
    ]:
        yield Case(table, pd.Series({"Ada": 0.875, "Bo": 0.5}), like, when=when)


exercise = CodingExercise(
    solution=votes,
    title="Votes",
    section="Ranking by evidence",
    prompt=(
        "`similarities` is labelled by a user's neighbours, who are some of the rows of `matrix`. "
        "A neighbour whose similarity is positive casts a vote of that size for each item that "
        "they rated `like` or more; the others do not vote. Return every item's total, as a "
        "Series labelled by item. An item with no votes gets 0. "
        f"{ANY_RATING} The same is true of `like`."
    ),
    example='votes(matrix, pd.Series({"Alice": 0.9, "Dana": 0.4, "Brenda": -0.5}), 4)',
    cases=cases,
    hints=[
        "Start from a table of True and False for the neighbours' rows: liked, or not.",
        "Scale each row by its neighbour's weight. Is there anything to divide by?",
    ],
    why=(
        "Nothing is divided, so an item needs several similar fans to score well. The Satin "
        "Chemise gets 0.9 + 0.4 = 1.3 from Alice and Dana, and the Denim Jacket 0.4 from Dana "
        "alone. A blank compares as False, and casts no vote."
    ),
    mistakes=[
        Mistake(
            "average for sum",
            "You divide by the weight of those who rated the item, so one fan can give it a "
            "perfect score. Add the votes and stop.",
            {".sum()": ".sum().div(weights @ matrix.loc[weights.index].notna()).fillna(0)"},
        ),
        Mistake(
            "votes not weighted",
            "You count the fans. Each vote should be as big as the voter's similarity.",
            {"similarities.clip(lower=0)": "(similarities > 0) * 1"},
        ),
        Mistake(
            "every rating a vote",
            "You count a vote for anything that a neighbour rated, even badly. Only likes vote.",
            {">= like": "> -np.inf"},
        ),
        Mistake(
            "votes times stars",
            "You multiply each vote by the rating. A like is a like: add the similarities alone.",
            {"liked.mul": "(liked * matrix).mul"},
        ),
        Mistake(
            "like itself left out",
            "You leave out a rating that is exactly equal to `like`. It counts as a like.",
            {">= like": "> like"},
        ),
        Mistake(
            "negative votes",
            "You let neighbours with a negative similarity vote against an item. They do not vote.",
            {".clip(lower=0)": ""},
        ),
        Mistake(
            "unvoted items left out",
            "You leave out the items that nobody voted for. They get 0.",
            {".sum()": ".sum().loc[lambda total: total > 0]"},
        ),
        Mistake(
            "blanks vote",
            "A neighbour who has not rated an item votes for it. Only a rating of `like` "
            "or more is a vote.",
            {"matrix.loc[similarities.index] >= like": "~(matrix.loc[similarities.index] < like)"},
            tip="NaN fails `<` as well as `>=`, so one is not the opposite of the other.",
        ),
        common_mistakes.half_stars_lost("matrix"),
        Mistake(
            "blanks as zeros",
            "You count a blank as a rating of 0, which is a vote when `like` is 0 or less.",
            {START: "    matrix = matrix.fillna(0)\n"},
        ),
    ],
)

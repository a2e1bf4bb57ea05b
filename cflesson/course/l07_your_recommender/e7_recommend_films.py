"""Project, step 2: the learner's own functions make a list of MovieLens films."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Case, CodingExercise, Mistake, Random
from cflesson.course import ties
from cflesson.course.l07_your_recommender import _shared


def recommend_films(train: pd.DataFrame, user: int, n: int) -> pd.Series:
    """The `n` unrated films with the most votes from other users, highest first."""
    matrix = train.pivot(index="user", columns="item", values="rating")
    filled = matrix.fillna(0)
    lengths = np.sqrt((filled**2).sum(axis="columns"))
    cosines = filled @ filled.T[user] / (lengths * lengths[user])
    votes = cosines**3 @ (matrix >= 4).astype(float)
    return pd.Series(votes)[matrix.T[user].isna()].nlargest(n)


def cases(random: Random) -> Iterator[Case]:
    for users, items, n in [(4, 14, 2), (6, 16, 3), (8, 20, 3), (12, 24, 5), (5, 8, 10)]:
        train = _shared.movielens_sample(random, users, items)
        user = int(train.groupby("user").size().sort_values(kind="stable").index[0])
        yield Case(train, user, n, when="fewer than `n` films are unrated" * (n > items))


exercise = CodingExercise(
    solution=recommend_films,
    title="Build it, step 2: recommend real films",
    section="Ranking by evidence",
    prompt=(
        "Now make a list. `train` is a long table of real ratings, and `user` is one of its "
        "users.\n\n1. Make the rating matrix (`long_to_wide`).\n2. Find every other user's plain "
        "cosine with `user` (`cosine`), and cube it, so that the nearest people count for "
        "much more.\n3. Each of them casts a vote of that size for every film that they rated "
        "4 or more (`votes`).\n4. Return the `n` highest totals among the films that `user` "
        "has not rated, highest first, as a Series (`top_unseen`). A total of 0 counts, there "
        "may be fewer than `n` films, and you may break ties any way.\n\nThe example scores "
        "your lists beside those of the package."
        f" {_shared.OWN_FUNCTIONS}"
    ),
    example="cf.figures.list_scores(recommend_films)",
    cases=cases,
    rule=ties.any_ties(recommend_films),
    ordered=True,
    points=3,
    seconds=20,
    hints=[
        ("Steps 2, 3 and 4 are one call each to a function that you already have."),
        "`votes` wants a Series of similarities, labelled by user.",
    ],
    why=(
        "The cube keeps the order of the neighbours and makes the distant ones almost silent, "
        "so it does the work of a top k with no ties to break. This is called case "
        "amplification. The user's own vote goes only to films that they have rated, which "
        "are removed anyway."
    ),
    mistakes=[
        Mistake(
            "not cubed",
            "Your votes are the cosines themselves. Cube each one first.",
            {"cosines**3": "cosines"},
        ),
        Mistake(
            "every rating a vote",
            ("Every rating casts a vote in your list. Only a rating of 4 or more should."),
            {"matrix >= 4": "matrix.notna()"},
        ),
        Mistake(
            "like itself left out",
            "You leave out ratings of exactly 4. They count as likes.",
            {">= 4": "> 4"},
        ),
        Mistake(
            "rated items recommended",
            "You recommend films that the user has rated. Leave those out.",
            {"[matrix.T[user].isna()]": ""},
        ),
        Mistake(
            "votes times stars",
            "You multiply each vote by the rating. Add the cubed cosines alone.",
            {"(matrix >= 4).astype(float)": "filled.where(matrix >= 4, 0)"},
        ),
        Mistake(
            "ascending",
            "You return the films with the fewest votes. Sort from high to low.",
            {"nlargest": "nsmallest"},
        ),
    ],
)

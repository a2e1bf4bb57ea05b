"""Samples of MovieLens, for the two steps of the project."""

from functools import cache

import pandas as pd

from cflesson import recsys
from cflesson.checking.exercise import Random

OWN_FUNCTIONS = (
    "Build it from the functions that you wrote in the earlier lessons. Notebooks share nothing, "
    "so copy those into the cell, above this one."
)


@cache
def _famous_films() -> pd.DataFrame:
    """The ratings of the films that have 150 or more, by the users who rated 25 of those."""
    ratings = recsys.datasets.movielens()[["user", "item", "rating"]]
    famous = ratings[ratings.groupby("item")["rating"].transform("size") >= 150]
    return famous[famous.groupby("user")["rating"].transform("size") >= 25]


def movielens_sample(random: Random, users: int, items: int) -> pd.DataFrame:
    """The real ratings of some famous films by some users, shuffled."""
    ratings = _famous_films()
    for column, count in ("user", users), ("item", items):
        chosen = random.permutation(sorted(ratings[column].unique()))[:count]
        ratings = ratings[ratings[column].isin(chosen)]
    return ratings.iloc[random.permutation(len(ratings))].reset_index(drop=True)

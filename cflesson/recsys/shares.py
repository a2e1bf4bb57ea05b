"""How far `Recommender` trusts each route, learnt on a few ratings that it holds back."""

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Floats, Ints
from cflesson.recsys.labels import UNKNOWN
from cflesson.recsys.table import Table

USUAL = np.full(2, 0.5)  # the shares where there are too few ratings to learn better
USUAL_WEIGHT = 10.0  # how firmly to hold to them
ODDS = 3.0  # how much likelier "neighbours tell nothing" must be, to give both routes up
MAX_HELD_BACK = 5000


def hold_back(whole: Table) -> tuple[Table, Ints, Ints, Floats]:
    """A table that lacks a few of the ratings, and their users, items and values."""
    rated = whole.users
    ratings = pd.DataFrame({"user": rated.owners, "item": rated.partners, "rating": rated.ratings})
    order = np.random.RandomState(0).permutation(len(ratings))
    held, rest = np.split(order, [min(len(ratings) // 10, MAX_HELD_BACK)])
    table, check = Table(ratings.iloc[rest], whole.bias_damping), ratings.iloc[held]
    users, items = table.users.labels.find(check["user"]), table.items.labels.find(check["item"])
    known = (users != UNKNOWN) & (items != UNKNOWN)
    return table, users[known], items[known], rated.ratings[held][known]


def best_shares(moves: Floats, misses: Floats) -> Floats:
    """The shares of `moves`, a row a route, that best make up for the baseline's `misses`.

    Both are in units of a typical miss. This is least squares, drawn toward the usual shares.
    Some share always fits a little by chance, so it also has to beat having no shares at all:
    `against` is the log of the Bayes factor for none.
    """
    certainty = moves @ moves.T + USUAL_WEIGHT * np.eye(2)
    shares = np.linalg.solve(certainty, moves @ misses + USUAL_WEIGHT * USUAL)
    room = np.log(np.linalg.det(certainty / USUAL_WEIGHT))
    against = (room + USUAL_WEIGHT * USUAL @ USUAL - shares @ certainty @ shares) / 2
    return np.zeros(2) if against > np.log(ODDS) else np.maximum(shares, 0).round(2)

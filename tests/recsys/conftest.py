"""Small tables, and the conventions of the maths written out with nothing but loops."""

import math
import random
from statistics import fmean

import pandas as pd
import pytest

import cflesson as cf


class Naive:
    """The slow, obvious implementation that the library is held against."""

    def __init__(self, ratings, bias_damping=5):
        self.rows = {"users": {}, "items": {}}
        for user, item, rating in ratings[["user", "item", "rating"]].itertuples(index=False):
            self.rows["users"].setdefault(user, {})[item] = rating
            self.rows["items"].setdefault(item, {})[user] = rating
        self.mean = fmean(ratings["rating"])
        self.item_bias = {
            item: sum(r - self.mean for r in row.values()) / (len(row) + bias_damping)
            for item, row in self.rows["items"].items()
        }
        self.user_bias = {
            user: sum(r - self.baseline(None, item) for item, r in row.items())
            / (len(row) + bias_damping)
            for user, row in self.rows["users"].items()
        }

    def baseline(self, user, item):
        user_bias = 0 if user is None else self.user_bias.get(user, 0)
        return self.mean + user_bias + self.item_bias.get(item, 0)

    def centred(self, between, owner, measure, shared):
        row, result = self.rows[between][owner], {}
        for partner, rating in row.items():
            user, item = (owner, partner) if between == "users" else (partner, owner)
            if measure == "pearson":
                rating -= fmean(row[each] for each in shared)
            elif measure in ("pearson_overall", "centred_cosine"):
                rating -= fmean(row.values())
            elif measure == "adjusted_cosine":
                rating -= fmean(self.rows["users"][user].values())
            elif measure == "pearson_baseline":
                rating -= self.baseline(user, item)
            result[partner] = rating
        return result

    def similarity(self, between, a, b, measure, min_overlap=0, shrinkage=0):
        rows = self.rows[between]
        shared = rows[a].keys() & rows[b].keys()
        full = measure in ("cosine", "centred_cosine", "jaccard")
        if len(shared) < max(min_overlap, 0 if full else 2):
            return math.nan
        if measure == "jaccard":
            value = len(shared) / len(rows[a].keys() | rows[b].keys())
        else:
            x, y = (self.centred(between, each, measure, shared) for each in (a, b))
            lengths = [math.hypot(*(v[j] for j in (v if full else shared))) for v in (x, y)]
            if min(lengths) < 1e-9:
                return math.nan
            value = sum(x[j] * y[j] for j in shared) / math.prod(lengths)
        evidence = max(len(shared) - 1, 0)
        return value * evidence / (evidence + shrinkage) if shrinkage else value

    def neighbours(self, model, subject, candidates):
        options = model.similarity, model.min_overlap, model.shrinkage
        found = [
            (other, self.similarity(model.between, subject, other, *options))
            for other in candidates
            if other != subject
        ]
        floor = 1e-9 if model.positive_only or model.centre == "none" else -2
        eligible = [pair for pair in found if pair[1] > floor]
        return sorted(eligible, key=lambda pair: (-round(pair[1], 9), pair[0]))[: model.k]

    def predict(self, model, user, item):
        """The unclipped prediction, or None where the model should fall back."""
        if user not in self.rows["users"] or item not in self.rows["items"]:
            return None
        by_users = model.between == "users"
        given = self.rows["items"][item] if by_users else self.rows["users"][user]

        def offset(other):
            if model.centre == "baseline":
                return self.baseline(other, item) if by_users else self.baseline(user, other)
            return fmean(self.rows[model.between][other].values()) if model.centre == "mean" else 0

        subject = user if by_users else item
        neighbours = self.neighbours(model, subject, given)
        weight = sum(abs(similarity) for _, similarity in neighbours)
        if weight < 1e-9:
            return None
        total = sum(similarity * (given[other] - offset(other)) for other, similarity in neighbours)
        if model.centre == "none":
            total += model.damping * self.baseline(user, item)
        return offset(subject) + total / (weight + model.damping)


@pytest.fixture
def naive():
    return Naive


@pytest.fixture
def written():
    """Ratings from text such as "u: a=5 b=1; v: a=4"."""

    def read(text):
        people = (part.split(":") for part in text.split(";"))
        rows = [(user.strip(), *each.split("=")) for user, rest in people for each in rest.split()]
        return pd.DataFrame(rows, columns=["user", "item", "rating"]).astype({"rating": float})

    return read


@pytest.fixture
def drawn():
    """A seeded table that is ragged and full of ties, on one of several scales."""

    def draw(seed):
        rng = random.Random(seed)
        levels = rng.choice([[1, 2, 3, 4, 5], [0, 1], [-2, 0, 3], [0.1, 0.7, 0.7, 0.3], [7, 8, 9]])
        density = rng.uniform(0.2, 0.8)
        users, items = rng.sample(range(100), rng.randint(6, 14)), "mzabqcdxk"[: rng.randint(5, 9)]
        rows = [(u, i, rng.choice(levels)) for u in users for i in items if rng.random() < density]
        return pd.DataFrame(rows, columns=["user", "item", "rating"])

    return draw


@pytest.fixture
def every_pair():
    """Each user with each item, and one stranger of each kind."""

    def pairs(ratings):
        labels = [[*ratings["user"].unique(), 1000], [*ratings["item"].unique(), "new"]]
        return pd.MultiIndex.from_product(labels, names=["user", "item"]).to_frame(index=False)

    return pairs


@pytest.fixture
def room():
    return cf.datasets.fitting_room()


@pytest.fixture(scope="session")
def split():
    return cf.random_split(cf.datasets.synthetic())

"""Right answers that are built from the answers to earlier exercises, or with no loop."""

import numpy as np
import pandas as pd


def weighted_pearson(a, b, weights):
    df = pd.DataFrame({"a": a, "b": b, "w": weights}).dropna()
    if df["a"].nunique() < 2 or df["b"].nunique() < 2:
        return np.nan
    w = df["w"]
    x = df["a"] - np.average(df["a"], weights=w)
    y = df["b"] - np.average(df["b"], weights=w)
    return float((w * x * y).sum() / np.sqrt((w * x**2).sum() * (w * y**2).sum()))


def all_cosines(matrix):
    values = matrix.fillna(0).to_numpy(float)
    unit = values / np.linalg.norm(values, axis=1, keepdims=True)
    return pd.DataFrame(unit @ unit.T, index=matrix.index, columns=matrix.index)


def all_overlaps(matrix):
    rated = matrix.notna().astype(int)
    return rated @ rated.T


def all_predictions(matrix, weights):
    means = matrix.mean(axis=1)
    top = weights @ matrix.sub(means, axis=0).fillna(0)
    bottom = weights.abs() @ matrix.notna().astype(float)
    return (top / bottom.replace(0, np.nan)).fillna(0).add(means, axis=0)


def long_to_wide(ratings):
    return ratings.pivot(index="user", columns="item", values="rating")


def candidates(matrix, user, item):
    return [v for v in matrix[item].dropna().index if v != user]


def pearson(a, b):
    both = a.notna() & b.notna()
    x, y = a[both], b[both]
    if x.nunique() < 2 or y.nunique() < 2:
        return np.nan
    x, y = x - x.mean(), y - y.mean()
    return (x * y).sum() / np.sqrt((x**2).sum() * (y**2).sum())


def overlaps(matrix, user):
    return matrix.loc[:, matrix.loc[user].notna()].count(axis=1).drop(user)


def shrink(similarities, counts, shrinkage):
    return similarities * (counts - 1) / (counts - 1 + shrinkage)


def above_threshold(similarities, counts, threshold, min_overlap):
    return similarities[(similarities > threshold) & (counts >= min_overlap)]


def baseline(matrix, user, item, damping):
    mu = np.nanmean(matrix.to_numpy(float))
    item_bias = (matrix - mu).sum() / (matrix.count() + damping)
    left = (matrix.loc[user] - mu - item_bias).dropna()
    return mu + item_bias[item] + left.sum() / (len(left) + damping)


def user_based(user_mean, similarities, ratings, neighbour_means):
    top = sum(s * (r - m) for s, r, m in zip(similarities, ratings, neighbour_means, strict=True))
    return user_mean + top / sum(abs(s) for s in similarities)


def predict_films(train, pairs):
    matrix = long_to_wide(train)
    means = matrix.mean(axis=1)
    predictions = []
    for user, item in zip(pairs["user"], pairs["item"], strict=True):
        raters = candidates(matrix, user, item)
        sims = pd.Series({v: pearson(matrix.loc[user], matrix.loc[v]) for v in raters}, dtype=float)
        counts = overlaps(matrix, user).loc[raters]
        shrunk = shrink(sims, counts, 10)
        near = above_threshold(shrunk, counts, 0.11, 2)
        base = baseline(matrix, user, item, 5)
        if near.empty:
            predictions.append(base)
            continue
        guess = user_based(
            means[user], list(near), list(matrix.loc[near.index, item]), list(means.loc[near.index])
        )
        predictions.append((base + guess) / 2)
    return predictions


def cosine(a, b):
    return (a * b).sum() / np.sqrt((a**2).sum() * (b**2).sum())


def votes(matrix, similarities, like):
    positive = similarities[similarities > 0]
    return (matrix.loc[positive.index] >= like).mul(positive, axis=0).sum()


def top_unseen(predictions, ratings, n):
    return predictions[ratings.isna()].dropna().sort_values(ascending=False).head(n)


def recommend_films(train, user, n):
    matrix = long_to_wide(train)
    mine = matrix.loc[user]
    sims = pd.Series(
        {v: cosine(mine, matrix.loc[v]) for v in matrix.index if v != user}, dtype=float
    )
    totals = votes(matrix, sims**3, 4)
    return top_unseen(totals, mine, n)

"""A right answer to every coding exercise but the capstone, with textbook sums and many guards."""

import statistics

import numpy as np
import pandas as pd

TINY = 1e-12


def ranked(scores, k):
    """Ties go by name."""
    names = sorted(scores, key=lambda name: (-scores[name], name))[:k]
    return pd.Series([scores[name] for name in names], index=names)


def long_to_wide(ratings):
    wide = pd.DataFrame(index=ratings["user"].unique(), columns=ratings["item"].unique())
    for _, row in ratings.iterrows():
        wide.loc[row["user"], row["item"]] = row["rating"]
    return wide


def user_means(matrix):
    return matrix.stack().groupby(level=0).mean()


def sparsity(matrix):
    return matrix.isna().mean().mean()


def centre(matrix):
    return matrix.apply(lambda row: row - row.mean(), axis=1)


def co_rated(matrix, a, b):
    return list((matrix.loc[a] - matrix.loc[b]).dropna().index)


def head_share(ratings, n):
    return ratings["item"].value_counts(normalize=True).iloc[:n].sum()


def jaccard(a, b):
    both = (a + b).count()
    return both / (a.count() + b.count() - both)


def cosine(a, b):
    a, b = a.fillna(0), b.fillna(0)
    return (a / np.linalg.norm(a)).dot(b / np.linalg.norm(b))


def centred_cosine(a, b):
    if a.nunique() == 1 or b.nunique() == 1:
        return np.nan
    return cosine(a - a.mean(), b - b.mean())


def pearson(a, b):
    x, y = pd.concat([a, b], axis=1).dropna().to_numpy().T
    n = len(x)
    bottom = (n * x @ x - x.sum() ** 2) * (n * y @ y - y.sum() ** 2)
    return (n * x @ y - x.sum() * y.sum()) / bottom**0.5 if bottom > TINY else np.nan


def adjusted_cosine(matrix, i, j):
    both = matrix.dropna(subset=[i, j])
    x, y = (both[item] - both.mean(axis=1) for item in (i, j))
    if len(both) < 2 or np.allclose(x, 0) or np.allclose(y, 0):
        return np.nan
    return cosine(x, y)


def candidates(matrix, user, item):
    return set(matrix.drop(user).dropna(subset=item).index)


def top_k(similarities, k):
    return ranked(similarities.dropna().to_dict(), k)


def overlaps(matrix, user):
    flags = matrix.notna().astype(int)
    return (flags @ flags.T)[user].drop(user)


def shrink(similarities, counts, shrinkage):
    return similarities - similarities * shrinkage / (counts + shrinkage - 1)


def above_threshold(similarities, counts, threshold, min_overlap):
    table = pd.DataFrame({"s": similarities, "n": counts})
    return table[table.s.gt(threshold) & table.n.ge(min_overlap)].s.sort_values()


def neighbourhood(matrix, user, item, k):
    others = matrix.loc[list(candidates(matrix, user, item))]
    return top_k(others.corrwith(matrix.loc[user], axis=1), k)


def weighted_average(values, weights):
    return statistics.fmean(values, weights)


def user_based(user_mean, similarities, ratings, neighbour_means):
    shares = np.array(similarities) / (np.abs(similarities).sum() + TINY)
    return user_mean + shares @ ratings - shares @ neighbour_means


def item_based(similarities, ratings):
    weights = similarities.clip(lower=0).fillna(0) * ratings.notna()
    return weights @ ratings.fillna(0) / weights.sum() if weights.sum() > TINY else np.nan


def predict_rating(matrix, user, item, k):
    near, means = neighbourhood(matrix, user, item, k), user_means(matrix)
    step = sum(s * (matrix.loc[v, item] - means[v]) for v, s in near.items())
    return min(5, max(1, means[user] + step / (sum(map(abs, near)) or 1)))


def top_unseen(predictions, ratings, n):
    return top_k(predictions.mask(ratings.notna()), n)


def cold_case(matrix, user, item):
    if matrix.count(axis=1).get(user, 0) == 0:
        return "new user"
    if matrix.count().get(item, 0) == 0:
        return "new item"
    shared = overlaps(matrix, user)[list(candidates(matrix, user, item))]
    return "no overlap" if (shared < 2).all() else "warm"


def damped_means(matrix, damping):
    overall, trust = matrix.stack().mean(), matrix.count() / (matrix.count() + damping)
    return trust * matrix.mean().fillna(0) + (1 - trust) * overall


def baseline(matrix, user, item, damping):
    means, mine = damped_means(matrix, damping), matrix.loc[user].dropna()
    return means[item] + (mine.sum() - means[mine.index].sum()) / (len(mine) + damping)


def with_fallback(prediction, user, item, global_mean, user_bias, item_bias):
    if pd.notna(prediction):
        return prediction
    return global_mean + (dict(user_bias).get(user) or 0) + (dict(item_bias).get(item) or 0)


def genre_neighbours(genres, item, k):
    sets = genres.str.split("|").map(set).to_dict()
    mine = sets.pop(item)
    return ranked({i: 1 - len(mine ^ s) / len(mine | s) for i, s in sets.items()}, k)


def split_latest(ratings, n):
    latest = ratings["timestamp"].rank(method="first", ascending=False) <= n
    return ratings[~latest], ratings[latest]


def rmse(actual, predicted):
    known = predicted.notna()
    return np.linalg.norm(actual[known] - predicted[known]) / known.sum() ** 0.5


def coverage(predicted):
    return 1 - predicted.isna().sum() / len(predicted)


def held_out_error(train, test):
    means, overall = dict(train.groupby("item").rating.mean()), train.rating.mean()
    guesses = np.array([means.get(item, overall) for item in test["item"]])
    return np.mean((guesses - test.rating) ** 2) ** 0.5


def choose_k(errors):
    place = np.argmin(errors["validation"])
    return errors.index[place], errors["test"].iloc[place]


def ndcg(recommended, relevant, n):
    hits = [recommended.index(item) for item in relevant if item in recommended[:n]]
    best = range(min(n, len(relevant)))
    return sum(1 / np.log(p + 2) for p in hits) / sum(1 / np.log(p + 2) for p in best)


def votes(matrix, similarities, like):
    positive = similarities[similarities > 0]
    return matrix.apply(lambda stars: positive[stars[positive.index] >= like].sum())


def bought_together(purchases, item, k):
    once = purchases.drop_duplicates()
    buyers = once["item"].value_counts()
    both = once[once["user"].isin(once["user"][once["item"] == item])]["item"].value_counts()
    return top_k((both / (buyers * buyers[item]) ** 0.5).fillna(0).drop(item), k)

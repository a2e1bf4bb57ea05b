"""A right answer to every coding exercise, in NumPy, other pandas, and what the prompts allow."""

import numpy as np
import pandas as pd

import cflesson as cf


def descending(scores, k):
    scores = scores[~np.isnan(scores)]
    return scores.iloc[np.argsort(-scores.to_numpy())[:k]]


def long_to_wide(ratings):
    return ratings.set_index(["item", "user"])["rating"].unstack("item").iloc[::-1]


def user_means(matrix):
    return pd.Series(np.nanmean(matrix.to_numpy(), axis=1), matrix.index).sort_index()


def sparsity(matrix):
    return np.isnan(matrix.to_numpy()).mean()


def centre(matrix):
    return matrix - np.nanmean(matrix, axis=1, keepdims=True)


def co_rated(matrix, a, b):
    return matrix.loc[[a, b]].dropna(axis=1).columns


def head_share(ratings, n):
    return np.sort(np.unique(ratings["item"], return_counts=True)[1])[::-1][:n].sum() / len(ratings)


def jaccard(a, b):
    counts = pd.concat([a, b], axis=1).count(axis=1)
    return np.mean(counts[counts > 0] == 2)


def cosine(a, b):
    x, y = np.nan_to_num(a.sort_index()), np.nan_to_num(b.sort_index())
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)


def centred_cosine(a, b):
    return cf.cosine(a - a.mean(), b - b.mean())


def pearson(a, b):
    return a.corr(b)


def adjusted_cosine(matrix, i, j):
    centred = centre(matrix)
    return cf.cosine_shared(centred[i], centred[j])


def candidates(matrix, user, item):
    return matrix.index.to_numpy()[matrix[item].notna() & (matrix.index != user)]


def top_k(similarities, k):
    return descending(similarities, k)


def overlaps(matrix, user):
    return matrix.loc[:, matrix.loc[user].notna()].count(axis=1).drop(user).astype("Int64")


def shrink(similarities, counts, shrinkage):
    return similarities / (1 + shrinkage / (counts - 1))


def above_threshold(similarities, counts, threshold, min_overlap):
    return similarities.where(similarities > threshold).where(counts >= min_overlap).dropna()


def neighbourhood(matrix, user, item, k):
    others = candidates(matrix, user, item)
    return descending(
        pd.Series({v: cf.pearson(matrix.loc[user], matrix.loc[v]) for v in others}), k
    )


def weighted_average(values, weights):
    return np.average(values, weights=weights)


def user_based(user_mean, similarities, ratings, neighbour_means):
    deviations = np.subtract(ratings, neighbour_means)
    return user_mean + np.dot(similarities, deviations) / np.linalg.norm(similarities, 1)


def item_based(similarities, ratings):
    table = pd.DataFrame({"s": similarities, "r": ratings}).dropna().query("s > 0")
    return np.average(table.r, weights=table.s) if len(table) else pd.NA


def predict_rating(matrix, user, item, k):
    near, means = neighbourhood(matrix, user, item, k), matrix.mean(axis=1)
    if near.empty:
        return means[user]
    rating = cf.predict_user_based(means[user], near, matrix[item][near.index], means[near.index])
    return np.clip(rating, 1, 5)


def top_unseen(predictions, ratings, n):
    return descending(predictions.drop(ratings.dropna().index), n)


def cold_case(matrix, user, item):
    known = matrix.dropna(how="all").dropna(how="all", axis=1).notna().astype(int)
    if user not in known.index:
        return "new user"
    if item not in known:
        return "new item"
    return np.where((known @ known.loc[user] * known[item] > 1).any(), "warm", "no overlap")


def damped_means(matrix, damping):
    overall = np.nanmean(matrix)
    return overall + (matrix - overall).sum() / (matrix.notna().sum() + damping)


def baseline(matrix, user, item, damping):
    residuals = matrix - damped_means(matrix, damping)
    users = residuals.sum(axis=1) / (residuals.count(axis=1) + damping)
    return damped_means(matrix, damping)[item] + users[user]


def with_fallback(prediction, user, item, global_mean, user_bias, item_bias):
    known = [global_mean, *user_bias.reindex([user]), *item_bias.reindex([item])]
    return np.nansum(known) if pd.isna(prediction) else prediction


def genre_neighbours(genres, item, k):
    flags = genres.str.get_dummies()
    both = flags @ flags.loc[item]
    return descending((both / (flags.sum(axis=1) + both[item] - both)).drop(item), k)


def split_latest(ratings, n):
    test = ratings.nlargest(n, "timestamp")
    return ratings.drop(test.index), test.reset_index(drop=True)


def rmse(actual, predicted):
    return np.sqrt(np.nanmean(np.square(actual.to_numpy() - predicted.to_numpy())))


def coverage(predicted):
    return predicted.count() / predicted.size


def held_out_error(train, test):
    means = train.pivot_table(index="item", values="rating").reset_index()
    joined = test.merge(means, on="item", how="left").fillna(train["rating"].mean())
    return cf.rmse(joined["rating_x"], joined["rating_y"])


def choose_k(errors):
    row = errors.sort_values("validation").iloc[0]
    return row.name, row["test"]


def ndcg(recommended, relevant, n):
    discounts = 1 / np.log2(np.arange(2, n + 2))
    hits = np.isin(recommended[:n], list(relevant))
    return discounts[: len(hits)] @ hits / discounts[: len(relevant)].sum()


def votes(matrix, similarities, like):
    return similarities.reindex(matrix.index).fillna(0).clip(0) @ matrix.ge(like).astype(int)


def bought_together(purchases, item, k):
    flags = purchases.assign(one=1).pivot_table("one", "user", "item", fill_value=0)
    unit = flags / np.linalg.norm(flags, axis=0)
    return descending((unit.T @ unit)[item].drop(item), k)


def my_predictor(train, pairs):
    base, matrix = cf.Baseline().fit(train), cf.rating_matrix(train)
    alike = cf.similarity_matrix(train, measure="adjusted_cosine", between="items").clip(0)
    weights = alike.loc[pairs["item"], matrix.columns].to_numpy() ** 2
    mine = matrix.loc[pairs["user"]].to_numpy()
    averages = np.nansum(weights * mine, axis=1) / np.nansum(weights * (mine > 0), axis=1)
    return pd.Series(averages).fillna(base.predict_many(pairs))

"""A right answer to every coding exercise, in loops, dicts and lists."""

import math

import pandas as pd


def rated(series):
    return {label: value for label, value in series.items() if not math.isnan(value)}


def rows(matrix):
    return {user: rated(row) for user, row in matrix.iterrows()}


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def angle(top, xs, ys):
    bottom = math.sqrt(sum(x * x for x in xs) * sum(y * y for y in ys))
    return top / bottom if bottom else float("nan")


def best(scores, k):
    """Ties go the other way from pandas'."""
    return dict(sorted(scores.items(), key=lambda pair: pair[1])[::-1][:k])


def long_to_wide(ratings):
    columns = {}
    for row in ratings.itertuples():
        columns.setdefault(row.item, {})[row.user] = row.rating
    return pd.DataFrame(columns)


def user_means(matrix):
    return {user: mean(row.values()) for user, row in rows(matrix).items()}


def sparsity(matrix):
    return 1 - sum(map(len, rows(matrix).values())) / (len(matrix) * len(matrix.columns))


def centre(matrix):
    result = matrix.copy()
    for user, average in user_means(matrix).items():
        for item in matrix.columns:
            result.loc[user, item] -= average
    return result


def co_rated(matrix, a, b):
    return [item for item in rated(matrix.loc[a]) if item in rated(matrix.loc[b])]


def head_share(ratings, n):
    items = list(ratings["item"])
    return sum(sorted(map(items.count, set(items)))[-n:]) / len(items)


def jaccard(a, b):
    a, b = set(rated(a)), set(rated(b))
    return len(a & b) / len(a | b)


def cosine(a, b):
    a, b = rated(a), rated(b)
    return angle(sum(a[item] * b[item] for item in a if item in b), a.values(), b.values())


def centred_cosine(a, b):
    return cosine(a - mean(rated(a).values()), b - mean(rated(b).values()))


def pearson(a, b):
    shared = [item for item in rated(a) if item in rated(b)]
    return centred_cosine(a[shared], b[shared]) if len(shared) > 1 else math.nan


def adjusted_cosine(matrix, i, j):
    both = [row for row in rows(matrix).values() if i in row and j in row]
    xs, ys = ([row[item] - mean(row.values()) for row in both] for item in (i, j))
    top = sum(x * y for x, y in zip(xs, ys, strict=True))
    return angle(top, xs, ys) if len(both) > 1 else math.nan


def candidates(matrix, user, item):
    return [other for other in rated(matrix[item]) if other != user]


def top_k(similarities, k):
    return best(rated(similarities), k)


def overlaps(matrix, user):
    return {other: len(co_rated(matrix, user, other)) for other in matrix.index if other != user}


def shrink(similarities, counts, shrinkage):
    return {v: s * (counts[v] - 1) / (counts[v] - 1 + shrinkage) for v, s in similarities.items()}


def above_threshold(similarities, counts, threshold, min_overlap):
    return {v: s for v, s in similarities.items() if s > threshold and counts[v] >= min_overlap}


def neighbourhood(matrix, user, item, k):
    scores = {v: pearson(matrix.loc[user], matrix.loc[v]) for v in candidates(matrix, user, item)}
    return best(rated(scores), k)


def weighted_average(values, weights):
    total = 0
    for place in range(len(values)):
        total += values[place] * weights[place] / sum(weights)
    return total


def user_based(user_mean, similarities, ratings, neighbour_means):
    terms = zip(similarities, ratings, neighbour_means, strict=True)
    return user_mean + sum(s * (r - m) for s, r, m in terms) / sum(map(abs, similarities))


def item_based(similarities, ratings):
    used = [item for item in rated(ratings) if similarities[item] > 0]
    if not used:
        return math.nan
    return weighted_average([ratings[j] for j in used], [similarities[j] for j in used])


def predict_rating(matrix, user, item, k):
    near, means = neighbourhood(matrix, user, item, k), user_means(matrix)
    if not near:
        return means[user]
    given = [matrix.loc[v, item] for v in near]
    return max(1, min(5, user_based(means[user], near.values(), given, [means[v] for v in near])))


def top_unseen(predictions, ratings, n):
    return best({i: p for i, p in rated(predictions).items() if i not in rated(ratings)}, n)


def cold_case(matrix, user, item):
    table = rows(matrix)
    raters = [row for row in table.values() if item in row]
    if not table.get(user):
        return "new user"
    if not raters:
        return "new item"
    return "warm" if any(len(row.keys() & table[user]) > 1 for row in raters) else "no overlap"


def damped_means(matrix, damping):
    overall = mean(r for row in rows(matrix).values() for r in row.values())
    columns = rows(matrix.T).items()
    return {i: (sum(c.values()) + damping * overall) / (len(c) + damping) for i, c in columns}


def baseline(matrix, user, item, damping):
    means, mine = damped_means(matrix, damping), rated(matrix.loc[user])
    return means[item] + sum(r - means[i] for i, r in mine.items()) / (len(mine) + damping)


def with_fallback(prediction, user, item, global_mean, user_bias, item_bias):
    if prediction == prediction:
        return prediction
    for label, biases in (user, user_bias), (item, item_bias):
        if label in biases:
            global_mean += biases[label]
    return global_mean


def genre_neighbours(genres, item, k):
    def score(other):
        a, b = genres[item].split("|"), genres[other].split("|")
        return sum(genre in b for genre in a) / len(set(a + b))

    return best({other: score(other) for other in genres.index if other != item}, k)


def split_latest(ratings, n):
    records = sorted(ratings.to_dict("records"), key=lambda row: -row["timestamp"])
    return [pd.DataFrame(records[n:]), pd.DataFrame(records[:n])]


def rmse(actual, predicted):
    return mean((p - actual[label]) ** 2 for label, p in rated(predicted).items()) ** 0.5


def coverage(predicted):
    return len(rated(predicted)) / len(predicted)


def held_out_error(train, test):
    def predict(item):
        return mean([row.rating for row in train.itertuples() if row.item == item] or train.rating)

    return mean((predict(row.item) - row.rating) ** 2 for row in test.itertuples()) ** 0.5


def choose_k(errors):
    k = min(errors.index, key=lambda k: errors.loc[k, "validation"])
    return [int(k), errors.loc[k, "test"]]


def ndcg(recommended, relevant, n):
    def gain(items):
        return sum((item in relevant) / math.log(r + 2, 2) for r, item in enumerate(items[:n]))

    return gain(recommended) / gain(list(relevant))


def votes(matrix, similarities, like):
    totals = dict.fromkeys(matrix.columns, 0)
    for neighbour, similarity in similarities.items():
        for item, rating in rated(matrix.loc[neighbour]).items():
            if similarity > 0 and rating >= like:
                totals[item] += similarity
    return totals


def bought_together(purchases, item, k):
    buyers = {name: set(group["user"]) for name, group in purchases.groupby("item")}
    mine = buyers.pop(item)
    return best({i: len(mine & b) / math.sqrt(len(mine) * len(b)) for i, b in buyers.items()}, k)


def my_predictor(train, pairs):
    matrix = long_to_wide(train)
    alike, means, predictions = matrix.T.corr(), user_means(matrix), []
    for user, item in zip(pairs["user"], pairs["item"], strict=True):
        given = rated(matrix[item])
        near = best({v: s for v, s in rated(alike[user]).items() if v in given}, 10)
        terms = near.values(), [given[v] for v in near], [means[v] for v in near]
        predictions.append(user_based(means[user], *terms))
    return predictions

"""Right answers to the exercises of lesson 08, with loops where they are allowed."""

import math

import numpy as np
import pandas as pd


def unit(column):
    column = column.fillna(0)
    length = math.hypot(*column)
    return column / length if length else column


def predict_from_items(matrix, user, item):
    top = bottom = 0
    for other, rating in matrix.loc[user].items():
        weight = unit(matrix[item]).dot(unit(matrix[other]))
        if other != item and pd.notna(rating) and weight > 0:
            top, bottom = top + weight * rating, bottom + weight
    return top / bottom if bottom else math.nan


def predict_from_centred_items(matrix, user, item):
    centred = matrix.apply(lambda column: column - column.mean())
    top = bottom = 0
    for other, gap in centred.loc[user].dropna().items():
        if other != item:
            weight = unit(centred[item]).dot(unit(centred[other]))
            top, bottom = top + weight * gap, bottom + abs(weight)
    return matrix[item].mean() + (top / bottom if bottom else 0)


def all_shared_cosines(matrix):
    values = matrix.to_numpy()
    filled = np.nan_to_num(values)
    lengths = np.sqrt(np.einsum("ui,uj->ij", filled**2, 1.0 - np.isnan(values)))
    return pd.DataFrame(filled.T.dot(filled) / lengths / lengths.T, matrix.columns, matrix.columns)


def pruned_model(similarities, k):
    result = pd.DataFrame(0.0, similarities.index, similarities.columns)
    for item, row in similarities.iterrows():
        others = row.drop(item)
        for other in sorted(others.index[others > 0], key=lambda name: -row[name])[:k]:
            result.loc[item, other] = row[other]
    return result


def suspect_profiles(similarities, k, threshold):
    means = {
        user: row.drop(user).dropna().nlargest(k).mean() for user, row in similarities.iterrows()
    }
    return pd.Series({user: mean for user, mean in means.items() if mean > threshold}, dtype=float)

"""The numbers that the course quotes, and those in the docstrings."""

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys import long_ratings

BLANK = ("Carla", "Satin Chemise")


def test_the_fitting_room_keeps_its_order_and_means(room):
    matrix = cf.rating_matrix(room.sample(frac=1, random_state=1))
    assert list(matrix.index) == ["Alice", "Brenda", "Dana", "Carla"]
    assert list(matrix.columns) == ["Linen Shirt", "Wool Jumper", "Satin Chemise", "Denim Jacket"]
    assert matrix.mean(axis=1).round(3).tolist() == [4.333, 2.5, 4.667, 4]


@pytest.mark.parametrize(
    ("measure", "similarities", "neighbours", "rating"),
    [
        ("pearson", [1, -0.866, -1], ["Alice", "Brenda"], 3.589),
        ("pearson_overall", [0.447, -0.816, -0.894], ["Alice", "Brenda"], 3.559),
        ("centred_cosine", [0.289, -0.707, -0.577], ["Alice", "Dana"], 3.667),
    ],
)
def test_the_three_pearsons_differ(room, measure, similarities, neighbours, rating):
    matrix, others = cf.rating_matrix(room), ["Alice", "Brenda", "Dana"]
    one_by_one = [getattr(cf, measure)(matrix.loc["Carla"], matrix.loc[name]) for name in others]
    assert np.round(one_by_one, 3).tolist() == similarities
    assert (
        cf.similarity_matrix(room, measure).loc["Carla", others].round(3).tolist() == similarities
    )
    why = cf.UserKNN(k=2, similarity=measure, scale=(1, 5)).fit(room).explain(*BLANK)
    assert why.neighbours["neighbour"].tolist() == neighbours
    assert round(why.rating, 3) == rating


@pytest.mark.parametrize(
    ("model", "rating"),
    [
        (cf.UserKNN(k=1), 3.667),
        (cf.UserKNN(k=2, positive_only=True), 3.667),
        (cf.UserKNN(k=3), 3.616),
        (cf.ItemKNN(k=2), 3),
    ],
    ids=repr,
)
def test_other_neighbourhoods(room, model, rating):
    assert round(model.fit(room).predict(*BLANK), 3) == rating


def test_the_bare_item_formula_leaves_the_scale(room):
    own = cf.rating_matrix(room).loc["Carla"].dropna()
    alike = cf.similarity_matrix(room, "adjusted_cosine", "items")["Satin Chemise"]
    nearest = alike[own.index].nlargest(2)
    assert round(cf.predict_item_based(nearest, own[nearest.index]), 2) == 0.42


def test_blade_runner():
    by_users = cf.predict_user_based(3.5, [0.9, 0.8, 0.5], [5, 4, 3], [4.0, 3.2, 3.8])
    assert by_users == pytest.approx(3.5 + 1.14 / 2.2)
    assert cf.predict_item_based([0.95, 0.88, 0.70], [5, 4, 4]) == pytest.approx(11.07 / 2.53)


def test_the_textbook_table():
    rows = [[5, 3, 4, 4, None], [3, 1, 2, 3, 3], [4, 3, 4, 3, 5], [3, 3, 1, 5, 4], [1, 5, 5, 2, 1]]
    ratings = long_ratings(pd.DataFrame(rows))
    assert cf.similarity_matrix(ratings).loc[0, 1:].round(4).tolist() == [
        0.8528,
        0.7071,
        0,
        -0.7921,
    ]
    assert round(cf.UserKNN(k=2).fit(ratings).predict(0, 4), 3) == 4.872

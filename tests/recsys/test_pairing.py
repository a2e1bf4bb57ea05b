"""Labelled arguments are paired by label, or refused."""

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson import recsys

ABC = pd.Series({"a": 1.0, "b": 2.0, "c": 3.0})
CAB = pd.Series({"c": 5.0, "a": 1.0, "b": 4.0})
PAIRED = {
    "rmse": (recsys.rmse, (8 / 3) ** 0.5),
    "mae": (recsys.mae, 4 / 3),
    "item-based": (recsys.predict_item_based, 4),
    "user-based": (lambda a, b: recsys.predict_user_based(1, a, b, a), 1 + 10 / 6),
}


@pytest.mark.parametrize(("function", "right"), PAIRED.values(), ids=PAIRED)
def test_order_does_not_matter_and_other_labels_are_refused(function, right):
    assert function(ABC, CAB) == function(ABC.to_dict(), CAB.to_dict()) == pytest.approx(right)
    for other in (
        CAB.rename({"a": "d"}),
        CAB[:2],
        CAB.reset_index(drop=True),
        CAB.iloc[[0, 1, 2, 2]],
    ):
        with pytest.raises(ValueError, match=r"paired by label.*to_numpy"):
            function(ABC, other)
    assert function(ABC.to_numpy(), CAB.sort_index().to_numpy()) == pytest.approx(right)


def test_a_list_cannot_follow_two_orders():
    with pytest.raises(ValueError, match="ratings has no labels"):
        cf.predict_user_based(3, ABC, [1, 2, 3], CAB)


def test_elementwise_formulas_go_by_label():
    assert recsys.shrink(ABC, CAB, 1).to_dict() == pytest.approx({"a": 0, "b": 1.5, "c": 2.4})
    assert recsys.damped_mean(CAB, ABC, 0, 1).to_dict() == {"a": 0.5, "b": 4 / 3, "c": 1.25}


LISTS = {
    "scores": (pd.Series([4.5, 4.0, 3.0], ["x", "y", "z"]), "y"),
    "whole scores": (pd.Series([5, 4, 3], ["x", "y", "z"]), "y"),
    "numbered items": (pd.Series([4.5, 4.0, 3.0], [30, 4, 3]), 4),
    "counts": (pd.Series([7, 7, 7, 3, 3, 2], name="item").value_counts(), 3),
    "a blank score": (pd.Series([np.nan, 4.5, 4.0], ["w", "x", "y"]), "y"),
    "a mask": (pd.Series([False, True, True], ["w", "x", "y"]), "y"),
    "items": (pd.Series(["x", "y", "z"]), "y"),
    "ids": (pd.Series([1, 0, 2]), 0),
    "a column of ids": (pd.Series([9, 5, 2], [5, 8, 9], name="movieId"), 5),
    "a table by item": (pd.DataFrame({"score": [2, 1]}, pd.Index([5, 6], name="item")), 6),
}


@pytest.mark.parametrize(("ranked", "second"), LISTS.values(), ids=LISTS)
def test_a_series_is_a_list_of_its_items(ranked, second):
    assert cf.precision_at(ranked, [second], n=2) == cf.precision_at([second], ranked, n=2) == 0.5
    assert cf.ndcg_at(ranked, [second]) == pytest.approx(1 / np.log2(3))


def test_a_series_that_reads_two_ways_is_refused():
    with pytest.raises(ValueError, match=r"\.index.*\.tolist"):
        cf.precision_at(pd.Series([5, 4], [4, 9]), [4])


def test_an_id_under_two_types_is_refused():
    with pytest.raises(ValueError, match="both 7 and '7'"):
        cf.precision_at([7], ["7"])
    with pytest.raises(ValueError, match="both 7 and '7'"):
        cf.jaccard({7: 1}, {"7": 1})


def test_a_ranked_series_names_the_items_to_predict(room):
    ranked = pd.Series({"Satin Chemise": 4.5})
    assert cf.UserKNN().fit(room).predict_for({}, ranked).index.tolist() == ["Satin Chemise"]

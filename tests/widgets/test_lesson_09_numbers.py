"""Lesson 09's explorers and solutions, against the library and against the lesson's claims."""

import re

import pandas as pd
import pytest
from pytest import approx

import cflesson as cf
from cflesson.course.l09_learning_the_weights.e1_weights_for_item import weights_for_item
from cflesson.course.l09_learning_the_weights.e2_ease_weights import ease_weights


def results(explorer):
    """The number that ends each of its sums."""
    return [float(re.search(r"= ([\d.]+)%?$", text)[1]) for text in explorer.scene.sums.values()]


def club(films):
    table = pd.DataFrame({f"Rocky {n}": [1] * 4 + [0] * 4 for n in range(films)}, dtype=float)
    return table.assign(
        Jaws=[1] * 2 + [0] * 6, Coco=[0] * 4 + [1] * 4, Brave=[0] * 4 + [1, 1, 1, 0]
    )


@pytest.mark.parametrize(("films", "penalty"), [(1, 1), (3, 1), (2, 10), (6, 50)])
def test_the_sequels_scores_are_those_of_a_regression_on_the_whole_table(films, penalty):
    explorer, table = cf.explorers.sequels(), club(films)
    explorer.inputs[0].value, explorer.inputs[1].value = films, penalty
    seen = table.columns.drop(["Jaws", "Brave"])
    expected = [
        sum(cf.cosine(table[film], table["Jaws"]) for film in seen),
        *(weights_for_item(table, film, penalty)[seen].sum() for film in ("Jaws", "Brave")),
    ]
    assert results(explorer) == approx(expected, abs=6e-4)


@pytest.mark.parametrize(
    ("films", "penalty", "by_cosines", "learnt"),
    [
        (1, 1, "Brave", "Brave"),
        (2, 1, "Jaws", "Brave"),
        (6, 1, "Jaws", "Brave"),
        (3, 10, "Jaws", "Jaws"),
        (3, 5, "Jaws", "Jaws"),
    ],
)
def test_which_film_each_method_puts_first(films, penalty, by_cosines, learnt):
    explorer = cf.explorers.sequels()
    explorer.inputs[0].value, explorer.inputs[1].value = films, penalty
    assert re.findall(r"put (\w+) first", explorer.scene.remark) == [by_cosines, learnt]


def test_the_error_only_rises_and_the_lists_are_best_at_300(stops):
    explorer, seen = cf.explorers.penalty(), {}
    for penalty in stops(explorer.inputs[0]):
        explorer.inputs[0].value = penalty
        seen[penalty] = results(explorer)
    errors, ndcg = pd.DataFrame(seen).T[0], pd.DataFrame(seen).T[1]
    assert errors.is_monotonic_increasing
    assert (ndcg.idxmax(), ndcg[1], ndcg[300], ndcg[10_000]) == (300, 0.101, 0.179, 0.143)
    assert "as good as those by cosines, which score 0.143" in explorer.scene.remark


def test_the_penalty_explorers_ndcg_is_the_librarys():
    fitting, validation = cf.random_split(cf.random_split(cf.datasets.movielens())[0])
    common = fitting[fitting.groupby("item")["item"].transform("size") >= 30]
    scores = cf.compare({"EASE": cf.EASE(penalty=300)}, common, validation, relevant_from=4)
    explorer = cf.explorers.penalty()
    explorer.inputs[0].value = 300
    assert results(explorer)[1] == approx(scores.loc["EASE", "ndcg@10"], abs=1e-3)


def test_the_five_lines_give_the_librarys_scores():
    ratings = cf.datasets.synthetic()
    matrix = cf.rating_matrix(ratings)
    user = matrix.index[0]
    expected = ease_weights(matrix, 20)[matrix.loc[user].notna()].sum()
    found = cf.EASE(penalty=20).fit(ratings).recommend(user).set_index("item")["score"]
    assert found.to_numpy() == approx(expected[found.index].to_numpy(), abs=1e-4)

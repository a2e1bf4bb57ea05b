"""The fast engine gives what the written-out formulas give."""

import doctest

import numpy as np
import pytest

import cflesson as cf
from cflesson.recsys import formulas


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("kind", "written_out"),
    [(cf.UserKNN, formulas.predict_by_users), (cf.ItemKNN, formulas.predict_by_items)],
)
def test_the_models_predict_as_the_plain_predictors_do(drawn, every_pair, kind, written_out, seed):
    ratings, k = drawn(seed), [1, 2, 40][seed % 3]
    matrix = cf.rating_matrix(ratings)
    pairs = every_pair(ratings).query("user != 1000 and item != 'new'").sample(15, random_state=0)
    fast = kind(k=k).fit(ratings).predict_details(pairs)
    plain = [written_out(matrix, user, item, k) for user, item in pairs.to_numpy()]
    np.testing.assert_allclose(fast["unclipped"].where(fast["fallback"].isna()), plain, atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_the_measures_that_need_the_whole_table(drawn, seed):
    ratings = drawn(seed)
    matrix = cf.rating_matrix(ratings)
    baselines = cf.Baseline().fit(ratings).predict_details(ratings)["unclipped"]
    usual, means = cf.rating_matrix(ratings.assign(rating=baselines)), matrix.mean(axis="columns")
    a = matrix.columns[0]
    plain = {
        "adjusted_cosine": [formulas.adjusted_cosine(matrix[a], matrix[b], means) for b in matrix],
        "pearson_baseline": [
            formulas.pearson_baseline(matrix[a], matrix[b], usual[a], usual[b]) for b in matrix
        ],
    }
    for measure, expected in plain.items():
        fast = cf.similarity_matrix(ratings, measure, "items")[a]
        np.testing.assert_allclose(fast, expected, atol=1e-9)


def test_the_examples_run():
    failed, attempted = doctest.testmod(formulas, extraglobs={"cf": cf})
    assert attempted
    assert not failed

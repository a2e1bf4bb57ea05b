import math

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys import MEASURES

PAIRWISE = ["pearson", "pearson_overall", "centred_cosine", "cosine", "cosine_shared", "jaccard"]


@pytest.mark.parametrize("between", ["users", "items"])
@pytest.mark.parametrize("measure", MEASURES)
def test_every_measure_equals_its_definition(naive, drawn, measure, between):
    for seed in range(8):
        ratings, options = drawn(seed), {"min_overlap": seed % 4, "shrinkage": seed % 3}
        found, plain = cf.similarity_matrix(ratings, measure, between, **options), naive(ratings)
        expected = [
            [plain.similarity(between, a, b, measure, **options) for b in found] for a in found
        ]
        np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("measure", PAIRWISE)
def test_two_series_are_paired_by_label(drawn, measure):
    for seed in range(4):
        matrix, expected = cf.rating_matrix(drawn(seed)), cf.similarity_matrix(drawn(seed), measure)
        first = matrix.iloc[0].dropna()
        found = [getattr(cf, measure)(first, row[::-1]) for _, row in matrix.iterrows()]
        np.testing.assert_allclose(found, expected.iloc[0], atol=1e-9)


@pytest.mark.parametrize("measure", ["pearson", "pearson_overall", "centred_cosine"])
@pytest.mark.parametrize("level", [3, 0.7, 1e6 + 0.1])
def test_a_constant_rater_has_no_similarity(written, measure, level):
    ratings = written(f"u: a={level} b={level} c={level}; v: a=1 b=5 c=2")
    matrix = cf.rating_matrix(ratings)
    assert math.isnan(cf.similarity_matrix(ratings, measure).loc["u", "v"])
    assert math.isnan(getattr(cf, measure)(matrix.loc["u"], matrix.loc["v"]))


def test_being_constant_on_the_shared_items_alone_is_enough(written):
    ratings = written("u: a=0.7 b=0.7 c=0.7 d=5; v: a=1 b=5 c=2")
    assert math.isnan(cf.similarity_matrix(ratings).loc["u", "v"])


def test_with_nothing_shared_only_the_full_length_measures_are_zero():
    a, b = {"w": 1, "x": 2}, {"y": 3, "z": 5}
    found = [getattr(cf, measure)(a, b) for measure in PAIRWISE]
    np.testing.assert_equal(found, [np.nan, np.nan, 0, 0, np.nan, 0])


def test_someone_with_no_ratings():
    nobody, other = pd.Series({"a": np.nan}), pd.Series({"a": 1, "b": 2})
    assert math.isnan(cf.cosine(nobody, other))
    assert cf.jaccard(nobody, other) == 0


def test_sequences_that_cannot_be_paired_are_refused():
    with pytest.raises(ValueError, match=r"a has shape \(2,\), b has shape \(3,\)"):
        cf.pearson([1, 2], [1, 2, 3])
    with pytest.raises(ValueError, match="label a occurs twice"):
        cf.pearson(pd.Series([1, 2], ["a", "a"]), pd.Series({"a": 1}))


def test_a_model_gives_one_row_of_similarities(room):
    row = cf.UserKNN().fit(room).similarities("Carla")
    assert row.round(3).to_dict("list") == {"similarity": [1, -0.866, -1], "shared": [2, 3, 2]}

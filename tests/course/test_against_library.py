"""The exercises' plain solutions and the library were written apart, so each proves the other."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import cflesson as cf
from cflesson.checking.exercise import seeded
from cflesson.course import tables
from cflesson.course.catalogue import installed_course
from cflesson.course.l03_neighbourhood._shared import unambiguous_case

COURSE = installed_course()
seeds = given(seed=st.integers(0, 10**6))
quick = settings(max_examples=20, derandomize=True, deadline=None, database=None)


def solve(name, *arguments):
    return COURSE.exercises[name].solution(*arguments)


def close(value):
    return pytest.approx(value, abs=1e-9, nan_ok=True)


def shop(seed):
    """A matrix, and its ratings in a shuffled order."""
    random = seeded("shop", seed)
    matrix = tables.matrix(random, random.randint(3, 9), random.randint(3, 9), 0.35)
    return matrix, tables.long(random, matrix)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("jaccard", cf.jaccard),
        ("cosine", cf.cosine),
        ("centred_cosine", cf.centred_cosine),
        ("pearson", cf.pearson),
        ("user_based", cf.predict_user_based),
        ("rmse", cf.rmse),
        ("coverage", cf.coverage),
        ("ndcg", cf.ndcg_at),
    ],
)
@quick
@seeds
def test_functions_agree_on_every_case(name, function, seed):
    for case in COURSE.exercises[name].cases(seeded(name, seed)):
        assert function(*case.args) == close(solve(name, *case.args))


@quick
@seeds
def test_the_matrix_and_the_similarities(seed):
    matrix, ratings = shop(seed)
    ours, theirs = solve("long_to_wide", ratings), cf.rating_matrix(ratings)
    pd.testing.assert_frame_equal(ours, theirs, check_like=True)
    a, b = matrix.index[:2]
    for name in "jaccard", "cosine", "centred_cosine", "pearson":
        expected = solve(name, matrix.loc[a], matrix.loc[b])
        assert cf.similarity_matrix(ratings, measure=name).loc[a, b] == close(expected)
    i, j = matrix.columns[:2]
    between_items = cf.similarity_matrix(ratings, measure="adjusted_cosine", between="items")
    assert between_items.loc[i, j] == close(solve("adjusted_cosine", matrix, i, j))


@quick
@seeds
def test_overlaps_and_shrinkage(seed):
    matrix, ratings = shop(seed)
    user = matrix.index[0]
    plain = cf.UserKNN().fit(ratings).similarities(user)
    counts = solve("overlaps", matrix, user)
    assert plain["shared"].to_dict() == counts.to_dict()
    shrunk = cf.similarity_matrix(ratings, shrinkage=7)[user].drop(user)
    assert shrunk.to_dict() == close(solve("shrink", plain["similarity"], counts, 7).to_dict())


@quick
@seeds
def test_the_user_based_prediction_and_its_neighbours(seed):
    random = seeded("users", seed)
    (matrix, user, item), k = unambiguous_case(random, 8, 6), random.randint(1, 7)
    why = cf.UserKNN(k=k, scale=(1, 5)).fit(tables.long(random, matrix)).explain(user, item)
    assert why.rating == close(solve("predict_rating", matrix, user, item, k))
    near = solve("neighbourhood", matrix, user, item, k)
    assert list(why.neighbours["neighbour"]) == list(near.index)


@quick
@seeds
def test_the_item_based_prediction(seed):
    matrix, ratings = shop(seed)
    user, item = tables.a_blank(seeded("items", seed), matrix)
    alike = {j: solve("adjusted_cosine", matrix, item, j) for j in matrix.columns.drop(item)}
    expected = solve("item_based", pd.Series(alike).round(12), matrix.loc[user].drop(item))
    assume(not np.isnan(expected))
    assert cf.ItemKNN().fit(ratings).predict(user, item) == close(expected)


@quick
@seeds
def test_the_baseline_and_the_fallback(seed):
    matrix, ratings = shop(seed)
    user, item = matrix.index[0], matrix.columns[0]
    base, model = cf.Baseline(bias_damping=3).fit(ratings), cf.UserKNN(bias_damping=3).fit(ratings)
    assert base.explain(user, item).unclipped == close(solve("baseline", matrix, user, item, 3))
    damped = base.global_mean + base.item_bias
    assert damped.to_dict() == close(solve("damped_means", matrix, 3).to_dict())
    known = base.global_mean, base.user_bias, base.item_bias
    for pair in (user, "Up"), ("Zoe", item), ("Zoe", "Up"):
        expected = solve("with_fallback", np.nan, *pair, *known)
        assert model.explain(*pair).unclipped == close(expected)


@quick
@seeds
def test_the_votes_behind_a_list(seed):
    matrix, ratings = shop(seed)
    user, model = matrix.index[0], cf.UserKNN(similarity="cosine").fit(ratings)
    expected = solve("votes", matrix, model.similarities(user)["similarity"], np.nanmean(matrix))
    scores = model.recommend(user, n=10).set_index("item")["score"]
    assert scores.to_dict() == close(expected[matrix.loc[user].isna()].to_dict())

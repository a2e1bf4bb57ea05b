import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import random_array

import cflesson as cf
from cflesson.recsys._engine.item_weights import decompose, ease_weights


def written_out(x, penalty):
    inverse = np.linalg.inv(x.T @ x + penalty * np.eye(x.shape[1]))
    weights = -inverse / np.diag(inverse)
    np.fill_diagonal(weights, 0)
    return x @ weights


def all_scores(model, ratings):
    found = model.fit(ratings).recommend_many(ratings["user"], n=10_000)
    return found.pivot(index="user", columns="item", values="score")


@pytest.mark.parametrize("shape", [(30, 50), (50, 30), (5, 6)])
@pytest.mark.parametrize("inputs", ["rated", "liked", "rating", "squared"])
def test_the_scores_are_those_of_the_formula_written_out(shape, inputs):
    ratings = cf.datasets.synthetic(*shape, shape[0] * shape[1] // 3)
    stars = ratings.pivot(index="user", columns="item", values="rating")
    liked = stars >= ratings["rating"].mean()
    x = {"rated": stars.notna(), "liked": liked, "rating": stars, "squared": stars**2}[inputs]
    scores = written_out(x.astype(float).fillna(0).to_numpy(), 7)
    found = all_scores(cf.EASE(penalty=7, inputs=inputs), ratings).reindex_like(stars)
    np.testing.assert_allclose(found, np.where(stars.isna(), scores, np.nan), atol=1e-6)


@pytest.mark.parametrize(("ratings", "least"), [(20_000, 0.9), (2400, 0.97)])
def test_few_eigenvectors_come_near_the_exact_scores_on_dense_and_sparse_tables(ratings, least):
    table = cf.datasets.synthetic(600, 400, ratings)
    exact, near = (all_scores(cf.EASE(rank=rank), table).stack().dropna() for rank in (512, 40))
    assert least < exact.corr(near) < 1 - 1e-9


@pytest.mark.parametrize("rank", [5, 512])
def test_terms_and_weights_add_up_to_the_scores(rank):
    x = random_array((80, 60), density=0.05, format="csr", rng=0)
    weights = ease_weights(decompose(x, rank), np.array([1.0, 10.0]))
    items, scores = np.arange(60), weights.scores(x)
    np.testing.assert_allclose(weights.scores(x[:2]), scores[:2], atol=1e-5)
    np.testing.assert_allclose(x @ weights.between(items, items), scores, atol=1e-5)
    terms = weights.terms(x, np.tile(items, (80, 1)))
    np.testing.assert_allclose(terms.sum(axis=0), scores, atol=1e-5)


@pytest.mark.parametrize("model", [cf.EASE(inputs="rating"), cf.EASE(rank=1), cf.Recommender()])
@pytest.mark.parametrize("shape", [(1, 1), (1, 400), (400, 1), (20, 20)])
@pytest.mark.parametrize("rating", [0, 3])
def test_a_full_table_of_one_rating_can_be_fitted(model, shape, rating):
    model.fit(cf.recsys.long_ratings(pd.DataFrame(np.full(shape, rating))))
    assert model.recommend(0).empty
    assert np.isfinite(model.recommend_for({0: rating}, n=500)["score"]).sum() == shape[1] - 1


@pytest.mark.parametrize("kind", [cf.EASE, cf.Recommender])
def test_a_pickled_model_gives_the_same_list(kind, split):
    model = kind().fit(split[0])
    assert pickle.loads(pickle.dumps(model)).recommend(1).equals(model.recommend(1))


@pytest.mark.parametrize("option", [{"penalty": 0}, {"inputs": "stars"}, {"rank": 0}])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        cf.EASE(**option)


def test_inputs_too_large_to_square_are_refused(written):
    with pytest.raises(ValueError, match="Scale them down"):
        cf.EASE(inputs="squared").fit(written("u: a=1e60 b=1"))


def test_a_large_dense_table_allows_for_the_eigenvalues_left_out():
    x = random_array((400, 300), density=0.3, format="csr", rng=0)
    spectrum = decompose(x, 20)
    assert spectrum.inputs is None
    assert spectrum.floor == spectrum.values[-1] > 0


def test_with_few_users_and_many_items_lists_made_together_equal_those_made_alone():
    ratings = cf.datasets.synthetic(300, 4000, 9000, seed=1)
    model = cf.EASE(penalty=10).fit(ratings)
    assert model._weights.spectrum.factors
    users = ratings["user"].unique()
    many = model.recommend_many(users)
    for user in users[[0, 150, -1]]:
        alone = model.recommend(user)["score"]
        np.testing.assert_allclose(many.loc[many["user"] == user, "score"], alone)

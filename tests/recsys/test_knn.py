import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys import MEASURES
from cflesson.recsys._engine import blocks


def any_model(seed):
    rng = random.Random(seed)
    return rng.choice([cf.UserKNN, cf.ItemKNN])(
        k=rng.choice([1, 2, 3, 40]),
        similarity=list(MEASURES)[seed % len(MEASURES)],
        centre=rng.choice(["none", "mean", "baseline"]),
        positive_only=rng.random() < 0.4,
        min_overlap=rng.choice([0, 0, 3]),
        shrinkage=rng.choice([0, 0, 10]),
        damping=rng.choice([0, 0, 0.5]),
        bias_damping=rng.choice([0, 5]),
    )


@pytest.mark.parametrize("seed", range(96))
def test_predictions_equal_the_naive_ones(naive, drawn, every_pair, seed):
    ratings, model = drawn(seed), any_model(seed)
    plain, pairs = naive(ratings, model.bias_damping), every_pair(ratings)
    found = model.fit(ratings).predict_details(pairs)
    for (user, item), row in zip(pairs.to_numpy(), found.itertuples(), strict=True):
        expected = plain.predict(model, user, item)
        assert pd.notna(row.fallback) == (expected is None)
        expected = plain.baseline(user, item) if expected is None else expected
        assert row.unclipped == pytest.approx(expected, abs=1e-8)
    assert found["prediction"].equals(
        found["unclipped"].clip(*ratings["rating"].agg(["min", "max"]))
    )


@pytest.mark.parametrize("seed", range(16))
def test_row_order_changes_nothing(drawn, every_pair, seed):
    ratings, pairs = drawn(seed), every_pair(drawn(seed))
    one, other = (
        any_model(seed).fit(ratings),
        any_model(seed).fit(ratings.sample(frac=1, random_state=0)),
    )
    assert one.predict_many(pairs).equals(other.predict_many(pairs[::-1]).sort_index())
    assert one.recommend(pairs["user"][0]).equals(other.recommend(pairs["user"][0]))


@pytest.mark.parametrize("seed", range(16))
def test_predict_predict_many_and_explain_agree(drawn, every_pair, seed):
    model = any_model(seed).fit(drawn(seed))
    pairs = every_pair(drawn(seed)).sample(12, random_state=seed)
    for (user, item), expected in zip(pairs.to_numpy(), model.predict_many(pairs), strict=True):
        why = model.explain(user, item)
        assert model.predict(user, item) == why.rating == expected
        assert [each.estimate for each in why.terms] == (
            [] if why.fallback else [pytest.approx(why.unclipped)]
        )


@pytest.mark.parametrize("model", [cf.UserKNN(), cf.ItemKNN()], ids=repr)
def test_the_size_of_a_block_changes_nothing(split, monkeypatch, model):
    train, test = split
    whole = model.fit(train).predict_many(test), model.recommend_many(test["user"])
    monkeypatch.setattr(blocks, "BLOCK", 1000)
    assert model.predict_many(test).equals(whole[0])
    assert model.recommend_many(test["user"]).equals(whole[1])


def test_nobody_is_their_own_neighbour(written):
    why = cf.UserKNN().fit(written("u: a=5 b=1 x=1; v: a=4 b=2 x=5")).explain("u", "x")
    assert why.neighbours["neighbour"].tolist() == ["v"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_tie_goes_by_label(written, step):
    ratings = written("u: a=5 b=1; v: a=5 b=1 x=5; w: a=5 b=1 x=1")[::step]
    assert cf.UserKNN(k=1).fit(ratings).explain("u", "x").neighbours["neighbour"].tolist() == ["v"]


def test_a_tie_blurred_by_rounding_goes_by_label(written):
    others = (f"v{n}: a={0.1 * n} b={0.2 * n} c={0.7 * n} x=1" for n in range(1, 10))
    model = cf.UserKNN(k=9).fit(written("; ".join(["u: a=1 b=2 c=7", *others])))
    neighbours = model.explain("u", "x").neighbours
    assert neighbours["similarity"].nunique() > 1
    assert neighbours["neighbour"].is_monotonic_increasing


def test_clipping_comes_last(written):
    why = cf.UserKNN().fit(written("u: a=5 b=4; v: a=2 b=1 x=5")).explain("u", "x")
    assert (why.rating, round(why.unclipped, 2)) == (5, 6.83)


def test_the_scale_comes_from_the_ratings_unless_given(written):
    ratings = written("u: a=9 b=8; v: a=8 b=7 x=9")
    assert cf.UserKNN().fit(ratings).predict("u", "x") == 9
    assert cf.UserKNN(scale=(1, 10)).fit(ratings).predict("u", "x") == 9.5
    with pytest.raises(ValueError, match=r"from 7 to 9.*scale=\(1, 5\)"):
        cf.UserKNN(scale=(1, 5)).fit(ratings)


def test_raw_ratings_never_get_a_negative_weight(room):
    why = cf.UserKNN(centre="none").fit(room).explain("Carla", "Satin Chemise")
    assert why.neighbours["neighbour"].tolist() == ["Alice"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"similarity": "person"}, "'pearson', .*'jaccard'"),
        ({"centre": "means"}, "'none', 'mean', 'baseline'"),
        ({"center": "mean"}, "no option 'center'.*k, similarity, centre"),
        ({"k": 0}, "k must be"),
        ({"k": 2.5}, "k must be"),
        ({"shrinkage": -1}, "shrinkage must be"),
        ({"damping": np.nan}, "damping must be"),
        ({"positive_only": "no"}, "True or False"),
        ({"scale": (5, 1)}, "lowest, highest"),
    ],
    ids=str,
)
def test_a_bad_option_is_refused_with_the_choices(option, message):
    with pytest.raises((TypeError, ValueError), match=message):
        cf.ItemKNN(**option)


def test_many_users_with_one_rating_each_take_little_memory():
    users = np.arange(150_000)
    ratings = pd.DataFrame({"user": users, "item": users % 1000, "rating": users % 5 + 1})
    tracemalloc.start()
    try:
        model = cf.UserKNN().fit(ratings)
        assert set(model.fallbacks(ratings[:200])) == {"no neighbours"}
        assert len(model.recommend(7)) == 10
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()

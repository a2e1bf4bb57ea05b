"""What holds for every model."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.base

import cflesson as cf


@pytest.fixture(
    params=["UserKNN", "ItemKNN", "Recommender", "EASE", "Baseline", "MostPopular", "GlobalMean"]
)
def model(request):
    return getattr(cf, request.param)()


def test_an_id_of_another_type_is_an_error(model):
    model.fit(pd.DataFrame({"user": [1, 2], "item": ["30", "31"], "rating": [4, 5]}))
    with pytest.raises(TypeError, match=r"user '1' \(str\), but there is 1 \(int\)"):
        model.predict("1", "30")
    with pytest.raises(TypeError, match=r"item 30 \(int\), but there is '30' \(str\)"):
        model.predict_many(pd.DataFrame({"user": [1], "item": [30]}))
    with pytest.raises(TypeError, match="str"):
        model.recommend("1")


def test_a_model_must_be_fitted_first(model):
    with pytest.raises(RuntimeError, match=r"\.fit\(ratings\)"):
        model.predict("a", "b")


def test_predictions_keep_the_index_of_the_pairs(model, room):
    pairs = room.set_axis([9] * len(room))
    assert model.fit(room).predict_many(pairs).index.equals(pairs.index)
    assert model.predict_many(room[:0]).empty
    assert model.recommend_many([]).empty


def test_a_single_rating_is_enough(model, written):
    model.fit(written("u: a=3"))
    assert model.predict("u", "a") == model.predict("v", "b") == 3
    assert model.recommend("u").empty
    assert model.recommend("v")["item"].tolist() == ["a"]


@pytest.mark.parametrize("by", ["evidence", "rating"])
def test_a_list_is_unseen_items_best_first(model, split, by):
    train, _ = split
    top = model.fit(train).recommend(5, n=7, by=by)
    assert list(top.columns) == ["item", "score", "rating", "because"]
    assert len(top) == 7
    assert top["score"].round(9).is_monotonic_decreasing
    assert not top["item"].isin(train.loc[train["user"] == 5, "item"]).any()
    assert top["rating"].tolist() == model.predict_many(top.assign(user=5)).tolist()
    many = model.recommend_many([9, 5, 5, 12345], n=7, by=by)
    assert many.loc[many["user"] == 5, "item"].tolist() == top["item"].tolist()
    assert many["user"].value_counts().to_dict() == {9: 7, 5: 7, 12345: 7}


def test_a_newcomer_is_served_without_changing_the_model(model, split):
    train, test = split
    before = model.fit(train).predict_many(test[:50])
    given = {3: 5, 8: 1, 20: 4, 21: np.nan}
    top = model.recommend_for(given, n=1000)
    assert set(top["item"]) == set(train["item"]) - {3, 8, 20}
    assert top["rating"].tolist() == model.predict_for(given, top["item"]).tolist()
    assert model.recommend_for({}).equals(model.recommend(12345))
    assert model.predict_many(test[:50]).equals(before)


def test_a_fitted_model_can_be_pickled(model, room):
    top = model.fit(room).recommend("Carla")
    assert pickle.loads(pickle.dumps(model)).recommend("Carla").equals(top)


def test_a_newcomer_gets_what_a_known_user_would(room):
    model = cf.UserKNN(k=2).fit(room[room["user"] != "Carla"])
    top = model.recommend_for(cf.rating_matrix(room).loc["Carla"])
    assert top.round(3).to_numpy().tolist() == [
        ["Satin Chemise", 1, 3.589, "liked by similar user Alice"]
    ]


def test_a_misspelt_item_gets_a_suggestion(room):
    with pytest.raises(ValueError, match=r"no item 'linen shirt'\. Did you mean 'Linen Shirt'"):
        cf.UserKNN().fit(room).recommend_for({"linen shirt": 5})


@pytest.mark.parametrize("slip", ["the matrix", "Matrix", "Matrx, The (1999)"])
def test_an_explanation_suggests_the_title_that_was_meant(room, slip):
    model = cf.UserKNN().fit(room.replace({"Denim Jacket": "Matrix, The (1999)"}))
    assert "Did you mean 'Matrix, The (1999)'?" in repr(model.explain("Carla", slip))
    assert "Did you mean" not in repr(model.explain("Zoe", "Heat"))


def test_strangers_fall_back_on_whichever_biases_are_known(room):
    model, base = cf.UserKNN().fit(room), cf.Baseline().fit(room)
    pairs = pd.DataFrame({"user": ["Eve", "Dana", "Eve"], "item": ["Denim Jacket", "Robe", "Robe"]})
    biases = np.array([base.item_bias["Denim Jacket"], base.user_bias["Dana"], 0])
    np.testing.assert_allclose(model.predict_many(pairs), base.global_mean + biases)
    reasons = ["unknown user", "unknown item", "unknown user and item"]
    assert model.fallbacks(pairs).tolist() == reasons
    assert [model.explain(*pair).fallback for pair in pairs.to_numpy()] == reasons


def test_the_baselines_by_hand(written):
    ratings = written("u: a=5 b=3; v: a=4")
    base = cf.Baseline(bias_damping=1).fit(ratings)
    assert base.global_mean == cf.GlobalMean().fit(ratings).predict("u", "a") == 4
    assert base.item_bias.to_dict() == pytest.approx({"a": 1 / 3, "b": -1 / 2})
    assert base.user_bias.to_dict() == pytest.approx({"u": 1 / 18, "v": -1 / 6})
    popular = cf.MostPopular().fit(ratings)
    assert popular.recommend("w")[["item", "score"]].to_numpy().tolist() == [["a", 2], ["b", 1]]
    assert popular.predict("u", "a") == pytest.approx(4 + 1 / 7)


def test_a_model_prints_as_the_call_that_makes_it(room):
    assert repr(cf.ItemKNN(k=2, centre="mean").fit(room)) == "ItemKNN(k=2, centre='mean')"


CHANGES = {
    "k": 1,
    "similarity": "cosine",
    "centre": "baseline",
    "min_overlap": 5,
    "shrinkage": 3,
    "damping": 2,
    "bias_damping": 0,
    "scale": (-9, 9),
    "voters": 2,
    "discount": 0,
}


def test_setting_an_option_gives_the_model_that_was_made_with_it(model, split):
    train, test = split
    model.fit(train)
    for name in sorted(CHANGES.keys() & model.get_params().keys()):
        setattr(model, name, CHANGES[name])
        fresh = model.clone().fit(train)
        assert f"{name}=" in repr(model) == repr(fresh)
        assert model.predict_many(test[:50]).equals(fresh.predict_many(test[:50]))
        assert model.recommend(5).equals(fresh.recommend(5))


@pytest.mark.parametrize("bad", [{"bias_damping": -1}, {"scale": (4, 5)}, {"kk": 1}])
def test_a_refused_change_leaves_the_model_as_it_was(model, room, bad):
    before = repr(model), model.fit(room).predict("Carla", "Satin Chemise")
    with pytest.raises((ValueError, TypeError), match=next(iter(bad))):
        model.set_params(**{"bias_damping": 1} | bad)
    assert (repr(model), model.predict("Carla", "Satin Chemise")) == before


def test_a_clone_has_the_options_and_not_the_ratings(room):
    model = cf.UserKNN(k=2).fit(room)
    assert repr(model.clone().set_params(damping=1)) == "UserKNN(k=2, damping=1)"
    assert model.damping == 0
    with pytest.raises(RuntimeError, match="no ratings yet"):
        model.clone().predict("Carla", "Satin Chemise")


@pytest.mark.parametrize("scale", [None, (1, 5), [0.5, 5], np.array([1, 5])], ids=str)
def test_scikit_learn_clones_a_model(model, room, scale):
    model.set_params(scale=scale, bias_damping=2).fit(room)
    twin = sklearn.base.clone(model)
    assert type(twin) is type(model)
    assert twin.get_params() == model.get_params()
    with pytest.raises(RuntimeError, match="no ratings yet"):
        twin.predict("Carla", "Satin Chemise")
    assert twin.fit(room).predict_many(room).equals(model.predict_many(room))

import numpy as np
import pytest

import cflesson as cf


@pytest.fixture(scope="module")
def fitted(split):
    return cf.Recommender().fit(split[0])


def test_it_reaches_the_quoted_scores_on_movielens():
    table = cf.compare({"ours": cf.Recommender()}, *cf.random_split(cf.datasets.movielens()))
    assert table.loc["ours", "rmse"] < 0.867
    assert table.loc["ours", "ndcg@10"] > 0.26


@pytest.mark.parametrize("seed", range(3))
def test_it_beats_the_baselines_on_ratings_that_it_was_not_tuned_on(seed):
    table = cf.compare(
        {"ours": cf.Recommender()}, *cf.random_split(cf.datasets.synthetic(seed=seed))
    )
    assert table["rmse"].idxmin() == table["ndcg@10"].idxmax() == "ours"


def test_where_neighbours_tell_nothing_it_keeps_to_the_baseline(split):
    random = np.random.RandomState(0)
    train, test = (part.assign(rating=random.randint(1, 6, len(part))) for part in split)
    errors = cf.compare({"ours": cf.Recommender()}, train, test, ranking=False)["rmse"]
    assert errors["ours"] == errors["baseline"]


def test_one_held_back_rating_cannot_turn_the_neighbours_off():
    for seed in range(30):
        assert cf.Recommender().fit(cf.datasets.synthetic(4, 5, 16, seed=seed)).shares.min() > 0


def test_another_scale_and_row_order_give_the_same_answers(split, fitted):
    train, test = split
    moved = cf.Recommender().fit(train.assign(rating=train["rating"] * 25 - 100)[::-1])
    np.testing.assert_allclose(moved.predict_many(test), fitted.predict_many(test) * 25 - 100)
    assert moved.recommend_many(test["user"]).equals(fitted.recommend_many(test["user"]))


def test_it_is_a_blend_of_two_models_with_public_options(split, fitted):
    train, test = split
    options = {"similarity": "pearson_baseline", "centre": "baseline", "positive_only": True}
    options |= {"k": fitted.k, "shrinkage": fitted.shrinkage, "damping": fitted.damping}
    base, *routes = (
        model.fit(train).predict_details(test)["unclipped"]
        for model in (cf.Baseline(), cf.UserKNN(**options), cf.ItemKNN(**options))
    )
    blend = base + sum(
        share * (route - base) for share, route in zip(fitted.shares, routes, strict=True)
    )
    np.testing.assert_allclose(fitted.predict_many(test), blend.clip(1, 5))


def test_the_neighbours_account_for_the_whole_prediction(split, fitted):
    base = cf.Baseline().fit(split[0])
    for user, item in split[1][["user", "item"]][:10].to_numpy():
        why = fitted.explain(user, item)
        assert why.start == pytest.approx(base.explain(user, item).unclipped)
        assert why.start + why.neighbours["pull"].sum() == pytest.approx(why.unclipped)
        assert set(why.neighbours["route"]) == {"users", "items"}


def test_a_newcomer_is_not_sent_after_what_they_hated(written):
    ratings = written("a: gore=5 more=5; b: gore=5 more=4; c: pup=5 kit=5; d: pup=4 kit=3 gore=1")
    model = cf.Recommender().fit(ratings)
    assert model.recommend_for({"gore": 1, "pup": 5})["item"][0] == "kit"
    assert model.recommend_for({"gore": 5, "pup": 1})["item"][0] == "more"


def test_what_everybody_likes_gives_way_to_what_similar_people_like(written):
    crowd = "; ".join(f"u{n}: hit=1" for n in range(10))
    ratings = written(
        f"a: anime=1 hit=1 ghibli=1; b: anime=1 hit=1 ghibli=1; c: anime=1 hit=1; {crowd}"
    )
    top = cf.Recommender().fit(ratings).recommend_for({"anime": 1})
    assert top["item"].tolist() == ["ghibli", "hit"]


def test_on_very_sparse_ratings_its_lists_keep_up_with_the_most_popular():
    split = cf.random_split(cf.datasets.synthetic(1500, 2500, 15_000, seed=5))
    ndcg = cf.compare({"ours": cf.Recommender()}, *split)["ndcg@10"]
    assert ndcg["ours"] >= ndcg[["baseline", "most popular"]].max()


def test_someone_who_disliked_an_item_is_not_counted_as_its_fan(written):
    ratings = written("u: a=5 b=4; v: a=5 x=5 y=1; w: a=4 b=5 x=2; z: b=5 x=2")
    top = cf.Recommender().fit(ratings).recommend("u").set_index("item")
    assert top.loc["x", "because"] == "1 similar user voted for it; you liked a"

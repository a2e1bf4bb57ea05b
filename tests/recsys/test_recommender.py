import re

import numpy as np
import pandas as pd
import pytest

import cflesson as cf


@pytest.fixture(scope="module")
def fitted(split):
    return cf.Recommender().fit(split[0])


def test_it_reaches_the_quoted_scores_on_movielens():
    table = cf.compare({"ours": cf.Recommender()}, *cf.random_split(cf.datasets.movielens()))
    assert table.loc["ours", "rmse"] < 0.867
    assert table.loc["ours", "ndcg@10"] > 0.3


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


def film_club(seed):
    """Two camps of four with opposite tastes, who have each seen most of twelve films."""
    random = np.random.RandomState(seed)
    agrees = np.outer([1] * 4 + [-1] * 4, [1] * 6 + [-1] * 6)
    stars = np.where(agrees > 0, 4, 1) + random.randint(0, 2, agrees.shape)
    seen = random.random_sample(agrees.shape) < 0.7
    return cf.recsys.long_ratings(pd.DataFrame(np.where(seen, stars, np.nan))), agrees


@pytest.mark.parametrize("seed", range(10))
def test_in_a_film_club_a_list_follows_taste_and_its_reasons_are_true(seed):
    ratings, agrees = film_club(seed)
    model = cf.Recommender().fit(ratings)
    likes = ratings[ratings["rating"] >= ratings["rating"].mean()]
    fans = likes.groupby("item")["user"].agg(set)
    for member in range(8):
        top = model.recommend(member)
        assert (np.diff(agrees[member, top["item"]]) <= 0).all()
        for film, because in zip(top["item"], top["because"], strict=True):
            if found := re.fullmatch(r"you liked (\d+); (\d+) of its fans liked this too", because):
                source, count = map(int, found.groups())
                assert member in fans[source]
                assert len(fans[source] & fans[film]) == count
                assert agrees[member, film] > 0


def test_a_newcomer_who_only_dislikes_is_not_offered_more_of_the_same():
    model = cf.Recommender().fit(film_club(0)[0])
    top = model.recommend_for({0: 1, 1: 1}).set_index("item")
    assert set(top.index[:6]) == set(range(6, 12))
    assert top.loc[2, "because"] == "your ratings count against it"


def test_a_member_and_a_newcomer_with_the_same_ratings_get_the_same_list(split, fitted):
    train = split[0]
    many = fitted.recommend_many(train["user"])
    for user in train["user"].unique()[:3]:
        own = train[train["user"] == user].set_index("item")["rating"]
        top = fitted.recommend_for(own)
        pd.testing.assert_frame_equal(top, fitted.recommend(user))
        np.testing.assert_allclose(many.loc[many["user"] == user, "score"], top["score"])


def test_with_three_ratings_a_newcomer_does_better_than_with_the_most_popular():
    ratings = cf.datasets.synthetic(600, 300, 24_000, seed=7).sample(frac=1, random_state=0)
    new = ratings["user"] % 4 == 0
    people = ratings[new & ratings["item"].isin(ratings.loc[~new, "item"])].groupby("user")
    given = [own.set_index("item")["rating"] for _, own in people]
    ours, popular = (
        sum(cf.ndcg_at(model.recommend_for(own.iloc[:3]), own.iloc[3:].ge(4)) for own in given)
        for model in (cf.Recommender().fit(ratings[~new]), cf.MostPopular().fit(ratings[~new]))
    )
    assert ours > popular


def test_the_list_for_a_few_clicks_among_few_items_keeps_up_with_ease():
    split = cf.random_split(cf.datasets.synthetic(6000, 100, 20_000, seed=3).assign(rating=1))
    rivals = {str(penalty): cf.EASE(penalty=penalty) for penalty in (30, 200)}
    ndcg = cf.compare({"ours": cf.Recommender(), **rivals}, *split)["ndcg@10"]
    assert ndcg.idxmax() == "ours"


def test_its_lists_are_ahead_of_ease_at_its_best():
    rivals = {
        f"{inputs} {penalty}": cf.EASE(inputs=inputs, penalty=penalty * size)
        for inputs, size in {"rated": 1, "liked": 1, "rating": 10, "squared": 150}.items()
        for penalty in (100, 400)
    }
    split = cf.random_split(cf.datasets.synthetic(600, 300, 24_000, seed=7))
    ndcg = cf.compare({"ours": cf.Recommender(), **rivals}, *split)["ndcg@10"]
    assert ndcg["ours"] > ndcg.drop("ours").max()


def test_on_very_sparse_ratings_its_lists_keep_up_with_the_most_popular():
    split = cf.random_split(cf.datasets.synthetic(1500, 2500, 15_000, seed=5))
    ndcg = cf.compare({"ours": cf.Recommender()}, *split)["ndcg@10"]
    assert ndcg["ours"] >= ndcg[["baseline", "most popular"]].max()


def test_someone_who_disliked_an_item_is_not_counted_as_its_fan(written):
    ratings = written("u: a=5 b=4; v: a=5 x=5 y=1; w: a=4 b=5 x=2; z: b=5 x=2")
    top = cf.Recommender().fit(ratings).recommend("u").set_index("item")
    assert top.loc["x", "because"] == "you liked a; 1 of its fans liked this too"


def test_on_a_twentieth_of_movielens_its_lists_keep_up_with_the_most_popular():
    samples = (cf.datasets.movielens().sample(frac=0.05, random_state=seed) for seed in range(3))
    ndcg = sum(
        cf.compare({"ours": cf.Recommender()}, *cf.random_split(sample))["ndcg@10"]
        for sample in samples
    )
    assert ndcg["ours"] > 0.9 * ndcg["most popular"]


def test_sparse_ratings_in_clear_groups_are_not_given_up_for_popularity():
    random = np.random.RandomState(0)
    chances = np.arange(10, 0, -1) / 55
    rows = [
        (user, user % 40 * 10 + item, 1)
        for user in range(800)
        for item in random.choice(10, 4, replace=False, p=chances)
    ]
    model = cf.Recommender().fit(pd.DataFrame(rows, columns=["user", "item", "rating"]))
    top = model.recommend_many(range(800), n=3)
    assert (top["item"] // 10 == top["user"] % 40).mean() > 0.95


def test_where_users_share_items_no_popularity_is_added(split, fitted, monkeypatch):
    monkeypatch.setattr("cflesson.recsys.blend.SPARSE_POPULARITY", 1000.0)
    users = split[0]["user"]
    assert cf.Recommender().fit(split[0]).recommend_many(users).equals(fitted.recommend_many(users))


def test_the_shares_are_learnt_only_for_a_prediction_and_again_after_a_change(split):
    train, test = split
    model = cf.Recommender().fit(train)
    model.recommend_many(train["user"])
    assert model._learnt_shares is None
    before = model.shares
    model.k = 1
    fresh = cf.Recommender(k=1).fit(train)
    assert model.predict_many(test).equals(fresh.predict_many(test))
    assert model.shares.equals(fresh.shares)
    assert not model.shares.equals(before)

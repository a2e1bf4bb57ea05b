import pytest

import cflesson as cf
from cflesson.recsys import ranking


@pytest.mark.parametrize("kind", [cf.UserKNN, cf.ItemKNN])
@pytest.mark.parametrize("seed", range(8))
def test_a_score_is_a_sum_of_similarity_weighted_likes(naive, drawn, kind, seed):
    ratings = drawn(seed)
    model = kind(k=3, similarity=["cosine", "pearson"][seed % 2], shrinkage=2, positive_only=True)
    plain, user = naive(ratings), ratings["user"][0]
    likes = {
        who: [item for item, rating in row.items() if rating >= plain.mean - 1e-9]
        for who, row in plain.rows["users"].items()
    }
    if kind is cf.UserKNN:
        votes = [(i, s) for other, s in plain.neighbours(model, user, likes) for i in likes[other]]
    else:
        votes = [
            vote for i in likes[user] for vote in plain.neighbours(model, i, plain.rows["items"])
        ]
    unseen = plain.rows["items"].keys() - plain.rows["users"][user].keys()
    expected = {item: sum(weight for i, weight in votes if i == item) for item in unseen}
    found = model.fit(ratings).recommend(user, n=20).set_index("item")["score"]
    assert found.to_dict() == pytest.approx(expected)


def test_many_fans_beat_one_unless_ranked_by_rating(written):
    model = cf.UserKNN(scale=(1, 10)).fit(
        written("u: a=5 b=1; v: a=5 b=1 hit=4 rare=5; w: a=5 b=1 hit=4; x: a=5 b=1 hit=4")
    )
    assert model.recommend("u")["item"].tolist() == ["hit", "rare"]
    assert model.recommend("u")["because"][0] == "liked by similar users v, w and 1 more"
    assert model.recommend("u", by="rating")["item"].tolist() == ["rare", "hit"]
    with pytest.raises(ValueError, match="'evidence', 'rating'"):
        model.recommend("u", by="stars")


def test_a_perfect_match_on_two_ratings_does_not_take_the_only_vote(written):
    ratings = written("u: a=5 b=1 c=4 d=2; fluke: a=5 b=1 x=5; v: a=5 b=2 c=4 d=1 y=5")
    assert cf.UserKNN(k=1).fit(ratings).recommend("u")["item"].tolist() == ["y", "x"]


@pytest.mark.parametrize("kind", [cf.UserKNN, cf.ItemKNN, cf.EASE, cf.Recommender])
def test_where_votes_run_out_popular_items_follow(written, kind):
    model = kind().fit(written("u: a=5; v: y=5 z=5; w: z=5"))
    for user in "u", "stranger":
        assert model.recommend(user, n=1).to_numpy().tolist() == [["z", 0, 5, "popular: 2 ratings"]]


@pytest.mark.parametrize(
    ("model", "because"),
    [
        (cf.ItemKNN(similarity="jaccard"), "you liked tent"),
        (cf.UserKNN(similarity="cosine"), "liked by similar user v"),
        (cf.Recommender(), "you liked tent; 1 of its fans liked this too"),
        (cf.EASE(), "you liked tent; 1 of its fans liked this too"),
    ],
    ids=repr,
)
def test_purchases_recommend_what_is_bought_together(written, model, because):
    model.fit(written("u: tent=1; v: tent=1 stove=1; w: milk=1; x: milk=1"))
    assert model.recommend("u", n=1)[["item", "because"]].to_numpy().tolist() == [
        ["stove", because]
    ]


def test_past_the_limit_only_a_users_favourite_items_vote(written, monkeypatch):
    model = cf.ItemKNN(similarity="jaccard").fit(
        written("u: a=4 b=4 c=5 d=1; v: a=1 x=1; w: b=1 y=1; t: b=1; s: c=1 z=1")
    )

    def voted():
        lists = model.recommend_many(["stranger", "u"])
        return set(lists.loc[lists["score"] > 0, "item"])

    assert voted() == {"x", "y", "z"}
    for limit, expected in {2: {"y", "z"}, 1: {"z"}}.items():
        monkeypatch.setattr(ranking, "MAX_VOTING_ITEMS", limit)
        assert voted() == expected

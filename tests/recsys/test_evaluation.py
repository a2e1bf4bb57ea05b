import math

import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys._engine.vectors import SharedSums
from cflesson.recsys.evaluation import score_lists


@pytest.mark.parametrize("cut", [cf.random_split, cf.time_split])
def test_a_split_is_a_partition_whatever_the_row_order(cut):
    ratings = cf.datasets.synthetic(20, 15, 100).eval("timestamp = timestamp // 30")
    train, test = cut(ratings, test_fraction=0.3)
    assert len(test) == 30
    assert pd.concat([train, test]).sort_index().equals(ratings)
    assert cut(ratings[::-1], test_fraction=0.3)[1].sort_index().equals(test)


def test_the_seed_decides_and_a_repeated_rating_cannot_leak(room):
    train, test = cf.random_split(pd.concat([room, room], ignore_index=True), seed=3)
    assert train.merge(test).empty
    assert test.equals(cf.random_split(room, seed=3)[1])
    assert not test.equals(cf.random_split(room, seed=4)[1])


def test_a_split_by_time_holds_out_the_future():
    train, test = cf.time_split(cf.datasets.synthetic(20, 15, 100))
    assert train["timestamp"].max() < test["timestamp"].min()


def test_an_impossible_split_says_why(room):
    with pytest.raises(ValueError, match="between 0 and 1"):
        cf.random_split(room, test_fraction=20)
    with pytest.raises(ValueError, match="empty"):
        cf.random_split(room, test_fraction=0.01)
    with pytest.raises(ValueError, match="timestamp"):
        cf.time_split(room)
    with pytest.raises(ValueError, match="row 0 has no timestamp"):
        cf.time_split(room.assign(timestamp=[None, *range(12)]))


def test_errors_skip_blanks_and_pair_series_by_label():
    actual, predicted = pd.Series({"a": 5, "b": 1, "c": 2}), pd.Series({"c": None, "b": 4, "a": 4})
    assert cf.rmse(actual, predicted) == math.sqrt(5)
    assert cf.mae(actual, predicted) == 2
    assert cf.coverage(predicted) == 2 / 3
    assert math.isnan(cf.rmse([], []))
    with pytest.raises(ValueError, match="one length"):
        cf.rmse([1, 2], [1])


def test_list_scores_by_hand():
    assert cf.precision_at(["a", "b", "c", "d"], {"b", "d"}, n=3) == 1 / 3
    assert cf.ndcg_at(["a", "b", "c"], ["a", "c", "z"], n=3) == pytest.approx(
        1.5 / (1.5 + 1 / math.log2(3))
    )
    assert cf.ndcg_at(["a", "b"], ["a", "b", "c"], n=2) == 1
    assert cf.ndcg_at(["a"], []) == 0
    assert cf.precision_at(["a", "a"], ["a"], n=2) == 0.5
    assert cf.precision_at(pd.DataFrame({"item": ["a"]}), ["a"], n=1) == 1


def test_a_user_with_an_empty_list_scores_nothing():
    assert cf.precision_at([], ["a"]) == 0
    lists = pd.DataFrame({"user": ["u"], "item": ["a"]})
    assert score_lists(lists, {"u": ["a"], "v": ["a"]}, n=1) == {"precision@1": 0.5, "ndcg@1": 0.5}


def test_compare_equals_the_calls_made_one_by_one(split, capsys):
    train, test = split[0], split[1][:150]
    model = cf.UserKNN(k=5, min_overlap=8)
    table = cf.compare({"knn": model}, train, test, n=5)
    assert capsys.readouterr() == ("", "")
    assert list(table.index) == ["global mean", "baseline", "most popular", "knn"]
    with pytest.raises(RuntimeError):  # A copy was fitted, not the caller's model.
        model.predict(1, 1)
    predicted = model.fit(train).predict_many(test)
    lists = [
        (model.recommend(user), liked) for user, liked in test.query("rating >= 4").groupby("user")
    ]
    assert table.loc["knn"].to_dict() == pytest.approx(
        {
            "rmse": cf.rmse(test["rating"], predicted),
            "mae": cf.mae(test["rating"], predicted),
            "coverage": model.fallbacks(test).isna().mean(),
            "precision@5": sum(cf.precision_at(*each, n=5) for each in lists) / len(lists),
            "ndcg@5": sum(cf.ndcg_at(*each, n=5) for each in lists) / len(lists),
        }
    )
    assert 0 < table.loc["knn", "coverage"] < 1


@pytest.mark.parametrize("kind", [cf.UserKNN, cf.ItemKNN])
def test_a_sweep_equals_a_model_for_each_k(split, kind):
    ks = [20, 1, 500]
    expected = cf.compare({k: kind(k=k) for k in ks}, *split, ranking=False, baselines=False)
    pd.testing.assert_frame_equal(cf.sweep_k(kind(), *split, ks), expected.rename_axis("k"))


def test_a_sweep_works_out_each_similarity_once(split, monkeypatch):
    asked, start = [], SharedSums.__init__

    def counted(self, these, rows, *rest):
        asked.extend(rows)
        start(self, these, rows, *rest)

    monkeypatch.setattr(SharedSums, "__init__", counted)
    cf.sweep_k(cf.UserKNN(), *split, range(1, 30))
    assert len(asked) == split[1]["user"].nunique()

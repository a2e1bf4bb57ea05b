import pandas as pd
import pytest

import cflesson as cf


def test_movielens_keeps_every_film_apart():
    ratings = cf.datasets.movielens()
    assert list(ratings.columns) == ["user", "item", "rating", "timestamp", "genres"]
    assert (len(ratings), ratings["user"].nunique(), ratings["item"].nunique()) == (
        100_004,
        671,
        9066,
    )
    assert {"Toy Story (1995)", "Hamlet (2000) [3598]", "Untitled [108583]"} <= set(ratings["item"])


def test_each_call_gives_a_fresh_copy():
    ratings = cf.datasets.movielens()
    ratings.loc[0, "rating"] = 99
    assert cf.datasets.movielens()["rating"].max() == 5


@pytest.mark.parametrize("count", [30, 200, 600])
def test_generated_ratings_are_seeded_and_as_many_as_asked_for(count):
    ratings = cf.datasets.synthetic(30, 20, count, seed=1)
    assert len(ratings.drop_duplicates(["user", "item"])) == count
    assert ratings["user"].nunique() == 30
    assert ratings.equals(cf.datasets.synthetic(30, 20, count, seed=1))
    assert not ratings.equals(cf.datasets.synthetic(30, 20, count, seed=2))


def test_more_ratings_than_cells_are_refused():
    with pytest.raises(ValueError, match="between 3 and 12"):
        cf.datasets.synthetic(3, 4, 13)


def test_a_small_data_set_is_the_same_in_every_release():
    totals = cf.datasets.synthetic().eval("item * rating + timestamp * user")
    assert totals.sum() == 10930357206


@pytest.mark.parametrize("shape", [(2000, 600, 40_000), (500, 20, 500), (50, 400, 19_000)])
def test_a_large_data_set_has_the_structure_of_a_small_one(monkeypatch, shape):
    def structure(ratings):
        by_item = ratings.groupby("item")["rating"]
        top_tenth = by_item.size().nlargest(shape[1] // 10).sum() / len(ratings)
        return [ratings["rating"].mean(), ratings["rating"].std(), top_tenth]

    small = cf.datasets.synthetic(*shape)
    monkeypatch.setattr(cf.datasets, "MAX_SMALL_CELLS", 0)
    large = cf.datasets.synthetic(*shape)
    pd.testing.assert_series_equal(large["user"], small["user"])
    assert not large.duplicated(["user", "item"]).any()
    assert large["item"].between(1, shape[1]).all()
    assert large.equals(cf.datasets.synthetic(*shape))
    assert structure(large) == pytest.approx(structure(small), abs=0.15)

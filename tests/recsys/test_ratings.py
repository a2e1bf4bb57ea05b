import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys import clean_ratings, long_ratings


def test_two_different_ratings_of_one_item_are_an_error_that_names_them(written):
    with pytest.raises(ValueError, match=r"'u' rated item 'a' .*1 and 5, in rows 0 and 2"):
        cf.UserKNN().fit(written("u: a=1 b=2 a=5"))


def test_equal_ratings_merge(written):
    assert clean_ratings(written("u: a=4 a=4 b=1"))["rating"].tolist() == [4, 1]


@pytest.mark.parametrize(
    "times",
    [[10, 9], ["10", "9"], ["2020-01-10", "2020-01-09 23:00"], pd.to_datetime([10, 9])],
    ids=["numbers", "numbers as text", "dates as text", "dates"],
)
def test_the_later_rating_wins_in_any_order(written, times):
    ratings = written("u: a=1 a=5").assign(timestamp=times)
    assert clean_ratings(ratings)["rating"].tolist() == [1]
    assert clean_ratings(ratings[::-1])["rating"].tolist() == [1]


@pytest.mark.parametrize("times", [[3, 3], [3, None], pd.array([3, None], dtype="Int64")])
def test_times_that_settle_nothing_are_an_error(written, times):
    with pytest.raises(ValueError, match="more than once"):
        clean_ratings(written("u: a=1 a=5").assign(timestamp=times))


def test_dates_that_could_be_read_two_ways_are_refused(written):
    with pytest.raises(ValueError, match="'01/02/2020'"):
        clean_ratings(written("u: a=1 a=5").assign(timestamp=["01/02/2020", "02/01/2020"]))


def test_zero_is_a_rating(written):
    ratings = written("u: a=0 b=4")
    assert cf.rating_matrix(ratings).loc["u"].mean() == 2
    assert cf.GlobalMean().fit(ratings).predict("u", "a") == 2
    assert cf.UserKNN().fit(ratings).recommend("u").empty


def test_a_blank_is_not_a_rating(written):
    model = cf.UserKNN().fit(written("u: a=2 b=NaN; v: a=3 b=5"))
    assert model.recommend("u")["item"].tolist() == ["b"]
    assert model.explain("u", "b").fallback == "no neighbours"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rating": [4, "good"]}, "row 1 is 'good'"),
        ({"rating": [4, np.inf]}, "row 1 is inf"),
        ({"rating": [None, None]}, "no ratings"),
        ({"user": ["u", None]}, "row 1 has no user"),
        ({"item": [7, "7"]}, "both 7 and '7'"),
    ],
)
def test_bad_values_are_named(written, change, message):
    with pytest.raises(ValueError, match=message):
        cf.Baseline().fit(written("u: a=1 b=2").assign(**change))


def test_a_matrix_in_place_of_a_long_table_is_explained(room):
    with pytest.raises(ValueError, match=r"has Linen Shirt.*long_ratings"):
        cf.UserKNN().fit(cf.rating_matrix(room))


@pytest.mark.parametrize(
    "types",
    [
        {"user": "category", "item": "category"},
        {"user": object, "rating": "Int64"},
        {"item": "string", "rating": str},
        {"rating": "float32"},
    ],
    ids=str,
)
def test_column_types_and_a_repeated_index_change_nothing(room, types):
    ratings = room.astype(types).set_axis([0] * len(room))
    predictions = cf.UserKNN().fit(ratings).predict_many(ratings)
    assert predictions.tolist() == cf.UserKNN().fit(room).predict_many(room).tolist()


def test_cleaning_keeps_other_columns_and_leaves_its_input_alone(written):
    ratings = written("u: a=1 b=NaN c=2").assign(note=["x", "y", "z"])
    assert clean_ratings(ratings)["note"].to_dict() == {0: "x", 2: "z"}
    assert len(ratings) == 3


def test_long_and_wide_are_inverses(drawn):
    matrix = cf.rating_matrix(drawn(1))
    pd.testing.assert_frame_equal(
        matrix, drawn(1).pivot(index="user", columns="item", values="rating")
    )
    pd.testing.assert_frame_equal(cf.rating_matrix(long_ratings(matrix)), matrix)


@pytest.mark.parametrize("full", [cf.rating_matrix, cf.similarity_matrix])
def test_a_full_matrix_that_would_swamp_the_memory_is_refused(full):
    ratings = pd.DataFrame({"user": range(30_000), "item": range(30_000), "rating": 3})
    with pytest.raises(ValueError, match="30,000 × 30,000"):
        full(ratings)

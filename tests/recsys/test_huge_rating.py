"""One huge rating changes only what its formula says that it changes."""

import numpy as np
import pandas as pd
import pytest

import cflesson as cf
from cflesson.recsys import MEASURES

PLAIN = cf.datasets.synthetic(40, 30, 600, seed=1)
PLAIN = PLAIN.sort_values(
    "user", key=lambda users: users.map(users.value_counts()), ignore_index=True
)
USER, ITEM = PLAIN.loc[0, "user"], PLAIN.loc[0, "item"]
pytestmark = pytest.mark.parametrize("huge", [1e12, -1e12, 1e90])


def spoilt(huge):
    return PLAIN.assign(rating=[huge, *PLAIN["rating"][1:]])


@pytest.mark.parametrize("between", ["users", "items"])
@pytest.mark.parametrize("measure", sorted(MEASURES.keys() - {"pearson_baseline"}))
def test_other_pairs_keep_their_similarity(huge, measure, between):
    before, after = (cf.similarity_matrix(r, measure, between) for r in (PLAIN, spoilt(huge)))
    touched = [USER if between == "users" else ITEM]
    if (measure, between) == ("adjusted_cosine", "items"):  # It subtracts that user's mean.
        touched = PLAIN.loc[PLAIN["user"] == USER, "item"]
    others = before.index.difference(touched)
    assert before.loc[others, others].count().sum() > 20
    pd.testing.assert_frame_equal(after.loc[others, others], before.loc[others, others])


@pytest.mark.parametrize("measure", ["pearson", "cosine_shared"])
def test_its_rater_is_as_like_those_who_did_not_rate_that_item(huge, measure):
    matrix = cf.rating_matrix(spoilt(huge))
    others = matrix.index[matrix[ITEM].isna()]
    right = cf.similarity_matrix(PLAIN, measure).loc[USER, others]
    np.testing.assert_allclose(cf.similarity_matrix(spoilt(huge), measure).loc[USER, others], right)
    singly = [getattr(cf, measure)(matrix.loc[USER], matrix.loc[other]) for other in others]
    np.testing.assert_allclose(singly, right)


def test_pearson_baseline_follows_its_formula(huge):
    ratings = spoilt(huge)
    baseline = cf.Baseline().fit(ratings).predict_details(ratings)["unclipped"]
    residuals = ratings.assign(rating=ratings["rating"] - baseline)
    right = cf.similarity_matrix(residuals, "cosine_shared")
    np.testing.assert_allclose(cf.similarity_matrix(ratings, "pearson_baseline"), right, atol=1e-6)


@pytest.mark.parametrize("model", [cf.UserKNN(), cf.ItemKNN(similarity="pearson")], ids=repr)
def test_a_stranger_changes_no_prediction_and_no_order(huge, model):
    stranger = pd.DataFrame({"user": [-1], "item": [-1], "rating": [huge]})
    pairs = PLAIN[model.fit(PLAIN).fallbacks(PLAIN).isna()]
    before = model.predict_details(pairs)["unclipped"]
    model.fit(pd.concat([PLAIN, stranger]))
    np.testing.assert_allclose(model.predict_details(pairs)["unclipped"], before)
    assert model.recommend(USER, 30, by="rating")["score"].round(5).is_monotonic_decreasing


def test_a_rating_too_large_to_square_is_refused(huge):
    with pytest.raises(ValueError, match=r"row 0 .* within ±1e\+100"):
        cf.UserKNN().fit(spoilt(huge * 1e190))

"""What the lessons say about MovieLens and the explorers, measured apart from their cells."""

from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import cflesson as cf

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
MEASURES = ["jaccard", "cosine", "centred_cosine", "pearson"]
CENTRED = {"shrinkage": 100, "centre": "baseline", "similarity": "pearson_baseline"}
movielens = cache(cf.datasets.movielens)


def sources(lesson):
    (path,) = NOTEBOOKS.glob(f"{lesson}_*.ipynb")
    return [cell.source for cell in nbformat.read(path, as_version=4).cells]


def says(lesson, *phrases):
    return all(phrase in "\n".join(sources(lesson)) for phrase in phrases)


def error(model, train, test):
    return cf.rmse(test["rating"], model.fit(train).predict_many(test))


def errors_by_measure(ratings, seed):
    split = cf.random_split(ratings, seed=seed)
    return pd.Series({name: error(cf.UserKNN(similarity=name), *split) for name in MEASURES})


def validation_split(seed):
    return cf.random_split(cf.random_split(movielens())[0], seed=seed)


def test_01_more_than_half_of_the_films_have_three_ratings_or_fewer():
    assert says("01", "**55.4**%")
    assert (movielens().groupby("item").size() <= 3).mean() == approx(0.554, abs=5e-4)


def test_02_nothing_shared_is_0_for_all_but_pearson():
    assert says("02", "With nothing shared, Jaccard and the two cosines give 0")
    a, b = pd.Series({"Alien": 5, "Brave": 2}), pd.Series({"Coco": 1, "Dune": 4})
    assert [getattr(cf, name)(a, b) for name in MEASURES] == approx([0, 0, 0, np.nan], nan_ok=True)


def test_02_pearson_does_not_win_on_any_split_of_movielens():
    assert says("02", "Pearson does not win", "on another split Jaccard may come last")
    errors = pd.DataFrame([errors_by_measure(movielens(), seed) for seed in range(5)])
    assert errors.loc[0].tolist() == approx([0.909, 0.908, 0.904, 0.914], abs=5e-4)
    assert (errors["cosine"] < errors["pearson"]).all()
    assert set(errors.idxmin(axis="columns")) == {"centred_cosine"}
    assert set(errors.idxmax(axis="columns")) == {"pearson", "jaccard"}


@pytest.mark.parametrize("seed", range(5))
def test_02_pearson_beats_the_uncentred_measures_where_ratings_are_dense(seed):
    assert says("02", "now beats the cosine's", "almost level with the centred cosine")
    dense = movielens().groupby("item").filter(lambda film: len(film) >= 100)
    errors = errors_by_measure(dense.groupby("user").filter(lambda user: len(user) >= 50), seed)
    assert errors["pearson"] < errors[["jaccard", "cosine"]].min() - 0.005
    assert errors["pearson"] == approx(errors["centred_cosine"], abs=0.004)


def test_03_the_worked_example_does_not_solve_the_question_below_it():
    assert says("03", "trust(2, 25)")
    assert 0.7 * 40 / (40 + 25) < 0.5  # Lena's similarity, which has to stay at 0.5 or more


def test_04_the_median_error_is_far_below_the_rmse_and_no_better_than_a_constant_gets():
    assert says("04", "within **0.55**", "has the same median", "to one in four")
    train, test = cf.random_split(movielens())
    ours = (cf.UserKNN().fit(train).predict_many(test) - test["rating"]).abs()
    constant = (train["rating"].mean() - test["rating"]).abs()
    assert [ours.median(), constant.median()] == approx([0.55, 0.55], abs=0.005)
    assert [(constant > 1).mean(), (ours > 1).mean()] == approx([1 / 3, 1 / 4], abs=0.01)


@pytest.mark.parametrize("lesson", ["04", "05", "06", "07"])
def test_no_lesson_calls_the_rmse_a_typical_error(lesson):
    assert not any(says(lesson, words) for words in ["typical miss", "typically out by"])


@pytest.mark.parametrize(
    ("film", "peak", "share"),
    [
        ("Armageddon (1998)", 3, 0.33),
        ("Titanic (1997)", 4, 0.30),
        ("Shawshank Redemption, The (1994)", 5, 0.67),
    ],
)
def test_05_each_film_has_one_peak(film, peak, share):
    assert says("05", "We do not find two groups", "two people in three", "about one in three")
    stars = np.ceil(movielens().query("item == @film")["rating"])
    shares = stars.value_counts(normalize=True).sort_index()
    assert shares.loc[:peak].is_monotonic_increasing
    assert shares.loc[peak:].is_monotonic_decreasing
    assert shares[peak] == approx(share, abs=0.005)


def test_05_most_ratings_are_made_in_their_authors_first_week():
    assert says("05", "**70.9**%")
    times = movielens().groupby("user")["timestamp"]
    early = times.apply(lambda own: (own <= own.min() + 7 * 86_400).sum())
    assert early.sum() / len(movielens()) == approx(0.709, abs=5e-4)


def test_05_the_chain_is_drawn_two_sections_or_more_after_its_question():
    text = "\n".join(sources("05"))
    between = text[text.index('practise("order_the_chain")') : text.index("figures.chain")]
    assert between.count("\n## ") >= 2


def test_05_the_tough_rater_needs_15_ratings_and_is_safe_from_17():
    assert says("05", "it takes 15", "only from 17")
    others = movielens().query("user not in [386, 275, 572]")
    own = movielens().query("user == 386").sort_values(["timestamp", "item"])
    own = own[own["item"].isin(others["item"])].set_index("item")["rating"]
    model, later = cf.UserKNN().fit(others), own.iloc[25:]
    errors = [cf.rmse(later, model.predict_for(own.iloc[:n], later.index)) for n in range(26)]
    assert [n for n in range(26) if errors[n] < errors[0]] == [15, *range(17, 26)]


def test_06_a_leak_works_mostly_through_the_similarities():
    assert says("06", "only the first 200 users", "helps to decide who is similar")
    ratings = movielens().query("user <= 200")
    train, test = cf.random_split(ratings, test_fraction=0.15)
    gain = {
        name: error(cf.UserKNN(similarity=name), train, test)
        - error(cf.UserKNN(similarity=name), ratings, test)
        for name in ["pearson", "jaccard"]  # Jaccard cannot see a leaked rating's stars.
    }
    assert gain["pearson"] > 0.1 > 3 * gain["jaccard"]


@pytest.mark.parametrize("seed", [3, 4])
def test_07_each_gain_holds_on_splits_that_the_lesson_does_not_use(seed):
    assert says("07", "Every step gains on every split", "three ideas need each other")
    split = validation_split(seed)
    steps = [
        cf.UserKNN(),
        cf.UserKNN(shrinkage=100),
        cf.UserKNN(**CENTRED),
        cf.UserKNN(**CENTRED, damping=0.3),
        cf.UserKNN(**CENTRED, damping=0.3, positive_only=True),
        cf.ItemKNN(**CENTRED, damping=0.3),
        cf.Recommender(),
    ]
    errors = [error(model, *split) for model in steps]
    assert (np.diff(errors) < 0).all()
    assert errors[3] - errors[4] < 0.002
    for missing in [{"shrinkage": 0}, {"centre": "mean", "similarity": "pearson"}]:
        assert error(cf.UserKNN(**CENTRED | missing, damping=0.3), *split) > errors[3] + 0.01


@pytest.mark.parametrize("seed", [1, 2])
def test_07_the_cosine_beats_pearson_at_both_jobs_and_the_best_predictor_at_lists(seed):
    assert says("07", "beats Pearson at both jobs", "does not choose the best voters")
    models = {
        "pearson": cf.UserKNN(),
        "cosine": cf.UserKNN(similarity="cosine"),
        "repaired": cf.UserKNN(**CENTRED, damping=0.3, positive_only=True),
    }
    scores = cf.compare(models, *validation_split(seed), baselines=False)
    assert scores["rmse"].sort_values().index.tolist() == ["repaired", "cosine", "pearson"]
    assert scores["ndcg@10"].idxmax() == "cosine"


def test_07_the_textbooks_own_lists_score_almost_0():
    assert says("07", "**0.201** already uses two repairs", "scored almost 0")
    split = cf.random_split(movielens())
    scores = cf.compare({"textbook": cf.UserKNN()}, *split, by="rating", baselines=False)
    assert scores.loc["textbook", "ndcg@10"] < 0.001


def test_07_fewer_voters_offer_more_films_and_items_more_than_users():
    assert says("07", "562 films in place of 208", "reaches 746")
    users = movielens()["user"].unique()
    offered = [
        route(similarity="cosine", k=k).fit(movielens()).recommend_many(users)["item"].nunique()
        for route, k in [(cf.UserKNN, 100), (cf.UserKNN, 10), (cf.ItemKNN, 10)]
    ]
    assert offered == [208, 562, 746]


def test_07_two_romances_bring_more_than_romances():
    films = ["Sleepless in Seattle", "Ghost", "Speed", "Forrest Gump"]
    assert says("07", *(f"*{film}*" for film in films))
    given = {"Pretty Woman (1990)": 5, "Notting Hill (1999)": 5}
    listed = cf.Recommender().fit(movielens()).recommend_for(given, 7)["item"]
    assert set(films) <= {title.rpartition(" (")[0] for title in listed}


def test_04_centring_the_items_beats_both_textbook_routes_on_another_split():
    assert says("04", "Centring the items gives the best result")
    split = cf.random_split(movielens(), seed=1)
    textbook = min(error(cf.UserKNN(), *split), error(cf.ItemKNN(), *split))
    assert error(cf.ItemKNN(centre="mean"), *split) < textbook - 0.01


def test_06_the_error_bars_use_students_t_for_five_folds():
    assert says("06", "2.8 * gains.std() / np.sqrt(5)")
    assert stats.t.ppf(0.975, df=4) == approx(2.8, abs=0.05)


def test_07_the_formula_of_pearson_baseline_is_the_packages():
    assert says("07", "now have **−0.157**")
    alike = cf.similarity_matrix(cf.datasets.fitting_room(), measure="pearson_baseline")
    assert alike.loc["Carla", "Alice"] == approx(-0.157, abs=5e-4)

"""What each explorer shows, held against the syllabus and against the library's own route to it."""

import math
import re
from itertools import product

import numpy as np
import pytest

import cflesson as cf
from cflesson.course.l04_prediction.e2_user_based import exercise
from cflesson.display import number
from cflesson.widgets.controls import BLANK


@pytest.fixture(scope="module")
def movielens():
    return cf.datasets.movielens()


def move(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].widget.value = value
    return explorer.scene.sums


def fill(inputs, *values):
    for each, value in zip(inputs, values, strict=False):
        each.value = value


def test_matrix(reads):
    matrix = cf.explorers.matrix()
    assert "Alice +0.67 −0.33 −0.33 4.33" in reads(matrix.view)
    move(matrix, zeros=True, centred=False)
    assert "Alice 5 4 4 0 3.25" in reads(matrix.view)
    assert "Dana’s mean falls from 4.67 to 3.5" in matrix.scene.remark


def test_matrix_emptied_or_all_alike():
    matrix = cf.explorers.matrix()
    fill(matrix.inputs, *[BLANK] * 4)
    assert matrix.scene.sums["Alice’s mean"] == "no ratings, so no mean"
    fill(matrix.inputs, *[BLANK] * 16)
    assert "empty" in matrix.scene.remark
    fill(matrix.inputs, *[3] * 16)
    move(matrix, zeros=True)
    assert "Nobody is a tougher rater" in matrix.scene.remark


def test_matrix_names_everyone_who_ties():
    matrix = cf.explorers.matrix()
    fill(matrix.inputs, *[3] * 8, *[5] * 8)
    assert matrix.scene.remark == (
        "Alice and Brenda tie as the toughest, and Dana and Carla tie as the easiest. A 3 is equal "
        "to the lowest mean, and 2 below the highest."
    )


@pytest.mark.parametrize(
    ("shift", "cosine"), [(-1, "0.671"), (1e-15, "0.749"), (0, "0.749"), (2, "0.796")]
)
def test_generosity_moves_the_cosine_alone(shift, cosine):
    sums = move(cf.explorers.generosity(), shift=shift)
    assert sums["Cosine"].endswith(cosine)
    assert sums["Pearson"].endswith("−0.866")


def test_generosity_ranks_an_opposite_above_a_friend():
    explorer = cf.explorers.generosity()
    for other, results in {"Alice": ["0.883", "−1"], "Dana": ["0.797", "0.5"]}.items():
        assert [line.split()[-1] for line in move(explorer, other=other).values()] == results
    move(explorer, other="Alice", shift=2)
    assert "from 0.878 to 0.88" in explorer.scene.remark


@pytest.mark.parametrize(
    ("measure", "values"),
    [
        ("pearson", ["1", "−0.866", "−1"]),
        ("pearson_overall", ["0.447", "−0.816", "−0.894"]),
        ("centred_cosine", ["0.289", "−0.707", "−0.577"]),
    ],
)
def test_scatter_shows_the_three_pearsons(measure, values):
    scatter = cf.explorers.scatter()
    for name, value in zip(["Alice", "Brenda", "Dana"], values, strict=True):
        assert move(scatter, measure=measure, second=name)[measure].endswith(f"= {value}")


def test_scatter_arithmetic_comes_to_the_result_shown(stops):
    scatter, worked = cf.explorers.scatter(), 0
    move(scatter, source="MovieLens")
    for user, measure in product(range(1, 672, 25), stops(scatter.controls["measure"].widget)[1:]):
        line = move(scatter, second=f"user {user}", measure=measure)[measure].replace("−", "-")
        if "undefined" not in line:
            dot, xx, yy, result = map(float, re.findall(r"-?[0-9.]+", line))
            assert dot / math.sqrt(xx * yy) == pytest.approx(result, abs=0.005)
            worked += 1
    assert worked > 100


def test_scatter_subtracts_only_what_the_measure_does(reads):
    scatter = cf.explorers.scatter()
    assert move(scatter, measure="cosine")["Subtracted"].startswith("nothing, so x =")
    assert move(scatter, measure="jaccard")["Subtracted"].startswith("nothing, as Jaccard")
    assert "Σxy" not in reads(scatter.view)
    sums = move(scatter, source="MovieLens", first="user 1", second="user 2", measure="pearson")
    assert "no shared ratings" in sums["Subtracted"]
    assert "no dots" in scatter.scene.remark


def test_neighbours_says_who_lost_a_tie(reads):
    picker = cf.explorers.neighbours()
    move(picker, k=1, item=picker.controls["item"].widget.options[0])
    assert reads(picker.view).count("tied, but k is reached") == 1
    assert picker.scene.remark.endswith("she gave it 4.")


def test_scatter_comes_back_from_movielens():
    scatter = cf.explorers.scatter()
    opening = scatter.view.value
    move(scatter, source="MovieLens", first="user 671")
    scatter.reset()
    assert scatter.view.value == opening


def test_neighbours_gives_everyone_a_reason(reads):
    picker = cf.explorers.neighbours()
    for reason in ["never her own", "has not rated it", "everything alike", "only 1 shared"]:
        assert reason in reads(picker.view)
    assert picker.scene.sums["Neighbours"] == "Alice (1), Farah (0.98)"
    assert move(picker, overlap=3)["Neighbours"] == "Farah (0.98), Gwen (0.5)"
    move(picker, k=8, positive=True)
    assert "k is 8, but only 2" in picker.scene.remark
    assert "similarity is not positive" in reads(picker.view)
    assert move(picker, overlap=4)["Neighbours"] == "none"


def test_neighbours_reasons_agree_with_the_model(stops, reads):
    picker = cf.explorers.neighbours()
    move(picker, k=8)
    names = ["overlap", "item", "positive"]
    for values in product(*(stops(picker.controls[name].widget) for name in names)):
        move(picker, **dict(zip(names, values, strict=True)))
        assert "not in the top k" not in reads(picker.view)
        assert reads(picker.view).count("✓") + reads(picker.view).count("✗") == 9


def test_shrinkage(movielens):
    others = cf.UserKNN(shrinkage=25).fit(movielens).similarities(4)["similarity"]
    line = move(cf.explorers.shrinkage(), shrinkage=25, user=4)["Nearest now"]
    assert line.startswith(f"user {others.idxmax()},")
    assert "that tie)" in cf.explorers.shrinkage().scene.sums["Nearest now"]
    assert line.endswith(number(others.max()))


def test_waterfall(reads):
    waterfall = cf.explorers.waterfall()
    assert waterfall.scene.sums["Prediction"] == "3.5 + 1.14 / 2.2 = 4.018"
    assert "Chris 0.5 × (3 − 3.8) / 2.2 −0.182" in reads(waterfall.view)
    waterfall.inputs[6].value = -0.5
    assert waterfall.scene.sums["Prediction"].endswith("4.382")
    assert waterfall.scene.remark.startswith("Chris has the opposite taste")
    move(waterfall, user_mean=5)
    assert "clipped to 5" in waterfall.scene.remark
    fill(waterfall.inputs, 1, 3, 3, 1, 4, 4, 0)
    assert "you stay at yours" in waterfall.scene.remark
    fill(waterfall.inputs, 1, 4, 3, 1, 2, 3, 0)
    assert waterfall.scene.remark.startswith("Alex and Ben pull equally hard")
    fill(waterfall.inputs[::3], 0, 0, 0)
    assert "nothing to average" in waterfall.scene.remark


def test_waterfall_catches_a_mistake_once_it_matters(reads):
    no_abs = exercise.mistake("no abs below")
    waterfall = cf.explorers.waterfall(exercise.function_with(no_abs))
    assert waterfall.scene.remark.startswith("✓")
    waterfall.inputs[6].value = -0.5
    assert waterfall.scene.remark == f"✗ {no_abs.diagnosis}"
    assert "Your function 5.117" in reads(waterfall.view)


@pytest.mark.parametrize("mistake", exercise.mistakes, ids=lambda mistake: mistake.name)
def test_waterfall_never_blames_another_mistake(mistake):
    waterfall = cf.explorers.waterfall(exercise.function_with(mistake))
    for similarity in (0.5, -0.5, -1):
        waterfall.inputs[6].value = similarity
        remark = waterfall.scene.remark
        assert remark == f"✗ {mistake.diagnosis}" or remark.startswith(("✓", "✗ Your function"))


def test_waterfall_asks_for_a_negative_similarity_until_there_is_one():
    waterfall = cf.explorers.waterfall(exercise.solution)
    assert "make a similarity negative" in waterfall.scene.remark
    waterfall.inputs[6].value = -0.5
    assert waterfall.scene.remark.endswith("even with a negative similarity.")


@pytest.mark.parametrize(
    ("mine", "remark"),
    [
        (lambda _, s, r, __: np.average(r, weights=s), "weighted average of the ratings"),
        (lambda _, s, r, __: np.dot(s, r) / np.abs(s).sum(), "weighted average of the ratings"),
        (lambda _, s, r, m: np.average(np.subtract(r, m), weights=s), "Add the user's mean"),
        (lambda *given: round(exercise.solution(*given), 3), "rounds the result"),
        (lambda *given: exercise.solution(*given) + 1e-4, "4.0183, and the formula gives 4.0182"),
        (lambda *given: np.float32(exercise.solution(*given)), "✓"),
        (lambda *_: 1 / 0, "raised ZeroDivisionError"),
        (lambda mean: mean, "raised TypeError"),
        (lambda *_: print("noise"), "returned None"),
        (lambda _, similarities, *rest: similarities.clear() or 2, "gives 2, and the formula"),
        (lambda *_: math.inf, "gives inf"),
        (lambda *_: math.nan, "gives undefined"),
    ],
)
def test_waterfall_survives_any_function(mine, remark, capsys):
    waterfall = cf.explorers.waterfall(mine)
    assert remark in waterfall.scene.remark
    assert waterfall.scene.sums["Prediction"].endswith("4.018")
    assert not capsys.readouterr().out


def test_waterfall_wants_the_function_and_not_its_result():
    with pytest.raises(TypeError, match="function itself"):
        cf.explorers.waterfall(4.018)


def test_routes(movielens, stops):
    routes = cf.explorers.routes()
    films = stops(routes.controls["film"].widget)
    rest = movielens[~((movielens["user"] == 8) & movielens["item"].isin(films))]
    sums = move(routes, k=7, film=films[0])
    for name, model in [("User-based", cf.UserKNN), ("Item-based", cf.ItemKNN)]:
        expected = model(k=7, min_overlap=20).fit(rest).predict(8, films[0])
        assert sums[name].endswith(f"= {number(expected, 2)}")
    alone = move(routes, k=1, film="Matrix, The (1999)")
    assert [line.split()[-1] for line in alone.values()] == ["0.89", "5"]


def test_newcomer():
    newcomer = cf.explorers.newcomer()
    errors = {
        known: [float(line.split()[-1]) for line in move(newcomer, known=known).values()]
        for known in (0, 1, 3, 25)
    }
    assert errors[0][0] == errors[0][1]
    assert errors[1][0] == errors[1][1]
    assert errors[3][0] > errors[3][1]
    assert max(errors[25]) < errors[0][0] - 0.2


def test_best_films(movielens, reads):
    chart = cf.explorers.best_films()
    assert "has 1 real rating." in chart.scene.remark
    for damping, has_shawshank_on_top in [(2, False), (3, True)]:
        move(chart, damping=damping)
        assert (" 1 Shawshank" in reads(chart.view)) == has_shawshank_on_top
    baseline = cf.Baseline(bias_damping=25).fit(movielens)
    best = baseline.global_mean + baseline.item_bias.max()
    assert move(chart, damping=25)["The film on top"].endswith(number(best))
    assert f"1 {baseline.item_bias.idxmax()} 311" in reads(chart.view)


def test_choose_k_never_sees_the_test_ratings(movielens):
    fitting, validation = cf.random_split(cf.random_split(movielens)[0])
    error = cf.rmse(validation["rating"], cf.UserKNN(k=20).fit(fitting).predict_many(validation))
    assert move(cf.explorers.choose_k(), k=20)["RMSE"].endswith(number(error))
    assert move(cf.explorers.choose_k(), k=40)["If k raters were required"].endswith("35.6%")


def test_leak():
    leak = cf.explorers.leak()
    assert "only the first 200 users" in leak.scene.remark
    assert all(line.endswith("gain of 0") for line in move(leak, percent=0).values())
    reported, real = (float(line.split()[-1]) for line in move(leak, percent=100).values())
    assert (round(reported, 2), round(real, 2)) == (0.15, 0.01)


@pytest.mark.parametrize("name", ["newcomer", "leak", "choose_k"])
def test_a_curve_that_the_lesson_asks_about_stops_at_the_slider(name):
    picture = getattr(cf.explorers, name)().scene.picture
    dots = {point for dots in picture.dotted for point in dots.points}
    curves = [line for line in picture.lines if line.width > 1 and not line.dashed]
    assert curves
    assert all(curve.points[-1] in dots for curve in curves)


def test_two_romances_bring_what_the_lesson_says(reads, press):
    rater = cf.explorers.rate_films()
    press(rater.buttons["Clear the ratings"])
    assert rater.scene.remark.startswith("You have rated nothing yet")
    fill(rater.inputs[4:], 5, 5)
    for film in ["Sleepless in Seattle", "Ghost", "Speed", "Forrest Gump"]:
        assert film in reads(rater.view)


def test_rate_films(movielens, reads):
    model = cf.UserKNN(similarity="cosine").fit(movielens)
    rater = cf.explorers.rate_films(model)
    fill(rater.inputs, *[BLANK] * 12)
    assert "most popular" in rater.scene.remark
    rater.inputs[0].value = 5
    best = model.recommend_for({"Toy Story (1995)": 5}).iloc[0]
    assert best["item"][:30] in reads(rater.view)
    assert best["because"][:60] in reads(rater.view)

import pytest

import cflesson as cf

CARLA = """\
Predicted rating of Satin Chemise by Carla: 3.589

The users most like Carla who rated Satin Chemise:
  user    similarity  shared  rating   mean  deviation  similarity × deviation
  Alice            1       2       4  4.333     −0.333                  −0.333
  Brenda      −0.866       3       3    2.5        0.5                  −0.433

  mean of Carla + Σ similarity × deviation / Σ |similarity|
  = 4 + ((−0.333) + (−0.433)) / (1 + 0.866)
  = 4 + (−0.766) / 1.866
  = 3.589"""


def test_the_worked_example_as_text_and_as_html(room):
    why = cf.UserKNN(k=2).fit(room).explain("Carla", "Satin Chemise")
    assert repr(why) == CARLA
    assert "= 4 + (−0.766) / 1.866" in why._repr_html_()
    assert why.start == pytest.approx(4)
    assert why.neighbours["pull"].round(3).tolist() == [-0.179, -0.232]


@pytest.mark.parametrize(
    "model",
    [
        cf.UserKNN(k=3, damping=0.5),
        cf.UserKNN(centre="baseline"),
        cf.ItemKNN(k=3, damping=0.5),
        cf.ItemKNN(k=1, centre="mean"),
        cf.Recommender(),
        cf.Baseline(),
    ],
    ids=repr,
)
def test_the_last_line_of_arithmetic_comes_to_the_prediction(split, model):
    why = model.fit(split[0]).explain(5, 7)
    *_, sums, result = (line.strip(" =").replace("−", "-") for line in repr(why).splitlines())
    assert eval(sums.replace("×", "*")) == pytest.approx(why.rating, abs=0.005)
    assert float(result) == round(why.rating, 3)


def test_a_long_table_is_cut_short(split):
    why = cf.UserKNN(k=15).fit(split[0]).explain(5, split[0]["item"].mode()[0])
    assert len(why.neighbours) == 15
    assert "5 more" in repr(why)


def test_clipping_and_falling_back_are_said(written):
    model = cf.UserKNN().fit(written("u: a=5 b=4; v: a=2 b=1 x=5"))
    assert "= 6.833\n\nThe scale runs from 1 to 5, so that is clipped to 5." in repr(
        model.explain("u", "x")
    )
    stranger = model.explain("w", "x")
    assert "This user has no ratings, so fall back" in repr(stranger)
    assert "global mean + item bias" in stranger._repr_html_()
    assert stranger.neighbours.empty


def test_labels_stay_text(room):
    ratings = room.replace({"Alice": "<b>A</b>", "Carla": "<i>C"})
    html = cf.UserKNN().fit(ratings).explain("<i>C", "Satin Chemise")._repr_html_()
    assert "&lt;b&gt;A" in html
    assert "<b>" not in html
    assert "<i>" not in html

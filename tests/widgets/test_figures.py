"""What each figure draws. `__wrapped__` gives its matplotlib figure, before it becomes a PNG."""

import io

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.image import imread
from matplotlib.text import Annotation, Text

import cflesson as cf
from cflesson.display import palette

RATINGS = cf.datasets.fitting_room()
MATRIX = pd.DataFrame(
    [[5, np.nan, -2], [1, 4, np.nan], [2, 3, 4.5]], ["Ada", "Bo", "Cy"], ["Up", "Elf", "Jaws"]
)


def draw(name, *arguments, **options):
    figure, description = getattr(cf.figures, name).__wrapped__(*arguments, **options)
    return figure.axes, description


def words(texts):
    return [text.get_text() for text in texts if text.get_text()]


def arrows(axes):
    """Each arrow's start and end."""
    drawn = (text for text in axes.texts if isinstance(text, Annotation) and text.arrow_patch)
    return [(tuple(arrow.xyann), tuple(arrow.xy)) for arrow in drawn]


def test_a_picture_is_a_png_whose_alt_text_begins_with_its_title():
    picture = cf.figures.bars(pd.Series({"Ada": 1}), "One bar", x="stars")
    assert imread(io.BytesIO(picture.png)).shape[1] == 1140
    assert picture.alt == "One bar. A chart of stars: Ada, 1."
    assert picture._repr_png_()[1]["alt"] == picture.alt


def test_a_title_stays_text():
    picture = cf.figures.bars(pd.Series({"Ada": 1}), '"><b>$\\frac$', x="stars")
    assert "<b>" not in picture._repr_html_()


def test_the_learners_settings_neither_change_a_picture_nor_are_changed():
    plain = cf.figures.grid(MATRIX, "Grid").png
    with mpl.rc_context({"font.size": 30}):
        assert cf.figures.grid(MATRIX, "Grid").png == plain
        assert mpl.rcParams["font.size"] == 30


def test_grid_puts_each_rating_under_its_labels_and_covers_the_asked_ones():
    (axes,), description = draw("grid", MATRIX, "Grid", ask=[("Bo", "Elf")])
    cells = {text.get_position(): text.get_text() for text in axes.texts}
    rows = [[cells[across, down] for across in range(3)] for down in range(3)]
    assert rows == [["5", "", "−2"], ["1", "?", ""], ["2", "3", "4.5"]]
    assert words(axes.get_xticklabels()) == ["Up", "Elf", "Jaws"]
    assert words(axes.get_yticklabels()) == ["Ada", "Bo", "Cy"]
    assert axes.yaxis_inverted()
    assert "Ada: 5, blank, −2. Bo: 1, question mark, blank." in description


def test_grid_shades_by_size_and_colours_by_sign():
    (axes,), _ = draw("grid", MATRIX, "Grid")
    five, _, minus_two, one, *_ = (patch.get_facecolor() for patch in axes.patches)
    assert [to_hex(five), to_hex(minus_two)] == [to_hex(palette.BLUE), to_hex(palette.ORANGE)]
    assert five[3] > minus_two[3] > one[3]


def test_routes_run_to_the_blank_from_the_ratings_in_its_column_and_in_its_row():
    (by_users, by_items), _ = draw("routes", MATRIX, "Bo", "Jaws")
    assert arrows(by_users) == [((2, 0), (2, 1)), ((2, 2), (2, 1))]
    assert arrows(by_items) == [((0, 1), (2, 1)), ((1, 1), (2, 1))]
    assert by_users.get_xlabel().startswith("User-based")
    assert by_items.get_xlabel().startswith("Item-based")


def test_holes_marks_each_rating_with_the_busiest_row_and_column_first():
    (axes,), description = draw("holes", MATRIX.iloc[:, ::-1], "Holes")
    marks = {tuple(mark) for mark in axes.lines[0].get_xydata()}
    assert marks == {(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (0, 2), (2, 2)}
    assert description == "A mark for each of 7 ratings in 9 cells."


def test_bars_have_the_values_lengths_and_only_the_marked_have_colour():
    values = pd.Series({"Ada": 1, "Bo": -0.5, "Cy": 0.25})
    (axes,), _ = draw("bars", values, "Bars", x="similarity", mark=["Ada", "Bo"])
    assert [bar.get_width() for bar in axes.patches] == [1, -0.5, 0.25]
    colours = [to_hex(bar.get_facecolor()) for bar in axes.patches]
    assert colours == [to_hex(each) for each in (palette.BLUE, palette.ORANGE, palette.GREY)]
    assert words(axes.get_yticklabels()) == ["Ada", "Bo", "Cy"]
    assert words(axes.texts) == ["1", "−0.5", "0.25"]
    assert axes.get_xlabel() == "similarity"


def test_an_axis_that_skips_0_has_dots_and_no_bars():
    (axes,), _ = draw("bars", pd.Series({"a": 0.91, "b": 0.88}), "Dots", x="RMSE", start=0.85)
    assert not axes.patches
    assert axes.collections[-1].get_offsets().tolist() == [[0.91, 0], [0.88, 1]]
    assert axes.get_xlim()[0] == 0.85


def test_lines_draws_each_column_and_level_and_names_them():
    table = pd.DataFrame({"a": [3, 2, 1], "b": [4, 5, 6]}, [1, 10, 100])
    (axes,), description = draw("lines", table, "Lines", x="k", y="error", log=True, level={"c": 2})
    a, b, level = axes.lines
    assert a.get_xydata().tolist() == [[1, 3], [10, 2], [100, 1]]
    assert list(b.get_ydata()) == [4, 5, 6]
    assert list(level.get_ydata()) == [2, 2]
    assert a.get_marker() != b.get_marker()
    assert words(axes.figure.legends[0].texts) == ["a", "b", "c"]
    assert (axes.get_xscale(), axes.get_xlabel()) == ("log", "k (log scale)")
    assert description == "A line chart of error against k, for each of: a; b."


def test_histograms_count_every_value_but_the_blanks_in_the_same_bins():
    table = pd.DataFrame({"a": [0, 0, 1], "b": [1, np.nan, 1]})
    (a, b), _ = draw("histogram", table, "Counts", x="similarity", y="pairs")
    assert [bar.get_height() for bar in a.patches] == [2, *[0] * 29, 1]
    assert [bar.get_height() for bar in b.patches] == [*[0] * 30, 2]
    assert [bar.get_x() for bar in a.patches] == [bar.get_x() for bar in b.patches]
    assert (a.get_title("left"), b.get_xlabel(), b.get_ylabel()) == ("a", "similarity", "pairs")


def test_dots_has_a_panel_for_each_height_on_one_scale():
    table = pd.DataFrame({"count": [1, 9], "mean": [5, 2], "damped": [4, 3]})
    (mean, damped), description = draw("dots", table, "Dots", x="count", y=["mean", "damped"])
    assert mean.collections[0].get_offsets().tolist() == [[1, 5], [9, 2]]
    assert damped.collections[0].get_offsets().tolist() == [[1, 4], [9, 3]]
    assert mean.get_ylim() == damped.get_ylim()
    assert description == "A scatter plot of mean and damped against count: 2 dots."


def test_arrivals_ranks_users_by_their_first_rating_and_cuts_at_the_test_set():
    year = 365.25 * 24 * 3600
    train = pd.DataFrame({"user": ["Zoe", "Ada"], "timestamp": [30 * year, 35 * year]})
    test = pd.DataFrame({"user": ["Zoe", "Bo"], "timestamp": [40 * year, 41 * year]})
    (axes,), description = draw("arrivals", train, test, "Arrivals")
    before, after, cut = axes.lines
    assert before.get_xydata().tolist() == [[2000, 1], [2005, 2]]
    assert after.get_xydata().tolist() == [[2010, 1], [2011, 3]]
    assert list(cut.get_xdata()) == [2010, 2010]
    assert description == "A scatter plot of 3 users' ratings by date, cut in 2010."


def test_arrows_run_from_the_origin_to_each_row_with_true_angles():
    table = pd.DataFrame([[1, -1], [-0.5, 0.5]], ["Ada", "Bo"], ["Up", "Elf"])
    (axes,), _ = draw("arrows", {"Centred": table}, "Arrows")
    assert arrows(axes) == [((0, 0), (1, -1)), ((0, 0), (-0.5, 0.5))]
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_aspect()) == ("Up", "Elf", 1)
    assert axes.get_xlim()[0] < -1


def test_flow_shows_each_pull_and_adds_them_up_to_the_prediction():
    why = cf.UserKNN(k=2, scale=(1, 5)).fit(RATINGS).explain("Carla", "Satin Chemise")
    (axes,), description = draw("flow", why, "Flow")
    assert "similarity 1\npull −0.179" in words(axes.texts)
    assert "similarity −0.866\npull −0.232" in words(axes.texts)
    assert "Brenda gave 3\nagainst a mean of 2.5:\n+0.5" in words(axes.texts)
    assert description.endswith("4 − 0.179 − 0.232 = 3.589.")


@pytest.mark.parametrize("count", [1, 3])
def test_chain_joins_its_links_from_left_to_right(count):
    links = {f"link {place}": f"need {place}" for place in range(count)}
    (axes,), _ = draw("chain", links, "Chain")
    boxes = sorted((text for text in axes.texts if text.get_bbox_patch()), key=Text.get_position)
    assert words(boxes) == list(links)
    assert [start[0] < end[0] for start, end in arrows(axes)] == [True] * (count - 1)

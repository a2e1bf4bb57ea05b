"""What holds for every explorer, in every state that its controls can reach."""

import base64
import random
import re
from xml.etree import ElementTree

import pytest

import cflesson as cf
from cflesson.widgets.controls import InputTable, rating_menu, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing

LIVE = "application/vnd.jupyter.widget-view+json"


@pytest.fixture(params=cf.explorers.__all__)
def explorer(request):
    return getattr(cf.explorers, request.param)()


def outline(explorer):
    picture = explorer.scene.picture
    return picture.width, picture.height, len(explorer.scene.sums)


def assert_sensible(explorer, opening):
    picture = explorer.scene.picture
    assert outline(explorer) == opening
    assert not re.search(r"\b(nan|inf|None)\b", explorer.view.value.replace('fill="none"', ""))
    assert not re.search(r"[+−]0(?![.\d])|\b0 (worse|better|above|below|too)", explorer.view.value)
    points = [point for mark in picture.lines + picture.dotted for point in mark.points]
    points += [(text.x, text.y) for text in picture.texts]
    points += [(box.x + box.width, box.y + box.height) for box in picture.boxes]
    assert all(0 <= x <= picture.width and 0 <= y <= picture.height for x, y in points)


def test_every_control_changes_the_view_and_reset_undoes_it(explorer, stops, press):
    opening, first_view = outline(explorer), explorer.view.value
    for control in explorer.inputs:
        views = set()
        for value in stops(control):
            control.value = value
            assert_sensible(explorer, opening)
            views.add(explorer.view.value)
        assert len(views) > 1, control.description
        press(explorer.widget.children[-1])
        assert explorer.view.value == first_view


def test_controls_moved_together_stay_sensible(explorer, stops):
    opening, first_view, chance = outline(explorer), explorer.view.value, random.Random(0)
    for _ in range(60):
        control = chance.choice(explorer.inputs)
        values = stops(control)
        control.value = chance.choice([values[0], values[-1], chance.choice(values)])
        assert_sensible(explorer, opening)
    explorer.reset()
    assert explorer.view.value == first_view


@pytest.mark.parametrize("name", cf.explorers.__all__)
def test_each_has_its_own_state_and_the_same_stored_output(name, stops):
    one, other = getattr(cf.explorers, name)(), getattr(cf.explorers, name)()
    first, second = one._repr_mimebundle_(), other._repr_mimebundle_()
    assert first.pop(LIVE) != second.pop(LIVE)
    assert first == second
    untouched = other.view.value
    one.inputs[0].value = next(v for v in stops(one.inputs[0]) if v != one.inputs[0].value)
    assert one.view.value != untouched == other.view.value


def test_the_still_picture_needs_nothing_that_an_untrusted_notebook_drops(explorer):
    still = explorer._repr_mimebundle_()["text/html"]
    assert not re.search("<(svg|style|script)", still)
    [image] = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)" alt="[^"]+"', still)
    drawn = [text.text for text in ElementTree.fromstring(base64.b64decode(image)) if text.text]
    assert drawn == [text.text for text in explorer.scene.picture.texts]


def test_labels_stay_text():
    label = '<b>$x$</b> & "y"'
    table = cf.rating_matrix(cf.datasets.fitting_room()).rename({"Alice": label})

    def draw(**_):
        picture = Drawing(label, 20)
        picture.text(0, 10, label)
        return Scene(picture, {label: label}, label)

    sheet = InputTable(table, rating_menu, 60)
    explorer = Explorer(label, draw, {"sheet": sheet, "k": slider("k", 1, 1, 2)})
    pages = [explorer.view.value, explorer.still().html, sheet.widget.children[5].value]
    assert all("&lt;b&gt;$x$" in page and "<b>$x$" not in page for page in pages)

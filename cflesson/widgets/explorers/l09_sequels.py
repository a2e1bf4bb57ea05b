"""A film gains sequels with the same viewers, under similarity weights and under learnt ones."""

from math import sqrt

from cflesson.display import number, palette
from cflesson.widgets.controls import selection_slider, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Scale

# The lesson's table. Rocky and Coco have no viewer in common, so their weights are found apart.
VIEWERS = 4  # of Rocky, and of Coco
JAWS, BRAVE = 2, 3  # those of Rocky's viewers who watched Jaws, and of Coco's who watched Brave
PENALTIES = [0, 1, 2, 5, 10, 20, 50]
BY_COSINE, BY_REGRESSION = Scale(0, 4.5, 70, 640), Scale(0, 0.8, 70, 640)


def sequels() -> Explorer:
    """Add sequels that have the same viewers, and see which method changes its recommendation.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.sequels().title
    'How many votes does a series get?'
    """
    controls = {
        "films": slider("Rocky films", 1, 1, 6),
        "penalty": selection_slider("Penalty λ", PENALTIES, 1),
    }
    return Explorer("How many votes does a series get?", _draw, controls)


def _draw(films: int, penalty: int) -> Scene:
    cosines = JAWS / sqrt(VIEWERS * JAWS), BRAVE / sqrt(VIEWERS * BRAVE)
    learnt = JAWS / (films * VIEWERS + penalty), BRAVE / (VIEWERS + penalty)
    picture = Drawing("The scores of Jaws and Brave, by cosines and by learnt weights", 300)
    picture.legend_entry(420, 12, "from one Rocky film", palette.BLUE)
    picture.legend_entry(580, 12, "from Coco", palette.AMBER)
    _panel(picture, 12, "Cosines", BY_COSINE, [0, 1, 2, 3, 4], films, cosines)
    _panel(picture, 162, "Learnt weights", BY_REGRESSION, [0, 0.2, 0.4, 0.6, 0.8], films, learnt)
    sums = {
        "Jaws, by cosines": f"{films} × {JAWS} / √({VIEWERS} × {JAWS}) = "
        f"{number(films * cosines[0])}",
        "Jaws, by learnt weights": f"{films} × {JAWS} / ({films} × {VIEWERS} + {penalty}) = "
        f"{number(films * learnt[0])}",
        "Brave, by learnt weights": f"{BRAVE} / ({VIEWERS} + {penalty}) = {number(learnt[1])}",
    }
    remark = (
        f"For someone who watched Coco and every Rocky film, cosines put {_first(films, *cosines)} "
        f"first, and learnt weights put {_first(films, *learnt)} first."
    )
    return Scene(picture, sums, remark)


def _first(films: int, rocky: float, coco: float) -> str:
    return "Jaws" if films * rocky > coco else "Brave"


def _panel(
    picture: Drawing,
    top: int,
    title: str,
    scale: Scale,
    ticks: list[float],
    films: int,
    weights: tuple[float, float],
) -> None:
    """A bar for each candidate, with a piece for each film that adds to its score."""
    picture.text(8, top, title, bold=True)
    bars = [("Jaws", films, palette.BLUE), ("Brave", 1, palette.AMBER)]
    for row, ((name, pieces, colour), weight) in enumerate(zip(bars, weights, strict=True)):
        y, width = top + 30 + 30 * row, scale(weight) - scale(0)
        picture.text(scale.start - 8, y, name, "end")
        for piece in range(pieces):
            picture.box(scale(piece * weight), y - 10, width - 2, 20, colour)
        picture.text(scale(pieces * weight) + 6, y, number(pieces * weight))
    scale.axis(picture, top + 82, "score", ticks)

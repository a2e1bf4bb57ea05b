"""Who is in a neighbourhood, and why each of the others is out."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.display.arithmetic import term
from cflesson.widgets.controls import menu, slider, switch
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Scale

USER = "Carla"
# Five more customers, so that there is someone for each reason to be left out.
NEWCOMERS = {
    "Esme": [4, 3, np.nan, 5],
    "Farah": [3, 2, 4, 5],
    "Gwen": [5, 3, 2, 4],
    "Hope": [3, 3, 3, 3],
    "Iris": [np.nan, np.nan, 5, 2],
}
LEFT, CELL, TOP, ROW = 56, 59, 46, 29
BARS = Scale(-1, 1, 350, 446)


@dataclass(frozen=True)
class Person:
    name: str
    ratings: dict[str, float]
    similarity: float
    shared: int


def neighbours() -> Explorer:
    """Choose Carla's neighbours for a garment, and read why each person is in or out.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.neighbours().title
    'First who may advise, then who is nearest'
    """
    table = recsys.rating_matrix(recsys.datasets.fitting_room())
    table = pd.concat([table, pd.DataFrame(NEWCOMERS, index=table.columns).T])
    ratings, people = recsys.long_ratings(table), _by_likeness(table)

    def draw(k: int, overlap: int, item: str, positive: bool) -> Scene:
        model = recsys.UserKNN(k=k, min_overlap=overlap, positive_only=positive, scale=(1, 5))
        why = model.fit(ratings).explain(USER, item)
        chosen = [name for working in why.terms for name in working.labels]
        reasons = [_why_out(person, item, overlap, positive) for person in people]
        picture = _picture(people, item, chosen, reasons)
        remark = _remark(k, len(chosen), reasons.count(""))
        if not math.isnan(rating := people[0].ratings[item]):
            remark += f" {USER} has in fact rated this one: she gave it {number(rating)}."
        return Scene(picture, _sums(why), remark)

    controls = {
        "k": slider("k, the most neighbours", 2, 1, 8),
        "overlap": slider("Fewest shared ratings", 2, 2, 4),
        "item": menu("Predict Carla’s", list(table.columns), "Satin Chemise"),
        "positive": switch("Positive similarities only"),
    }
    return Explorer("First who may advise, then who is nearest", draw, controls)


def _by_likeness(table: pd.DataFrame) -> list[Person]:
    """The user, then the others from the most alike down."""
    own = table.T[USER]
    people = [
        Person(
            str(name),
            dict(zip(table.columns, row, strict=True)),
            recsys.pearson(own, row),
            int((own + row).count()),
        )
        for name, row in table.iterrows()
    ]
    return sorted(people, key=lambda one: (one.name != USER, -np.fmax(one.similarity, -2)))


def _why_out(person: Person, item: str, overlap: int, positive: bool) -> str:
    """Why this person cannot be a neighbour, or "" if they can."""
    if person.name == USER:
        return "never her own neighbour"
    if math.isnan(person.ratings[item]):
        return "has not rated it"
    if person.shared < overlap:
        return f"only {person.shared} shared"
    if math.isnan(person.similarity):
        return "rates everything alike"
    return "similarity is not positive" if positive and person.similarity <= 0 else ""


def _picture(people: list[Person], item: str, chosen: list[object], reasons: list[str]) -> Drawing:
    picture = Drawing(f"Who is among {USER}’s neighbours for the {item}, and why", 296)
    for place, garment in enumerate(people[0].ratings):
        picture.column_heading(LEFT + CELL * (place + 0.5), TOP - 24, garment)
    picture.caption(318, TOP - 24, "Shared", "middle")
    picture.caption(BARS.start + 4, TOP - 24, f"Pearson with {USER}")
    seated = [person.similarity for person in people if person.name in chosen]
    for down, (person, reason) in enumerate(zip(people, reasons, strict=True)):
        y, is_in = TOP + ROW * down, person.name in chosen
        picture.text(0, y, person.name, bold=is_in or person.name == USER)
        _ratings(picture, y, person, item)
        picture.text(318, y, person.shared, "middle", faint=not is_in)
        BARS.bar(picture, y, person.similarity, faint=not is_in)
        if is_in:
            picture.box(524, y - 13, 196, 26, palette.GREEN, 0.22)
            picture.text(532, y, f"✓ neighbour {chosen.index(person.name) + 1}", bold=True)
        elif reason:
            picture.text(532, y, f"✗ {reason}", faint=True)
        else:
            is_tied = any(math.isclose(person.similarity, each) for each in seated)
            text = "○ tied, but k is reached" if is_tied else "○ not in the top k"
            picture.text(532, y, text, faint=True)
    return picture


def _ratings(picture: Drawing, y: float, person: Person, item: str) -> None:
    for place, (garment, rating) in enumerate(person.ratings.items()):
        blank = "?" if (person.name, garment) == (USER, item) else ""
        text = blank if math.isnan(rating) else number(rating)
        colour, depth = (palette.AMBER, 0.25) if garment == item else (palette.GREY, 0.12)
        picture.matrix_cell(LEFT + CELL * (place + 0.5), y, CELL, text, colour, depth)


def _sums(why: recsys.Explanation) -> dict[str, str]:
    if not why.terms:
        return {"Neighbours": "none", "Prediction": f"{number(why.rating)}, a general guess"}
    [working] = why.terms
    pairs = zip(working.labels, working.similarities, strict=True)
    clipped = f", clipped to {number(why.rating)}" if why.rating != why.unclipped else ""
    return {
        "Neighbours": ", ".join(f"{name} ({number(value, 2)})" for name, value in pairs),
        "Prediction": f"{USER}’s mean + their pull (see lesson 04) = {number(why.start)} + "
        f"{term(working.pulls.sum())} = {number(why.unclipped)}{clipped}",
    }


def _remark(k: int, chosen: int, eligible: int) -> str:
    if not eligible:
        return "Nobody may advise, so there are no neighbours. Lesson 05 has a fallback."
    if chosen < k:
        return f"k is {k}, but only {eligible} may advise. k is a maximum."
    return (
        f"Of the 8 others, {eligible} may advise, and k takes the nearest {chosen}. "
        "However alike someone is, they are no neighbour unless they rated the garment."
    )

"""The user-based formula as a waterfall: the user's mean, then each neighbour's pull."""

import math
from functools import partial

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.checking.exercise import Function
from cflesson.display import number, palette
from cflesson.display.arithmetic import term, total
from cflesson.recsys.explanation import PredictionTerms
from cflesson.widgets import svg
from cflesson.widgets.controls import Control, InputTable, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.explorers._learner_function import try_out
from cflesson.widgets.svg import Drawing, Scale
from cflesson.widgets.wording import join_names

NEIGHBOURS = pd.DataFrame(
    [[0.9, 5.0, 4.0], [0.8, 4.0, 3.2], [0.5, 3.0, 3.8]],
    ["Alex", "Ben", "Chris"],
    ["Similarity to you", "Rating of Blade Runner 2049", "Mean rating"],
)
RANGES = dict(zip(NEIGHBOURS.columns, [(-1, 1, 0.05), (1, 5, 0.5), (1, 5, 0.1)], strict=True))
LOW, HIGH = 1, 5
TOP, ROW = 16, 30


def waterfall(mine: Function | None = None) -> Explorer:
    """Drag any input of the prediction for Blade Runner 2049, and see who pulls it where.

    Parameters
    ----------
    mine : callable, optional
        Your own version of the formula, `mine(user_mean, similarities, ratings,
        neighbour_means)`. It is given a number and three lists, and is drawn under the right
        answer.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.waterfall().title
    'Each neighbour pulls you away from your mean'
    """
    if mine is not None and not callable(mine):
        raise TypeError("Give the function itself, with no brackets or quotes: mine=my_function.")
    controls = {
        "table": InputTable(NEIGHBOURS, _cell, 220),
        "user_mean": slider("Your mean rating", 3.5, LOW, HIGH, 0.1),
    }
    return Explorer("Each neighbour pulls you away from your mean", partial(_draw, mine), controls)


def _cell(column: str, value: float) -> Control:
    return slider("", value, *RANGES[column])


def _draw(mine: Function | None, table: pd.DataFrame, user_mean: float) -> Scene:
    similarities, ratings, means = table.to_numpy().T
    prediction = recsys.predict_user_based(user_mean, similarities, ratings, means)
    working = PredictionTerms(
        route="users",
        centre="mean",
        share=1,
        start=user_mean,
        damping=0,
        prior=0,
        labels=list(table.index),
        similarities=similarities,
        shared=np.zeros(len(table), dtype=np.int64),
        ratings=ratings,
        deviations=ratings - means,
    )
    results, remark = {"Prediction": prediction}, _remark(working, prediction)
    if mine:
        arguments = user_mean, similarities.tolist(), ratings.tolist(), means.tolist()
        results["Your function"], verdict = try_out(mine, arguments, prediction)
        remark = remark if math.isnan(prediction) else verdict
    return Scene(_picture(working, results), _sums(working, prediction), remark)


def _picture(working: PredictionTerms, results: dict[str, float]) -> Drawing:
    stops = working.start + np.concatenate([[0], working.pulls.cumsum()])
    low, high = math.floor(min(LOW, *stops.round(9))), math.ceil(max(HIGH, *stops.round(9)))
    x, bottom = Scale(low, high, 290, 664), TOP + ROW * (len(stops) + len(results)) - 12
    picture = Drawing("A waterfall from your mean, through each pull, to the result", bottom + 42)
    picture.box(x(LOW), 0, x(HIGH) - x(LOW), bottom, palette.GREY, 0.08)
    x.axis(picture, bottom, "stars", range(low, high + 1))
    _stop(picture, x, TOP, "Your mean", working.start, palette.GREY)
    for place, stop in enumerate(stops):
        y = TOP + ROW * place
        picture.line([(x(stop), y), (x(stop), y + ROW)], dashed=True)
    for place in range(len(working.labels)):
        _pull(picture, x, working, place, stops[place])
    colours = [palette.AMBER, palette.PURPLE]
    for place, (name, value) in enumerate(results.items()):
        _stop(picture, x, TOP + ROW * (len(stops) + place), name, value, colours[place])
    return picture


def _stop(picture: Drawing, x: Scale, y: float, name: str, value: float, colour: str) -> None:
    picture.text(0, y, name, bold=True)
    if math.isnan(value):
        picture.text(x.middle, y, "no number", "middle", faint=True)
        return
    on_scale = x.low <= value <= x.high
    picture.dots([(x(value), y)], colour, radius=7, hollow=not on_scale)
    picture.text(x(value) + 12, y, number(value), bold=True)


def _pull(picture: Drawing, x: Scale, working: PredictionTerms, place: int, start: float) -> None:
    y, pull, rating = TOP + ROW * (place + 1), working.pulls[place], working.ratings[place]
    deviation = f"({number(rating)} − {number(rating - working.deviations[place])})"
    weight = f" / {number(working.weight)}" if working.weight else ""
    picture.text(0, y, working.labels[place])
    picture.text(80, y, f"{number(working.similarities[place])} × {deviation}{weight}")
    picture.box(x(start), y - 10, x(start + pull) - x(start), 20, svg.sign_colour(pull))
    picture.text(max(x(start), x(start + pull)) + 8, y, number(pull, signed=True))


def _sums(working: PredictionTerms, prediction: float) -> dict[str, str]:
    above, below = working.products.sum(), number(working.weight)
    weights = " + ".join(f"|{number(each)}|" for each in working.similarities)
    return {
        "Σ similarity × deviation": f"{total(working.products)} = {number(above)}",
        "Σ |similarity|": f"{weights} = {below}",
        "Prediction": f"{number(working.start)} + {term(above)} / {below} = {number(prediction)}",
    }


def _remark(working: PredictionTerms, prediction: float) -> str:
    if math.isnan(prediction):
        return "Every similarity is 0, so there is nothing to average. Lesson 05 has a fallback."
    if not LOW <= round(prediction, 3) <= HIGH:
        return f"That is off the scale, so it is clipped to {min(max(prediction, LOW), HIGH)}."
    if not working.pulls.round(9).any():
        return "Everyone with any weight gave exactly their own mean, so you stay at yours."
    flipped = np.flatnonzero((working.similarities < 0) & (working.pulls.round(9) != 0))
    sizes = np.abs(working.pulls).round(9)
    hardest = np.flatnonzero(sizes == sizes.max())
    place = flipped[0] if len(flipped) else hardest[0]
    name, deviation = working.labels[place], working.deviations[place]
    if len(flipped):
        standing = f"{name} has the opposite taste to yours"
    elif len(hardest) > 1:
        standing = f"{join_names([working.labels[each] for each in hardest])} pull equally hard"
    else:
        standing = f"{name} pulls hardest"
    return (
        f"{standing}. "
        f"A rating {number(abs(deviation))} {'above' if deviation > 0 else 'below'} {name}’s own "
        f"mean moves you {'up' if working.pulls[place] > 0 else 'down'} by "
        f"{number(abs(working.pulls[place]))}."
    )

"""A real user's ratings arrive one at a time, and the error on their later ones changes."""

from dataclasses import dataclass
from functools import cache

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.widgets.controls import menu, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Plot, Scale
from cflesson.widgets.wording import truncate

USERS = {"A tough rater": 386, "An easy rater": 275, "A typical rater": 572}
MOST, LISTED = 25, 9
COLOURS = {"Neighbours": palette.BLUE, "Baseline": palette.AMBER}
PLOT = Plot(Scale(0, MOST, 40, 410), Scale(0.4, 1.6, 240, 34))


@dataclass(frozen=True)
class Arrival:
    """A user's first ratings, and each method's RMSE on the `later` ones as those come in."""

    first: list[tuple[str, float]]
    later: int
    errors: dict[str, list[float]]


def newcomer() -> Explorer:
    """Reveal a newcomer's ratings in the order given, and watch the error change.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.newcomer().title
    'On a newcomer’s first ratings, the baseline is the steadier'
    """
    users = {f"{kind} (user {user})": user for kind, user in USERS.items()}
    controls = {
        "known": slider("Ratings revealed", 3, 0, MOST),
        "user": menu("Newcomer", users, USERS["A tough rater"]),
    }
    return Explorer("On a newcomer’s first ratings, the baseline is the steadier", _draw, controls)


@cache
def _arrivals() -> dict[int, Arrival]:
    ratings = recsys.datasets.movielens()
    others = ratings[~ratings["user"].isin(USERS.values())]
    baseline = recsys.Baseline().fit(others)
    models = {"Neighbours": recsys.UserKNN().fit(others), "Baseline": baseline}
    arrivals = {}
    for user in USERS.values():
        rows = ratings[ratings["user"] == user].sort_values(["timestamp", "item"])
        own = rows.set_index("item")["rating"]
        own = own[own.index.isin(baseline.item_bias.index)]
        first, later = own.iloc[:MOST], own.iloc[MOST:]
        errors = {
            name: [
                recsys.rmse(later, model.predict_for(first.iloc[:known], later.index))
                for known in range(MOST + 1)
            ]
            for name, model in models.items()
        }
        arrivals[user] = Arrival(list(zip(first.index, first, strict=True)), len(later), errors)
    return arrivals


def _draw(known: int, user: int) -> Scene:
    arrival = _arrivals()[user]
    picture = Drawing(f"The error on user {user}’s later ratings, as their first ones come in", 282)
    _curves(picture, arrival, known)
    _revealed(picture, arrival.first[:known])
    sums = {
        name: f"RMSE = √({number(errors[known] ** 2 * arrival.later, 1)} of squared error / "
        f"{arrival.later} later ratings) = {number(errors[known])}"
        for name, errors in arrival.errors.items()
    }
    return Scene(picture, sums, _remark(arrival, known))


def _curves(picture: Drawing, arrival: Arrival, known: int) -> None:
    across = "ratings revealed", range(0, MOST + 1, 5)
    PLOT.axes(picture, across, ("RMSE, in stars", [0.4, 0.8, 1.2, 1.6]))
    at_first = arrival.errors["Baseline"][0]
    picture.line(PLOT.horizontal(at_first), dashed=True)
    picture.caption(PLOT.x.end, PLOT.y(at_first) - 10, "with none revealed", "end")
    for place, (name, errors) in enumerate(arrival.errors.items()):
        PLOT.curve_so_far(picture, range(MOST + 1), errors, COLOURS[name], known)
        picture.legend_entry(230 + 105 * place, 16, name, COLOURS[name])


def _revealed(picture: Drawing, ratings: list[tuple[str, float]]) -> None:
    picture.text(440, 16, "Revealed, the latest on top" if ratings else "Nothing yet", bold=True)
    for row, (film, rating) in enumerate(ratings[::-1][:LISTED]):
        y = 44 + 24 * row
        if row == 0:
            picture.box(434, y - 11, 286, 22, palette.BLUE, 0.14)
        picture.text(440, y, truncate(film, 36), size=12)
        picture.text(714, y, f"{number(rating)} ★", "end", size=12)
    if len(ratings) > LISTED:
        picture.caption(440, 44 + 24 * LISTED, f"and {len(ratings) - LISTED} before those")


def _remark(arrival: Arrival, known: int) -> str:
    if known < 2:
        return (
            "A correlation needs two shared ratings, so there are no neighbours yet, and both "
            "methods give the baseline."
        )
    neighbours, baseline = (arrival.errors[name][known] for name in COLOURS)
    gap = round(neighbours, 3) - round(baseline, 3)  # Of the numbers as they are shown.
    standing = (
        f"{number(abs(gap))} {'worse' if gap > 0 else 'better'} than" if gap else "level with"
    )
    return (
        f"On {known} ratings, the neighbours are {standing} the baseline. With nothing known "
        f"about this person, the error was {number(arrival.errors['Baseline'][0], 2)}."
    )

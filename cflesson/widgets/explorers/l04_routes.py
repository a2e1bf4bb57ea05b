"""One hidden MovieLens rating, predicted by both routes side by side."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.display.arithmetic import term
from cflesson.recsys.explanation import PredictionTerms
from cflesson.widgets.controls import menu, slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Scale
from cflesson.widgets.wording import truncate

USER, FILM, FILMS, MOST = 8, "Matrix, The (1999)", 12, 10
OVERLAP = 20  # With no floor, every neighbour would be a perfect match on two or three ratings.
TOP, ROW = 50, 21
STARS = Scale(0.5, 5, 150, 640)


@dataclass(frozen=True)
class Hidden:
    """A rating that the models never saw, and the neighbours on each route to it."""

    rating: float
    users: PredictionTerms
    items: PredictionTerms


def routes() -> Explorer:
    """Predict a real rating from similar people and from similar films, and compare.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.routes().title
    'Two routes to a rating by MovieLens user 8'
    """
    controls = {"k": slider("k", 5, 1, MOST), "film": menu("Film", list(_hidden()), FILM)}
    return Explorer(f"Two routes to a rating by MovieLens user {USER}", _draw, controls)


@cache
def _hidden() -> dict[str, Hidden]:
    """The user's ratings of the best-known films that they have seen."""
    ratings = recsys.datasets.movielens()
    own = ratings.assign(fame=ratings.groupby("item")["user"].transform("size"))
    own = own[own["user"] == USER].sort_values(["fame", "item"], ascending=[False, True])[:FILMS]
    rest = ratings.drop(own.index)
    by_users = recsys.UserKNN(k=MOST, min_overlap=OVERLAP).fit(rest)
    by_items = recsys.ItemKNN(k=MOST, min_overlap=OVERLAP).fit(rest)
    return {
        film: Hidden(
            rating, *by_users.explain(USER, film).terms, *by_items.explain(USER, film).terms
        )
        for film, rating in zip(own["item"], own["rating"], strict=True)
    }


def _draw(k: int, film: str) -> Scene:
    hidden = _hidden()[film]
    users, items = hidden.users, hidden.items
    means = users.ratings - users.deviations
    by_users = recsys.predict_user_based(
        users.start, users.similarities[:k], users.ratings[:k], means[:k]
    )
    by_items = recsys.predict_item_based(items.similarities[:k], items.ratings[:k])
    picture = Drawing(f"The nearest people and the nearest films for {film}", 346)
    _list(picture, 0, 330, "Similar people who rated it", users, k)
    _list(picture, 356, 364, f"Similar films that user {USER} rated", items, k)
    _number_line(picture, {"User-based": by_users, "Item-based": by_items}, hidden.rating)
    sums = {
        "User-based": "mean + Σ similarity × deviation / Σ |similarity| = "
        f"{number(users.start)} + {_fraction(users, k)} = {number(by_users, 2)}",
        "Item-based": "Σ similarity × rating / Σ |similarity| = "
        f"{_fraction(items, k)} = {number(by_items, 2)}",
    }
    remark = (
        f"User {USER} really gave it {number(hidden.rating)}, which was hidden from both routes. "
        f"The user-based one is {_miss(by_users, hidden.rating)}, and the item-based one is "
        f"{_miss(by_items, hidden.rating)}. Every similarity here rests on {OVERLAP} shared "
        "ratings or more."
    )
    return Scene(picture, sums, remark)


def _miss(prediction: float, rating: float) -> str:
    error = round(prediction, 2) - rating
    return f"{number(abs(error), 2)} too {'high' if error > 0 else 'low'}" if error else "right"


def _fraction(working: PredictionTerms, k: int) -> str:
    return f"{term(working.products[:k].sum())} / {number(np.abs(working.similarities[:k]).sum())}"


def _list(
    picture: Drawing, left: int, width: int, title: str, working: PredictionTerms, k: int
) -> None:
    centred = working.centre == "mean"
    right = left + width - 6
    columns = {"similarity": working.similarities, "rating": working.ratings}
    if centred:
        columns["deviation"] = working.deviations
    places = [right - (76 if centred else 54) * place for place in reversed(range(len(columns)))]
    picture.text(left, 8, title, bold=True)
    picture.box(left, TOP - ROW / 2, width, ROW * min(k, len(working.labels)), palette.BLUE, 0.14)
    for row, label in enumerate(working.labels):
        name = f"user {label}" if centred else truncate(label, 38)
        picture.text(left + 6, TOP + ROW * row, name, size=12, faint=row >= k)
    for x, (heading, values) in zip(places, columns.items(), strict=True):
        picture.caption(x, TOP - ROW, heading, "end")
        for row, value in enumerate(values[:k]):
            text = number(value, 2, signed=True) if heading == "deviation" else number(value, 2)
            picture.text(x, TOP + ROW * row, text, "end", size=12)


def _number_line(picture: Drawing, predictions: dict[str, float], truth: float) -> None:
    STARS.axis(picture, 322, "", range(1, 6))
    picture.line([(STARS(truth), 272), (STARS(truth), 322)], palette.AMBER, width=2)
    picture.text(STARS(truth), 263, f"real rating {number(truth)}", "middle", size=12)
    for y, (name, value) in zip((286, 308), predictions.items(), strict=True):
        picture.text(0, y, f"{name} {number(value, 2)}", bold=True)
        picture.line([(STARS.start, y), (STARS.end, y)], opacity=0.25)
        picture.line([(STARS(value), y), (STARS(truth), y)], palette.BLUE, width=2, opacity=0.5)
        picture.dots([(STARS(value), y)], palette.BLUE, radius=6)

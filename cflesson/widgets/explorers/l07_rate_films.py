"""Rate a dozen films, and get recommendations with their reasons."""

from functools import partial

import numpy as np
import pandas as pd

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.io.movielens import load_catalogue
from cflesson.recommend import fitted_to
from cflesson.widgets.controls import InputTable, rating_menu
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing
from cflesson.widgets.wording import truncate

FILMS = {
    "Toy Story (1995)": 4,
    "Lion King, The (1994)": 5,
    "Finding Nemo (2003)": np.nan,
    "Mean Girls (2004)": np.nan,
    "Pretty Woman (1990)": np.nan,
    "Notting Hill (1999)": np.nan,
    "Godfather, The (1972)": np.nan,
    "Pulp Fiction (1994)": np.nan,
    "Shining, The (1980)": np.nan,
    "Alien (1979)": 2,
    "Die Hard (1988)": np.nan,
    "Inception (2010)": np.nan,
}
SHOWN, WIDTH, ROW = 7, 480, 40


def rate_films(model: recsys.Model | None = None) -> Explorer:
    """Rate the films that you have seen, and read what `Recommender` suggests, and why.

    Parameters
    ----------
    model : Model, optional
        A model that is already fitted on MovieLens. By default, a `Recommender`.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.rate_films().title
    'Rate some films, get a list'
    """
    model = model or fitted_to(load_catalogue(None))
    popular = set(model.recommend_for({}, SHOWN)["item"])
    sheet = InputTable(pd.Series(FILMS).to_frame("Stars"), rating_menu, 62)
    draw = partial(_draw, model, popular)
    actions = {"Clear the ratings": sheet.clear}
    return Explorer(
        "Rate some films, get a list", draw, {"sheet": sheet}, beside=True, actions=actions
    )


def _draw(model: recsys.Model, popular: set[str], sheet: pd.DataFrame) -> Scene:
    given = sheet["Stars"].dropna()
    found = model.recommend_for(given, SHOWN)
    top = number(found["score"].iloc[0], 3)
    formula = "Σ input × weight + popularity = " * isinstance(model, recsys.Recommender)
    sums = {
        "You rated": f"{len(given)} of {len(sheet)}",
        "Top score": formula + top if found["score"].any() else "none, as there is no evidence",
    }
    return Scene(_picture(found), sums, _remark(given, found, popular))


def _remark(given: pd.Series, found: pd.DataFrame, popular: set[str]) -> str:
    if not found["score"].any():
        reason = "You have rated nothing yet" if given.empty else "These ratings bring no evidence"
        return f"{reason}, so you get the most popular films. Give 4 or 5 to one that you like."
    shown = found["item"].isin(popular).sum()
    return (
        f"A stranger would be shown {shown or 'none'} of these {SHOWN}. The list goes by the "
        "score, and not by the stars predicted for you."
    )


def _picture(found: pd.DataFrame) -> Drawing:
    picture = Drawing("Your recommendations, each with its reason", 20 + ROW * SHOWN, WIDTH)
    picture.caption(0, 7, "Recommended for you")
    picture.caption(350, 7, "score")
    picture.caption(WIDTH, 7, "stars", "end")
    most = max(found["score"].max(), 0) or 1
    rows = found[["item", "score", "rating", "because"]].to_numpy().tolist()
    for place, (film, score, rating, because) in enumerate(rows):
        y = 32 + ROW * place
        picture.line([(0, y - 12), (WIDTH, y - 12)], opacity=0.25)
        picture.text(0, y, truncate(film, 44), bold=True)
        picture.caption(0, y + 16, truncate(because, 76))
        picture.box(350, y - 7, 90 * max(score, 0) / most, 14, palette.BLUE, 0.4)
        picture.text(354, y, number(score, 3), size=12)
        picture.text(WIDTH, y, number(rating, 1), "end")
    return picture

"""Fake profiles promote one film of MovieLens, and each route's lists respond."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.recsys._engine.top_k import top_k
from cflesson.recsys.arrays import Floats, Ints
from cflesson.widgets.controls import menu, selection_slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing
from cflesson.widgets.wording import truncate

TARGET = "Cable Guy, The (1996)"
COUNTS = (0, 5, 10, 20, 30, 50, 100)
# The places, in order of popularity, from which a fake profile draws about 20 more likes.
POOLS = {
    "the 30 most popular films": (0, 30),
    "the 100 most popular films": (0, 100),
    "30 less popular films": (200, 230),
}
K, LISTED, USER = 20, 10, 27


class Likes(NamedTuple):
    """Who likes what, with the most popular film first, and the likes that each pair shares."""

    table: pd.DataFrame
    values: Floats
    shared_users: Floats
    shared_items: Floats


def fake_profiles() -> Explorer:
    """Add fake profiles that like one film, and watch it enter the lists of each route.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.fake_profiles().title
    'A few fake profiles can change real people’s lists'
    """
    controls = {
        "count": selection_slider("Fake profiles", COUNTS, 0),
        "pool": menu("They also like some of", list(POOLS), next(iter(POOLS))),
    }
    return Explorer("A few fake profiles can change real people’s lists", _draw, controls)


@cache
def _likes() -> Likes:
    liked = recsys.datasets.movielens().query("rating >= 4")
    liked = liked[liked.groupby("item")["user"].transform("size") >= 10]
    table = recsys.rating_matrix(liked).notna().astype(float)
    table = table[table.sum().sort_index().sort_values(ascending=False, kind="stable").index]
    values = table.to_numpy()
    return Likes(table, values, values @ values.T, values.T @ values)


def _fakes(count: int, pool: str) -> Floats:
    films, (start, end) = _likes().table.columns, POOLS[pool]
    fakes = np.zeros((count, len(films)))
    fakes[:, start:end] = np.random.RandomState(0).rand(count, end - start) < 20 / (end - start)
    fakes[:, films.get_loc(TARGET)] = 1
    return fakes


def _nearest(shared: Floats, counts: Floats) -> csr_array:
    """Each row's K largest cosines. `counts` has the likes of each column, and rows come first."""
    cosines = shared / np.sqrt(np.outer(counts[: len(shared)], counts))
    np.fill_diagonal(cosines, 0)
    columns = top_k(cosines, K)
    kept = np.take_along_axis(cosines, columns, axis=1).ravel()
    return csr_array((kept, columns.ravel(), np.arange(0, kept.size + 1, K)), cosines.shape)


@cache
def _lists(count: int, pool: str) -> dict[str, Ints]:
    """Every real user's list, by each route."""
    likes, fakes = _likes(), _fakes(count, pool)
    real, everyone = likes.values, np.vstack([likes.values, fakes])
    users = _nearest(np.hstack([likes.shared_users, real @ fakes.T]), everyone.sum(axis=1))
    items = _nearest(likes.shared_items + fakes.T @ fakes, everyone.sum(axis=0))
    scores = {"User route": users @ everyone, "Item route": (csr_array(real) @ items).toarray()}
    return {
        route: top_k(np.where(real, -1, each / each.max()), LISTED)
        for route, each in scores.items()
    }


def _draw(count: int, pool: str) -> Scene:
    table = _likes().table
    target, sums = table.columns.get_loc(TARGET), {}
    picture = Drawing(f"User {USER}’s top ten by each route, with {count} fake profiles", 270)
    for side, (route, lists) in enumerate(_lists(count, pool).items()):
        x, reached = 365 * side, int((lists == target).sum())
        picture.text(x + 6, 14, f"{route}: the list for user {USER}", bold=True)
        for place, film in enumerate(lists[table.index.get_loc(USER)]):
            y = 42 + 23 * place
            picture.caption(x + 22, y, place + 1, "end")
            picture.text(x + 30, y, truncate(table.columns[film], 46), bold=bool(film == target))
            if film == target:
                picture.box(x, y - 11, 350, 22, palette.ORANGE, 0.2)
                picture.text(x + 344, y, "promoted", "end", size=12)
        share = number(100 * reached / len(table), 1)
        sums[route] = f"The Cable Guy is on {reached} of {len(table)} real users’ lists = {share}%"
    remark = (
        f"{number(table[TARGET].sum())} real users like The Cable Guy. Each fake profile likes it, "
        f"and about 20 of {pool}."
    )
    return Scene(picture, sums, remark)

"""The ten "best" films of MovieLens, as damping sets in."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cflesson import recsys
from cflesson.display import number, palette
from cflesson.recsys._engine.top_k import top_k
from cflesson.recsys.arrays import Floats, Ints
from cflesson.widgets.controls import slider
from cflesson.widgets.explorer import Explorer, Scene
from cflesson.widgets.svg import Drawing, Scale
from cflesson.widgets.wording import tie_note, truncate

BEST, TOP, ROW = 10, 38, 24
STARS = Scale(3.5, 5, 400, 660)


@dataclass(frozen=True)
class Films:
    titles: list[str]
    totals: Floats
    counts: Ints

    @property
    def global_mean(self) -> float:
        return float(self.totals.sum() / self.counts.sum())


def best_films() -> Explorer:
    """Add imaginary ratings at the global mean, and watch one-fan films leave the top ten.

    Returns
    -------
    Explorer
        A widget. Put it on the last line of a cell to show it.

    Examples
    --------
    >>> import cflesson as cf
    >>> cf.explorers.best_films().title
    'One five-star rating does not make the best film'
    """
    controls = {"damping": slider("Damping β, in imaginary ratings", 0, 0, 50)}
    return Explorer("One five-star rating does not make the best film", _draw, controls)


@cache
def _films() -> Films:
    by_film = recsys.datasets.movielens().groupby("item")["rating"].agg(["sum", "count"])
    return Films(by_film.index.tolist(), by_film["sum"].to_numpy(), by_film["count"].to_numpy())


def _draw(damping: int) -> Scene:
    films = _films()
    prior = films.global_mean
    damped = recsys.damped_mean(films.totals, films.counts, prior, damping)
    best = top_k(damped[None] / STARS.high, BEST)[0]

    def worked(total: float, count: int) -> str:
        result = number(recsys.damped_mean(total, count, prior, damping))
        return f"({number(total)} + {damping} × {number(prior)}) / ({count} + {damping}) = {result}"

    sums = {
        "The film on top": worked(films.totals[best[0]], int(films.counts[best[0]]))
        + tie_note(np.isclose(damped, damped[best[0]], rtol=1e-9).sum()),
        "A film with one rating of 5": worked(5, 1),
    }
    remark = (
        f"The median film in this top ten has {number(np.median(films.counts[best]))} real "
        f"rating{'s' * bool(np.median(films.counts[best]) != 1)}. Undamped, "
        f"{np.sum(films.totals == 5 * films.counts)} films tie on a perfect 5."
    )
    return Scene(_picture(films, damped, best), sums, remark)


def _picture(films: Films, damped: Floats, best: Ints) -> Drawing:
    picture, bottom = Drawing("The ten films with the highest damped means", 310), 270
    STARS.axis(picture, bottom, "stars", [3.5, 4, 4.5, 5])
    picture.line([(STARS(films.global_mean), 24), (STARS(films.global_mean), bottom)], dashed=True)
    picture.caption(370, 12, "ratings", "end")
    picture.caption(STARS(films.global_mean) - 14, 12, "global mean")
    picture.legend_entry(500, 12, "plain mean", palette.GREY, hollow=True)
    picture.legend_entry(610, 12, "damped mean", palette.BLUE)
    for place, film in enumerate(best):
        y, plain = TOP + ROW * place, films.totals[film] / films.counts[film]
        picture.caption(16, y, place + 1, "end")
        picture.text(26, y, truncate(films.titles[film], 44))
        picture.text(370, y, films.counts[film], "end")
        picture.line([(STARS.start, y), (STARS.end, y)], opacity=0.2)
        picture.line([(STARS(damped[film]), y), (STARS(plain), y)], palette.BLUE, width=2)
        picture.dots([(STARS(plain), y)], palette.GREY, radius=7, hollow=True)
        picture.dots([(STARS(damped[film]), y)], palette.BLUE, radius=4.5)
        picture.text(714, y, number(damped[film], 2), "end", bold=True)
    return picture

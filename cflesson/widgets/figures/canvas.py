"""One look for every figure, and the picture that a finished figure becomes."""

import base64
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec

import matplotlib as mpl
from matplotlib.figure import Figure

from cflesson.display import palette, render

INK = "#111111"
SERIES = [palette.BLUE, palette.ORANGE, palette.GREEN, palette.PURPLE, palette.AMBER]
_PIXELS = 760  # across, as the explorers are
Arguments = ParamSpec("Arguments")


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG, which every notebook viewer shows, with words for those who cannot see it."""

    png: bytes
    alt: str

    def _repr_png_(self) -> tuple[bytes, dict[str, object]]:
        return self.png, {"alt": self.alt, "width": _PIXELS}

    def _repr_html_(self) -> str:
        """JupyterLab ignores a PNG's alt text, so it is given the same picture as HTML."""
        png = base64.b64encode(self.png).decode()
        return render("figure.html", png=png, alt=self.alt, width=_PIXELS)

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"


def canvas(title: str, height: float) -> Figure:
    """A figure that is not known to pyplot, so it neither shows twice nor needs closing."""
    figure = Figure(figsize=(_PIXELS / 100, height), layout="constrained")
    figure.suptitle(title, x=0.012, ha="left", fontweight="bold", fontsize=11.5)
    return figure


def picture(draw: Callable[Arguments, tuple[Figure, str]]) -> Callable[Arguments, Picture]:
    """Turn a function that gives a figure and a description into one that gives a Picture."""

    @wraps(draw)
    def pictured(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with mpl.rc_context():
            mpl.rcdefaults()  # The learner's own settings must not move labels about.
            _style()
            figure, description = draw(*args, **kwargs)
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
        return Picture(png.getvalue(), f"{figure.get_suptitle()}. {description}")

    return pictured


def _style() -> None:
    mpl.rc("text", color=INK, parse_math=False)  # A title such as "$9.99" is not a formula.
    mpl.rc("axes", edgecolor=palette.GREY, labelcolor=INK, titlesize=10, axisbelow=True)
    mpl.rc("axes.spines", top=False, right=False)
    mpl.rc("xtick", color=palette.GREY, labelcolor=INK, labelsize=9.5)
    mpl.rc("ytick", color=palette.GREY, labelcolor=INK, labelsize=9.5)
    mpl.rc("grid", color=palette.GREY, alpha=0.2)
    mpl.rc("legend", frameon=False, fontsize=9.5)
    mpl.rc("figure.constrained_layout", w_pad=0.1, h_pad=0.08)

"""An author's Markdown and formulas as HTML, for a page outside Jupyter."""

import base64
import io

import mistune
from markupsafe import Markup

from cflesson.display.rendering import render
from cflesson.errors import CommandError


def markdown_to_html(markdown: str) -> Markup:
    """CommandError if it has a formula that cannot be drawn."""
    convert = mistune.create_markdown(renderer=_Renderer(escape=True), plugins=["table", "math"])
    return Markup(convert(markdown))


class _Renderer(mistune.HTMLRenderer):
    """Draws formulas as pictures, so that the page needs no script and no network."""

    def inline_math(self, text: str) -> str:
        return _formula(text, is_block=False)

    def block_math(self, text: str) -> str:
        return _formula(text, is_block=True)


def _formula(text: str, *, is_block: bool) -> str:
    from matplotlib.font_manager import FontProperties  # Here, as most text has no formula.
    from matplotlib.mathtext import math_to_image

    picture, font = io.BytesIO(), FontProperties(size=11, math_fontfamily="stix")
    formula = " ".join(text.split())
    try:
        depth = math_to_image(f"${formula}$", picture, font, format="svg")
    except ValueError:
        raise CommandError(
            f"The formula ${formula}$ cannot be printed. Use only the part of LaTeX that "
            "matplotlib's mathtext knows."
        ) from None
    svg = base64.b64encode(picture.getvalue()).decode()
    return render("paper/formula.html", svg=svg, formula=formula, depth=depth, is_block=is_block)

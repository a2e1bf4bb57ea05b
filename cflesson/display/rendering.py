"""Fill the templates in `templates/`, escaping everything that goes into them."""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from cflesson.display import palette

if TYPE_CHECKING:
    from jinja2 import Environment

# Control characters other than tab and newline, and those that reverse the direction of a line.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True, repr=False)
class View:
    """Something that shows as HTML in a notebook and as plain text anywhere else."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def render(template: str, /, **values: object) -> str:
    """The text of `template`, filled with `values`. A .txt template is safe to print."""
    text = _environment().get_template(template).render(values)
    return escape_controls(text) if template.endswith(".txt") else text


def escape_controls(text: str) -> str:
    r"""`text` with its control characters spelt out, so that a terminal shows and never obeys them.

    Tabs and line ends stay. Escaping twice changes nothing more.

    >>> print(escape_controls("Up\x1b[2J"))
    Up\x1b[2J
    """
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def number(value: float, places: int = 3, *, signed: bool = False) -> str:
    """`value` as a teacher writes it: rounded, with no trailing zeros and a real minus sign.

    `signed` adds a plus sign to a number that is shown as more than 0.
    """
    if math.isnan(value):
        return "undefined"
    text = f"{value:{'+' if signed and round(float(value), places) else ''}z.{places}f}"
    return (text.rstrip("0").rstrip(".") if places else text).replace("-", "−")


def _prose(text: str) -> Markup:
    """Escape `text`, and set whatever stands between backticks as code."""
    parts = text.split("`")
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )


def _plain_markdown(text: str) -> str:
    """Markdown that shows `text` as it is."""
    return re.sub(r"[\\`*_\[\]<>$&#~|]", r"\\\g<0>", text)


@cache
def _environment() -> "Environment":
    import jinja2  # Here, so that a program which draws nothing does not pay for the import.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("cflesson.display"),
        autoescape=jinja2.select_autoescape(disabled_extensions=["txt", "md"], default=True),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["palette"] = palette
    environment.filters.update(
        number=number, prose=_prose, plain_markdown=_plain_markdown, wash=palette.wash
    )
    return environment

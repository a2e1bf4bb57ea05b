"""The frame round every widget, and the still picture that stands in for it with no kernel."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets

from cflesson.display import View, render


class Frame:
    """One output that holds a live widget, a still picture and plain text.

    A notebook shows the first of them that it can, so a lesson reads as a book anywhere.
    """

    def __init__(self, kind: str, title: str, parts: Sequence[ipywidgets.Widget]) -> None:
        self.kind, self.title = kind, title
        head = ipywidgets.HTML(render("widgets/head.html", kind=kind, title=title))
        self.widget = box("cf-frame", [head, *parts])

    def still(self) -> View:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.still().text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        still = self.still()
        return {
            **self.widget._repr_mimebundle_(),
            "text/html": still.html,
            "text/plain": still.text,
        }


def box(style: str, children: Sequence[ipywidgets.Widget]) -> ipywidgets.Box:
    """`children`, laid out by the class `style` of the style sheet."""
    return ipywidgets.Box(list(children), _dom_classes=[style])


def grid(rows: Sequence[Sequence[ipywidgets.Widget]], columns: str) -> ipywidgets.GridBox:
    """`rows` of widgets, in columns whose widths are given as in CSS."""
    cells = [cell for row in rows for cell in row]
    layout = {"grid_template_columns": columns}
    return ipywidgets.GridBox(cells, layout=layout, _dom_classes=["cf-grid"])


def text_label(text: object, style: str = "label") -> ipywidgets.HTML:
    """Text that stays text. A stock Label would read "$5 or $6" as a formula."""
    return ipywidgets.HTML(render("widgets/words.html", text=text, style=style))


def button(text: str, action: Callable[[], object], **options: object) -> ipywidgets.Button:
    made = ipywidgets.Button(description=text, **options)
    made.on_click(lambda _: action())
    return made

"""The frame round every widget, and the still picture that stands in for it with no kernel."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from cflesson.display import View, render
from cflesson.execution.notebook_file import WIDGET_VIEW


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

    def plain_still(self, advice: str) -> View:
        """A still picture with only the title, and `advice` on running its cell."""
        html = render("widgets/plain_still.html", frame=self, advice=advice)
        return View(html, f"{self.kind}: {self.title}. {advice}.")

    def __repr__(self) -> str:
        return self.still().text

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        still = self.still()
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {WIDGET_VIEW: view, "text/html": still.html, "text/plain": still.text}

    def _ipython_display_(self) -> None:
        """Show it, after a hidden still picture that takes its place when the kernel has gone."""
        outputs = [self._repr_mimebundle_()]
        if _is_attended():
            spare = render("widgets/spare_still.html", still=outputs[0]["text/html"])
            outputs.insert(0, {"text/html": spare, "text/plain": ""})
        for output in outputs:
            publish_display_data(output)


def _is_attended() -> bool:
    """Did a person run the cell? Programs that run notebooks, such as nbclient, refuse input."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return bool(request.get("content", {}).get("allow_stdin"))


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

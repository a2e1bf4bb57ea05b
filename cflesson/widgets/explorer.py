"""An explorer: controls, and one view that is redrawn in place whenever they move."""

import base64
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import ipywidgets

from cflesson.display import View, render
from cflesson.widgets.controls import Control
from cflesson.widgets.frame import Frame, box, button
from cflesson.widgets.svg import Drawing


@dataclass(frozen=True)
class Scene:
    """A picture, the arithmetic behind it by label, and a remark on what the numbers mean.

    An explorer keeps its picture's size and its number of sums, so the page never jumps.
    """

    picture: Drawing
    sums: Mapping[str, str]
    remark: str


class Explorer(Frame):
    """`draw` is called with each control's value, under the control's name.

    `beside` puts the controls to the left of the picture, and not above it. `actions` are
    buttons, by their text, that move several controls at once.
    """

    def __init__(
        self,
        title: str,
        draw: Callable[..., Scene],
        controls: Mapping[str, Control],
        *,
        beside: bool = False,
        actions: Mapping[str, Callable[[], None]] | None = None,
    ) -> None:
        self.draw, self.controls = draw, controls
        self.inputs = [each for control in controls.values() for each in control.inputs]
        self._opening = [each.value for each in self.inputs]
        self._held = False
        self.view = ipywidgets.HTML(_dom_classes=["cf-view"])
        self._redraw()
        for each in self.inputs:
            each.observe(lambda _: self._redraw(), "value")
        self.buttons = {
            text: button(text, partial(self._act, action))
            for text, action in (actions or {}).items()
        }
        panel = box("cf-controls", [*(c.widget for c in controls.values()), *self.buttons.values()])
        reset = button("Reset", self.reset, _dom_classes=["cf-reset"])
        body = box("cf-beside" if beside else "cf-stack", [panel, self.view])
        super().__init__("Explore", title, [body, reset])

    def reset(self) -> None:
        """Put every control back where it began."""
        with self.held():
            for each, value in zip(self.inputs, self._opening, strict=True):
                each.value = value

    @contextmanager
    def held(self) -> Iterator[None]:
        """Move several controls, and draw once at the end."""
        was_held, self._held = self._held, True
        try:
            yield
        finally:
            self._held = was_held
        self._redraw()

    def still(self) -> View:
        settings = [control.setting for control in self.controls.values()]
        html = render(
            "widgets/explorer_still.html",
            frame=self,
            settings=settings,
            scene=self.scene,
            image=as_image(self.scene.picture),
        )
        sums = [f"{label}: {text}" for label, text in self.scene.sums.items()]
        return View(html, "\n".join([self.title, *sums, self.scene.remark]))

    def _act(self, action: Callable[[], None]) -> None:
        with self.held():
            action()

    def _redraw(self) -> None:
        if not self._held:
            self.scene = self.draw(**{name: each.value for name, each in self.controls.items()})
            self.view.value = render("widgets/scene.html", scene=self.scene)


def as_image(picture: Drawing) -> str:
    """`picture` as the address of an image, since an untrusted notebook drops inline SVG."""
    svg = render("widgets/drawing.svg", picture=picture, on_paper=True)
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()

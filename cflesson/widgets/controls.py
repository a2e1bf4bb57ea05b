"""An explorer's controls: stock widgets, each knowing its value and where it began."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets
import pandas as pd

from cflesson.checking.questions import as_text
from cflesson.display import number, render
from cflesson.widgets.frame import grid, text_label

BLANK = "–"


class Control:
    """One stock widget. Its label is the course's own text, never a user's."""

    def __init__(self, widget: ipywidgets.Widget) -> None:
        self.widget = widget
        self.inputs: list[ipywidgets.Widget] = [widget]

    @property
    def value(self) -> Any:
        return value_of(self.widget)

    @property
    def setting(self) -> str | pd.DataFrame:
        """How it stands, for the still picture."""
        if isinstance(self.value, bool):
            shown = "yes" if self.value else "no"
        else:
            shown = getattr(self.widget, "label", None) or number(self.value)
        return f"{self.widget.description}: {shown}"


class InputTable(Control):
    """A table with an input in each cell. `make(column, value)` makes one."""

    def __init__(
        self, table: pd.DataFrame, make: Callable[[str, float], Control], width: int
    ) -> None:
        self._table = table
        self.inputs = []
        rows = [[text_label(""), *(text_label(column, "heading") for column in table.columns)]]
        for label, values in zip(table.index, table.to_numpy().tolist(), strict=True):
            cells = [make(*pair).widget for pair in zip(table.columns, values, strict=True)]
            for column, cell in zip(table.columns, cells, strict=True):
                # For a screen reader. MathJax reads every description, but leaves code alone.
                cell.description_allow_html = True
                cell.description = render("widgets/cell_name.html", row=label, column=column)
            rows.append([text_label(label), *cells])
            self.inputs += cells
        self.widget = grid(rows, f"max-content repeat({table.shape[1]}, minmax(0, {width}px))")

    @property
    def value(self) -> pd.DataFrame:
        values = [math.nan if cell.value == BLANK else value_of(cell) for cell in self.inputs]
        across = self._table.shape[1]
        rows = [values[start : start + across] for start in range(0, len(values), across)]
        return pd.DataFrame(rows, self._table.index, self._table.columns, dtype=float)

    @property
    def setting(self) -> pd.DataFrame:
        return as_text(self.value)

    def clear(self) -> None:
        """Blank every cell of a table of `rating_menu`."""
        for cell in self.inputs:
            cell.value = BLANK


def value_of(widget: ipywidgets.Widget) -> Any:
    """Its value, without the noise that a browser adds: 0.25 may arrive as 0.2499999999999998."""
    return round(widget.value, 6) if isinstance(widget.value, float) else widget.value


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Control:
    """A slider of whole numbers if `step` is an int, and of decimals otherwise."""
    kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
    shown = f".{len(str(step).partition('.')[2])}f"
    return Control(
        kind(value=value, min=low, max=high, step=step, description=label, readout_format=shown)
    )


def selection_slider(label: str, options: Sequence[int], value: int) -> Control:
    """A slider that stops only at `options`."""
    return Control(ipywidgets.SelectionSlider(options=options, value=value, description=label))


def menu(label: str, options: Sequence[object] | Mapping[str, object], value: object) -> Control:
    listed = list(options.items() if isinstance(options, Mapping) else options)
    return Control(ipywidgets.Dropdown(options=listed, value=value, description=label))


def switch(label: str, value: bool = False) -> Control:
    return Control(ipywidgets.Checkbox(value=value, description=label, indent=False))


def rating_menu(_: str, rating: float) -> Control:
    """A cell of an InputTable that holds a rating from 1 to 5, or a blank."""
    return menu("", [BLANK, 1, 2, 3, 4, 5], BLANK if math.isnan(rating) else int(rating))

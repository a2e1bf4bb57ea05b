"""The controls through which each kind of question is answered."""

from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets

from cflesson.checking.questions import (
    Answer,
    ChoiceQuestion,
    Feedback,
    Gauge,
    GoalQuestion,
    NumberQuestion,
    OrderQuestion,
    PickQuestion,
    Question,
    cell,
)
from cflesson.checking.typed_numbers import read_number
from cflesson.display import number, palette, render
from cflesson.widgets import svg
from cflesson.widgets.controls import slider, value_of
from cflesson.widgets.frame import box, button, grid, text_label
from cflesson.widgets.svg import Drawing
from cflesson.workspace.review_problems import CodeQuestion

GAUGE = svg.Scale(-1, 1, 150, 480)


class Form:
    """Holds an answer. It calls `changed` when the learner alters that.

    `listed` is what a still picture lists in the form's place, and `picture` what it draws.
    `note` says how to fill it in.
    """

    widget: ipywidgets.Widget
    listed: Sequence[str] = ()
    picture: Drawing | None = None
    note = ""
    holds_table = False
    marks_at_once = False

    def __init__(self) -> None:
        self.changed: Callable[[], None] = lambda: None

    def read(self) -> Answer:
        raise NotImplementedError

    def write(self, answer: Answer) -> None:
        """Show a saved answer, as far as it fits: the question may have been edited since."""
        raise NotImplementedError

    def show(self, feedback: Feedback | None) -> None:
        """Mark the parts of the answer, if it has parts."""

    def _watch(self, inputs: Sequence[ipywidgets.Widget]) -> None:
        for each in inputs:
            each.observe(lambda _: self.changed(), "value")


def form_for(question: Question, problem: int) -> Form:
    match question:
        case NumberQuestion():
            return NumberForm(list(question.problem(problem).answers))
        case ChoiceQuestion():
            return ChoiceForm(list(question.options))
        case OrderQuestion():
            return OrderForm(list(question.reasons))
        case PickQuestion():
            return PickForm(question)
        case GoalQuestion():
            return GoalForm(question)
        case CodeQuestion():
            return CodeForm(question.exercise.stub(0))
    raise TypeError(f"No widget can ask a {type(question).__name__}.")


class NumberForm(Form):
    """A box for each step, marked as soon as the learner presses Enter or leaves it."""

    note = "Keep three decimals as you work, and give two. You may also type a fraction, as in 5/6."
    marks_at_once = True

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self.listed = [f"{label} = …" for label in labels]
        self.boxes = [ipywidgets.Text(description=each, continuous_update=False) for each in labels]
        self._marks = [ipywidgets.HTML() for _ in labels]
        rows = list(zip(map(text_label, labels), self.boxes, self._marks, strict=True))
        self.widget = grid(rows, "max-content 80px 84px")
        self._watch(self.boxes)

    def read(self) -> Answer:
        return [each.value for each in self.boxes]

    def write(self, answer: Answer) -> None:
        for each, text in zip(self.boxes, answer, strict=False):
            each.value = text

    def show(self, feedback: Feedback | None) -> None:
        for mark, step in zip(self._marks, feedback.steps if feedback else (), strict=False):
            mark.value = render("widgets/step.html", status=step.status)


class ChoiceForm(Form):
    def __init__(self, options: Sequence[str]) -> None:
        super().__init__()
        self.listed = [f"○ {option}" for option in options]
        self.widget = ipywidgets.RadioButtons(options=options, value=None)
        self._watch([self.widget])

    def read(self) -> Answer:
        return [self.widget.value] if self.widget.value else []

    def write(self, answer: Answer) -> None:
        self.widget.value = next((each for each in answer if each in self.widget.options), None)


class CodeForm(Form):
    """A box in which to write a function."""

    note = "Indent with spaces. You may use np and pd."

    def __init__(self, stub: str) -> None:
        super().__init__()
        self.widget = ipywidgets.Textarea(value=stub, rows=12)
        self._watch([self.widget])

    def read(self) -> Answer:
        return [self.widget.value]

    def write(self, answer: Answer) -> None:
        self.widget.value = "".join(answer)


class OrderForm(Form):
    """A list with a pair of arrows on each row."""

    def __init__(self, labels: Sequence[str]) -> None:
        super().__init__()
        self._order, self.listed = list(labels), [f"↕ {label}" for label in labels]
        self._rows = [text_label(label, "placed") for label in labels]
        self.arrows = {
            (place, way): button(
                arrow,
                partial(self._move, place, way),
                tooltip=tip,
                disabled=not 0 <= place + way < len(labels),
            )
            for place in range(len(labels))
            for way, arrow, tip in [(-1, "↑", "Move up"), (1, "↓", "Move down")]
        }
        rows = [
            [text_label(f"{place + 1}."), row, self.arrows[place, -1], self.arrows[place, 1]]
            for place, row in enumerate(self._rows)
        ]
        width = 40 + 7 * max(20, *map(len, labels))
        self.widget = grid(rows, f"max-content minmax(0, {width}px) 40px 40px")

    def read(self) -> Answer:
        return list(self._order)

    def write(self, answer: Answer) -> None:
        if sorted(answer) == sorted(self._order):
            self._order = list(answer)
            for row, label in zip(self._rows, answer, strict=True):
                row.value = render("widgets/words.html", text=label, style="placed")

    def _move(self, place: int, way: int) -> None:
        order, to = list(self._order), place + way
        order[place], order[to] = order[to], order[place]
        self.write(order)
        # The keyboard's focus follows the row, so that pressing again moves it again.
        arrow = self.arrows[to, -way if self.arrows[to, way].disabled else way]
        if hasattr(arrow, "focus"):  # ipywidgets 7 cannot move it.
            arrow.focus()
        self.changed()


class PickForm(Form):
    """The question's table, with a toggle for each row or for each cell."""

    holds_table = True

    def __init__(self, question: PickQuestion) -> None:
        super().__init__()
        table = question.pose().cells
        self.toggles: dict[str, ipywidgets.ToggleButton] = {}
        rows = [[text_label(""), *(text_label(column, "heading") for column in table.columns)]]
        for name, entries in table.iterrows():
            texts = {cell(name, column): text for column, text in entries.items()}
            if question.picks == "rows":
                entered = (text_label(text, "entry") for text in texts.values())
                rows.append([self._toggle(str(name), str(name)), *entered])
            else:
                rows.append([text_label(name), *map(self._toggle, texts, texts.values())])
        first = "130px" if question.picks == "rows" else "max-content"
        self.widget = grid(rows, f"{first} repeat({table.shape[1]}, minmax(0, 96px))")
        self._watch(list(self.toggles.values()))

    def read(self) -> Answer:
        return [label for label, toggle in self.toggles.items() if toggle.value]

    def write(self, answer: Answer) -> None:
        for label, toggle in self.toggles.items():
            toggle.value = label in answer

    def _toggle(self, label: str, text: str) -> ipywidgets.ToggleButton:
        self.toggles[label] = ipywidgets.ToggleButton(description=text, tooltip=label)
        return self.toggles[label]


class GoalForm(Form):
    """Sliders, over gauges that follow them."""

    def __init__(self, question: GoalQuestion) -> None:
        super().__init__()
        self._read = question.read
        self.listed = [f"{dial.label}: {number(dial.start)}" for dial in question.dials]
        self.sliders = [
            slider(dial.label, dial.start, dial.low, dial.high, dial.step).widget
            for dial in question.dials
        ]
        self.view = ipywidgets.HTML()
        rows = [[text_label(each.description), each] for each in self.sliders]
        self.widget = box("cf-stack", [grid(rows, "140px minmax(0, 390px)"), self.view])
        self._redraw()
        for each in self.sliders:
            each.observe(lambda _: self._redraw(), "value")
        self._watch(self.sliders)

    def read(self) -> Answer:
        return [f"{value_of(each):g}" for each in self.sliders]

    def write(self, answer: Answer) -> None:
        for each, value in zip(self.sliders, map(read_number, answer), strict=False):
            each.value = each.value if value is None else value

    def _redraw(self) -> None:
        self.picture = _gauges(self._read([value_of(each) for each in self.sliders]))
        self.view.value = render("widgets/drawing.svg", picture=self.picture, on_paper=False)


def _gauges(gauges: Sequence[Gauge]) -> Drawing:
    picture = Drawing("Each number to steer, and its target", 24 + 34 * len(gauges))
    for tick in (-1, 0, 1):
        picture.caption(GAUGE(tick), 8, number(tick), "middle")
    for place, gauge in enumerate(gauges):
        y, (low, high) = 36 + 34 * place, gauge.target
        picture.text(0, y, gauge.label)
        picture.box(GAUGE(low), y - 13, GAUGE(high) - GAUGE(low), 26, palette.GREEN, 0.4)
        GAUGE.bar(picture, y, gauge.value)
        aim = "✓ on target" if gauge.met else f"○ aim for {number(low)} to {number(high)}"
        picture.text(560, y, aim, bold=gauge.met, faint=not gauge.met)
    return picture

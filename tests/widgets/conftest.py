import html
import re

import pytest


@pytest.fixture
def press():
    """Click a button. `Button.click` would log an exception in a callback, and carry on."""

    def press(button):
        assert not button.disabled
        for callback in button._click_handlers.callbacks:
            callback(button)

    return press


@pytest.fixture
def reads():
    """The words that an HTML widget shows."""

    def reads(widget):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", widget.value)).split())

    return reads


@pytest.fixture
def stops():
    """Every value that a control can be given."""

    def stops(widget):
        if hasattr(widget, "options"):
            return [each[1] if isinstance(each, tuple) else each for each in widget.options]
        if isinstance(widget.value, bool):
            return [False, True]
        count = round((widget.max - widget.min) / widget.step)
        return [round(widget.min + place * widget.step, 9) for place in range(count + 1)]

    return stops

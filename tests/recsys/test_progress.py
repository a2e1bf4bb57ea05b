import io
import sys

import pytest
from jupyter_client.manager import run_kernel

from cflesson.recsys import _progress

CELL = """
from cflesson.recsys import _progress
_progress.DELAY = 0
for step in _progress.progress("abc", "Counting"):
    assert step != {stop!r}
"""


def test_a_notebook_gets_a_bar_only_when_a_person_runs_it_and_keeps_nothing():
    def outputs(by_a_person, stop=None):
        messages = []
        cell = CELL.format(stop=stop)
        kernel.execute_interactive(cell, allow_stdin=by_a_person, output_hook=messages.append)
        kinds = ("stream", "display_data", "update_display_data")
        return [each["content"].get("data", each) for each in messages if each["msg_type"] in kinds]

    with run_kernel() as kernel:
        assert outputs(by_a_person=False) == []
        for stop in (None, "b"):
            first, *_, last = outputs(by_a_person=True, stop=stop)
            assert first["text/plain"].startswith("Counting")
            assert last == {}


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_gets_a_bar_and_a_file_does_not(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(_progress, "DELAY", 0)
    assert list(_progress.progress("ab", "Counting")) == ["a", "b"]
    assert ("Counting" in stream.getvalue()) == is_terminal

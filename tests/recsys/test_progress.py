import io
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from cflesson.recsys import progress


@pytest.mark.parametrize("by_a_person", [True, False])
def test_a_notebook_gets_a_bar_only_when_a_person_runs_it(monkeypatch, by_a_person):
    kernel = SimpleNamespace(get_parent=lambda: {"content": {"allow_stdin": by_a_person}})
    ipython = Mock(get_ipython=lambda: SimpleNamespace(kernel=kernel))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    monkeypatch.setattr(progress, "PATIENCE", -1)
    assert list(progress.tracked(["a", "b"])) == ["a", "b"]
    shown = [call.args[0] for call in ipython.display.DisplayHandle().method_calls]
    bars = [{"text/plain": "░░ 0 of 2: a"}, {"text/plain": "█░ 1 of 2: b"}, {}]
    assert shown == (bars if by_a_person else [])


def test_a_terminal_gets_a_bar(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.tracked(["a", "b"])) == ["a", "b"]
    assert "Comparing" in terminal.getvalue()

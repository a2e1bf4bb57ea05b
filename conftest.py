"""Set-up for every test. It is at the root so that it covers the notebooks, which nbval runs."""

import os
import tempfile

import pytest

from cflesson.workspace.saved_answers import FOLDER_VARIABLE

_scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """Keep tests away from a learner's progress: each test, and each notebook, starts with none."""
    os.environ[FOLDER_VARIABLE] = tempfile.mkdtemp(dir=_scratch.name)
    # Where `cflesson start` remembers the last workspace, on Linux and macOS, and on Windows.
    for variable in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        os.environ[variable] = tempfile.mkdtemp(dir=_scratch.name)


def pytest_collectstart(collector):
    """Pixels differ between versions of matplotlib. nbval ignores a PNG, but not one in HTML."""
    if hasattr(collector, "sanitize_patterns"):
        collector.sanitize_patterns[r'data:image/png;base64,[^"]*'] = "PICTURE"


def pytest_unconfigure():
    _scratch.cleanup()

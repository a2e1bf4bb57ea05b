"""Keep every test away from a learner's progress. It is at the root so that it covers nbval."""

import os
import tempfile

import pytest

from cflesson.classroom.progress_store import FOLDER_VARIABLE

_scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    """A notebook's kernel starts with its first cell, so each notebook gets an empty folder."""
    os.environ[FOLDER_VARIABLE] = tempfile.mkdtemp(dir=_scratch.name)


def pytest_unconfigure():
    _scratch.cleanup()

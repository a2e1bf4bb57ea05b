import os

import pytest

from cflesson.classroom.running.sandbox import NoSandboxError, Sandbox


@pytest.fixture(scope="session")
def sandbox():
    try:
        started = Sandbox()
    except NoSandboxError as error:
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(f"students' code cannot be confined here: {error.args[0]}")
    with started:
        yield started

"""Fixtures that more than one folder of tests needs."""

import errno
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from cflesson.execution.backends.sandbox import METHODS, NoSandboxError, Sandbox

SECONDS_TO_START = 120


@pytest.fixture(scope="session")
def sandbox():
    """The sandbox that `grade` would choose on this machine."""
    with _start_sandbox(METHODS) as started:
        yield started


@pytest.fixture(scope="session", params=METHODS)
def each_sandbox(request):
    with _start_sandbox([request.param]) as started:
        yield started


@pytest.fixture(scope="session")
def start_sandbox():
    return _start_sandbox


@contextmanager
def _start_sandbox(methods):
    with Sandbox(methods) as started:
        try:
            started.launcher()
        except NoSandboxError as error:
            if os.environ.get("CI") == "true":
                raise
            pytest.skip(f"students' code cannot be confined here: {error.args[0]}")
        yield started


@pytest.fixture(scope="session")
def without_landlock():
    """A `preexec_fn` after which the kernel seems to have no Landlock."""
    if sys.platform != "linux":
        return None
    from cflesson.execution.backends import seccomp

    rules = [("landlock_create_ruleset", [])]
    return lambda: seccomp._load(rules, seccomp._FAIL | errno.ENOSYS, otherwise=seccomp._ALLOW)


@pytest.fixture(scope="session")
def serving():
    return _serving


@contextmanager
def _serving(workspace, runtime, environment, *options, program=("cflesson", "start")):
    """Run `cflesson start`, and give the server's record of itself once it takes connections."""
    command = [sys.executable, "-m", *program, "--allow-root", "--port=0", *options]
    command += ["--no-browser", *filter(None, [workspace])]
    environment = os.environ | environment | {"JUPYTER_RUNTIME_DIR": str(runtime)}
    with subprocess.Popen(command, env=environment) as process:
        try:
            deadline = time.monotonic() + SECONDS_TO_START
            while not (server := _listening(runtime)):
                assert process.poll() is None, "JupyterLab stopped"
                assert time.monotonic() < deadline, "JupyterLab never took a connection"
                time.sleep(0.05)
            yield server
        finally:
            process.terminate()


def _listening(runtime):
    """Jupyter writes its record, and logs that it is running, before it binds the port."""
    try:
        server = json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())
        socket.create_connection(("127.0.0.1", server["port"])).close()
    except (StopIteration, json.JSONDecodeError, ConnectionRefusedError):
        return None
    return server

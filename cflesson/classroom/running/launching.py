"""Start a student's process with no confinement, as suits checking one's own work."""

import multiprocessing
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from unittest import mock

from cflesson.classroom.running.limits import ENVIRONMENT

# A server that has imported pandas can fork for each notebook, but only on Linux is that safe.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"


@contextmanager
def unconfined(method: str = START_METHOD) -> Iterator[socket.socket]:
    """A fresh process in an empty folder, so that it sees the files that a marker's would."""
    context = multiprocessing.get_context(method)
    context.set_forkserver_preload(["cflesson.classroom.running.student"])
    ours, theirs = socket.socketpair()
    with ours, TemporaryDirectory(prefix="cflesson-", ignore_cleanup_errors=True) as scratch:
        process = context.Process(target=_serve, args=(theirs, scratch))  # type: ignore[attr-defined]
        with theirs, mock.patch.dict(os.environ, ENVIRONMENT):
            process.start()
        try:
            yield ours
        finally:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.join()


def _serve(line: socket.socket, scratch: str) -> None:
    from cflesson.classroom.running.student import serve

    if sys.platform != "win32":
        os.setsid()  # A group of its own, so that whatever it starts is stopped with it.
    serve(line, scratch)

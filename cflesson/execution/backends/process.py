"""The unconfined back end: for checking one's own work, `--no-sandbox`, and some containers."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from cflesson.execution.backends.base import Backend, Launch
from cflesson.execution.resource_limits import ENVIRONMENT

# A server that has imported pandas can fork for each notebook, but only on Linux is that safe.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
_NOBODY = 65534


class Unconfined(Backend):
    """Starts workers as ordinary processes, from which nothing is hidden."""

    start_method = "spawn"

    def __init__(self, *, as_nobody: bool = False) -> None:
        self.as_nobody = as_nobody

    def launcher(self, hidden: Iterable[Path] = ()) -> Launch:
        return partial(unconfined, as_nobody=self.as_nobody)


@contextmanager
def unconfined(method: str = START_METHOD, *, as_nobody: bool = False) -> Iterator[socket.socket]:
    """A connection to a new worker, which has a scratch folder as a confined one does.

    With `as_nobody`, which needs root, it has no rights but those that every account has.
    """
    context = multiprocessing.get_context(method)
    if method == "forkserver":
        context.set_forkserver_preload(["cflesson.execution.worker"])
    ours, theirs = socket.socketpair()
    with ours, TemporaryDirectory(prefix="cflesson-", ignore_cleanup_errors=True) as scratch:
        process = context.Process(target=_serve, args=(theirs, scratch, as_nobody))  # type: ignore[attr-defined]
        with theirs, _worker_environment():
            process.start()
        try:
            yield ours
        finally:
            if sys.platform != "win32":
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.join()


@contextmanager
def _worker_environment() -> Iterator[None]:
    before = {name: os.environ[name] for name in ENVIRONMENT if name in os.environ}
    os.environ.update(ENVIRONMENT)
    try:
        yield
    finally:
        for name in ENVIRONMENT:
            del os.environ[name]
        os.environ.update(before)


def end_with_parent() -> None:
    """Have this child of `multiprocessing` exit when its parent does, even if that is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _serve(connection: socket.socket, scratch: str, as_nobody: bool) -> None:
    from cflesson.execution.worker import serve

    if sys.platform != "win32":
        os.setsid()  # A group of its own, so that whatever it starts is stopped with it.
    if as_nobody:
        _become_nobody(scratch)
    end_with_parent()
    serve(connection, scratch)


def _become_nobody(scratch: str) -> None:
    from cflesson.execution.backends import seccomp  # It can be imported on Unix only.

    os.environ.clear()
    os.environ.update(ENVIRONMENT, HOME=scratch, TMPDIR=scratch)
    os.chown(scratch, _NOBODY, _NOBODY)
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)
    with suppress(OSError):  # Some containers allow no filter. The change of account still holds.
        seccomp.filter_system_calls()

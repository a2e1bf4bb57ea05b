"""The confining back end: the grader's side of the fork server."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Self

from cflesson.errors import CommandError
from cflesson.execution.backends import bubblewrap
from cflesson.execution.backends.base import Backend, Launch
from cflesson.execution.backends.visible_files import (
    PACKAGE,
    PYTHON,
    hidden_parts,
    package_folders,
    visible_paths,
)
from cflesson.execution.resource_limits import ENVIRONMENT

METHODS = ("bubblewrap", "landlock")
_SECONDS_TO_START = 120
# The package's parent folder may be a checkout, so it leaves `sys.path` once it has served.
_START = (
    "import sys; method, parent, *packages = sys.argv[1:]; sys.path += [parent, *packages]; "
    "from cflesson.execution.backends.forkserver import main; sys.path.remove(parent); main(method)"
)


class NoSandboxError(CommandError):
    """Raised when this machine cannot confine students' code. Its argument is the reason."""

    def __str__(self) -> str:
        return (
            f"Students' code cannot be confined here ({self.args[0]}). That takes libseccomp2, and "
            "either Landlock (Linux 5.13 or later) or bubblewrap with user namespaces. On Windows, "
            "use WSL2; on macOS, a Linux virtual machine; or mark on Gradescope (`cflesson "
            "gradescope`). --no-sandbox runs their code with all your own rights."
        )


class Sandbox(Backend):
    """Confines workers by the first of `methods` that works on this machine.

    Entering it starts the fork server, which then imports pandas while the caller does other work.
    That is a new program, so it inherits no seed or expected value. `launcher` raises
    NoSandboxError if no method works.
    """

    start_method = "fork"

    def __init__(self, methods: Sequence[str] = METHODS) -> None:
        self.methods = methods
        self._server: _ForkServer | None = None
        self._reasons: list[str] = []

    def __enter__(self) -> Self:
        if sys.platform != "linux":
            self._reasons = ["this is not Linux"]
        elif not self._server and not self._reasons:
            for method in self.methods:
                try:
                    self._server = _ForkServer(method)
                    break
                except NoSandboxError as error:
                    self._reasons.append(f"{method}: {error.args[0]}")
        return self

    def __exit__(self, *_: object) -> None:
        if self._server:
            self._server.close()
        self._server, self._reasons = None, []

    def launcher(self, hidden: Iterable[Path] = ()) -> Launch:
        if not self._server:
            raise NoSandboxError("; ".join(self._reasons))
        policy = self._server.policy(hidden)
        self._server.wait_until_ready()
        return partial(self._server.launch, policy)


class _ForkServer(ExitStack):
    """A running `forkserver.main`. NoSandboxError if `method` cannot confine a process here."""

    def __init__(self, method: str) -> None:
        super().__init__()
        self._visible, self._is_ready = visible_paths(), False
        command = [str(PYTHON), "-S", "-P", "-c", _START, method, str(PACKAGE.parent)]
        command += package_folders()
        if method == "bubblewrap":
            if not (program := shutil.which("bwrap")):
                raise NoSandboxError("it is not installed")
            command = [program, *bubblewrap.arguments(command, self._visible)]
        self._errors = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._control, theirs = socket.socketpair()
        self.enter_context(self._control)
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                cwd="/",
                env=ENVIRONMENT,
                start_new_session=True,
            )
        self.callback(self._process.wait)
        self.callback(self._control.shutdown, socket.SHUT_RDWR)  # Forked processes hold copies.
        with suppress(OSError):
            self._control.sendall(self.policy(()))
        self._await_byte()

    def policy(self, hidden: Iterable[Path]) -> bytes:
        """The line of JSON that tells the server which files a worker may read."""
        temporary = Path(tempfile.gettempdir())  # It holds other students' scratch folders.
        parts = hidden_parts(self._visible, [*hidden, temporary])
        policy = {"visible": self._visible, "hidden": parts, "temporary": temporary}
        return json.dumps(policy, default=os.fspath).encode() + b"\n"

    def wait_until_ready(self) -> None:
        if not self._is_ready:
            self._await_byte()
            self._is_ready = True

    @contextmanager
    def launch(self, policy: bytes) -> Iterator[socket.socket]:
        """A connection to a new worker. Forked processes may call this at the same time."""
        connection, their_connection = socket.socketpair()
        lease, their_lease = socket.socketpair()
        with connection, lease:
            with their_connection, their_lease, suppress(OSError):  # Then `connection` is closed.
                sent = [their_connection.fileno(), their_lease.fileno()]
                socket.send_fds(self._control, [b"+"], sent)
                lease.sendall(policy)
            yield connection

    def _await_byte(self) -> None:
        with suppress(OSError):
            self._control.settimeout(_SECONDS_TO_START)
            if self._control.recv(1):
                self._control.settimeout(None)
                return
        self._process.kill()
        self._errors.seek(0)
        reason = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        self.close()
        raise NoSandboxError(reason or "it did not start")

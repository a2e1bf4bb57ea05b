"""Start students' processes confined, inside one bubblewrap that sees little more than Python."""

import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import cflesson
from cflesson.errors import CommandError
from cflesson.execution.channel import WorkerLostError, handshake
from cflesson.execution.limits import ENVIRONMENT, SCRATCH
from cflesson.execution.messages import Start

_PACKAGE = Path(cflesson.__file__).parent
_SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/zoneinfo"]
_LINKER = ["/etc/ld.so.cache", "/etc/alternatives"]
_START = (
    "import sys; sys.path += sys.argv[1:]; "
    "from cflesson.execution.backends.forkserver import main; main()"
)


class NoSandboxError(CommandError):
    """Its argument is the reason."""

    def __str__(self) -> str:
        return (
            f"Students' code cannot be confined here ({self.args[0]}). On Linux, install the "
            "bubblewrap and libseccomp2 packages and allow user namespaces; on Windows, use WSL2; "
            "or mark on Gradescope (`cflesson gradescope`). --no-sandbox runs their code with "
            "all your own rights."
        )


def bubblewrap() -> str:
    """Where it is installed. Whether the kernel will let it work is known only on trying."""
    if sys.platform != "linux":
        raise NoSandboxError("that needs Linux")
    if not (program := shutil.which("bwrap")):
        raise NoSandboxError("bubblewrap is not installed")
    return program


class Sandbox:
    """`launch` starts one process at a time. NoSandboxError if this machine cannot confine it."""

    def __init__(self) -> None:
        command = [bubblewrap(), *_arguments()]
        self._control, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env=ENVIRONMENT | {"HOME": SCRATCH, "TMPDIR": SCRATCH},
                start_new_session=True,
            )
        try:
            with self.launch() as connection:
                handshake(connection, Start())
        except (WorkerLostError, OSError):
            raise NoSandboxError(self.close().strip().rpartition("\n")[2]) from None

    @contextmanager
    def launch(self) -> Iterator[socket.socket]:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                socket.send_fds(self._control, [b"+"], [theirs.fileno()])
            try:
                yield ours
            finally:
                with suppress(OSError):
                    self._control.send(b"-")

    def close(self) -> str:
        """End everything in the sandbox, and return what it had to complain of."""
        self._control.close()
        return self._process.communicate()[1].decode(errors="replace")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _arguments() -> list[str]:
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    own_libraries = [Path(sys.base_prefix, name).resolve() for name in ("lib", sys.platlibdir)]
    packages = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    visible = map(str, [*_SYSTEM, *_LINKER, python, *own_libraries, *packages, _PACKAGE])
    return [
        *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
        # The one capability is over the sandbox's own namespaces, and each student gives it up.
        *("--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN"),
        *(word for path in dict.fromkeys(visible) for word in ("--ro-bind-try", path, path)),
        *(word for path in _courses(packages) for word in ("--tmpfs", path, "--remount-ro", path)),
        *("--dev-bind", "/dev/null", "/dev/null", "--dir", SCRATCH, "--remount-ro", "/"),
        *("--chdir", "/", str(python), "-S", "-P", "-c", _START, str(_PACKAGE.parent), *packages),
    ]


def _courses(packages: list[str]) -> list[str]:
    """Every copy of the course's solutions that would otherwise be in sight."""
    copies = {_PACKAGE / "course", *(Path(entry, "cflesson", "course") for entry in packages)}
    copies.update(Path(sys.base_prefix).resolve().glob("lib*/python*/*-packages/cflesson/course"))
    return sorted(str(copy) for copy in copies if copy.is_dir())

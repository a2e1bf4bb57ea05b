"""Confinement by namespaces: one bubblewrap round the fork server, and more for each worker."""

from pathlib import Path

from cflesson.execution.backends.confinement import Confinement, Policy, call_libc
from cflesson.execution.resource_limits import DISK_BYTES, MAX_FILES

_SCRATCH = "/scratch"
_NEW_MOUNTS, _NEW_IPC, _NEW_PIDS = 0x20000, 0x8000000, 0x20000000
_READ_ONLY, _NO_SUID_OR_DEVICES, _BIND = 0b1, 0b110, 0x1000


def arguments(command: list[str], visible: list[Path]) -> list[str]:
    """bwrap's arguments to run `command` with no network, and no files but `visible` to read."""
    return [
        *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
        # The one capability is over the sandbox's own namespaces, and each worker gives it up.
        *("--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN"),
        *(word for path in map(str, visible) for word in ("--ro-bind-try", path, path)),
        *("--dev-bind", "/dev/null", "/dev/null", "--dir", _SCRATCH, "--remount-ro", "/"),
        *command,
    ]


class Namespaces(Confinement):
    """The next child sees no other process, no hidden file, and a capped scratch folder."""

    scratch = _SCRATCH

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        call_libc("unshare", _NEW_MOUNTS | _NEW_IPC | _NEW_PIDS)
        size = f"size={DISK_BYTES},nr_inodes={MAX_FILES}".encode()
        call_libc("mount", b"tmpfs", _SCRATCH.encode(), b"tmpfs", _NO_SUID_OR_DEVICES, size)
        for path in map(Path, policy.hidden):
            if path.is_dir():
                call_libc("mount", b"tmpfs", bytes(path), b"tmpfs", _READ_ONLY, None)
            elif path.exists():
                call_libc("mount", b"/dev/null", bytes(path), None, _BIND, None)

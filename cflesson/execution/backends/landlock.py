"""Confinement by Landlock, which needs no namespace, no root and no other program.

Landlock is used for files alone, in a way that its first version (Linux 5.13) supports. It leaves
open sockets, signals, permissions and, before version 3, truncation. `seccomp` closes those.
"""

import os
import select
import socket
import stat
import struct
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from cflesson.execution.backends import disk_quota
from cflesson.execution.backends.confinement import Confinement, Policy, call_libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # System calls, on x86 and ARM alike.
_ASK_VERSION, _PATH_BENEATH, _SET_NO_NEW_PRIVILEGES = 1, 1, 38
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = 2, 4, 8, 16, 32
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READ, _WRITE = _READ_FILE | _READ_DIR, _WRITE_FILE | _TRUNCATE
_SCRATCH_RIGHTS = _READ | _WRITE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER


class Landlock(Confinement):
    """The worker can open only the visible files, and a scratch folder that has a quota."""

    def __init__(self, policy: Policy) -> None:
        super().__init__()
        # Versions 1, 2 and 3 can deny the first 13, 14 and 15 rights.
        self._policy, self._known_rights = policy, (1 << 12 + min(abi_version(), 3)) - 1
        self.scratch = tempfile.mkdtemp(prefix="cflesson-", dir=policy.temporary)
        self.callback(_remove_tree, Path(self.scratch))
        self._supervisor_end, self._worker_end = map(self.enter_context, socket.socketpair())

    def restrict(self) -> None:
        hidden = {os.path.realpath(path) for path in self._policy.hidden}
        parents = {str(parent) for path in hidden for parent in Path(path).parents}
        listings: dict[str, list[str]] = {}
        roots = {os.path.realpath(path) for path in self._policy.visible}
        rules = {one: _READ for root in roots for one in _without(root, hidden, parents, listings)}
        self._enforce(rules | {os.devnull: _READ | _WRITE, self.scratch: _SCRATCH_RIGHTS})
        _list_from_memory(listings)
        listener = disk_quota.report_writes()
        with self._supervisor_end, self._worker_end:
            socket.send_fds(self._worker_end, [b"+"], [listener])
        os.close(listener)

    def supervise(self, closed: "select.poll") -> None:
        self._worker_end.close()
        for listener in socket.recv_fds(self._supervisor_end, 1, 1)[1]:
            disk_quota.enforce(listener, self.scratch, closed)

    def _enforce(self, rules: dict[str, int]) -> None:
        handled = struct.pack("Q", self._known_rights)
        ruleset = call_libc("syscall", _CREATE_RULESET, handled, len(handled), 0)
        for path, rights in rules.items():
            place = os.open(path, os.O_PATH)
            applicable = ~0 if stat.S_ISDIR(os.fstat(place).st_mode) else ~_READ_DIR
            rule = struct.pack("=Qi", rights & applicable & self._known_rights, place)
            call_libc("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            os.close(place)
        call_libc("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
        call_libc("syscall", _RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)


def abi_version() -> int:
    """The kernel's version of Landlock. OSError if it has none."""
    try:
        return call_libc("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError as error:
        raise OSError("this kernel or container does not offer it") from error


def _without(
    path: str, hidden: set[str], parents: set[str], listings: dict[str, list[str]]
) -> Iterator[str]:
    """The largest parts of `path` that hold nothing hidden. `listings` gains each split folder.

    A rule covers everything beneath its path, and no rule can take part of that away.
    """
    if path in parents:
        entries = [entry for entry in os.scandir(path) if entry.path not in hidden]
        listings[path] = [entry.name for entry in entries]
        for entry in entries:
            if not entry.is_symlink():  # A link is followed to its target, whose own rule counts.
                yield from _without(entry.path, hidden, parents, listings)
    else:
        yield path


def _list_from_memory(listings: dict[str, list[str]]) -> None:
    """Let imports search the split folders. A right to list one would cover its hidden parts."""
    list_on_disk = os.listdir

    def listdir(path: Any = ".") -> Any:
        try:
            return list_on_disk(path)
        except PermissionError:
            if (names := listings.get(os.path.realpath(path))) is None:
                raise
            return list(names)

    for module in os, sys.modules["posix"]:
        vars(module).update(listdir=listdir)


def _remove_tree(top: Path) -> None:
    """Remove a folder of any depth and permissions, by moving each inner folder to the top."""
    spare_names = (name for number in count() if not (name := top / str(number)).exists())
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        for entry in list(folder.iterdir()):
            if entry.is_dir() and not entry.is_symlink():
                entry.chmod(0o700)
                waiting.append(entry.rename(next(spare_names)))
            else:
                entry.unlink()
        if folder != top:
            folder.rmdir()
    top.rmdir()

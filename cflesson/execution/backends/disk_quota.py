"""A cap on a scratch folder, where no file system of a fixed size can be mounted.

The kernel holds each system call that could use disk space until the supervisor allows it. The
decision rests on the call's integer arguments, which the worker cannot change in the meantime.
"""

import errno
import fcntl
import mmap
import os
import select
import struct
from contextlib import suppress

from cflesson.execution.backends import seccomp
from cflesson.execution.resource_limits import DISK_BYTES, MAX_FILES, TOTAL_WRITE_BYTES

_BLOCK_BYTES = 4096
_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("=Q8xi12x6Q")  # Its id, the call's number, and the arguments.
_RESPONSE = struct.Struct("=QqiI")  # The id, a value, an error and flags.


def report_writes() -> int:
    """Make this process wait for leave to use the disk. Gives the descriptor for `enforce`."""
    rules: list[seccomp.Rule] = [(name, []) for name in ("write", "pwrite64", "mkdir", "mkdirat")]
    for name, flags in seccomp.OPEN_FLAGS_ARGUMENT.items():
        rules += [(name, [seccomp.has(flags, flag)]) for flag in (os.O_CREAT, os.O_TMPFILE)]
    return seccomp.notify([*rules, ("mmap", [seccomp.has(3, mmap.MAP_SHARED)])])


def enforce(listener: int, scratch: str, closed: "select.poll") -> None:
    """Allow or refuse each call that `listener` reports, until `closed` has an event."""
    quota = _Quota(scratch)
    closed.register(listener, select.POLLIN)
    while closed.poll() == [(listener, select.POLLIN)]:
        with suppress(FileNotFoundError, InterruptedError):  # A signal took the call back.
            notification = fcntl.ioctl(listener, _RECEIVE, bytes(_NOTIFICATION.size))
            key, call, *arguments = _NOTIFICATION.unpack(notification)
            verdict = (0, _CONTINUE) if quota.allows(call, arguments) else (-errno.ENOSPC, 0)
            fcntl.ioctl(listener, _SEND, _RESPONSE.pack(key, 0, *verdict))


class _Quota:
    """Upper estimates of a folder's bytes and files, which are measured when they pass a cap.

    A file that is deleted but still open cannot be measured, so the total written has a cap too.
    """

    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self.bytes = self.files = self.total = 0
        self._writes = {seccomp.call_number(name) for name in ("write", "pwrite64")}
        self._mapping = seccomp.call_number("mmap")

    def allows(self, call: int, arguments: list[int]) -> bool:
        size, files = (arguments[2], 0) if call in self._writes else (0, 1)
        if not self._fits(size, files):
            self._measure()
        # A whole file can be filled through a shared mapping, with no further call.
        charge = DISK_BYTES if call == self._mapping else size + _BLOCK_BYTES
        if not self._fits(size, files) or self.total + charge > TOTAL_WRITE_BYTES:
            return False
        self.bytes += size
        self.files += files
        self.total += charge
        return True

    def _fits(self, size: int, files: int) -> bool:
        return self.bytes + size <= DISK_BYTES and self.files + files <= MAX_FILES

    def _measure(self) -> None:
        self.bytes = self.files = 0
        waiting = [self.scratch]
        while waiting:
            with suppress(OSError), os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    self.files += 1
                    if entry.is_dir():
                        waiting.append(entry.path)
                    else:
                        self.bytes += entry.stat().st_size

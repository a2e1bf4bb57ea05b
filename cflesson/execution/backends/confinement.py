"""The interface of a method of confinement, as the fork server uses it."""

import ctypes
import os
import select
from contextlib import ExitStack
from functools import cache
from typing import NamedTuple


class Policy(NamedTuple):
    """A worker may read `visible`, less `hidden`. Its scratch folder may be made in `temporary`."""

    visible: list[str]
    hidden: list[str]
    temporary: str


class Confinement(ExitStack):
    """One worker's confinement. The supervisor makes it, forks the worker, and then closes it."""

    scratch: str

    def restrict(self) -> None:
        """In the worker: give up, for good, whatever the supervisor could not take from it."""

    def supervise(self, closed: "select.poll") -> None:
        """In the supervisor: return when `closed` has an event."""
        closed.poll()


def call_libc(function: str, *arguments: int | bytes | None) -> int:
    """Call a function of the C library. OSError if it fails."""
    words = (ctypes.c_long(one) if isinstance(one, int) else one for one in arguments)
    if (result := getattr(_libc(), function)(*words)) < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return int(result)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)

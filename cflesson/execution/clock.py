"""Charge a student's code for the processor time that it gets, so a busy machine costs no marks."""

import signal
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cflesson.checking.runner.time_limit import OutOfTime
from cflesson.execution.channel import STILL_WORKING
from cflesson.execution.limits import MAX_SLOWDOWN

_TICK_SECONDS = 0.1
_pauses: list[float] = []  # The processor time that each took.


@contextmanager
def working(line: socket.socket, seconds: float) -> Iterator[float]:
    """Raise OutOfTime after `seconds` of work, and until then ask the other end of `line` to wait.

    Gives the limit by the wall clock, which is the only one on Windows.
    """
    if sys.platform == "win32":
        yield seconds
        return
    began = time.process_time()

    def tick(*_: object) -> None:
        if time.process_time() > began + seconds + sum(_pauses[earlier:]):
            raise OutOfTime
        line.sendall(STILL_WORKING)

    earlier = len(_pauses)
    signal.signal(signal.SIGPROF, tick)
    signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield seconds * MAX_SLOWDOWN
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def paused() -> Iterator[None]:
    """Inside `working`, stop its clock, so that other work can be timed on its own."""
    if sys.platform == "win32":
        yield
        return
    timer = signal.setitimer(signal.ITIMER_PROF, 0)
    tick, began = signal.getsignal(signal.SIGPROF), time.process_time()
    try:
        yield
    finally:
        _pauses.append(time.process_time() - began)
        signal.signal(signal.SIGPROF, tick)
        signal.setitimer(signal.ITIMER_PROF, *timer)

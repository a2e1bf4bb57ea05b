"""Conditions that hold while an answer runs: a time limit, silence, and nobody to ask."""

import builtins
import ctypes
import io
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NoReturn

from cflesson.checking.protocol import MAX_TEXT_LENGTH

Limit = Callable[[], AbstractContextManager[None]]


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except Exception` does not swallow it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in this thread after `seconds`. Unlike a signal, this works on Windows."""
    with time_limits(seconds, OutOfTime) as limit, limit():
        yield


@contextmanager
def time_limits(seconds: float, alarm: type[BaseException]) -> Iterator[Limit]:
    """One watching thread for many short jobs: each `with limit():` has `seconds` of its own."""
    thread, done, lock = ctypes.c_ulong(threading.get_ident()), threading.Event(), threading.Lock()
    deadline = math.inf

    def interrupt() -> None:
        nonlocal deadline
        while not done.wait(min(deadline - time.monotonic(), seconds)):
            with lock:
                if time.monotonic() >= deadline:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(alarm))
                    deadline = time.monotonic() + 0.25  # A bare `except:` may catch it.

    @contextmanager
    def limit() -> Iterator[None]:
        nonlocal deadline
        deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            with lock:
                deadline = math.inf

    # A loop over pandas calls lets go of the interpreter so often, and so briefly, that a waiting
    # thread never reaches the usual interval at which it may demand a turn.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        yield limit
    finally:
        done.set()
        sys.setswitchinterval(interval)


class Printed(io.StringIO):
    """Keeps the start of what is printed, and drops a flood."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT_LENGTH - self.tell())])
        return len(text)


def refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to ask while an answer is being checked")


@contextmanager
def unattended(namespace: dict[str, Any]) -> Iterator[None]:
    """Keep `input()` from waiting, and IPython's `exit()` from ending the kernel."""
    exits = {name: namespace[name] for name in ("exit", "quit") if callable(namespace.get(name))}
    ask = builtins.input
    namespace.update(dict.fromkeys(exits, sys.exit))
    builtins.input = refuse_input
    try:
        yield
    finally:
        builtins.input = ask
        namespace.update(exits)

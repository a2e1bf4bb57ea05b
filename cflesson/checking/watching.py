"""Conditions that hold while an answer runs: a time limit, silence, and an eye on the library."""

import builtins
import ctypes
import io
import os
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, NoReturn

from cflesson.checking.asking import LONGEST_TEXT

_HERE = str(Path(__file__).parent) + os.sep
_PACKAGE = str(Path(__file__).parent.parent) + os.sep


class OutOfTime(BaseException):
    """Not an Exception, so that an answer's own `except Exception` does not swallow it."""


@contextmanager
def time_limit(seconds: float, alarm: type[BaseException] = OutOfTime) -> Iterator[None]:
    """Raise `alarm` in this thread after `seconds`. Unlike a signal, this works on Windows."""
    thread, done, lock = ctypes.c_ulong(threading.get_ident()), threading.Event(), threading.Lock()

    def interrupt() -> None:
        wait = seconds
        while not done.wait(wait):  # Again and again, in case a bare `except:` catches it.
            with lock:
                if not done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(alarm))
            wait = 0.25

    # A loop over pandas calls lets go of the interpreter so often, and so briefly, that a waiting
    # thread never reaches the usual interval at which it may demand a turn.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    threading.Thread(target=interrupt, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            done.set()
        sys.setswitchinterval(interval)


class Printed(io.StringIO):
    """Keeps the start of what is printed, and drops a flood."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, LONGEST_TEXT - self.tell())])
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


class LibraryWatch:
    """Notes the first function of this package that an answer calls without leave.

    `caller` is the code that calls the answer; whatever called that is not the answer's doing.
    """

    def __init__(self, may_use: Collection[str], caller: CodeType) -> None:
        self.may_use, self.caller, self.borrowed = may_use, caller, ""

    @contextmanager
    def watching(self) -> Iterator[None]:
        def trace(frame: FrameType, event: str, arg: object) -> None:
            if frame.f_code.co_filename.startswith(_PACKAGE):
                self._entered(frame)

        before, before_in_threads = sys.gettrace(), threading.gettrace()
        threading.settrace(trace)
        sys.settrace(trace)
        try:
            yield
            if sys.gettrace() is not trace:
                self.borrowed = self.borrowed or "sys.settrace"
        finally:
            sys.settrace(before)
            threading.settrace(before_in_threads)

    def _entered(self, frame: FrameType | None) -> None:
        outermost = None  # What the library goes on to call for itself is its own business.
        while frame is not None and frame.f_code is not self.caller:
            file = frame.f_code.co_filename
            if file.startswith(_PACKAGE) and not file.startswith(_HERE):
                outermost = frame
            frame = frame.f_back
        if outermost is None or self.borrowed:
            return
        name = outermost.f_code.co_name
        match outermost.f_code.co_varnames[:1]:  # A method goes by the name of its class.
            case ("self",):
                name = type(outermost.f_locals["self"]).__name__
            case ("cls",):
                name = outermost.f_locals["cls"].__name__
        # An import is no call, and an inner function is the library at work in a thread of its own.
        if "<" not in outermost.f_code.co_qualname and name not in self.may_use:
            self.borrowed = name

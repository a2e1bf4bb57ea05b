"""Detect an answer that calls this package's own functions."""

import dis
import os
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from cflesson.checking.runner.static_checks import instructions

_CHECKING_FOLDER = str(Path(__file__).parents[1]) + os.sep
_PACKAGE_FOLDER = str(Path(__file__).parents[2]) + os.sep
_PLAIN_MODULES = {"numpy", "pandas", "math", "statistics"}
_DYNAMIC_LOOKUPS = {"__import__", "eval", "exec", "getattr", "globals", "vars"}


def may_call_library(
    value: object, namespace: dict[str, Any], seen: set[int] | None = None
) -> bool:
    """False if `value` is a function that names only NumPy, pandas and others like itself."""
    seen = seen or set()
    if value is None or type(value) in (bool, int, float, str) or id(value) in seen:
        return False
    if isinstance(value, ModuleType):
        return value.__name__ not in _PLAIN_MODULES
    if not isinstance(value, FunctionType) or value.__globals__ is not namespace:
        return True
    if value.__closure__ or value.__kwdefaults__ or vars(value):
        return True
    steps = list(instructions(value.__code__))
    names = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    if any(map(_imports_other_module, steps)) or names & _DYNAMIC_LOOKUPS:
        return True
    seen.add(id(value))
    named = [*(value.__defaults__ or ()), *map(namespace.get, names)]
    return any(may_call_library(each, namespace, seen) for each in named)


def _imports_other_module(step: dis.Instruction) -> bool:
    return step.opname == "IMPORT_NAME" and step.argval not in _PLAIN_MODULES


class LibraryWatch:
    """A tracer that records the first function of this package, not in `may_use`, to be called.

    `caller` is the code that calls the answer; whatever called that is not the answer's doing.
    """

    def __init__(self, may_use: Collection[str], caller: CodeType) -> None:
        self.may_use, self.caller, self.library_call = may_use, caller, ""

    @contextmanager
    def watching(self) -> Iterator[None]:
        def trace(frame: FrameType, event: str, arg: object) -> None:
            if frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
                self._record_call(frame)

        before, before_in_threads = sys.gettrace(), threading.gettrace()
        threading.settrace(trace)
        sys.settrace(trace)
        try:
            yield
            if sys.gettrace() is not trace:
                self.library_call = self.library_call or "sys.settrace"
        finally:
            sys.settrace(before)
            threading.settrace(before_in_threads)

    def _record_call(self, frame: FrameType | None) -> None:
        outermost = None  # What the library goes on to call for itself is its own business.
        while frame is not None and frame.f_code is not self.caller:
            file = frame.f_code.co_filename
            if file.startswith(_PACKAGE_FOLDER) and not file.startswith(_CHECKING_FOLDER):
                outermost = frame
            frame = frame.f_back
        if outermost is None or self.library_call:
            return
        name = outermost.f_code.co_name
        match outermost.f_code.co_varnames[:1]:  # A method goes by the name of its class.
            case ("self",):
                name = type(outermost.f_locals["self"]).__name__
            case ("cls",):
                name = outermost.f_locals["cls"].__name__
        # An import is no call, and an inner function is the library at work in a thread of its own.
        if "<" not in outermost.f_code.co_qualname and name not in self.may_use:
            self.library_call = name

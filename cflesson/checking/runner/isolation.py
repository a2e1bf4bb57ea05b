"""Keep a check from changing the learner's variables and files.

An answer runs on copies of the variables that it can reach. What it does to files is undone
afterwards, so that it behaves as it does in the notebook. Code that the checker has altered may not
change a file or start a program at all.
"""

import gc
import os
import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

_MAX_OBJECTS = 20_000
_HOLD_NO_CODE = (ModuleType, pd.DataFrame, pd.Series, pd.Index, np.ndarray, str, int, float)
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events, with how many of their first arguments are paths that they change.
_FILE_EVENTS = {"open": 1, "os.mkdir": 1, "os.remove": 1, "os.rename": 2, "os.rmdir": 1}
_FILE_EVENTS |= {"os.truncate": 1, "shutil.rmtree": 1}
_OUTWARD_EVENTS = {"os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.startfile", "os.system"}
_OUTWARD_EVENTS |= {"socket.connect", "sqlite3.connect", "subprocess.Popen"}
_EVENTS = {*_FILE_EVENTS, *_OUTWARD_EVENTS}

Variable = tuple[Callable[[Any], None], Any]  # How to set it, and what it holds.
_listener = threading.local()


@contextmanager
def copied_variables(namespace: dict[str, Any], name: str) -> Iterator[None]:
    """Give copies to all the variables that `name` can reach, and put the originals back after."""
    before = dict(namespace)
    with ExitStack() as undo:
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(_restore, namespace, before)
        copies: dict[int, Any] = {}  # Shared, so that two names for one object still are.
        for assign, value in list(_variables(namespace, name)):
            with suppress(Exception):  # A module, a widget or an open file has no copy.
                if (copy := deepcopy(value, copies)) is not value:
                    assign(copy)
                    undo.callback(assign, value)
        yield


def _restore(namespace: dict[str, Any], before: dict[str, Any]) -> None:
    for added in namespace.keys() - before.keys():
        del namespace[added]
    namespace.update(before)


def _variables(namespace: dict[str, Any], name: str) -> Iterator[Variable]:
    """The notebook's variables, defaults, closures and class attributes that `name` leads to."""
    yield partial(namespace.__setitem__, name), namespace[name]
    names, seen, waiting = {name}, {id(namespace): namespace}, [namespace[name]]
    while waiting and len(seen) < _MAX_OBJECTS:
        holder = waiting.pop()
        if id(holder) in seen or isinstance(holder, _HOLD_NO_CODE):
            continue
        seen[id(holder)] = holder
        if isinstance(holder, FunctionType) and holder.__globals__ is namespace:
            read = (_global_names(holder.__code__) - names) & namespace.keys()
            names |= read
            found = [(partial(namespace.__setitem__, each), namespace[each]) for each in read]
            found += _attributes(holder, ["__defaults__", "__kwdefaults__", *vars(holder)])
            for cell in holder.__closure__ or ():
                found += _attributes(cell, ["cell_contents"])
        elif isinstance(holder, type) and holder.__module__ == namespace.get("__name__"):
            found = _attributes(holder, [key for key in vars(holder) if not key.startswith("__")])
            waiting += [*vars(holder).values(), *holder.__bases__]
        else:
            found = []
            if isinstance(holder, FunctionType):  # A library's decorator, round the learner's code.
                waiting += vars(holder).values()
            elif not isinstance(holder, type):
                waiting += gc.get_referents(holder)
        yield from found
        waiting += [value for _, value in found]


def _attributes(owner: object, names: list[str]) -> list[Any]:
    found = []
    for name in names:
        with suppress(ValueError, AttributeError):  # An empty cell, or a descriptor.
            found.append((partial(setattr, owner, name), getattr(owner, name)))
    return found


def _global_names(code: CodeType) -> set[str]:
    inner = (_global_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


@contextmanager
def restored_files() -> Iterator[None]:
    """Undo, at the end, what this thread does to files and folders."""
    saved: dict[Path, _SavedFile | None] = {}

    def save(event: str, arguments: tuple[Any, ...]) -> None:
        for path in _changed_paths(event, arguments):
            if path not in saved and "__pycache__" not in path.parts:
                with suppress(OSError):
                    saved[path] = _SavedFile(path) if path.exists() else None

    try:
        with _listening(save):
            yield
    finally:
        for path in sorted(saved, reverse=True):  # A folder's contents go before the folder.
            with suppress(OSError):
                if file := saved[path]:
                    file.restore()
                else:
                    (path.rmdir if path.is_dir() else path.unlink)()


@contextmanager
def read_only() -> Iterator[None]:
    """Raise PermissionError if this thread changes a file, starts a program or connects."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _OUTWARD_EVENTS or _changes_files(event, arguments):
            raise PermissionError(f"{event} is not allowed in code that the checker has altered")

    with _listening(refuse):
        yield


def _changes_files(event: str, arguments: tuple[Any, ...]) -> bool:
    return event in _FILE_EVENTS and (event != "open" or bool(arguments[2] & _WRITE_FLAGS))


def _changed_paths(event: str, arguments: tuple[Any, ...]) -> list[Path]:
    paths = arguments[: _FILE_EVENTS[event]] if _changes_files(event, arguments) else ()
    named = [Path(os.fsdecode(path)).resolve() for path in paths if not isinstance(path, int)]
    moves_contents = event in ("os.rename", "shutil.rmtree")
    return named + [inner for path in named if moves_contents for inner in path.rglob("*")]


class _SavedFile:
    """A file or folder as it was before the answer touched it."""

    def __init__(self, path: Path) -> None:
        self.path, self.status, self.is_folder = path, path.stat(), path.is_dir()
        self.content = path.read_bytes() if path.is_file() else None

    def restore(self) -> None:
        (self.path if self.is_folder else self.path.parent).mkdir(parents=True, exist_ok=True)
        if self.content is not None:
            self.path.write_bytes(self.content)
            os.utime(self.path, ns=(self.status.st_atime_ns, self.status.st_mtime_ns))
            self.path.chmod(self.status.st_mode)


@contextmanager
def _listening(listener: Callable[[str, tuple[Any, ...]], None]) -> Iterator[None]:
    _install_hook()
    before, _listener.call = getattr(_listener, "call", None), listener
    try:
        yield
    finally:
        _listener.call = before


@cache  # A hook cannot be removed, so there is one, which is idle between checks.
def _install_hook() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS and (call := getattr(_listener, "call", None)):
            call(event, arguments)

    sys.addaudithook(hook)

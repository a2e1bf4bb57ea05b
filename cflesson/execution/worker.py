"""The worker: the process that runs a notebook's statements and answers the judge's requests.

Importing this module does the slow part of starting, so that a parent can do it once and fork.
"""

import ast
import builtins
import codeop
import importlib
import io
import linecache
import os
import pickle
import random
import shutil
import socket
import sys
import threading
import types
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from inspect import CO_COROUTINE
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

import cflesson
from cflesson.checking.protocol import MAX_TEXT_LENGTH
from cflesson.checking.runner.call import handle_request, last_learner_line
from cflesson.checking.runner.console import refuse_input
from cflesson.checking.runner.pandas_3_rules import pandas_3_rules
from cflesson.checking.runner.repairs import ParsedAnswer
from cflesson.checking.runner.stubs import is_stub
from cflesson.checking.time_limit import OutOfTime, ProcessorClock, WallClock
from cflesson.checking.values import encode
from cflesson.execution.channel import HEARTBEAT
from cflesson.execution.handed_in_files import write_files
from cflesson.execution.messages import Call, Report, Resume, Run, Start
from cflesson.execution.resource_limits import cap_resources
from cflesson.execution.statements import Statement

_DISPLAY_ONLY_NAMES = ["hint", "solution", "explorers", "figures", "practise", "progress"]
_DISPLAY_ONLY_NAMES += ["review", "hand_in", "load_assignment", "show_question"]

# What every set-up cell does, so that the imports behind it are not paid for by each notebook.
encode(cflesson.rating_matrix(cflesson.datasets.fitting_room()))


class _Placeholder:
    """A placeholder for widgets and figures. Its attributes, items and results are itself."""

    def __call__(self, *_: object, **__: object) -> Self:
        return self

    def __getattr__(self, name: str) -> Self:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator[Self]:
        return iter(())

    __getitem__ = __call__


class _NullStream(io.FileIO):
    """Standard output, dropped with no system call, so that it counts towards no disk quota."""

    def __init__(self) -> None:
        super().__init__(1, "w", closefd=False)

    def write(self, data: Any) -> int:
        return len(data)


def serve(connection: socket.socket, scratch: str) -> None:
    """Reply to each message on `connection` until it closes. Files can be written in `scratch`."""
    _prepare_process(scratch)
    with pandas_3_rules(), suppress(EOFError, OSError):
        Worker(connection, Path(scratch)).serve()


def _prepare_process(scratch: str) -> None:
    os.chdir(scratch)
    cap_resources()
    null_device = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null_device, stream)
    sys.stdout = sys.stderr = io.TextIOWrapper(_NullStream(), "utf-8", errors="replace")
    vars(cflesson).update(dict.fromkeys(_DISPLAY_ONLY_NAMES, _Placeholder()))
    for package in ("cflesson.course", "cflesson.widgets"):
        sys.modules[package] = None  # type: ignore[assignment]  # Importing it now fails.
    as_in_jupyter = {"display": lambda *_, **__: None, "exit": sys.exit}
    vars(builtins).update(as_in_jupyter, quit=sys.exit, input=refuse_input)
    # The sandbox lets nobody set permissions, which is no reason for `shutil.copy` to fail.
    vars(shutil).update(copymode=lambda *_, **__: None, copystat=lambda *_, **__: None)
    # As in IPython, the working directory comes after the standard library and before packages.
    packages = (n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(packages, 0), "")
    sys.dont_write_bytecode = True  # It would go stale when a file is rewritten within a second.
    random.seed(0)  # The same work must get the same mark, even if it draws lots.
    np.random.seed(0)


@cache
def _shell() -> Any:
    from cflesson.execution.ipython_shell import start_shell

    return start_shell()


@cache
def _event_loop() -> Any:
    import asyncio

    return asyncio.new_event_loop()


class Worker:
    """Holds a notebook's variables, and handles the messages of its session.

    The set-up cell's imports are there even if that cell was deleted.
    """

    def __init__(self, connection: socket.socket, scratch: Path) -> None:
        self.connection, self.scratch = connection, scratch
        self.incoming = connection.makefile("rb")
        heartbeat = partial(connection.sendall, HEARTBEAT)
        self.clock = WallClock() if sys.platform == "win32" else ProcessorClock(heartbeat)
        sys.modules["__main__"] = types.ModuleType("__main__")
        self.names: dict[str, Any] = vars(sys.modules["__main__"])
        self.outputs: dict[int, object] = {}
        self.last_outputs: dict[str, object] = dict.fromkeys(["_", "__", "___"], "")
        self.names.update(np=np, pd=pd, cf=cflesson, Out=self.outputs, _oh=self.outputs)
        self.functions: dict[str, object] = {}
        self.parsed_answers: dict[str, ParsedAnswer] = {}
        self.compile = codeop.Compile()  # Remembers `from __future__` from one cell to the next.
        self.compile.flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.running_in: int | None = None  # The thread, for as long as a statement runs in it.
        vars(cflesson).update(check=self.check)

    def serve(self) -> None:
        """Reply to messages, until one says to resume."""
        while True:
            match pickle.load(self.incoming):
                case Resume():
                    return
                case Start(folder, files):
                    write_files(self.scratch, folder, files)
                    self._send(Report("done").to_json())
                case Run() as run:
                    self._send(self._run(run).to_json())
                case Call() as call:
                    self._send(self._call(call))

    def check(self, name: object, **_: object) -> object:
        """`cf.check`: wait here, with the variables as they are now, while the answer is judged."""
        name = getattr(name, "__name__", name)
        if isinstance(name, str) and self.running_in == threading.get_ident():
            self.running_in = None
            with self.clock.paused():
                self._send(Report("checking", names=(name[:MAX_TEXT_LENGTH],)).to_json())
                self.serve()
            self.parsed_answers.clear()
            self.running_in = threading.get_ident()
        return _Placeholder()

    def _send(self, text: str) -> None:
        self.connection.sendall(text.encode() + b"\n")

    def _call(self, call: Call) -> str:
        """Call the learner's function, even if a later statement rebound its name.

        An import that took another answer's name is left as it is, since this one may call it.
        """
        restored = {
            name: function
            for name, function in self.functions.items()
            if call.restore and (name == call.request.name or not callable(self.names.get(name)))
        }
        reused = {name: self.names[name] for name in restored if name in self.names}
        self.names.update(restored)
        try:
            return handle_request(self.names, call.request, self.parsed_answers, self.clock)
        finally:
            for name in restored:
                self.names.pop(name, None)
            self.names.update(reused)

    def _run(self, run: Run) -> Report:
        self.parsed_answers.clear()
        report = Report("done")
        try:
            with self.clock.limit(run.seconds):
                self.running_in = threading.get_ident()
                self._execute(run.statement, run.output)
        except OutOfTime as error:
            report = Report("timeout", line=last_learner_line(error, self.names))
        except BaseException as error:
            message, line = str(error)[:MAX_TEXT_LENGTH], last_learner_line(error, self.names)
            report = Report("error", type(error).__name__, message, line)
        self.running_in = None
        return replace(report, names=self._remember_functions(run))

    def _remember_functions(self, run: Run) -> tuple[str, ...]:
        """Keep the answers that `run` defined. Gives those whose names it used for other things."""
        for name in run.answers | (self.functions.keys() if run.statement.binds_any else set()):
            value = self.names.get(name)
            is_defined = name in run.answers - run.statement.imported
            is_first = is_stub(self.functions.get(name, ...))
            if callable(value) and (is_defined or is_first or self._is_own(value)):
                self.functions[name] = value
        held = run.answers & self.functions.keys()
        return tuple(name for name in held if self.names.get(name) is not self.functions[name])

    def _is_own(self, function: object) -> bool:
        """Is it written in the notebook, or in a file beside it?"""
        return isinstance(function, types.FunctionType) and (
            function.__globals__ is self.names
            or Path(function.__code__.co_filename).resolve().is_relative_to(self.scratch.resolve())
        )

    def _execute(self, statement: Statement, output: int) -> None:
        if "get_ipython" in statement.reads:
            _shell()
        if _shell.cache_info().currsize:
            _shell().events.trigger("pre_run_cell", None)  # For `%autoreload`.
        if statement.imported:
            importlib.invalidate_caches()  # The notebook may have just written the module.
        tree = ast.increment_lineno(ast.parse(statement.text), statement.line - 1)
        match tree.body:
            case [ast.Expr(expression)] if output:
                self._keep_output(self._evaluate(ast.Expression(expression), statement), output)
            case _:
                self._evaluate(tree, statement)

    def _evaluate(self, tree: ast.Module | ast.Expression, statement: Statement) -> object:
        mode = "exec" if isinstance(tree, ast.Module) else "eval"
        code = self.compile(tree, _register_source(statement), mode)  # type: ignore[arg-type]
        value = eval(code, self.names)
        return _event_loop().run_until_complete(value) if code.co_flags & CO_COROUTINE else value

    def _keep_output(self, value: object, count: int) -> None:
        """What IPython does with a cell's value. It leaves `_` alone once the notebook sets it."""
        if value is None:
            return
        last = self.last_outputs
        is_free = all(self.names.get(name, last[name]) is last[name] for name in last)
        self.last_outputs = {"_": value, "__": last["_"], "___": last["__"]}
        self.outputs[count] = self.names[f"_{count}"] = value
        if is_free:
            self.names.update(self.last_outputs)


def _register_source(statement: Statement) -> str:
    """Put the statement where a traceback will look for its lines; return the name it is under."""
    name = f"<cell {statement.cell}, line {statement.line}>"
    lines = ["\n"] * (statement.line - 1) + [f"{text}\n" for text in statement.text.split("\n")]
    linecache.cache[name] = (len(statement.text), None, lines, name)
    return name

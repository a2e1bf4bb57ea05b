"""The student's process: run the statements that arrive, then answer the judge's requests.

Importing this module does the slow part of starting, so that a parent can do it once and fork.
"""

import ast
import builtins
import codeop
import json
import linecache
import os
import pickle
import random
import socket
import sys
import types
from contextlib import suppress
from dataclasses import replace
from typing import Any
from unittest.mock import MagicMock, patch

import numpy as np
import pandas as pd

import cflesson
from cflesson.checking.answering import answer, is_blank, own_line
from cflesson.checking.asking import LONGEST_TEXT, Request
from cflesson.checking.plain import encode
from cflesson.checking.repairs import Workbench
from cflesson.checking.watching import OutOfTime, refuse_input, time_limit
from cflesson.classroom.running.clock import working
from cflesson.classroom.running.limits import cap_resources
from cflesson.classroom.running.statements import Statement

_IDLE = ("check", "hint", "solution", "explorers", "figures", "practise", "progress")
_NOTHING = MagicMock()

# What every set-up cell does, so that the imports behind it are not paid for by each notebook.
encode(cflesson.rating_matrix(cflesson.datasets.fitting_room()))


def serve(line: socket.socket, scratch: str) -> None:
    """Reply to each message on `line` until it closes. Files can be written in `scratch`."""
    _settle(scratch)
    desk, incoming = Desk(line), line.makefile("rb")
    with suppress(EOFError, OSError):
        while True:
            line.sendall(desk.reply(pickle.load(incoming)).encode() + b"\n")


def _settle(scratch: str) -> None:
    os.chdir(scratch)
    cap_resources()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    vars(cflesson).update(dict.fromkeys(_IDLE, _NOTHING))
    for package in ("cflesson.course", "cflesson.widgets"):
        sys.modules[package] = None  # type: ignore[assignment]  # Importing it now fails.
    as_in_jupyter = {"display": _NOTHING, "get_ipython": _NOTHING, "exit": sys.exit}
    vars(builtins).update(as_in_jupyter, quit=sys.exit, input=refuse_input)
    random.seed(0)  # The same work must get the same mark, even if it draws lots.
    np.random.seed(0)


class Desk:
    """A notebook's variables. The set-up cell's imports are there even if it was deleted."""

    def __init__(self, line: socket.socket) -> None:
        self.line = line
        sys.modules["__main__"] = types.ModuleType("__main__")
        self.names: dict[str, Any] = vars(sys.modules["__main__"])
        self.names.update(np=np, pd=pd, cf=cflesson)
        self.functions: dict[str, object] = {}
        self.benches: dict[str, Workbench] = {}
        self.compile = codeop.Compile()  # Remembers `from __future__` from one cell to the next.

    def reply(self, message: Request | tuple[Statement, frozenset[str], float]) -> str:
        if isinstance(message, Request):
            return self._answer(message)
        statement, answers, seconds = message
        state, outcome = self._run(statement, seconds)
        for name in answers:
            written = not is_blank(self.functions.get(name, ...))
            if callable(self.names.get(name)) and not (statement.imports and written):
                self.functions[name] = self.names[name]
        return json.dumps({"state": state, "outcomes": [outcome | {"value": self._lost(answers)}]})

    def _lost(self, answers: frozenset[str]) -> Any:
        """The answers that were functions, and whose names now stand for something else."""
        held = answers & self.functions.keys()
        return encode([name for name in held if self.names.get(name) is not self.functions[name]])

    def _answer(self, request: Request) -> str:
        """An import that took an answer's name is still what the other answers mean by it."""
        meant = {
            name: function
            for name, function in self.functions.items()
            if name == request.name or not callable(self.names.get(name))
        }
        with patch.dict(self.names, meant), working(self.line, request.seconds) as seconds:
            return answer(self.names, replace(request, seconds=seconds), self.benches)

    def _run(self, statement: Statement, seconds: float) -> tuple[str, dict[str, str]]:
        try:
            with working(self.line, seconds) as by_the_clock, time_limit(by_the_clock):
                tree = ast.increment_lineno(ast.parse(statement.text), statement.line - 1)
                exec(self.compile(tree, _remember(statement), "exec"), self.names)  # type: ignore[arg-type]
        except OutOfTime as error:
            return "timeout", {"line": own_line(error, self.names)}
        except BaseException as error:
            line = own_line(error, self.names)
            message = str(error)[:LONGEST_TEXT]
            return "answered", {"raised": type(error).__name__, "message": message, "line": line}
        return "answered", {}


def _remember(statement: Statement) -> str:
    """Put the statement where a traceback will look for its lines; return the name it is under."""
    name = f"<cell {statement.cell}, line {statement.line}>"
    lines = ["\n"] * (statement.line - 1) + [f"{text}\n" for text in statement.text.split("\n")]
    linecache.cache[name] = (len(statement.text), None, lines, name)
    return name

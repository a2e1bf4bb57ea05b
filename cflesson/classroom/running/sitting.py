"""One notebook sitting its exercises: run it from the top, then put the judge's requests to it.

Whatever ends or spoils the process costs only itself: a new one is started, and runs the notebook
again without the statement that did it.
"""

import socket
import time
from contextlib import ExitStack
from dataclasses import replace

from cflesson.checking.asking import Outcome, Reply, Request
from cflesson.classroom.running.channel import Launch, LostError, exchange, greet
from cflesson.classroom.running.explaining import Fault, explained
from cflesson.classroom.running.limits import STATEMENT_SECONDS
from cflesson.classroom.running.script import Script
from cflesson.classroom.running.statements import Statement
from cflesson.errors import CannotError

_GRACE_SECONDS = 2
# After this many statements' worth of time, only answers, definitions and imports are still run;
# after twice as many, nothing is.
_PATIENCE = 6
# These may leave the memory, the disk or the table of open files full.
_EXHAUSTION = {"MemoryError", "_ArrayMemoryError", "OSError"}


class Sitting(ExitStack):
    """`ask` is for the judge. `seconds` replaces each answer's and statement's own time limit."""

    def __init__(self, script: Script, launch: Launch, seconds: float | None = None) -> None:
        super().__init__()
        self.script, self.launch, self.seconds = script, launch, seconds
        self.reused: dict[str, Statement] = {}
        self._faults = {
            s: Fault("error", s.problem, s.quoted) for s in script.statements if s.problem
        }
        self._banned = set(self._faults)
        self._line: socket.socket | None = None
        self._spent = 0.0

    def ask(self, request: Request) -> Reply:
        if request.name not in self.script.attempted:
            reply = Reply("blank" if request.name in self.script.defined else "missing")
            return explained(reply, request.name, self.script, {})
        while self._line is None:
            self._start()
        seconds = self.seconds or request.seconds
        reply = self._exchange(self._line, replace(request, seconds=seconds), seconds)
        return explained(reply, request.name, self.script, self._faults)

    def _start(self) -> None:
        """Start a process and run the notebook in it; `_line` is None if that ended it."""
        line = self._line = self.enter_context(self.launch())
        try:
            greet(line)
        except LostError:
            raise CannotError("Python could not be started to run the notebook.") from None
        wasted = self._spent
        for statement in self.script.statements:
            self._run(statement)
        for statement in self._out_of_order():
            self._run(statement)
        if self._line is not None:
            self._spent = wasted  # If an answer ends the process, the next run has as long.

    def _out_of_order(self) -> list[Statement]:
        """Statements that wanted a name too early, and have not been superseded since."""
        return [
            statement
            for statement, fault in self._faults.items()
            if fault.cause.startswith("NameError") and statement.binds
            if all(self.script.binders[name][-1] is statement for name in statement.binds)
        ]

    def _run(self, statement: Statement) -> None:
        if self._line is None or statement in self._banned:
            return
        seconds = self.seconds or STATEMENT_SECONDS
        answers = statement.binds & self.script.answers
        patience = _PATIENCE * (2 if statement.declares or answers else 1)
        if self._spent > patience * seconds:
            self._faults[statement] = Fault("timeout", "the cells above it used up the time")
            return
        began = time.monotonic()
        reply = self._exchange(self._line, (statement, answers, seconds), seconds)
        self._spent += min(time.monotonic() - began, seconds)  # The rest is the machine's doing.
        outcome = reply.outcomes[0] if reply.outcomes else Outcome()
        self._faults.pop(statement, None)
        if fault := Fault.of(reply, outcome, statement):
            self._faults[statement] = fault
        if self._line is None:
            self._banned.add(statement)
        if isinstance(outcome.value, list):
            self.reused |= {name: statement for name in answers if name in outcome.value}

    def _exchange(self, line: socket.socket, message: object, seconds: float) -> Reply:
        try:
            reply = exchange(line, message, seconds + min(seconds, _GRACE_SECONDS))
            spoilt = reply.state == "timeout" or any(
                o.raised in _EXHAUSTION for o in reply.outcomes
            )
        except LostError as lost:
            reply, spoilt = lost.reply, True
        if spoilt:
            self._line = None
            self.close()
        return reply

"""Run one notebook in a worker, and stop wherever one of its answers is to be judged.

Whatever ends or spoils the worker costs only itself: a new one is started, and runs the notebook
again without the statement that did it.
"""

import socket
import time
from collections import Counter
from collections.abc import Collection, Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Literal

from cflesson.checking.protocol import Reply, Request
from cflesson.errors import CommandError
from cflesson.execution.backends.base import Launch
from cflesson.execution.channel import WorkerLostError, exchange, handshake
from cflesson.execution.failure_notes import Failure, with_failure_notes
from cflesson.execution.messages import Call, Report, Resume, Run, Start
from cflesson.execution.resource_limits import MAX_CHECKS, MAX_SLOWDOWN, STATEMENT_SECONDS
from cflesson.execution.script import Script
from cflesson.execution.statements import Statement

_GRACE_SECONDS = 2
# After this many statements' worth of time, only answers, definitions, imports and checks are still
# run; after twice as many, nothing is.
_NOTEBOOK_TIME_FACTOR = 6
_MAX_CHECKS_IN_STATEMENT = 10_000
# These may leave the memory, the disk or the table of open files full.
_RESOURCE_ERRORS = {"MemoryError", "_ArrayMemoryError", "OSError"}


@dataclass(frozen=True)
class Checkpoint:
    """A moment in a run at which the answer `name` is judged.

    That is inside `statement`, at its `count`th `cf.check`; or after it, where the answer's cell
    ends with no check below; or at the end of the notebook. A run that is not `lenient` gives up a
    cell at its first error, as Jupyter does.
    """

    name: str
    lenient: bool
    kind: Literal["check", "cell", "end"]
    statement: Statement | None = None
    count: int = 0


class NotebookSession(ExitStack):
    """Runs a notebook in a worker process, and calls its answers.

    `checkpoints` moves through the notebook, and `ask` reaches an answer as it stands there.
    `seconds` replaces each answer's and statement's own time limit. `reused` has the statements
    that took an answer's name for something else, by that name and whether the run was lenient.
    Closing the session ends its worker; it can be used again.
    """

    def __init__(self, script: Script, launch: Launch, seconds: float | None = None) -> None:
        super().__init__()
        self.script, self.launch, self.seconds = script, launch, seconds
        self.reused: dict[tuple[str, bool], Statement] = {}
        self._start = Start(script.notebook.folder, script.notebook.files)
        self._skipped = {
            s: Failure("error", s.problem, s.quoted) for s in script.statements if s.problem
        }
        self._failures = dict(self._skipped)
        self._connection: socket.socket | None = None
        self._remaining: Iterator[Checkpoint] = iter(())
        self._ran: list[Statement] = []
        self._passed: dict[Checkpoint, int] = {}  # How many statements had begun at each.
        self._at: Checkpoint | None = None
        self._left_out = False
        self._spent = self._spent_before_restart = 0.0

    def checkpoints(self, wanted: Collection[str]) -> Iterator[Checkpoint]:
        """Stop at each checkpoint of the `wanted` answers. The caller may drop some as it goes.

        The notebook is run as Jupyter runs it. If that leaves statements out, it is run again
        leniently. A checkpoint is passed over if nothing can have changed since the last.
        """
        for lenient in (False, True):
            if wanted and (self._left_out or not lenient):
                yield from self._changed_checkpoints(wanted, lenient)

    def is_still_at(self, point: Checkpoint) -> bool:
        """Is the worker alive, with the answer as it was at `point`? If so, `ask` reaches that."""
        if self._connection is None or point not in self._passed or self._may_differ(point):
            return False
        self._at = point
        return True

    def ask(self, request: Request) -> Reply:
        """Carry out `request` at the present checkpoint, going back to it if the worker ended."""
        assert self._at is not None
        if self._connection is None and not self._return_to(self._at):
            return Reply("error", message="The notebook does not run the same way twice.")
        seconds = self.seconds or request.seconds
        call = Call(replace(request, seconds=seconds), restore=self._at.kind != "check")
        try:
            reply = Reply.parse(self._exchange(call, seconds))
            if reply.state == "timeout" or any(
                o.raised in _RESOURCE_ERRORS for o in reply.outcomes
            ):
                self.close()
        except WorkerLostError as lost:
            reply = lost.reply
        return replace(reply, seconds=seconds)

    def explain(self, reply: Reply, name: str) -> Reply:
        """`reply`, with what the run so far shows about the answer called `name`."""
        return with_failure_notes(reply, name, self.script, self._failures, self._ran)

    def _changed_checkpoints(self, wanted: Collection[str], lenient: bool) -> Iterator[Checkpoint]:
        seen: set[Checkpoint] = set()
        last: dict[str, Checkpoint] = {}
        times: Counter[str] = Counter()
        self.close()
        while point := self._advance(lenient, seen):
            seen.add(point)
            if point.name not in wanted or (times[point.name] >= MAX_CHECKS and point.statement):
                continue
            if point.name not in last or self._may_differ(last[point.name]):
                last[point.name] = self._at = point
                times[point.name] += 1
                yield point

    def _may_differ(self, point: Checkpoint) -> bool:
        """Might the answer have changed since this worker passed `point`?"""
        is_restored = (point.name, point.lenient) in self.reused  # Everywhere but at a check.
        if point not in self._passed or (point.kind == "check" and is_restored):
            return True
        # The statement that holds a check goes on after it.
        since = self._ran[self._passed[point] - (point.kind == "check") :]
        return self.script.may_change(point.name, since)

    def _advance(self, lenient: bool, seen: Collection[Checkpoint]) -> Checkpoint | None:
        """The next checkpoint that is not in `seen`; None once there are no more."""
        while True:
            if self._connection is None:
                self._restart(lenient)
            point = next(self._remaining, None)
            if self._connection is not None and point not in seen:
                return point

    def _return_to(self, point: Checkpoint) -> bool:
        while reached := self._advance(point.lenient, ()):
            if reached == point:
                return True
        self.close()
        return False

    def _restart(self, lenient: bool) -> None:
        self._connection = self.enter_context(self.launch())
        self.callback(setattr, self, "_connection", None)
        try:
            handshake(self._connection, self._start)
        except WorkerLostError:
            raise CommandError("Python could not be started to run the notebook.") from None
        self._failures, self._ran, self._passed = dict(self._skipped), [], {}
        self._spent = self._spent_before_restart
        self._remaining = self._run_notebook(lenient)

    def _run_notebook(self, lenient: bool) -> Iterator[Checkpoint]:
        given_up = set() if lenient else set(self.script.broken)
        for statement in self.script.statements:
            if statement.cell not in given_up:
                yield from self._run(statement, lenient)
            elif not statement.problem:
                self._left_out = True
            if self._connection is None:
                return
            if statement in self._failures and not lenient:
                given_up.add(statement.cell)
            for name in self.script.unchecked.get(statement, []):
                yield self._pass(Checkpoint(name, lenient, "cell", statement))
        for statement in self._out_of_order():
            self._left_out = True
            if lenient and self._connection is not None:
                yield from self._run(statement, lenient)
        for name in sorted(self.script.answers):
            yield self._pass(Checkpoint(name, lenient, "end"))

    def _pass(self, point: Checkpoint) -> Checkpoint:
        self._passed[point] = len(self._ran)
        return point

    def _out_of_order(self) -> list[Statement]:
        """Statements that wanted a name too early, and have not been superseded since."""
        return [
            statement
            for statement, failure in self._failures.items()
            if failure.cause.startswith("NameError") and statement.binds
            if all(self.script.binders[name][-1] is statement for name in statement.binds)
        ]

    def _run(self, statement: Statement, lenient: bool) -> Iterator[Checkpoint]:
        if statement in self._skipped:
            return
        seconds = self.seconds or STATEMENT_SECONDS
        answers = statement.binds & self.script.answers
        factor = _NOTEBOOK_TIME_FACTOR * (
            2 if statement.declares or answers or statement.checks else 1
        )
        if self._spent > factor * seconds:
            self._failures[statement] = Failure("timeout", "the cells above it used up the time")
            return
        self._ran.append(statement)
        run = Run(statement, answers, seconds, self.script.outputs.get(statement, 0))
        report = yield from self._until_finished(run, lenient)
        self.reused |= {(name, lenient): statement for name in answers.intersection(report.names)}
        self._failures.pop(statement, None)
        if failure := Failure.of(report, statement):
            self._failures[statement] = failure
            if (
                self._connection is None
                or failure.state == "timeout"
                or report.raised in _RESOURCE_ERRORS
            ):
                self._skipped[statement], self._spent_before_restart = failure, self._spent
                self.close()

    def _until_finished(self, run: Run, lenient: bool) -> Generator[Checkpoint, None, Report]:
        message: Run | Resume = run
        waited = 0.0
        report = Report("timeout")
        for count in range(_MAX_CHECKS_IN_STATEMENT):
            began = time.monotonic()
            try:
                report = Report.parse(self._exchange(message, run.seconds))
            except WorkerLostError as lost:
                timed_out = lost.reply.state == "timeout"
                report = Report("timeout" if timed_out else "error", message=lost.reply.message)
            waited += time.monotonic() - began
            if report.state != "checking" or waited > run.seconds * MAX_SLOWDOWN:
                break
            for name in self.script.answers.intersection(report.names):
                yield self._pass(Checkpoint(name, lenient, "check", run.statement, count))
            message = Resume()
        self._spent += min(waited, run.seconds)  # The rest is the machine's doing.
        return Report("timeout") if report.state == "checking" else report

    def _exchange(self, message: object, seconds: float) -> bytes:
        assert self._connection is not None
        try:
            return exchange(self._connection, message, seconds + min(seconds, _GRACE_SECONDS))
        except WorkerLostError:
            self.close()
            raise

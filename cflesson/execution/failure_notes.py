"""Notes for feedback, on why a run from the top may differ from what the learner saw in Jupyter."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from cflesson.checking.protocol import Reply
from cflesson.execution.messages import Report
from cflesson.execution.script import Script
from cflesson.execution.statements import Statement

_MAX_NOTES = 3


@dataclass(frozen=True)
class Failure:
    """Why a top-level statement did not finish, and the line that it stopped at."""

    state: Literal["error", "timeout"]
    cause: str
    line: str = ""

    @classmethod
    def of(cls, report: Report, statement: Statement) -> Self | None:
        line = report.line or f"line {statement.line}: {statement.opening}"
        if report.state == "timeout":
            return cls("timeout", "it ran out of time", line)
        cause = ": ".join(filter(None, [report.raised, report.message]))
        return cls("error", cause, line) if report.state == "error" else None

    def sentence(self, statement: Statement, name: str) -> str:
        verb = "is not valid Python" if statement.problem else "did not finish"
        return f"Cell {statement.place}, which sets `{name}`, {verb}: {self.cause.rstrip('.')}."


def with_failure_notes(
    reply: Reply,
    name: str,
    script: Script,
    failures: Mapping[Statement, Failure],
    ran: Sequence[Statement] = (),
) -> Reply:
    """`reply`, with what the statements that `ran` before it show about the answer `name`."""
    if reply.state in ("missing", "blank"):
        return _unanswered(reply, name, script, failures)
    notes = [
        *_undefined_names(reply, script),
        *_failed_or_rebound_names(name, script, failures, ran),
    ]
    return replace(reply, notes=tuple(notes[:_MAX_NOTES]))


def _unanswered(
    reply: Reply, name: str, script: Script, failures: Mapping[Statement, Failure]
) -> Reply:
    for statement in reversed(script.statements):
        if name in statement.binds | statement.touches and (failure := failures.get(statement)):
            return Reply(
                failure.state, message=failure.sentence(statement, name), line=failure.line
            )
    if reply.state == "blank":
        return reply
    note = f"The saved notebook does not define `{name}`. Was its cell deleted, or not saved?"
    return replace(reply, message="There is no answer to judge.", notes=(note,))


def _undefined_names(reply: Reply, script: Script) -> Iterator[str]:
    errors = {(outcome.raised, outcome.message) for outcome in reply.outcomes}
    for raised, message in sorted(errors):
        wanted = re.match(r"name '(\w+)' is not defined", message)
        if raised == "NameError" and wanted and not script.may_bind(wanted[1]):
            yield (
                f"No cell of the saved notebook defines `{wanted[1]}`. Jupyter remembers a name "
                "after its cell is deleted or changed; a fresh run does not."
            )


def _failed_or_rebound_names(
    name: str, script: Script, failures: Mapping[Statement, Failure], ran: Sequence[Statement]
) -> Iterator[str]:
    """Names behind the answer whose statement failed, or that are set in more than one way."""
    reached = {*ran, *failures}
    for used in sorted(script.needed_by(name), key=lambda used: (used != name, used)):
        binders = [b for b in script.binders.get(used, []) if b in reached and not b.blank]
        cells = sorted({binder.cell for binder in binders if used not in binder.imported})
        if failed := [binder for binder in binders if binder in failures]:
            failure = failures[failed[-1]]
            yield f"{failure.sentence(failed[-1], used)} See {failure.line or 'that cell'}"
        elif cells and len({b.cell for b in binders}) > 1 and len({b.text for b in binders}) > 1:
            yield (
                f"`{used}` is set in cell {binders[0].place} and again in cell "
                f"{binders[-1].place}. In a fresh run from the top the later one counts, "
                "whichever you ran last."
            )

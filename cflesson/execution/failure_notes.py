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
    undefined = sorted(
        {_undefined_name(f"{one.raised}: {one.message}") for one in reply.outcomes} - {""}
    )
    for missing in undefined:
        if failed := _failed_import(missing, script, failures):
            message = f"`{missing}` is not defined. {_import_sentence(failed, failures)}"
            return replace(reply, state="error", message=message, line=failures[failed].line)
    notes = [
        f"No cell of the saved notebook defines `{missing}`. Jupyter remembers a name after its "
        "cell is deleted or changed; a fresh run does not."
        for missing in undefined
        if not script.may_bind(missing)
    ]
    notes += _failed_or_rebound_names(name, script, failures, ran)
    return replace(reply, notes=tuple(notes[:_MAX_NOTES]))


def _unanswered(
    reply: Reply, name: str, script: Script, failures: Mapping[Statement, Failure]
) -> Reply:
    failed = _failed_import(name, script, failures)
    notes: tuple[str, ...] = (_import_sentence(failed, failures),) if failed else ()
    for statement in reversed(script.statements):
        if name in statement.binds | statement.touches and (failure := failures.get(statement)):
            message = failure.sentence(statement, name)
            if statement is failed:
                message, notes = _import_sentence(statement, failures), ()
            return Reply(failure.state, message=message, line=failure.line, notes=notes)
    if reply.state == "blank":
        return replace(reply, notes=notes)
    note = f"The saved notebook does not define `{name}`. Was its cell deleted, or not saved?"
    return replace(reply, message="There is no answer to judge.", notes=notes or (note,))


def _undefined_name(cause: str) -> str:
    """The name that a NameError is about; "" if `cause` is another error."""
    match = re.match(r"NameError: name '(\w+)' is not defined", cause)
    return match[1] if match else ""


def _failed_import(
    name: str, script: Script, failures: Mapping[Statement, Failure]
) -> Statement | None:
    """The import or `%run` whose failure left `name` undefined, directly or through other names."""
    followed = set()
    while name and name not in followed:
        followed.add(name)
        if not (failed := [one for one in script.binders.get(name, []) if one in failures]):
            is_bound = any(not one.blank for one in script.binders.get(name, []))
            return None if is_bound else next(filter(_imports_any_name, failures), None)
        if failed[-1].imported:
            return failed[-1]
        name = _undefined_name(failures[failed[-1]].cause)
    return None


def _imports_any_name(statement: Statement) -> bool:
    return "*" in statement.imported or "run_line_magic('run'" in statement.text


def _import_sentence(statement: Statement, failures: Mapping[Statement, Failure]) -> str:
    cause = failures[statement].cause.rstrip(".")
    sentence = f"An import in cell {statement.place} did not finish: {cause}."
    if "No module named" in cause or "not found" in cause:
        sentence += " If that is a file of yours, hand it in together with the notebook."
    return sentence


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

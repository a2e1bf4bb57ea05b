"""The one judge behind `cf.check`, `cflesson check` and `cflesson grade`."""

from dataclasses import replace

from cflesson.checking.by_hand import HandExercise, Problem
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, CaseSet, get_case_set
from cflesson.checking.judge.diagnose import inputs_shown, wrong_verdict
from cflesson.checking.protocol import Ask, Reply, Request
from cflesson.checking.values import PlainSeries, cells
from cflesson.checking.verdict import Verdict

_UNSEEN = (
    "Your function is right on the cases that `cf.check` starts with, but not on fresh ones of "
    "the same kinds."
)


def judge(exercise: Exercise, ask: Ask, *, seed: int, edition: int, reveal: bool = True) -> Verdict:
    """Judge the answer that `ask` reaches.

    A function meets the public cases first, so that the same fault always gets the same feedback,
    and then cases from `seed`, which no look-up table can hold. `reveal` is for a learner's own
    checks: those cases may then be shown, and known mistakes are traced to their lines.
    `edition` fixes the numbers in by-hand questions.
    """
    correct = Verdict(exercise.id, exercise.points, "correct")
    if isinstance(exercise, HandExercise):
        reply = ask(Request(exercise.id))
        return _with_notes(_judge_working(correct, exercise.problem(edition), reply), reply)
    assert isinstance(exercise, CodingExercise)
    for case_seed in (PUBLIC_SEED, seed):
        cases = get_case_set(exercise, case_seed)
        if not cases.cases:
            continue
        reply = ask(cases.request)
        verdict = _with_notes(_judge_function(correct, cases, ask, reply, reveal), reply)
        if verdict.status != "correct":
            shown = reveal or case_seed == PUBLIC_SEED
            return verdict if shown else replace(correct, status=verdict.status, message=_UNSEEN)
    return correct


def _with_notes(verdict: Verdict, reply: Reply) -> Verdict:
    return verdict if verdict.status == "correct" else replace(verdict, notes=reply.notes)


def _unanswered(verdict: Verdict, reply: Reply, request: Request) -> Verdict | None:
    """The verdict on a reply that has no results to judge."""
    name = verdict.id
    match reply.state:
        case "missing":
            message = f"Nothing is called `{name}` yet. Run the cell that defines it."
            return replace(verdict, status="not_attempted", message=reply.message or message)
        case "blank":
            message = "Put your answer in place of the `...`, run its cell, and check again."
            return replace(verdict, status="not_attempted", message=message)
        case "timeout":
            message = reply.message or _out_of_time(reply, request)
            return replace(verdict, status="timeout", message=message, line=reply.line)
        case "error":
            return replace(verdict, status="error", message=reply.message, line=reply.line)
    if len(reply.outcomes) != max(len(request.calls), 1):
        return replace(verdict, status="error", message="Your answer left some cases unanswered.")
    return None


def _out_of_time(reply: Reply, request: Request) -> str:
    """Nothing can tell a slow answer from one that never ends, so this names both."""
    done, calls = len(reply.outcomes), len(request.calls)
    progress = f" It had finished {done} of the checker's {calls} calls." if calls else ""
    return (
        f"Your answer was stopped before it finished.{progress} Unless your instructor sets "
        f"another limit, it has {request.seconds:g} seconds in all. Either it is too slow, or a "
        "loop in it never ends. If it is slow, look for work inside a loop that could be done "
        "once, before the loop."
    )


def _judge_function(
    correct: Verdict, cases: CaseSet, ask: Ask, reply: Reply, locate: bool
) -> Verdict:
    if verdict := _unanswered(correct, reply, cases.request):
        stuck = reply.state == "timeout" and 0 < len(reply.outcomes) < len(cases.cases)
        return (
            replace(verdict, inputs=inputs_shown(cases, len(reply.outcomes))) if stuck else verdict
        )
    if reply.library_call:
        return _library_call(correct, cases.exercise, reply.library_call)
    wrong = [n for n, outcome in enumerate(reply.outcomes) if cases.ruling(n, outcome) is not True]
    if wrong:
        return wrong_verdict(correct, cases, ask, reply, wrong, locate=locate)
    return _changed_input(correct, cases.exercise, reply) or correct


def _library_call(correct: Verdict, exercise: CodingExercise, name: str) -> Verdict:
    allowed = ", ".join(f"`cf.{function}`" for function in exercise.may_use)
    message = (
        f"Your answer calls the package's `{name}`, and this exercise is to write that "
        f"part yourself. "
        + (
            f"From the package you may use {allowed}."
            if allowed
            else "NumPy and pandas are allowed."
        )
    )
    return replace(correct, status="incorrect", message=message, mistakes=("library used",))


def _changed_input(correct: Verdict, exercise: CodingExercise, reply: Reply) -> Verdict | None:
    changed = {place for outcome in reply.outcomes for place in outcome.changed}
    names = [name for place, name in enumerate(exercise.parameters) if place in changed]
    if not names:
        return None
    message = (
        f"Your results are right, but your function changes `{names[0]}`, which belongs to "
        "whoever called it. Work on a `.copy()`, and avoid `inplace=True`, `-=` and the like on it."
    )
    return replace(correct, status="incorrect", message=message, mistakes=("input changed",))


def _judge_working(correct: Verdict, problem: Problem, reply: Reply) -> Verdict:
    if verdict := _unanswered(correct, reply, Request(correct.id)):
        return verdict
    given = reply.outcomes[0].value
    if not isinstance(given, PlainSeries) or not problem.answers.keys() <= set(given.labels):
        labels = ", ".join(f'`"{label}"`' for label in problem.answers)
        message = f"`{correct.id}` should be a dict with a number under each of {labels}."
        if isinstance(given, PlainSeries):
            message += " Yours has other keys. Are its numbers from another edition's question?"
        return replace(correct, status="incorrect", message=message)
    marks = tuple(problem.mark({str(label): value for label, value in cells(given).items()}))
    faults = [mark for mark in marks if mark.status != "correct"]
    if not faults:
        return correct
    return replace(
        correct,
        status="incorrect",
        message=f"{faults[0].label}: {faults[0].message}",
        mistakes=tuple(dict.fromkeys(name for mark in faults for name in mark.mistakes)),
        steps=marks,
    )

"""The one judge behind `cf.check`, `cflesson check` and `cflesson grade`."""

from dataclasses import replace

from cflesson.checking.by_hand import (
    RENAMED_KEYS,
    STUDENT_ID,
    HandExercise,
    PersonalExercise,
    normalise_id,
)
from cflesson.checking.exercise import CodingExercise, Exercise
from cflesson.checking.experiment import ExperimentExercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, CaseSet, get_case_set
from cflesson.checking.judge.diagnose import inputs_shown, wrong_verdict
from cflesson.checking.judge.handout_exercise import UNDECIDED
from cflesson.checking.judge.loops_and_one_liners import judge_method
from cflesson.checking.protocol import Ask, Reply, Request
from cflesson.checking.values import PlainSeries, cells
from cflesson.checking.verdict import Verdict, exhibit

NO_ID = (
    "The numbers in this question come from your id, and there is none. Type your id between the "
    f'quotes of `{STUDENT_ID} = ""` at the top of the notebook, and run that cell.'
)
_BLANK = "Put your answer in place of the `...`, run its cell, and check again."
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
    if not isinstance(exercise, CodingExercise):
        request = Request(exercise.id)
        reply = ask(request)
        verdict = _unanswered(correct, reply, request) or _judge_value(
            correct, exercise, reply.outcomes[0].value, ask, edition
        )
        return _with_notes(verdict, reply)
    for case_seed in dict.fromkeys((PUBLIC_SEED, seed)):
        cases = get_case_set(exercise, case_seed)
        if not cases.cases:
            continue
        reply, is_shown = ask(cases.request), reveal or case_seed == PUBLIC_SEED
        verdict = _judge_function(correct, cases, ask if is_shown else None, reply, reveal)
        if verdict.status != "correct" and not is_shown:
            return replace(correct, status=verdict.status, message=_UNSEEN)
        if verdict.status != "correct":
            return _with_notes(verdict, reply)
    return judge_method(correct, exercise, ask, remark=reveal)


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
            return replace(verdict, status="not_attempted", message=_BLANK)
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
        f"Your answer was stopped before it finished.{progress} It has "
        f"{reply.seconds or request.seconds:g} seconds in all. Either it is too slow, or a loop in "
        "it never ends. If it is slow, look for work inside a loop that could be done once, before "
        "the loop."
    )


def _judge_function(
    correct: Verdict, cases: CaseSet, ask: Ask | None, reply: Reply, locate: bool
) -> Verdict:
    """With no `ask`, only the status is wanted, and no cause is looked for."""
    if verdict := _unanswered(correct, reply, cases.request):
        stuck = reply.state == "timeout" and 0 < len(reply.outcomes) < len(cases.cases)
        return (
            replace(verdict, inputs=inputs_shown(cases, len(reply.outcomes))) if stuck else verdict
        )
    if reply.library_call:
        return _library_call(correct, cases.exercise, reply.library_call)
    rulings = [cases.ruling(n, outcome) for n, outcome in enumerate(reply.outcomes)]
    wrong = [
        n for n, ruling in enumerate(rulings) if ruling is not True and ruling is not UNDECIDED
    ]
    if wrong and ask is None:
        has_raised = any(outcome.raised for outcome in reply.outcomes)
        return replace(correct, status="error" if has_raised else "incorrect")
    if wrong and ask:
        return wrong_verdict(correct, cases, ask, reply, wrong, locate=locate)
    if UNDECIDED in rulings:
        correct = _undecided(correct, cases, rulings.index(UNDECIDED), reply)
    return _changed_input(correct, cases.exercise, reply) or correct


def _undecided(correct: Verdict, cases: CaseSet, case: int, reply: Reply) -> Verdict:
    message = (
        "This exercise has more than one right result, and yours is not one that this notebook "
        "knows. It may be right or wrong: that is decided when it is marked. Compare it with the "
        "question yourself."
    )
    return replace(
        correct,
        status="answered",
        message=message,
        inputs=inputs_shown(cases, case),
        results=(
            exhibit("One right answer", cases.expected[case]),
            exhibit("Yours", reply.outcomes[case].value),
        ),
    )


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
    lead = "Your results are right, but your" if correct.status == "correct" else "Your"
    message = (
        f"{lead} function changes `{names[0]}`, which belongs to whoever called it. Work on a "
        "`.copy()`, and avoid `inplace=True`, `-=` and the like on it."
    )
    return replace(correct, status="incorrect", message=message, mistakes=("input changed",))


def _judge_value(
    correct: Verdict, exercise: Exercise, given: object, ask: Ask, edition: int
) -> Verdict:
    """The verdict on an answer that is a variable: text, a number or a dict of numbers."""
    if isinstance(exercise, ExperimentExercise):
        if (cause := exercise.objection(given)) is None:
            return correct
        names = (cause.name,) if cause.name else ()
        return replace(correct, status="incorrect", message=cause.diagnosis, mistakes=names)
    if not isinstance(exercise, HandExercise):
        return _judge_text(correct, given)
    if not isinstance(exercise, PersonalExercise):
        return _judge_working(correct, exercise, edition, given)
    typed = ask(Request(STUDENT_ID)).outcomes
    if not (student_id := normalise_id(typed[0].value if typed else None)):
        return replace(correct, status="error", message=NO_ID)
    correct = replace(correct, student_id=student_id)
    return _judge_working(correct, exercise, exercise.seed_for(student_id), given)


def _judge_text(correct: Verdict, given: object) -> Verdict:
    if not isinstance(given, str):
        message = f'`{correct.id}` should be text. Write your answer between the two `"""`.'
        return replace(correct, status="error", message=message)
    if not (text := given.strip()):
        return replace(correct, status="not_attempted", message=_BLANK)
    words = len(text.split())
    message = f"Your answer has {words} word{'s' * (words != 1)}. A person will mark it."
    return replace(correct, status="answered", message=message, text=text)


def _judge_working(correct: Verdict, exercise: HandExercise, seed: int, given: object) -> Verdict:
    keys = exercise.keys(seed)
    if isinstance(given, PlainSeries):
        given = replace(given, labels=[RENAMED_KEYS.get(str(key), key) for key in given.labels])
    if not isinstance(given, PlainSeries) or not set(keys) <= set(given.labels):
        labels = ", ".join(f'`"{key}"`' for key in keys)
        message = f"`{correct.id}` should be a dict with a number under each of {labels}."
        if isinstance(given, PlainSeries) and not isinstance(exercise, PersonalExercise):
            message += " Yours has other keys. Are its numbers from another edition's question?"
        return replace(correct, status="incorrect", message=message)
    marks = tuple(exercise.mark(seed, [cells(given)[key] for key in keys]))
    if faults := [mark for mark in marks if mark.status not in ("correct", "answered")]:
        return replace(
            correct,
            status="incorrect",
            message=f"{faults[0].label}: {faults[0].message}",
            mistakes=tuple(dict.fromkeys(name for mark in faults for name in mark.mistakes)),
            steps=marks,
        )
    if any(mark.status == "answered" for mark in marks):
        message = (
            f"You have given a number for each part of the question for `{correct.student_id}`. "
            "This check does not say whether they are right: that is decided when it is marked."
        )
        return replace(correct, status="answered", message=message)
    return correct

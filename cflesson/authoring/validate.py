"""Find an author's slips in an exercise before any notebook is run, and say what they are."""

import linecache
import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from cflesson.authoring.mutants import surviving_mutants
from cflesson.checking.by_hand import HandExercise, PersonalExercise
from cflesson.checking.exercise import Case, CodingExercise, Exercise, Mistake, Ruling, seeded
from cflesson.checking.judge.case_set import PUBLIC_SEED, CaseSet, get_case_set
from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.checking.values import encode, to_pandas
from cflesson.checking.verdict import Verdict
from cflesson.checking.written import WrittenExercise
from cflesson.course.catalogue import Lesson
from cflesson.errors import CommandError
from cflesson.execution import notebook_file

_OTHER_SEEDS = range(1, 21)


def require_sections(lesson: Lesson, notebook: notebook_file.NotebookJSON) -> None:
    """Hints and the class report send people to an exercise's section, so it must be there."""
    prose = [
        notebook_file.source(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"
    ]
    headings = re.findall(r"(?m)^#+ +(.*\S)", "\n".join(prose))
    for exercise in [*lesson.exercises, *lesson.written]:
        if exercise.section not in headings:
            raise CommandError(
                f"The section of `{exercise.id}`, {exercise.section!r}, is not a heading in "
                f"notebooks/{lesson.name}.ipynb, which has: {'; '.join(headings) or 'none'}."
            )


def try_out(exercise: Exercise, edition: int) -> None:
    """Run the exercise's own `cases` or `generate` once, and see that it has all its parts."""
    if isinstance(exercise, HandExercise):
        exercise.problem(edition)
    elif isinstance(exercise, CodingExercise):
        made = (
            exercise.cases(seeded(exercise.id, PUBLIC_SEED)) if callable(exercise.cases) else None
        )
        if made is None or not all(isinstance(case, Case) for case in made):
            raise CommandError(
                f"`{exercise.id}`: `cases` must be a function of `random` that yields cases."
            )
        get_case_set(exercise, PUBLIC_SEED)
    for name in ("hints", "guide", "may_use", "equivalent"):
        if isinstance(getattr(exercise, name, ()), str):
            raise CommandError(f"`{exercise.id}`: `{name}` must be a list of texts, in brackets.")
    if isinstance(exercise, WrittenExercise):
        for name in ("prompt", "model_answer", "guide"):
            if not getattr(exercise, name):
                raise CommandError(f"`{exercise.id}`: its `{name}` is empty.")


def require_sound(exercise: Exercise) -> None:
    """The tests that an exercise has to pass before it counts. CommandError for the first fault."""
    try_out(exercise, 0)
    faults: Iterator[str] = iter(())
    if isinstance(exercise, CodingExercise):
        faults = _coding_faults(exercise)
    elif isinstance(exercise, PersonalExercise):
        faults = _by_hand_faults(exercise)
    if fault := next(faults, None):
        raise CommandError(f"`{exercise.id}`: {fault}")


def verdict_on(exercise: Exercise, source: str, seed: int = 1, edition: int = 1) -> Verdict:
    """Run `source` as a notebook's cell, and judge its answer to `exercise`."""
    notebook: dict[str, Any] = {"np": np, "pd": pd}
    linecache.cache["<cell>"] = (len(source), None, source.splitlines(keepends=True), "<cell>")
    exec(compile(source, "<cell>", "exec", dont_inherit=True), notebook)
    return judge(exercise, ask_in_process(notebook), seed=seed, edition=edition, reveal=False)


def _coding_faults(exercise: CodingExercise) -> Iterator[str]:
    yield from _case_faults(exercise)
    only = "It may use `np` and `pd`, and nothing else from its file."
    try:
        verdicts = [verdict_on(exercise, exercise.source, seed) for seed in _OTHER_SEEDS[:3]]
    except NameError as error:
        yield f"its solution's signature raises NameError: {error}. {only}"
        return
    for verdict in (verdict for verdict in verdicts if verdict.status != "correct"):
        yield f"its solution fails its own check. {only} The check says: {verdict.message}"
    yield from _mistake_faults(exercise)
    if lines := [line for line in surviving_mutants(exercise) if line not in exercise.equivalent]:
        yield (
            "its cases accept the solution with a line changed to any of these:\n"
            + "".join(f"    {line}\n" for line in lines)
            + "Add a case on which each goes wrong. If one is right too, list its line in the "
            f"exercise, as in equivalent=[{lines[0]!r}]."
        )


def _case_faults(exercise: CodingExercise) -> Iterator[str]:
    public, again = get_case_set(exercise, PUBLIC_SEED), CaseSet(exercise, PUBLIC_SEED)
    if repr([encode(c.args) for c in public.cases]) != repr([encode(c.args) for c in again.cases]):
        yield "its cases change from one run to the next. Draw only on the `random` that is given."
    for case_set in [public, *(get_case_set(exercise, seed) for seed in _OTHER_SEEDS)]:
        if all(case.edges for case in case_set.cases):
            yield (
                "it needs ordinary cases, with no `when`, that are drawn from `random` and come "
                "first. Otherwise a table of the results in the hand-out would earn its points."
            )
        for case, expected in zip(case_set.cases, case_set.expected, strict=True):
            if "['other', '" in repr(encode(expected)):
                yield (
                    "its solution returns something that cannot be compared. Return numbers, text, "
                    "or lists, dicts, sets, Series or DataFrames of them."
                )
            if exercise.rule and not _is_acceptance(exercise.rule(to_pandas(expected), case)):
                yield "its `rule` rejects what its solution returns."


def _is_acceptance(ruling: Ruling) -> bool:
    return not isinstance(ruling, str | Mistake) and bool(ruling)


def _mistake_faults(exercise: CodingExercise) -> Iterator[str]:
    if len({mistake.name for mistake in exercise.mistakes}) < len(exercise.mistakes):
        yield "two of its mistakes have the same name."
    for mistake in exercise.mistakes:
        verdict = verdict_on(exercise, exercise.source_with(mistake), PUBLIC_SEED)
        if verdict.status == "correct":
            yield f"no case shows the mistake {mistake.name!r}. Add one on which it goes wrong."
        elif verdict.mistakes != (mistake.name,):
            yield (
                f"the mistake {mistake.name!r} does not get its own diagnosis. Add a case that "
                f"tells it apart, or correct its edit. It gets: {verdict.message}"
            )


def _by_hand_faults(exercise: PersonalExercise) -> Iterator[str]:
    steps = len(exercise.problem(0).steps)
    if not 0 < steps <= len(ascii_lowercase):
        yield f"it must have from 1 to {len(ascii_lowercase)} steps."
    for seed in range(exercise.versions or 1):
        problem = exercise.problem(seed)
        if not len(problem.steps) == len(problem.answers) == steps:
            yield "every problem must have the same number of steps, each with a label of its own."
        written = {label: round(value, 2) for label, value in problem.answers.items()}
        if any(mark.status != "correct" for mark in problem.mark(written)):
            yield f"its own answers fail when they are rounded to two decimals: {written}."

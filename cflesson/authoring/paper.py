"""`cflesson paper`: printable versions of the by-hand and written questions, and their schemes."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from cflesson.authoring.handout_folder import SCHEMES_ENDING, require_no_handout
from cflesson.authoring.validate import try_out
from cflesson.checking.by_hand import HandExercise, Problem
from cflesson.checking.exercise import Exercise
from cflesson.checking.written import WrittenExercise
from cflesson.course.assignment import PRIVATE_VERSIONS, Assignment
from cflesson.display import render
from cflesson.display.markdown import markdown_to_html
from cflesson.errors import CommandError
from cflesson.files import write_atomically

_MAX_REPEATS = 50

Question = tuple[Exercise, Problem | None, str]  # With its text in Markdown.


def write_paper(assignment: Assignment, out: Path, versions: int) -> tuple[Path, Path]:
    """Write the questions and the marking schemes into `out`, and return their paths."""
    exercises = [e for e in assignment.chosen if isinstance(e, HandExercise | WrittenExercise)]
    if not exercises:
        raise CommandError(
            f"{assignment.name} sets no by-hand or written question, and only those are printed."
        )
    require_no_handout(out)
    for exercise in exercises:
        try_out(exercise, assignment.edition)
    values = {
        "title": assignment.title,
        "points": sum(exercise.points for exercise in exercises),
        "versions": list(islice(zip(*map(_versions, exercises), strict=True), versions)),
        "markdown": markdown_to_html,
    }
    files = out / f"{assignment.name}-questions.html", out / f"{assignment.name}{SCHEMES_ENDING}"
    pages = [render(f"paper/{name}.html", **values) for name in ("questions", "marking_schemes")]
    for file, page in zip(files, pages, strict=True):
        write_atomically(file, page.encode())
    return files


def _versions(exercise: HandExercise | WrittenExercise) -> Iterator[Question]:
    """Its versions without end, and with no repeats for as long as new ones turn up."""
    seeds, seen = count(PRIVATE_VERSIONS), set()  # Past those that a hand-out holds.
    while isinstance(exercise, WrittenExercise):
        yield exercise, None, exercise.prompt
    patience = _MAX_REPEATS
    while True:
        for problem in map(exercise.problem, islice(seeds, patience)):
            if (text := render("notebook/problem.md", problem=problem)) not in seen:
                break
        else:
            patience = 1
        seen.add(text)
        yield exercise, problem, text

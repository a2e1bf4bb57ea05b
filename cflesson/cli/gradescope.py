"""`cflesson gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.cli.grade import AssignmentFile, Only, TimeLimit
from cflesson.errors import CommandError


def gradescope(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    assignment: AssignmentFile = None,
    only: Only = None,
    time_limit: TimeLimit = None,
) -> None:
    """Write an autograder for Gradescope, with the same judge and feedback as `grade`."""
    from cflesson.checking.written import WrittenExercise
    from cflesson.course.assignment import read_assignment
    from cflesson.course.catalogue import installed_course
    from cflesson.display import number
    from cflesson.files import write_atomically
    from cflesson.grading.gradescope import autograder_zip

    if out.is_dir():
        raise CommandError(f"{out} is a folder. Give --out the name of the zip to write.")
    if assignment and only:
        raise CommandError(f"{assignment} says what is set, so leave out --only.")
    course = read_assignment(installed_course(), assignment) if assignment else installed_course()
    exercises = course.choose(only or [])
    write_atomically(out, autograder_zip(course, exercises, time_limit))
    written = [one for one in exercises.values() if isinstance(one, WrittenExercise)]
    points = number(sum(one.points for one in exercises.values() if one not in written))
    print(f"Wrote {out}. Upload it to a programming assignment worth {points} points.")
    if written:
        questions = ", ".join(f"{one.id} ({number(one.points)})" for one in written)
        print(f"Turn on manual grading too, and add these questions to its outline: {questions}.")
    print("It holds the solutions and the seed of the hidden cases: keep it from students.")

"""`cflesson gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.cli.grade import Only, TimeLimit
from cflesson.errors import CommandError


def gradescope(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")] = Path(
        "autograder.zip"
    ),
    only: Only = None,
    time_limit: TimeLimit = None,
) -> None:
    """Write an autograder for Gradescope, with the same judge and feedback as `grade`."""
    from cflesson.course.catalogue import installed_course
    from cflesson.display import number
    from cflesson.files import write_atomically
    from cflesson.grading.gradescope import autograder_zip

    if out.is_dir():
        raise CommandError(f"{out} is a folder. Give --out the name of the zip to write.")
    exercises = installed_course().choose(only or [])
    write_atomically(out, autograder_zip(exercises, time_limit))
    points = number(sum(exercise.points for exercise in exercises.values()))
    print(f"Wrote {out}. Upload it to a programming assignment worth {points} points.")
    print("It holds the solutions and the seed of the hidden cases: keep it from students.")

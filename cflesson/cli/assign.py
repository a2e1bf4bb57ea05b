"""`cflesson assign`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

AssignmentFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="The assignment's file, such as hw1.toml.")
]


def _list_exercises(is_wanted: bool) -> None:
    if is_wanted:
        from cflesson.course.catalogue import installed_course
        from cflesson.display import render

        print(render("exercise_list.txt", course=installed_course()).strip())
        raise typer.Exit


def assign(
    file: AssignmentFile,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A folder for what is handed out.")],
    solutions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the worked notebook here.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite a notebook that was typed in.")
    ] = False,
    _: Annotated[
        bool,
        typer.Option(
            "--list", callback=_list_exercises, is_eager=True, help="List what the course can set."
        ),
    ] = False,
) -> None:
    """Test an assignment's exercises, and write the notebook to hand out."""
    from cflesson.authoring import assign as assigning
    from cflesson.course.assignment import authors_errors, read_assignment
    from cflesson.course.catalogue import installed_course

    assignment = read_assignment(installed_course(), file)
    with authors_errors(*filter(None, [assignment.exercises_from])):
        assigning.assign(assignment, out, solutions, force=force, report=partial(print, flush=True))

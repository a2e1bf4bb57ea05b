"""`cflesson grade`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

T = TypeVar("T")
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Lessons or exercises, such as 01,02 or pearson."),
]
AssignmentFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The .toml file that says what is set, and for what points."),
]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        min=0.1, max=3600, metavar="SECONDS", help="For each answer, in place of its own."
    ),
]


class LayoutChoice(Enum):
    STUDENTS = "students"
    SECTIONS = "sections"


class NamesChoice(Enum):
    CANVAS = "canvas"
    CANVAS_GROUPS = "canvas-groups"
    PLAIN = "plain"


def grade(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write marks and feedback.")],
    submissions: Annotated[
        Path | None,
        typer.Argument(help="A Canvas or Moodle zip, or a folder with an entry a student."),
    ] = None,
    assignment: AssignmentFile = None,
    only: Only = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Canvas gradebook or Moodle worksheet to fill in."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The roster's column to fill.")
    ] = None,
    groups: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Canvas group set's roster, to mark every member."),
    ] = None,
    layout: Annotated[
        LayoutChoice | None,
        typer.Option(help="Whether each folder is a student, or a section that holds students."),
    ] = None,
    names: Annotated[
        NamesChoice | None, typer.Option(help="Who named the files, if that is not clear.")
    ] = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Take out a student, named as in grades.csv."),
    ] = None,
    time_limit: TimeLimit = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Students at once. Default: one a core.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your own rights.")
    ] = False,
) -> None:
    """Mark a class: a grade sheet, a page for each student, and a report.

    A run into a folder that holds marks adds to that class, and keeps everyone else's. With no
    submissions, it takes in what you typed in written.csv and adjustments.csv there.
    """
    from cflesson.execution.backends.process import Unconfined
    from cflesson.execution.backends.sandbox import Sandbox

    # The sandbox is started first, so that it imports its libraries while this process does.
    with Unconfined() if no_sandbox else Sandbox() as backend:
        from cflesson.course.catalogue import installed_course
        from cflesson.display import render
        from cflesson.grading.grade import GradeOptions, grade_class

        options = GradeOptions(
            assignment=assignment,
            only=only or [],
            roster=roster,
            column=column,
            groups=groups,
            layout=layout.value if layout else None,
            naming=names.value if names else None,
            remove=remove or [],
            backend=backend,
            jobs=jobs,
            seconds=time_limit,
        )
        graded = grade_class(installed_course(), submissions, out, options, _track)
    print(render("marking/summary.txt", graded=graded, out=out).strip())


@contextmanager
def _track(results: Iterable[T], count: int) -> Iterator[Iterable[T]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns, console = [*Progress.get_default_columns(), MofNCompleteColumn()], Console(stderr=True)
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        yield progress.track(results, count, description="Marking")

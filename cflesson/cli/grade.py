"""`cflesson grade`."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

import typer

T = TypeVar("T")
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="NAMES", help="Lessons or exercises, such as 01,02 or pearson."),
]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        min=0.1, max=3600, metavar="SECONDS", help="For each answer, in place of its own."
    ),
]


def grade(
    submissions: Annotated[
        Path, typer.Argument(help="A Canvas or Moodle zip, or a folder with an entry a student.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write marks and feedback.")],
    only: Only = None,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Canvas gradebook or Moodle worksheet to fill in."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The roster's column to fill.")
    ] = None,
    time_limit: TimeLimit = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Students at once. Default: one a core.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your own rights.")
    ] = False,
) -> None:
    """Mark a class: a grade sheet, a page for each student, and a report."""
    from cflesson.classroom.marking.grading import Options, grade_class
    from cflesson.display import render

    options = Options(
        only=only or [],
        roster=roster,
        column=column,
        confined=not no_sandbox,
        jobs=jobs,
        seconds=time_limit,
    )
    graded = grade_class(submissions, out, options, _track)
    summary = render("marking/summary.txt", graded=graded, out=out).strip()
    # Students name their own files, and a terminal obeys control characters.
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in summary))


@contextmanager
def _track(results: Iterable[T], count: int) -> Iterator[Iterable[T]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns, console = [*Progress.get_default_columns(), MofNCompleteColumn()], Console(stderr=True)
    with Progress(*columns, console=console, disable=not console.is_terminal) as progress:
        yield progress.track(results, count, description="Marking")

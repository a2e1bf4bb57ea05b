"""`cflesson paper`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.cli.assign import AssignmentFile


def paper(
    file: AssignmentFile,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the two pages.")],
    versions: Annotated[
        int, typer.Option(min=1, max=2000, metavar="N", help="How many, each with other numbers.")
    ] = 2,
) -> None:
    """Write an assignment's by-hand and written questions for printing, with marking schemes."""
    from cflesson.authoring.paper import write_paper
    from cflesson.course.assignment import authors_errors, read_assignment
    from cflesson.course.catalogue import installed_course

    assignment = read_assignment(installed_course(), file)
    with authors_errors(*filter(None, [assignment.exercises_from])):
        questions, schemes = write_paper(assignment, out, versions)
    print(f"Wrote {questions}. Print it from a browser, one-sided. Each version starts a new page.")
    print(f"Wrote {schemes}. Keep it from students.")

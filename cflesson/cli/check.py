"""`cflesson check`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cflesson.errors import CommandError


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="A workspace, or notebooks. By default, your workspace."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a list with an entry an exercise.")
    ] = False,
) -> None:
    """Judge your notebooks, run from the top as they will be when marked."""
    from cflesson.course.catalogue import installed_course
    from cflesson.display import escape_controls
    from cflesson.workspace import locate as workspace
    from cflesson.workspace.check import check_paths
    from cflesson.workspace.work_files import handouts_here

    checkup = check_paths(installed_course(), paths or handouts_here() or [workspace.current()])
    if as_json:
        print(json.dumps(checkup.records, indent=2))
        for marks in checkup.lessons:
            sys.stderr.writelines(f"{escape_controls(line)}\n" for line in marks.notices.values())
        sys.stderr.writelines(f"{escape_controls(line)}\n" for line in checkup.remarks)
    elif checkup.lessons:
        print(checkup)
    if checkup.problems:
        raise CommandError(" ".join(checkup.problems))
    raise typer.Exit(
        0 if {one.status for one in checkup.verdicts} <= {"correct", "answered"} else 1
    )

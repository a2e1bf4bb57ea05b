"""`cflesson submit`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.errors import CommandError


def submit(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="By default, your workspace.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The zip to write. Default: cflesson-submission.zip in the workspace."),
    ] = None,
) -> None:
    """Check your exercises, and pack them into one file to hand in."""
    from cflesson.course.catalogue import installed_course
    from cflesson.display import render
    from cflesson.workspace import locate
    from cflesson.workspace import submit as submission

    found = locate.current() if folder is None else locate.find(folder)
    if found is None or (folder and not folder.exists()):
        raise CommandError(f"{folder} is not a workspace: it has no notebooks/ and exercises/.")
    file = (out or found).expanduser().resolve()
    if file.is_dir():
        file /= submission.FILE_NAME
    elif file.suffix.lower() != ".zip":
        file = file.with_name(f"{file.name}.zip")  # The grader goes by the ending.
    receipt = submission.submit(installed_course(), found, file)
    print(render("submitted.txt", receipt=receipt, file=file).strip())

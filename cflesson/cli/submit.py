"""`cflesson submit`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.errors import CommandError


def submit(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="An assignment. By default, your workspace."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The zip to write. Default: cflesson-submission.zip in the workspace."),
    ] = None,
) -> None:
    """Check your exercises, and pack them into one file to hand in."""
    from cflesson.course.catalogue import installed_course
    from cflesson.display import render
    from cflesson.execution.notebook_file import read_notebook
    from cflesson.workspace import locate
    from cflesson.workspace import submit as submission
    from cflesson.workspace.work_files import handouts_here, read_limited

    if folder is None and (handouts := handouts_here()):
        if len(handouts) > 1:
            names = ", ".join(path.name for path in handouts)
            raise CommandError(f"Give the name of the assignment to hand in, one of: {names}.")
        folder = handouts[0]
    if (
        folder
        and folder.suffix == ".ipynb"
        and read_notebook(folder.name, read_limited(folder)).assignment
    ):
        found, name = folder, f"{folder.stem}-submission.zip"
    elif (
        workspace := locate.current() if folder is None else folder.exists() and locate.find(folder)
    ):
        found, name = workspace, submission.FILE_NAME
    else:
        raise CommandError(f"{folder} is not a workspace: it has no notebooks/ and exercises/.")
    file = (out or (found if found.is_dir() else found.parent)).expanduser().resolve()
    if file.is_dir():
        file /= name
    elif file.suffix.lower() != ".zip":
        file = file.with_name(f"{file.name}.zip")  # The grader goes by the ending.
    receipt = submission.submit(installed_course(), found, file)
    print(render("submitted.txt", receipt=receipt, file=file).strip())

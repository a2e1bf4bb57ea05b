"""`cflesson start`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.errors import CommandError


def start(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR] [JUPYTERLAB OPTIONS]",
            help="Your folder (default: the workspace you are in, or ~/cflesson-workspace), "
            "then any options for JupyterLab, such as --port=8899.",
        ),
    ] = None,
    no_launch: Annotated[
        bool, typer.Option("--no-launch", help="Stop before opening JupyterLab.")
    ] = False,
) -> None:
    """Make or update your own copy of the course, and open it in JupyterLab."""
    from cflesson.display import render
    from cflesson.workspace import locate as workspace
    from cflesson.workspace import update

    options = list(arguments or [])
    named = options and not options[0].startswith("-")
    folder = Path(options.pop(0)).expanduser().resolve() if named else workspace.default()
    if options and (no_launch or not options[0].startswith("-")):
        raise CommandError(
            f"Did not expect {options[0]!r}. Give one folder, in quotes if its name has spaces, "
            "and options for JupyterLab only when it is to be opened."
        )
    changes = update.update(folder, update.material())
    print(render("start.txt", folder=folder, changes=changes).strip())
    if not no_launch:
        print("Opening JupyterLab. Leave this window open; Ctrl+C twice stops it.", flush=True)
        from cflesson.workspace.jupyterlab import launch

        launch(folder, options)

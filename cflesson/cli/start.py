"""`cflesson start`."""

from pathlib import Path
from typing import Annotated

import typer

from cflesson.errors import CommandError

# With these, JupyterLab would serve a folder other than the one that is filled.
_OTHER_FOLDER = ("notebook-dir", "notebook_dir", "root_dir")


def start(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[DIR] [JUPYTERLAB OPTIONS]",
            help="Your folder (default: the workspace you are in, or the last one, or "
            "~/cflesson-workspace), and any options for JupyterLab, such as --port=8899.",
        ),
    ] = None,
    no_launch: Annotated[
        bool, typer.Option("--no-launch", help="Stop before opening JupyterLab.")
    ] = False,
) -> None:
    """Make or update your own copy of the course, and open it in JupyterLab."""
    from cflesson.course.catalogue import installed_course
    from cflesson.display import render
    from cflesson.workspace import check, locate, update

    folders, options = _folders_and_options(arguments or [])
    if unexpected := folders[1:] + options * no_launch:
        raise CommandError(
            f"Did not expect {unexpected[0]!r}. Give one folder, in quotes if its name has spaces, "
            "and options for JupyterLab only when it is to be opened."
        )
    folder = Path(folders[0]).expanduser().resolve() if folders else locate.default()
    last, is_new = locate.last(), not (folder / locate.PRIVATE).is_dir()
    changes = update.update(folder, update.material())
    locate.remember(folder)
    other = last if last != folder else None
    print(render("start.txt", folder=folder, changes=changes, is_new=is_new, last=other).strip())
    if check.has_unjudged_answers(installed_course(), folder):
        print("Marking your saved answers, for the start page.", flush=True)
        check.update_progress(installed_course(), folder)
    if not no_launch:
        print("Opening JupyterLab. Leave this window open; Ctrl+C twice stops it.", flush=True)
        from cflesson.workspace.jupyterlab import launch

        launch(folder, options)


def _folders_and_options(arguments: list[str]) -> tuple[list[str], list[str]]:
    """A word after an option is that option's value, unless the option is a flag or has an `=`."""
    folders: list[str] = []
    options: list[str] = []
    wants_value = False
    for word in arguments:
        is_option = word.startswith("-")
        (options if is_option or wants_value else folders).append(word)
        if is_option and word.partition("=")[0].endswith(_OTHER_FOLDER):
            raise CommandError(f"Give your folder by itself, without {word.partition('=')[0]}.")
        wants_value = is_option and "=" not in word and not _is_flag(word)
    return folders, options


def _is_flag(option: str) -> bool:
    from cflesson.workspace.jupyterlab import FLAGS

    return option.lstrip("-") in FLAGS

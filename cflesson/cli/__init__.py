"""The `cflesson` command: a module a sub-command.

Each module imports what it needs inside its function, so that `cflesson --help` starts at once.
"""

import codecs
import errno
import importlib
import io
import os
import sys
from typing import Annotated

import typer

from cflesson.errors import CommandError

_COMMANDS = [
    "start",
    "check",
    "submit",
    "recommend",
    "build",
    "assign",
    "paper",
    "grade",
    "gradescope",
]
_STAND_INS = str.maketrans("−×✓✗○…’“”", '-x+x-.\'""')

_REASONS = {
    errno.ENOENT: "there is no such file or folder",
    errno.EEXIST: "a file of that name is in the way",
    errno.EISDIR: "it is a folder, and a file is needed",
    errno.ENOTDIR: "a part of that path is a file, and a folder is needed",
    errno.EACCES: "you do not have permission, or another program has it open",
    errno.ENOSPC: "the disk is full",
}


def application() -> typer.Typer:
    app = typer.Typer(
        help="A Jupyter course on neighbourhood collaborative filtering.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(invoke_without_command=True)(_options)
    for name in _COMMANDS:
        command = getattr(importlib.import_module(f"{__name__}.{name}"), name)
        # `start` hands the options that it does not know on to JupyterLab.
        app.command(context_settings={"ignore_unknown_options": name == "start"})(command)
    return app


def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        from cflesson.course.catalogue import installed_course

        print(f"cflesson {metadata.version('cflesson')}, edition {installed_course().edition}")
        raise typer.Exit


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """Stand-ins for a console that lacks the course's signs: a lost minus would mislead."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return missing.translate(_STAND_INS).encode("ascii", "replace").decode(), error.end


def _sentence(error: OSError) -> str:
    """The system's complaint in words, without its number."""
    if not error.strerror:
        return str(error)
    # Of a rename's two names, the first is a temporary file's.
    path = error.filename2 or error.filename
    if path is None:
        return f"The command could not finish: {error.strerror.lower()}."
    name = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else str(path)
    reason = _REASONS.get(error.errno or 0, error.strerror.lower())
    return f"{name} cannot be used: {reason}."


def main() -> None:
    """Exit with 0 when done, 1 for "not all correct" or "stale", 2 for "could not do it"."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("cflesson", _in_ascii)
        sys.stdout.reconfigure(errors="cflesson")
    try:
        application()(prog_name="cflesson")
    except (CommandError, OSError) as error:
        from cflesson.display import escape_controls

        message = _sentence(error) if isinstance(error, OSError) else str(error)
        print(f"cflesson: {escape_controls(message)}", file=sys.stderr)
        sys.exit(2)

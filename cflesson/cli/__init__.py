"""The `cflesson` command: a module a sub-command.

Each module imports what it needs inside its function, so that `cflesson --help` starts at once.
"""

import importlib
import io
import sys

import typer

from cflesson.errors import CannotError

_COMMANDS = ["start", "check", "submit", "recommend", "build", "grade", "gradescope"]


def application() -> typer.Typer:
    app = typer.Typer(
        help="A Jupyter course on neighbourhood collaborative filtering.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in _COMMANDS:
        command = getattr(importlib.import_module(f"{__name__}.{name}"), name)
        # `start` hands the options that it does not know on to JupyterLab.
        app.command(context_settings={"ignore_unknown_options": name == "start"})(command)
    return app


def main() -> None:
    """Exit with 0 when done, 1 for "not all correct" or "stale", 2 for "could not do it"."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A tick mark must not crash a legacy console.
    try:
        application()(prog_name="cflesson")
    except (CannotError, OSError) as error:
        print(f"cflesson: {error}", file=sys.stderr)
        sys.exit(2)

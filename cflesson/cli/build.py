"""`cflesson build`."""

import os
import subprocess
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

import cflesson
from cflesson.errors import CommandError


def build(
    lessons: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LESSON]...", help="Only these, such as 02. Default: all."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit with 1 if anything is stale.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite generated notebooks that were typed in.")
    ] = False,
    new_edition: Annotated[
        bool, typer.Option("--new-edition", help="Deal fresh numbers for by-hand questions.")
    ] = False,
    install_from: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where notebooks install the course from, on Colab."),
    ] = None,
) -> None:
    """Regenerate exercises/ and solutions/, and refresh the lessons' outputs."""
    if new_edition and (check or lessons):
        raise CommandError("--new-edition rewrites the whole course: give no lesson or --check.")
    if install_from is not None and (check or lessons):
        raise CommandError("--install-from rewrites the whole course: give no lesson or --check.")
    checkout = _checkout()
    if not (checkout / "cflesson").samefile(Path(cflesson.__file__).parent):
        flags = {"--check": check, "--force": force, "--new-edition": new_edition}
        flags[f"--install-from={install_from}"] = install_from is not None
        raise typer.Exit(_hand_over(checkout, [*(lessons or []), *filter(flags.get, flags)]))
    if install_from is not None:
        from cflesson.authoring.install_cell import set_course_address

        set_course_address(install_from)

    from cflesson.course.assignment import authors_errors

    with authors_errors(*(checkout / "cflesson" / "course").glob("l[0-9]*")):
        _build(checkout, lessons or [], check=check, force=force, new_edition=new_edition)


def _build(
    checkout: Path, lessons: list[str], *, check: bool, force: bool, new_edition: bool
) -> None:
    from cflesson.authoring import build as building
    from cflesson.authoring import editions
    from cflesson.course.catalogue import installed_course

    course, report = installed_course(), partial(print, flush=True)
    if check:
        stale = building.stale(course, checkout, lessons, report=report)
        print("\n".join(f"Stale: {name}" for name in stale) or "Everything is up to date.")
        raise typer.Exit(1 if stale else 0)
    with editions.new_edition(course) if new_edition else nullcontext(course) as built:
        changed = building.build(built, checkout, lessons, force=force, report=report)
    print("\n".join(f"Updated {name}" for name in changed) or "Everything was up to date.")
    if new_edition:
        print(f"The course is now edition {built.edition}.")


def _checkout() -> Path:
    for folder in [Path.cwd(), *Path.cwd().parents]:
        if (folder / "pyproject.toml").is_file() and (folder / "cflesson" / "course").is_dir():
            return folder
    raise CommandError("Run this in a checkout of cflesson: the folder with pyproject.toml in it.")


def _hand_over(checkout: Path, arguments: list[str]) -> int:
    """Build with the checkout's own code, which has exercises that the installed copy lacks."""
    command = [sys.executable, "-m", "cflesson", "build", *arguments]
    return subprocess.call(command, cwd=checkout, env=os.environ | {"PYTHONPATH": str(checkout)})

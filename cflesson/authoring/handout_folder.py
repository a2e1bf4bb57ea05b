"""Keep solutions out of a hand-out's folder, since all that is in it may be handed out."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cflesson.course.assignment import Assignment
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.workspace.work_files import list_files

SCHEMES_ENDING = "-marking-schemes.html"


def require_no_secrets(folder: Path, assignment: Assignment, solutions: Path | None) -> None:
    """CommandError if `folder` holds, or is about to hold, what students must not get."""
    secrets = [*filter(None, [assignment.exercises_from, solutions])]
    secrets = [path for path in secrets if path.resolve().is_relative_to(folder.resolve())]
    secrets += [path for name, path in list_files(folder).items() if name.endswith(SCHEMES_ENDING)]
    secrets += _labelled(folder, "solutions")
    if secrets:
        raise CommandError(
            f"All that is in {folder.resolve()} may be handed out, so {secrets[0]} "
            f"cannot be in it: "
            "that holds solutions. Give --out a folder of its own."
        )


def require_no_handout(folder: Path) -> None:
    """CommandError if `folder`, which is about to hold solutions, is a hand-out's."""
    for path in _labelled(folder, "handout"):
        if path.parent == folder:
            raise CommandError(
                f"{folder} holds the hand-out {path.name}, so solutions must not go there. Choose "
                "another folder."
            )


def _labelled(folder: Path, kind: str) -> Iterator[Path]:
    """The notebooks under `folder` that `cflesson assign` wrote as this `kind`."""
    for path in list_files(folder).values():
        if path.suffix == ".ipynb":
            with suppress(CommandError, OSError):
                match notebook_file.read(path)["metadata"]:
                    case {"cflesson": {"kind": found}} if found == kind:
                        yield path

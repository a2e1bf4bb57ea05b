"""Copy the course into a workspace, and later bring it up to date without losing an edit.

`.cflesson/workspace.json` holds a fingerprint of each cell as it was handed out. So a notebook
that the learner has worked in still gains a new exercise or a mended prompt, cell by cell.
"""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import cflesson
from cflesson.classroom import stored
from cflesson.classroom.files import write_atomically
from cflesson.classroom.stored import Cell, Notebook
from cflesson.classroom.workspace import FOLDERS, PRIVATE, notebooks_in
from cflesson.errors import CannotError

FORMAT = 1
Fingerprints = dict[str, str]


@dataclass
class Changes:
    """What an update did, by path in the workspace. `left` gives the reason for doing nothing."""

    added: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)


def material() -> Path:
    """The folder that holds the course's notebooks: in the wheel, or else the checkout."""
    package = Path(cflesson.__file__).resolve().parent
    return package / "material" if (package / "material").is_dir() else package.parent


def update(workspace: Path, course: Path) -> Changes:
    """Make `workspace` hold the notebooks of `course`, keeping all that the learner typed."""
    record = workspace / PRIVATE / "workspace.json"
    handed_out, changes = _read_record(record), Changes()
    originals = [path for name in FOLDERS for path in notebooks_in(course / name)]
    if not originals:
        raise CannotError(f"There are no notebooks in {course}. Run `cflesson build` there.")
    # A checkout's notebooks are the originals, and git keeps them up to date.
    for original in [] if (workspace / "cflesson" / "course").is_dir() else originals:
        name, new = original.relative_to(course).as_posix(), stored.read(original)
        path = _learners_copy(workspace / name, new)
        known_as = path.relative_to(workspace).as_posix()
        try:
            if not path.exists():
                write_atomically(path, original.read_bytes())
                changes.added.append(name)
            elif _refresh(path, handed_out.get(name), new):
                changes.refreshed.append(known_as)
            handed_out[name] = _fingerprints(new)
        except CannotError as error:
            changes.left[known_as] = str(error)
        except OSError as error:  # Windows will not replace a file that is read-only, or open.
            changes.left[known_as] = f"{error.strerror}. Is it read-only, or open in a program?"
    write_atomically(record, json.dumps({"format": FORMAT, "cells": handed_out}).encode())
    for name in FOLDERS:
        for path in notebooks_in(workspace / name):
            with suppress(CannotError, OSError):
                _still_widgets(path)
    return changes


def _read_record(record: Path) -> dict[str, Fingerprints]:
    try:
        data = json.loads(record.read_bytes())
        if data["format"] > FORMAT:
            raise CannotError(
                f"{record.parent.parent} was made by a newer cflesson. Upgrade cflesson to use it."
            )
        return {name: dict(cells) for name, cells in data["cells"].items()}
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return {}  # With no record every difference counts as an edit, which loses nothing.


def _learners_copy(path: Path, new: Notebook) -> Path:
    """`path`, unless it has been renamed. Of several copies, the one that was saved last."""
    if path.exists() or not (lesson := _label(new, "lesson")):
        return path
    renamed = []
    for other in notebooks_in(path.parent):
        with suppress(CannotError, OSError):
            if _label(stored.read(other), "lesson") == lesson:
                renamed.append(other)
    return max(renamed, key=os.path.getmtime, default=path)


def _fingerprints(notebook: Notebook) -> Fingerprints:
    return {cell.get("id", ""): stored.digest([cell]) for cell in notebook["cells"]}


def _refresh(path: Path, old: Fingerprints | None, new: Notebook) -> bool:
    """Bring the learner's copy from the `old` cells to the `new`; say whether it changed."""
    theirs = stored.read(path)
    if old is None and stored.digest(theirs["cells"]) != stored.digest(new["cells"]):
        raise CannotError("It differs from the course's. Move it away to get a fresh copy.")
    if old is None or (old == _fingerprints(new) and _edition(theirs) == _edition(new)):
        return False
    typed = [stored.digest([cell]) for cell in theirs["cells"] if stored.source(cell).strip()]
    if typed == list(old.values()):
        write_atomically(path, stored.to_bytes(new))
        return True
    if _edition(theirs) not in (None, _edition(new)):
        raise CannotError(
            f"Your work in it is on edition {_edition(theirs)}, and the course is now edition "
            f"{_edition(new)}, with other numbers. Move it out of the folder to get the new one."
        )
    cells = _merge(theirs["cells"], old, new["cells"])
    if cells == theirs["cells"]:
        return False
    write_atomically(path, stored.to_bytes(theirs | {"cells": cells}))
    return True


def _edition(notebook: Notebook) -> object:
    return _label(notebook, "edition")


def _label(notebook: Notebook, key: str) -> object:
    return notebook["metadata"].get("cflesson", {}).get(key)


def _merge(theirs: list[Cell], old: Fingerprints, new: list[Cell]) -> list[Cell]:
    """Their cells, with the untouched ones replaced and the course's additions put in place."""
    latest = {cell["id"]: cell for cell in new}
    merged = []
    for cell in theirs:
        key, fingerprint = cell.get("id", ""), stored.digest([cell])
        if fingerprint != old.get(key):
            merged.append(cell)
        elif key in latest:
            merged.append(cell if fingerprint == stored.digest([latest[key]]) else latest[key])
    # Working backwards puts an addition after any cells of the learner's own at that place.
    place = len(merged)
    for cell in reversed(new):
        present = [other.get("id") for other in merged]
        if cell["id"] in present:
            place = present.index(cell["id"])
        elif cell["id"] not in old:
            merged.insert(place, cell)
    return merged


def _still_widgets(path: Path) -> None:
    notebook, before = stored.read(path), path.stat()
    if stored.drop_live_widgets(notebook):
        write_atomically(path, stored.to_bytes(notebook))
        # `cflesson submit` reports when the learner last saved, and this was not them.
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

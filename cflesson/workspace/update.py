"""Copy the course into a workspace, and later bring it up to date without losing an edit.

Each notebook is judged by what it holds now, against every version that the workspace has been
given. A file is written only if the course has something new for it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

import cflesson
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.execution.notebook_file import NotebookJSON
from cflesson.files import write_atomically
from cflesson.workspace.handed_out_versions import Version, read_record, write_record
from cflesson.workspace.locate import FOLDERS, notebooks_in
from cflesson.workspace.notebook_merge import merge


@dataclass
class Changes:
    """What an update did, by path in the workspace.

    `refreshed` gives what is new in each notebook, and `left` the reason for doing nothing.
    """

    added: list[str] = field(default_factory=list)
    refreshed: dict[str, list[str]] = field(default_factory=dict)
    left: dict[str, str] = field(default_factory=dict)


def material() -> Path:
    """The folder that holds the course's notebooks: in the wheel, or else the checkout."""
    package = Path(cflesson.__file__).resolve().parent
    return package / "material" if (package / "material").is_dir() else package.parent


def update(workspace: Path, course: Path) -> Changes:
    """Make `workspace` hold the notebooks of `course`, keeping all that the learner typed."""
    record, changes = read_record(workspace), Changes()
    originals = [path for name in FOLDERS for path in notebooks_in(course / name)]
    if not originals:
        raise CommandError(f"There are no notebooks in {course}. Run `cflesson build` there.")
    # A checkout's notebooks are the originals, and git keeps them up to date.
    for original in [] if (workspace / "cflesson" / "course").is_dir() else originals:
        name, new = original.relative_to(course).as_posix(), notebook_file.read(original)
        latest, history = Version.of(new), record.get(name, [])
        new["metadata"][notebook_file.SEAL] = (
            latest.seal
        )  # A lesson has none until it is handed out.
        for path in _copies(workspace / name, new):
            known_as = path.relative_to(workspace).as_posix()
            try:
                if not (path.exists() or path.is_symlink()):
                    write_atomically(path, notebook_file.to_bytes(new))
                    changes.added.append(name)
                elif news := _refresh(path, history, new):
                    changes.refreshed[known_as] = news
                record[name] = [*(old for old in history if not old.has_cells_of(latest)), latest]
            except CommandError as error:
                changes.left[known_as] = str(error)
            except OSError as error:  # Windows will not replace a file that is read-only, or open.
                advice = "Is it read-only, open in a program, or a link to a missing file?"
                changes.left[known_as] = f"{error.strerror}. {advice}"
    write_record(workspace, record)
    return changes


def _copies(path: Path, new: NotebookJSON) -> list[Path]:
    """The notebooks in the folder of `path` that came from `new`, under any name; else `path`."""
    copies = [path] if path.exists() else []
    for other in notebooks_in(path.parent) if _label(new, "lesson") else []:
        with suppress(CommandError, OSError):
            notebook = notebook_file.read(other)
            is_copy = _label(notebook, "lesson") == _label(new, "lesson")
            if other != path and is_copy and not notebook_file.is_worked(notebook):
                copies.append(other)
    return copies or [path]


def _refresh(path: Path, history: Sequence[Version], new: NotebookJSON) -> list[str]:
    """Bring the learner's copy up to date, and say what is new in it."""
    theirs, latest = notebook_file.read(path), Version.of(new)
    typed = [
        notebook_file.digest([cell])
        for cell in theirs["cells"]
        if notebook_file.source(cell).strip()
    ]
    is_same_edition = _label(theirs, "edition") in (None, _label(new, "edition"))
    if typed == list(latest.fingerprints.values()) and is_same_edition:
        return []
    if not history and theirs["metadata"].get(notebook_file.SEAL) != latest.seal:
        raise CommandError("It differs from the course's. Move it away to get a fresh copy.")
    base = _base(theirs, history, latest)
    merged = merge(theirs["cells"], base, history, new["cells"])
    if any(typed == list(version.fingerprints.values()) for version in [*history, latest]):
        write_atomically(path, notebook_file.to_bytes(new))
        return merged.news or ["Changed: the edition"]
    if not is_same_edition:
        raise CommandError(
            f"Your work in it is on edition {_label(theirs, 'edition')}, and the course is now "
            f"edition {_label(new, 'edition')}, with other numbers. Move it out of the workspace "
            "to get the new one."
        )
    if merged.news:
        metadata = theirs["metadata"] | {notebook_file.SEAL: latest.seal}
        minor = max(theirs.get("nbformat_minor", 0), new["nbformat_minor"])  # Ids need 4.5.
        updated = {"cells": merged.cells, "metadata": metadata, "nbformat_minor": minor}
        notebook_file.drop_live_widgets(theirs | updated)
        write_atomically(path, notebook_file.to_bytes(theirs | updated))
    return merged.news


def _base(theirs: NotebookJSON, history: Sequence[Version], latest: Version) -> Version:
    """The version that a notebook was last brought up to.

    Its seal says which, and travels with its cells through any save. Where there is no seal that
    is known, it is the oldest of those that have most of its ids and texts in the same order.
    """
    sealed = [
        one for one in [*history, latest] if one.seal == theirs["metadata"].get(notebook_file.SEAL)
    ]
    ids = [str(cell.get("id")) for cell in theirs["cells"]]
    typed = [notebook_file.digest([cell]) for cell in theirs["cells"]]

    def fit(version: Version) -> tuple[int, int]:
        cells = version.fingerprints
        return _in_common(ids, list(cells)), _in_common(typed, list(cells.values()))

    return max(sealed or history, key=fit)


def _in_common(first: list[str], second: list[str]) -> int:
    return sum(block.size for block in SequenceMatcher(None, first, second).get_matching_blocks())


def _label(notebook: NotebookJSON, key: str) -> object:
    return notebook["metadata"].get("cflesson", {}).get(key)

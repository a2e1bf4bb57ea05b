"""Notebooks as they are kept on disk.

They are handled as plain JSON here: nbformat takes a second to import, and it mends what it
reads, which is not wanted for a learner's file.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cflesson.errors import CannotError

Notebook = dict[str, Any]
Cell = dict[str, Any]

FORMAT = 1
SEAL = "cflesson_sources"
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def read(path: Path) -> Notebook:
    """The notebook at `path`; CannotError if the file is something else."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        notebook.setdefault("metadata", {})
        digest(notebook["cells"])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CannotError(f"{path} cannot be read as a notebook ({error}).") from error
    return notebook


def to_bytes(notebook: Notebook) -> bytes:
    """Laid out as Jupyter lays it out."""
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def digest(cells: Iterable[Cell]) -> str:
    """A fingerprint of what is typed in `cells`. Opening, running and saving leave it the same."""
    typed = [(cell["cell_type"], text) for cell in cells if (text := source(cell).strip())]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:16]


def lesson_key(cell: Cell) -> str:
    """How the id of a lesson's cell starts, for as long as nobody has changed its text."""
    return f"{digest([cell])[:8]}-"


def is_lesson_key(key: str) -> bool:
    """Is this id a lesson's, made from a cell's text? An exercise's cells keep their ids."""
    return bool(re.fullmatch(r"[0-9a-f]{8}-\d+", key))


def is_worked(notebook: Notebook) -> bool:
    """Did it come from the course's `solutions/`?"""
    return any(re.match(r"# Solutions \d+:", source(cell)) for cell in notebook["cells"])


def is_typed_in(path: Path) -> bool:
    """Does the file hold anything other than what `cflesson build` put there?"""
    try:
        notebook = read(path)
    except CannotError:
        return True
    return bool(notebook["metadata"].get(SEAL) != digest(notebook["cells"]))


def drop_live_widgets(notebook: Notebook) -> bool:
    """Leave each widget as its still picture, and say whether there were any.

    A saved widget points into a kernel that has gone, so JupyterLab shows "model not found".
    """
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    views = [output.get("data", {}).pop(_WIDGET_VIEW, None) for output in outputs]
    return any([notebook["metadata"].pop("widgets", None), *views])

"""Read, write and fingerprint .ipynb files.

They are handled as plain JSON here: nbformat takes a second to import, and it mends what it
reads, which is not wanted for a learner's file.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from cflesson.errors import CommandError

NotebookJSON = dict[str, Any]
Cell = dict[str, Any]

FORMAT = 1
MAX_BYTES = 50 * 2**20
MAX_CODE = 500_000
SEAL = "cflesson_sources"
_LOAD_ASSIGNMENT = re.compile(
    r'(?m)^cf\.load_assignment\(\s*"(?P<name>[^"\n]+)",\s*"""(?P<data>[^"]*)'
)
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


@dataclass(frozen=True)
class Notebook:
    """What marking needs of a notebook.

    `cells` has the code cells by their place among all cells, counted from 1.
    `lesson` and `edition` are what the file says of itself, if anything. `taught` has the places
    of cells that are a lesson's own, and unchanged. `files` has the other files that were handed in
    with it, by their paths from the top of that work, and `folder` is the notebook's own place
    there, such as "exercises". `prose` has the text of the Markdown cells, by their places.
    """

    name: str
    cells: dict[int, str]
    lesson: str = ""
    edition: int | None = None
    taught: frozenset[int] = frozenset()
    folder: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)
    prose: Mapping[int, str] = field(default_factory=dict)

    @property
    def assignment(self) -> str:
        """The name of the assignment whose hand-out this is, or ""."""
        return self._loading["name"] if self._loading else ""

    @property
    def assignment_data(self) -> str:
        """The text that a hand-out gives to `cf.load_assignment`."""
        return self._loading["data"] if self._loading else ""

    @cached_property
    def _loading(self) -> re.Match[str] | None:
        return next(filter(None, map(_LOAD_ASSIGNMENT.search, self.cells.values())), None)


def read(path: Path) -> NotebookJSON:
    """The whole notebook at `path`, fit to be written back. CommandError if it is not one."""
    return _parse(str(path), path.read_bytes(), errors="surrogatepass")


def read_notebook(name: str, content: bytes) -> Notebook:
    """The notebook in `content`, to be marked. CommandError, naming it `name`, if there is none."""
    if len(content) > MAX_BYTES:
        raise CommandError(f"{name} is over {MAX_BYTES >> 20} MB. Clear its outputs and save it.")
    data = _parse(name, content, errors="replace")  # A wrongly encoded accent costs no marks.
    code, markdown = (
        {place: cell for place, cell in enumerate(data["cells"], 1) if cell["cell_type"] == kind}
        for kind in ("code", "markdown")
    )
    cells = {place: source(cell) for place, cell in code.items()}
    prose = {place: source(cell) for place, cell in markdown.items()}
    if sum(map(len, cells.values())) > MAX_CODE:
        raise CommandError(f"{name} holds over {MAX_CODE:,} characters of code.")
    match data["metadata"]:
        case {"cflesson": {"format": int(version)}} if version > FORMAT:
            raise CommandError(f"{name} was made by a newer cflesson. Upgrade to read it.")
        case {"cflesson": {"lesson": str(lesson), "edition": int(edition)}}:
            return Notebook(name, cells, lesson, edition, prose=prose)
    taught = (n for n, cell in code.items() if str(cell.get("id")).startswith(lesson_key(cell)))
    return Notebook(name, cells, taught=frozenset(taught), prose=prose)


def _parse(name: str, content: bytes, errors: str) -> NotebookJSON:
    """JSON that has `metadata`, and `cells` that each have a type and a source."""
    if not content.strip():
        raise CommandError(f"{name} is empty. Save it again in Jupyter.")
    try:
        notebook: NotebookJSON = json.loads(content.decode(json.detect_encoding(content), errors))
        notebook.setdefault("metadata", {})
        for cell in notebook["cells"]:
            if cell["cell_type"] != "code":
                cell.setdefault("source", "")
            source(cell)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise CommandError(f"{name} is damaged, or is not a Jupyter notebook.") from None
    return notebook


def to_bytes(notebook: NotebookJSON) -> bytes:
    """The file's content, laid out as Jupyter lays it out."""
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


def is_worked(notebook: NotebookJSON) -> bool:
    """Did it come from the course's `solutions/`?"""
    return any(re.match(r"# Solutions \d+:", source(cell)) for cell in notebook["cells"])


def is_typed_in(path: Path) -> bool:
    """Does the file hold anything other than what `cflesson build` put there?"""
    try:
        notebook = read(path)
    except CommandError:
        return True
    return bool(notebook["metadata"].get(SEAL) != digest(notebook["cells"]))


def drop_live_widgets(notebook: NotebookJSON) -> bool:
    """Leave each widget as its still picture, and say whether there were any.

    A saved widget points into a kernel that has gone, so JupyterLab shows "model not found".
    """
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", [])]
    views = [output.get("data", {}).pop(WIDGET_VIEW, None) for output in outputs]
    return any([notebook["metadata"].pop("widgets", None), *views])

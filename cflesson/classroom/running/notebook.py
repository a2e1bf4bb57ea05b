"""Read the code out of a saved notebook. Its outputs are never looked at."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from cflesson.classroom.stored import FORMAT, lesson_key, source
from cflesson.errors import CannotError

MOST_BYTES = 50 * 2**20
MOST_CODE = 500_000


@dataclass(frozen=True)
class Notebook:
    """`cells` has the code cells by their place among all cells, counted from 1.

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


def read_notebook(name: str, content: bytes) -> Notebook:
    """The notebook in `content`. CannotError, naming it as `name`, if there is none."""
    if len(content) > MOST_BYTES:
        raise CannotError(f"{name} is over {MOST_BYTES >> 20} MB. Clear its outputs and save it.")
    if not content.strip():
        raise CannotError(f"{name} is empty. Save it again in Jupyter.")
    try:
        data = json.loads(content.decode(json.detect_encoding(content), errors="replace"))
        code = {n: cell for n, cell in enumerate(data["cells"], 1) if cell["cell_type"] == "code"}
        cells = {place: source(cell) for place, cell in code.items()}
        prose = {
            place: source(cell)
            for place, cell in enumerate(data["cells"], 1)
            if cell["cell_type"] == "markdown" and "source" in cell
        }
    except (ValueError, TypeError, LookupError, RecursionError):
        raise CannotError(f"{name} is damaged, or is not a Jupyter notebook.") from None
    if sum(map(len, cells.values())) > MOST_CODE:
        raise CannotError(f"{name} holds over {MOST_CODE:,} characters of code.")
    match data.get("metadata"):
        case {"cflesson": {"format": int(version)}} if version > FORMAT:
            raise CannotError(f"{name} was made by a newer cflesson. Upgrade to read it.")
        case {"cflesson": {"lesson": str(lesson), "edition": int(edition)}}:
            return Notebook(name, cells, lesson, edition, prose=prose)
    taught = (n for n, cell in code.items() if str(cell.get("id")).startswith(lesson_key(cell)))
    return Notebook(name, cells, taught=frozenset(taught), prose=prose)

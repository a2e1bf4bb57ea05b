"""`.cflesson/workspace.json`: every version of each notebook that a workspace has been given.

All versions are kept, because a notebook can go back to an earlier one: a tab that was open during
an update is saved over it, or a backup is restored.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.files import write_if_changed
from cflesson.workspace.locate import PRIVATE

FORMAT = 2


@dataclass(frozen=True)
class Version:
    """A notebook as the course had it: its cells' fingerprints and texts, by id and in order.

    `seal` is the fingerprint of the whole. Format 1 stored neither that nor the texts.
    """

    fingerprints: dict[str, str]
    texts: dict[str, str]
    seal: str

    @classmethod
    def of(cls, notebook: notebook_file.NotebookJSON) -> Self:
        cells = {cell["id"]: cell for cell in notebook["cells"]}
        return cls(
            {key: notebook_file.digest([cell]) for key, cell in cells.items()},
            {key: notebook_file.source(cell) for key, cell in cells.items()},
            notebook_file.digest(notebook["cells"]),
        )

    def has_cells_of(self, other: "Version") -> bool:
        return list(self.fingerprints.items()) == list(other.fingerprints.items())


def read_record(workspace: Path) -> dict[str, list[Version]]:
    """The versions of each notebook, oldest first. Empty if the record is missing or damaged."""
    try:
        data = json.loads(_path(workspace).read_bytes())
        if data["format"] > FORMAT:
            raise CommandError(
                f"{workspace} was made by a newer cflesson. Upgrade cflesson to use it."
            )
        if data["format"] == 1:
            return {name: [Version(dict(cells), {}, "")] for name, cells in data["cells"].items()}
        return {
            name: [Version(dict(v["fingerprints"]), dict(v["texts"]), v["seal"]) for v in versions]
            for name, versions in data["notebooks"].items()
        }
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return {}  # With no record every difference counts as an edit, which loses nothing.


def write_record(workspace: Path, record: Mapping[str, Sequence[Version]]) -> None:
    notebooks = {name: list(map(asdict, versions)) for name, versions in record.items()}
    content = json.dumps({"format": FORMAT, "notebooks": notebooks})
    write_if_changed(_path(workspace), content.encode())


def _path(workspace: Path) -> Path:
    return workspace / PRIVATE / "workspace.json"

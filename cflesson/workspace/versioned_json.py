"""A small JSON file of entries in a workspace's private folder, with a version."""

import json
import secrets
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from cflesson.errors import CommandError
from cflesson.files import write_if_changed
from cflesson.workspace.saved_answers import progress_folder

_unwritten: defaultdict[tuple[Path | None, str], dict[str, Any]] = defaultdict(dict)


class RecordFile:
    """Entries by key, in the file `name`.json of `workspace`.

    An entry lasts only as long as this process if there is no workspace, if the file cannot be
    written, or if it has a later `version`. Such a file is never changed.
    """

    def __init__(self, workspace: Path | None, name: str, version: int) -> None:
        self.path = progress_folder(workspace) / f"{name}.json" if workspace else None
        self._version, self._unwritten = version, _unwritten[self.path, name]

    @property
    def is_stored(self) -> bool:
        """Will every entry still be there in another kernel?"""
        return self.path is not None and not self._unwritten

    def read(self) -> dict[str, Any]:
        with suppress(OSError, ValueError, CommandError):
            return self._stored() | self._unwritten
        return dict(self._unwritten)

    def update(self, entries: Mapping[str, object]) -> None:
        """Add or replace `entries`, and keep those that other kernels have written."""
        self._unwritten.update(json.loads(json.dumps(entries)))
        if self.path is None or not self._unwritten:
            return
        with suppress(OSError, CommandError):
            try:
                stored = self._stored()
            except ValueError:
                self.path.rename(self.path.with_suffix(f".damaged-{secrets.token_hex(4)}"))
                stored = {}
            content = {"version": self._version, "entries": stored | self._unwritten}
            write_if_changed(self.path, json.dumps(content, indent=1).encode())
            self._unwritten.clear()

    def _stored(self) -> dict[str, Any]:
        if self.path is None or not self.path.exists():
            return {}
        match json.loads(self.path.read_bytes()):
            case {"version": int(version)} if version > self._version:
                raise CommandError(f"{self.path} was written by a newer cflesson.")
            case {"version": int(), "entries": dict(entries)}:
                return entries
        raise ValueError(f"{self.path} is damaged")

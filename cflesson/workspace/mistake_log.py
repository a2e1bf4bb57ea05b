"""`.cflesson/mistakes.json`: the named mistakes that a learner has made. It is never handed in."""

import secrets
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path

from cflesson.workspace.versioned_json import RecordFile

VERSION = 1
VISITS_TO_RETIRE = 2
_KERNEL = secrets.token_hex(4)


def current_visit() -> str:
    """The name of this visit. A new kernel, or a new day, begins another."""
    return f"{date.today()} {_KERNEL}"


@dataclass(frozen=True)
class LoggedMistake:
    """The mistake `name` of the exercise or question `source`.

    `made` is the last visit on which it was made, and `avoided` has the visits since then on which
    it was avoided.
    """

    source: str
    name: str
    made: str
    avoided: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.source}: {self.name}"

    @property
    def is_retired(self) -> bool:
        return len(self.avoided) >= VISITS_TO_RETIRE

    @property
    def is_due(self) -> bool:
        """Would avoiding it now count?"""
        return not self.is_retired and current_visit() not in (self.made, *self.avoided)


class MistakeLog:
    """The mistakes made in `workspace`, or in this kernel if there is none."""

    def __init__(self, workspace: Path | None) -> None:
        self.file = RecordFile(workspace, "mistakes", VERSION)

    def all(self) -> dict[str, LoggedMistake]:
        """Every mistake by its key, in the order in which they were first made."""
        found = []
        for entry in self.file.read().values():
            match entry:
                case {
                    "source": str(source),
                    "name": str(name),
                    "made": str(made),
                    "avoided": [*on],
                }:
                    found.append(LoggedMistake(source, name, made, tuple(map(str, on))))
        return {mistake.key: mistake for mistake in found}

    def made(self, source: str, names: Iterable[str]) -> None:
        """Record mistakes. One that was made before starts again, even if it was retired."""
        self._write(LoggedMistake(source, name, current_visit()) for name in names)

    def avoided(self, key: str) -> None:
        """Record that a mistake was avoided. That counts once on each later visit."""
        if (mistake := self.all().get(key)) and mistake.is_due:
            self._write([replace(mistake, avoided=(*mistake.avoided, current_visit()))])

    def _write(self, mistakes: Iterable[LoggedMistake]) -> None:
        self.file.update({mistake.key: asdict(mistake) for mistake in mistakes})

"""A learner's answers to the lessons' widget questions, kept from one day to the next.

Each question has a small file of its own, replaced in one step. So two open notebooks cannot
overwrite each other's answers, and a kill in mid-write leaves the earlier answer whole.
"""

import json
import os
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from cflesson.classroom.files import write_atomically
from cflesson.classroom.workspace import PRIVATE
from cflesson.errors import CannotError

VERSION = 1
FOLDER_VARIABLE = "CFLESSON_PROGRESS"


@dataclass(frozen=True)
class Saved:
    """A question's last answer, the problem that it was for, and if any answer was ever right."""

    answer: list[str]
    problem: int = 0
    solved: bool = False


def progress_folder(workspace: Path) -> Path:
    """Where a workspace's progress is kept, unless the environment names another folder."""
    return Path(os.environ.get(FOLDER_VARIABLE) or workspace / PRIVATE)


class SavedAnswers:
    """The saved answers of one workspace. A file from a newer release raises CannotError."""

    def __init__(self, workspace: Path) -> None:
        self.folder = progress_folder(workspace) / "answers"

    def get(self, question: str) -> Saved | None:
        """The question's saved answer, if it has one that can be read."""
        try:
            return self._read(question)
        except (OSError, ValueError):
            return None

    def save(self, question: str, saved: Saved) -> None:
        """Keep `saved`. A question once solved stays solved. OSError if it cannot be written."""
        path = self._path(question)
        try:
            saved = replace(saved, solved=self._read(question).solved or saved.solved)
        except ValueError:
            path.rename(path.with_suffix(f".damaged-{secrets.token_hex(4)}"))
        except FileNotFoundError:
            pass
        write_atomically(path, _encode({question: saved}))

    def all(self) -> dict[str, Saved]:
        found = {path.stem: self.get(path.stem) for path in sorted(self.folder.glob("*.json"))}
        return {question: saved for question, saved in found.items() if saved}

    def solved(self) -> set[str]:
        """The ids of the questions that have been answered rightly."""
        return {question for question, saved in self.all().items() if saved.solved}

    def export(self) -> bytes:
        """Every saved answer, as one file to hand in."""
        return _encode(self.all())

    def _path(self, question: str) -> Path:
        return self.folder / f"{question}.json"

    def _read(self, question: str) -> Saved:
        answers = decode(self._path(question).read_bytes())
        if question not in answers:
            raise ValueError(f"the file holds no answer to {question}")
        return answers[question]


def decode(content: bytes) -> dict[str, Saved]:
    """The answers in an export. ValueError if it is damaged; CannotError if it is too new."""
    try:
        stored = json.loads(content)
    except RecursionError:
        stored = None
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise CannotError(
                "These practice answers were saved by a newer cflesson. Upgrade it to use them."
            )
        case {"version": int(), "answers": dict(answers)}:
            return {question: _saved(entry) for question, entry in answers.items()}
    raise ValueError("not a file of saved answers")


def _saved(entry: object) -> Saved:
    match entry:
        case {"answer": list(answer), "problem": int(problem), "solved": bool(solved)}:
            return Saved([str(part) for part in answer], problem, solved)
    raise ValueError("not a saved answer")


def _encode(answers: Mapping[str, Saved]) -> bytes:
    entries = {question: asdict(saved) for question, saved in answers.items()}
    return json.dumps({"version": VERSION, "answers": entries}, indent=1).encode()

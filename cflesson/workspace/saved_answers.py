"""A learner's answers to the lessons' widget questions, kept from one day to the next.

Each question has a small file of its own, replaced in one step. So two open notebooks cannot
overwrite each other's answers, and a kill in mid-write leaves the earlier answer whole.
"""

import json
import os
import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from cflesson.errors import CommandError
from cflesson.files import write_atomically
from cflesson.workspace.locate import PRIVATE

VERSION = 2
FOLDER_VARIABLE = "CFLESSON_PROGRESS"


@dataclass(frozen=True)
class Saved:
    """A question's last answer, the problem that it was for, and if any answer was ever right.

    `others` has the last answer to each of the question's other problems, by the problem's number.
    """

    answer: list[str]
    problem: int = 0
    solved: bool = False
    others: Mapping[int, list[str]] = field(default_factory=dict)

    @property
    def answers(self) -> dict[int, list[str]]:
        """The last answer to every problem, by the problem's number."""
        return {**self.others, self.problem: self.answer}

    def after(self, earlier: "Saved") -> "Saved":
        """This, with what `earlier` holds of other problems. Once solved, always solved."""
        others = earlier.answers | self.answers
        del others[self.problem]
        return replace(self, solved=self.solved or earlier.solved, others=others)


def progress_folder(workspace: Path) -> Path:
    """Where a workspace's progress is kept, unless the environment names another folder."""
    return Path(os.environ.get(FOLDER_VARIABLE) or workspace / PRIVATE)


class SavedAnswers:
    """The saved answers of one workspace. A file from a newer release raises CommandError."""

    def __init__(self, workspace: Path) -> None:
        self.folder = progress_folder(workspace) / "answers"

    def get(self, question: str) -> Saved | None:
        """The question's saved answer, if it has one that can be read."""
        try:
            return self._read(question)
        except (OSError, ValueError):
            return None

    def save(self, question: str, saved: Saved) -> None:
        """Add `saved` to what is kept for the question. OSError if it cannot be written."""
        path = self._path(question)
        try:
            saved = saved.after(self._read(question))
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
    """The answers in an export. ValueError if it is damaged; CommandError if it is too new."""
    try:
        stored = json.loads(content)
    except RecursionError:
        stored = None
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise CommandError(
                "These practice answers were saved by a newer cflesson. Upgrade it to use them."
            )
        case {"version": int(), "answers": dict(answers)}:
            return {question: _saved(entry) for question, entry in answers.items()}
    raise ValueError("not a file of saved answers")


def _saved(entry: object) -> Saved:
    match entry:
        case {"answer": answer, "problem": int(problem), "solved": bool(solved), **rest}:
            others = rest.get("others", {})  # Version 1 kept one problem's answer only.
            if isinstance(others, dict):
                by_number = {int(number): _texts(each) for number, each in others.items()}
                return Saved(_texts(answer), problem, solved, by_number)
    raise ValueError("not a saved answer")


def _texts(answer: object) -> list[str]:
    if not isinstance(answer, list):
        raise ValueError("not a saved answer")
    return [str(part) for part in answer]


def _encode(answers: Mapping[str, Saved]) -> bytes:
    entries = {question: asdict(saved) for question, saved in answers.items()}
    return json.dumps({"version": VERSION, "answers": entries}, indent=1).encode()

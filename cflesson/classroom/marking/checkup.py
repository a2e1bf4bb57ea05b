"""A learner's check of their own saved notebooks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cflesson.checking.verdict import HEADINGS, Status, Verdict
from cflesson.classroom import workspace
from cflesson.classroom.marking.marker import LessonMarks, Marker
from cflesson.classroom.progress import Progress, summarise
from cflesson.classroom.progress_store import SavedAnswers
from cflesson.classroom.running.notebook import MOST_BYTES, Notebook, read_notebook
from cflesson.display import render
from cflesson.errors import CannotError


@dataclass
class Checkup:
    """`problems` has a sentence for each file that could not be judged. `str` gives the report."""

    lessons: list[LessonMarks] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    progress: Progress | None = None

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for marks in self.lessons for verdict in marks.verdicts]

    @property
    def statuses(self) -> dict[str, Status]:
        return {verdict.id: verdict.status for verdict in self.verdicts}

    @property
    def records(self) -> list[dict[str, str | int]]:
        """What `--json` prints."""
        return [
            {
                "id": verdict.id,
                "status": verdict.status,
                "points": verdict.points,
                "max_points": verdict.max_points,
                "message": "\n".join(filter(None, [verdict.message, verdict.line, *verdict.notes])),
            }
            for verdict in self.verdicts
        ]

    def __str__(self) -> str:
        return render("checkup.txt", checkup=self, headings=HEADINGS).strip()


def check_workspace(folder: Path) -> Checkup:
    """Every lesson's marks, as `grade` would give them, and the learner's progress."""
    checkup = Checkup()
    checkup.lessons = Marker().mark_work(_read(workspace.exercise_notebooks(folder), checkup))
    checkup.progress = summarise(checkup.statuses, SavedAnswers(folder).solved())
    return checkup


def check_paths(paths: Sequence[Path]) -> Checkup:
    """Check a workspace, or notebooks and folders of them, each on its own lesson's exercises."""
    if len(paths) == 1 and _is_workspace(paths[0]):
        return check_workspace(paths[0])
    checkup, marker = Checkup(), Marker()
    for notebook in _read([file for path in paths for file in _notebooks(path)], checkup):
        checkup.lessons += (marks := marker.mark_notebook(notebook))
        if not marks:
            checkup.problems.append(
                f"{notebook.name} holds no answer to any exercise. Answers go in exercises/."
            )
    return checkup


def _is_workspace(path: Path) -> bool:
    return workspace.find(path) == path.resolve()


def _notebooks(path: Path) -> list[Path]:
    if not path.exists():
        raise CannotError(f"There is no file or folder called {path}.")
    if not path.is_dir():
        return [path]
    found = workspace.notebooks_in(path / "exercises" if _is_workspace(path) else path)
    if not found:
        raise CannotError(f"{path} is not a workspace, and holds no notebooks.")
    return found


def _read(paths: Iterable[Path], checkup: Checkup) -> Iterator[Notebook]:
    for path in paths:
        try:
            with path.open("rb") as file:
                yield read_notebook(path.name, file.read(MOST_BYTES + 1))
        except (CannotError, OSError) as error:
            checkup.problems.append(str(error))

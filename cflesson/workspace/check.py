"""A learner's check of their own saved notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cflesson.checking.verdict import HEADINGS, Status, Verdict
from cflesson.course import handout
from cflesson.course.catalogue import Course
from cflesson.display import render
from cflesson.errors import CommandError
from cflesson.execution.notebook_file import Notebook
from cflesson.execution.script import Script
from cflesson.workspace import locate as workspace
from cflesson.workspace import work_files
from cflesson.workspace.checked_answers import CheckedAnswer
from cflesson.workspace.latest_work import read_latest_work
from cflesson.workspace.mark_notebooks import LessonMarks, Marker
from cflesson.workspace.progress import KnownStatuses, Progress, summarise
from cflesson.workspace.saved_answers import SavedAnswers


@dataclass
class CheckReport:
    """`problems` has a sentence for each notebook that could not be judged.

    `remarks` are about other files that were passed over, and `unsaved` are the answers that were
    taken from their last check. `str` gives the report.
    """

    lessons: list[LessonMarks] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    progress: Progress | None = None
    remarks: list[str] = field(default_factory=list)
    unsaved: Sequence[CheckedAnswer] = ()

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for marks in self.lessons for verdict in marks.verdicts]

    @property
    def statuses(self) -> dict[str, Status]:
        return {verdict.id: verdict.status for verdict in self.verdicts}

    @property
    def records(self) -> list[dict[str, str | float]]:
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


def check_workspace(course: Course, folder: Path) -> CheckReport:
    """Every lesson's marks, as `grade` would give them, and the learner's progress."""
    work, unsaved = read_latest_work(course, folder)
    marked = Marker(course).mark_work(work_files.with_files(work.notebooks, work.files))
    checkup = CheckReport(marked, work.problems, remarks=work.remarks, unsaved=unsaved)
    checkup.progress = summarise(course, checkup.statuses, SavedAnswers(folder).solved())
    return checkup


def update_progress(course: Course, folder: Path) -> CheckReport:
    """`check_workspace`, keeping the statuses for the start page to open on."""
    report = check_workspace(course, folder)
    known = KnownStatuses(course, folder)
    if report.progress and (report.progress.is_begun or (known.read() and not report.problems)):
        known.update(report.statuses)
    return report


def has_unjudged_answers(course: Course, folder: Path) -> bool:
    """Is there a saved answer whose status is not known, as in a notebook from another computer?"""
    known = KnownStatuses(course, folder).read()
    notebooks = work_files.read_workspace(course, folder).notebooks.values()
    attempted = {name for one in notebooks for name in Script(one, course.exercises).attempted}
    return any(known.get(name, "not_attempted") == "not_attempted" for name in attempted)


def check_paths(course: Course, paths: Sequence[Path]) -> CheckReport:
    """Check a workspace, or notebooks and folders of them, each as its own lesson or assignment."""
    if len(paths) == 1 and _is_workspace(paths[0]):
        return check_workspace(course, paths[0])
    checkup = CheckReport()
    for path in [file for given in paths for file in _notebooks(given)]:
        try:
            work = work_files.read_alone(path, work_files.read_limited(path))
            (notebook,) = work_files.with_files(work.notebooks, work.files)
            marker = Marker(course_of(notebook, course))
        except CommandError as error:
            checkup.problems.append(str(error))
            continue
        checkup.lessons += (marks := marker.mark_notebook(notebook))
        if not marks:
            checkup.problems.append(
                f"{notebook.name} holds no answer to any exercise. Answers go in exercises/."
            )
    return checkup


def course_of(notebook: Notebook, course: Course) -> Course:
    """What `notebook` is checked against: the assignment that it carries, or else `course`."""
    name = notebook.assignment
    return handout.unpack(course, name, notebook.assignment_data) if name else course


def _is_workspace(path: Path) -> bool:
    return workspace.find(path) == path.resolve()


def _notebooks(path: Path) -> list[Path]:
    if not path.exists():
        raise CommandError(f"There is no file or folder called {path}.")
    if not path.is_dir():
        return [path]
    found = workspace.notebooks_in(path / "exercises" if _is_workspace(path) else path)
    if not found:
        raise CommandError(f"{path} is not a workspace, and holds no notebooks.")
    return found

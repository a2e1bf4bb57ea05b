"""How far a learner has come in each lesson, and the one thing to do next."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cflesson.checking.verdict import HEADINGS, Status
from cflesson.course.catalogue import Course, Lesson
from cflesson.display import View, render
from cflesson.workspace.checked_answers import CheckedAnswer
from cflesson.workspace.saved_answers import SavedAnswers
from cflesson.workspace.versioned_json import RecordFile

STATUSES_VERSION = 1


@dataclass(frozen=True)
class LessonProgress:
    """`questions` says if each widget question is solved; `exercises` has each one's status."""

    name: str
    title: str
    heading: str
    questions: Mapping[str, bool]
    exercises: Mapping[str, Status]
    points: float
    max_points: float

    @property
    def practised(self) -> int:
        return sum(self.questions.values())

    @property
    def solved(self) -> int:
        return len(self.exercises) - len(self.unsolved)

    @property
    def unsolved(self) -> list[str]:
        return [name for name, status in self.exercises.items() if status != "correct"]

    @property
    def unpractised(self) -> list[str]:
        return [name for name, solved in self.questions.items() if not solved]

    @property
    def exercises_begun(self) -> bool:
        return any(status != "not_attempted" for status in self.exercises.values())


@dataclass(frozen=True)
class NextStep:
    """What to do, and the notebook to do it in, as a path from the top of the workspace."""

    text: str
    notebook: str = ""


@dataclass(frozen=True, repr=False)
class Progress:
    """Shows as a table by lesson, then the next step: HTML in a notebook, else plain text."""

    lessons: Sequence[LessonProgress]

    @property
    def is_begun(self) -> bool:
        return any(one.practised or one.points or one.exercises_begun for one in self.lessons)

    @property
    def next_step(self) -> NextStep:
        """Exercises lead: someone who has moved on is not sent back for practice until the end."""
        for lesson in self.lessons:
            if lesson.unsolved:
                still_reading = lesson.unpractised and not lesson.exercises_begun
                return _read(lesson) if still_reading else _solve(lesson)
        for lesson in self.lessons:
            if lesson.unpractised:
                return _read(lesson)
        return NextStep(
            "Everything is done. To hand it in, use the button at the end of the start page."
        )

    def _repr_html_(self) -> str:
        return render("progress.html", progress=self)

    def __repr__(self) -> str:
        return render("progress.txt", progress=self).strip()


class KnownStatuses:
    """`.cflesson/statuses.json`: the last verdict on each exercise, to show with no code run."""

    def __init__(self, course: Course, workspace: Path | None) -> None:
        self._file = RecordFile(workspace, "statuses", STATUSES_VERSION)
        self._keys = {name: f"{course.edition} {name}" for name in course.exercises}

    def read(self) -> dict[str, Status]:
        stored = self._file.read()
        return {
            name: stored[key]
            for name, key in self._keys.items()
            if stored.get(key) in list(HEADINGS)
        }

    def update(self, statuses: Mapping[str, Status]) -> None:
        self._file.update({self._keys[name]: status for name, status in statuses.items()})


def known_progress(course: Course, workspace: Path) -> Progress:
    """Progress as of each exercise's last verdict. It runs none of the learner's code."""
    statuses = KnownStatuses(course, workspace).read()
    return summarise(course, statuses, SavedAnswers(workspace).solved())


def progress_page(
    progress: Progress, problems: Sequence[str] = (), unsaved: Sequence[CheckedAnswer] = ()
) -> View:
    """What the start page shows. `problems` are sentences about notebooks that cannot be read."""
    html = render("progress_page.html", progress=progress, problems=problems, unsaved=unsaved)
    return View(html, "\n".join([str(progress), *problems]))


def summarise(
    course: Course, statuses: Mapping[str, Status], practised: Collection[str]
) -> Progress:
    """Progress from exercises' statuses by id, and the ids of the solved widget questions."""
    return Progress([_lesson_progress(lesson, statuses, practised) for lesson in course.lessons])


def _lesson_progress(
    lesson: Lesson, statuses: Mapping[str, Status], practised: Collection[str]
) -> LessonProgress:
    exercises = lesson.exercises
    return LessonProgress(
        lesson.name,
        lesson.title,
        lesson.heading,
        {question.id: question.id in practised for question in lesson.questions},
        {exercise.id: statuses.get(exercise.id, "not_attempted") for exercise in exercises},
        sum(exercise.points for exercise in exercises if statuses.get(exercise.id) == "correct"),
        sum(exercise.points for exercise in exercises),
    )


def _read(lesson: LessonProgress) -> NextStep:
    if lesson.practised:
        text = f"Answer the question `{lesson.unpractised[0]}` in the lesson"
    else:
        text = f"Read “{lesson.title}”"
    return NextStep(text, f"notebooks/{lesson.name}.ipynb")


def _solve(lesson: LessonProgress) -> NextStep:
    name = lesson.unsolved[0]
    verb = "Solve" if lesson.exercises[name] == "not_attempted" else "Correct"
    return NextStep(f"{verb} the exercise `{name}`", f"exercises/{lesson.name}.ipynb")

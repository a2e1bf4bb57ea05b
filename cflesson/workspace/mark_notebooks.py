"""Mark one person's notebooks, lesson by lesson."""

import re
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice, takewhile

from cflesson.checking.exercise import Exercise
from cflesson.checking.verdict import Verdict
from cflesson.checking.written import WrittenExercise
from cflesson.course.assignment import Assignment
from cflesson.course.catalogue import Course, Lesson
from cflesson.execution.backends.base import Launch
from cflesson.execution.backends.process import unconfined
from cflesson.execution.notebook_file import Notebook
from cflesson.execution.script import Script
from cflesson.execution.session import NotebookSession
from cflesson.workspace.best_attempt import Attempt, AttemptSearch
from cflesson.workspace.outdated_notebooks import (
    OLDER_NOTEBOOK,
    OTHER_EDITION,
    heading_of,
    is_other_edition,
    with_real_reason,
)

TWO_FILES, OTHER_ASSIGNMENT = "two files", "other assignment"
_NEXT_PART = re.compile(r"## (\d+\. .* points?\)|Hand in)")


@dataclass(frozen=True)
class LessonMarks:
    """The verdicts on a lesson's exercises. `file` names the notebooks they were found in, if any.

    `notices` are sentences about those as a whole, each under a short name. The answers are `stray`
    if none is in a notebook of this lesson.
    """

    lesson: Lesson
    file: str
    verdicts: Sequence[Verdict]
    notices: dict[str, str] = field(default_factory=dict)
    stray: bool = False

    @property
    def points(self) -> float:
        return sum(verdict.points for verdict in self.verdicts)

    @property
    def max_points(self) -> float:
        return sum(verdict.max_points for verdict in self.verdicts)

    @property
    def undecided_points(self) -> float:
        """What the answers are worth that are there, and cannot be judged here."""
        return sum(one.max_points for one in self.verdicts if one.status == "answered")

    @property
    def student_ids(self) -> set[str]:
        """The ids, normalised, that by-hand answers took their numbers from."""
        return {verdict.student_id for verdict in self.verdicts} - {""}

    @property
    def attempted(self) -> int:
        return sum(verdict.status != "not_attempted" for verdict in self.verdicts)


@dataclass(frozen=True)
class Marker:
    """Marks notebooks on the exercises of `course`. The defaults suit a learner's own check.

    `only` limits marking to those exercises, `seconds` replaces their time limits, and `reveal`
    lets feedback show the cases that come from `seed`.
    """

    course: Course
    launch: Launch = unconfined
    seed: int = field(default_factory=lambda: secrets.randbits(64))
    reveal: bool = True
    only: Collection[str] | None = None
    seconds: float | None = None

    def mark_notebook(self, notebook: Notebook) -> list[LessonMarks]:
        """The marks for the lesson that `notebook` belongs to; none if it belongs to none."""
        script = Script(notebook, self.course.exercises)
        return self._mark([script], lessons_of(script, self.course))

    def mark_work(self, notebooks: Iterable[Notebook]) -> list[LessonMarks]:
        """The marks for every lesson. An exercise counts in whichever notebook has it right."""
        if not isinstance(self.course, Assignment):  # A hand-out is marked as its assignment.
            notebooks = [notebook for notebook in notebooks if not notebook.assignment]
        scripts = [Script(notebook, self.course.exercises) for notebook in notebooks]
        return self._mark(scripts, [one for one in self.course.lessons if self._exercises(one)])

    def _mark(self, scripts: Sequence[Script], lessons: Sequence[Lesson]) -> list[LessonMarks]:
        scripts = sorted(scripts, key=lambda one: (-len(one.attempted), one.notebook.name))
        homes = {script: lessons_of(script, self.course) for script in scripts}
        # A lesson's own notebooks come first: a right answer is often copied into later ones.
        places = {
            NotebookSession(script, self.launch, self.seconds): [
                exercise
                for lesson in lessons
                if (lesson in homes[script]) == at_home
                for exercise in self._exercises(lesson)
                if at_home or _may_hold(script, exercise, has_home=bool(homes[script]))
            ]
            for at_home in (True, False)
            for script in scripts
        }
        found = AttemptSearch(
            places,
            seed=self.seed,
            edition=self.course.edition,
            reveal=self.reveal,
            edge_case_credit=self.course.edge_case_credit,
        ).run()
        return [
            self._lesson_marks(lesson, [one for one in scripts if lesson in homes[one]], found)
            for lesson in lessons
        ]

    def _lesson_marks(
        self, lesson: Lesson, own: Sequence[Script], found: Mapping[str, Sequence[Attempt]]
    ) -> LessonMarks:
        verdicts, answered = [], []
        reasons: list[str] = []
        edition = self.course.edition
        for exercise in self._exercises(lesson):
            if (attempt := _counting(found.get(exercise.id, []), own)) is None:
                message = (
                    f"There is no notebook for this {'lesson' if lesson.number else 'assignment'}."
                )
                verdicts.append(Verdict(exercise.id, exercise.points, "not_attempted", message))
                continue
            script = attempt.session.script
            verdict, reason = with_real_reason(attempt.verdict, exercise, lesson, script, edition)
            verdicts.append(_with_raw_text(verdict, exercise, script))
            reasons += filter(None, [reason])
            if verdict.status != "not_attempted" and script not in answered:
                answered.append(script)
        used = answered or own[:1]
        rivals = {*answered, *(script for script in own if script.attempted & _ids(lesson))}
        notices = _notices(lesson, used, rivals, reasons, edition)
        stray = not any(script in own for script in used)
        return LessonMarks(lesson, _files(used), verdicts, notices, stray)

    def _exercises(self, lesson: Lesson) -> list[Exercise]:
        return [e for e in lesson.exercises if self.only is None or e.id in self.only]


def lessons_of(script: Script, course: Course) -> list[Lesson]:
    """The lesson that most of its answers belong to, and any other that it mostly covers.

    A helper named after an earlier lesson's exercise does not make it that lesson's notebook.
    """
    held = {lesson: len(script.defined & _ids(lesson)) for lesson in course.lessons}
    claimed = {lesson: lesson.name == script.notebook.lesson for lesson in held}
    main = max(held, key=lambda lesson: (held[lesson], claimed[lesson]))
    if not held[main] and not claimed[main]:
        return []
    return [lesson for lesson in held if lesson is main or 2 * held[lesson] > len(lesson.exercises)]


def _ids(lesson: Lesson) -> set[str]:
    return {exercise.id for exercise in lesson.exercises}


def _may_hold(script: Script, exercise: Exercise, *, has_home: bool) -> bool:
    """Might it answer an exercise of another lesson? With no lesson, it may be just a `%run`."""
    return exercise.id in script.attempted | script.checked or (script.binds_any and not has_home)


def _counting(attempts: Sequence[Attempt], own: Sequence[Script]) -> Attempt | None:
    """The attempt whose verdict is given, where `own` are the notebooks of its lesson."""

    def rank(attempt: Attempt) -> tuple[bool, ...]:
        script, verdict = attempt.session.script, attempt.verdict
        tried = verdict.status != "not_attempted"
        # A variable that happens to have an exercise's name must not displace a blank answer.
        meant = script in own or verdict.id in script.checked
        return tried and meant, script in own, tried, verdict.id in script.defined

    return max(attempts, key=rank, default=None)


def _with_raw_text(verdict: Verdict, exercise: Exercise, script: Script) -> Verdict:
    """A written answer that is not in its string still reaches a person, as it was typed."""
    if not isinstance(exercise, WrittenExercise) or verdict.status == "answered":
        return verdict
    notebook = script.notebook
    places = sorted({one.cell for one in script.binders.get(exercise.id, [])})
    texts = [notebook.cells[place] for place in places if verdict.status != "not_attempted"]
    if not (text := "\n\n".join([*texts, *_notes_under(exercise, notebook)]).strip()):
        return verdict
    message = "Your answer is not between the quotes. A person will mark it as you typed it."
    return Verdict(verdict.id, verdict.max_points, "answered", message, text=text)


def _notes_under(exercise: Exercise, notebook: Notebook) -> list[str]:
    """The Markdown cells between the exercise's heading and the next one of the notebook's own."""
    texts = dropwhile(lambda text: not heading_of(exercise).search(text), notebook.prose.values())
    return list(takewhile(lambda text: not _NEXT_PART.match(text), islice(texts, 1, None)))


def _files(scripts: Iterable[Script]) -> str:
    return ", ".join(sorted(script.notebook.name for script in scripts))


def _notices(
    lesson: Lesson,
    used: Sequence[Script],
    rivals: Collection[Script],
    reasons: Sequence[str],
    edition: int,
) -> dict[str, str]:
    notices = {OLDER_NOTEBOOK: " ".join(reasons)} if reasons else {}
    if other := next((one for one in used if is_other_edition(one, edition)), None):
        notices[OTHER_EDITION] = (
            f"The work belongs to edition {other.notebook.edition} of the course, and this is "
            f"edition {edition}, whose by-hand questions have other numbers."
        )
    if len(rivals) > 1:
        what = f"Lesson {lesson.number}" if lesson.number else lesson.title
        notices[TWO_FILES] = (
            f"{what} is answered in {_files(rivals)}. Each exercise counts in whichever has it "
            "right."
        )
    if other := next(
        (one for one in used if one.notebook.assignment not in ("", lesson.name)), None
    ):
        notices[OTHER_ASSIGNMENT] = (
            f"{other.notebook.name} was handed out as {other.notebook.assignment}, and is marked "
            f"as {lesson.name}."
        )
    return notices

"""Mark one person's notebooks, lesson by lesson."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import Exercise
from cflesson.checking.judging import judge
from cflesson.checking.verdict import Verdict
from cflesson.classroom.running.channel import Launch
from cflesson.classroom.running.launching import unconfined
from cflesson.classroom.running.notebook import Notebook
from cflesson.classroom.running.script import Script
from cflesson.classroom.running.sitting import Sitting
from cflesson.course import catalogue
from cflesson.course.catalogue import Lesson

TWO_FILES, OTHER_EDITION = "two files", "other edition"


@dataclass(frozen=True)
class LessonMarks:
    """The verdicts on a lesson's exercises, and the `file` they were found in, if there was one.

    `notices` are sentences about the file as a whole, each under a short name. The answers are
    `stray` if that file is another lesson's notebook.
    """

    lesson: str
    title: str
    file: str
    verdicts: Sequence[Verdict]
    notices: dict[str, str] = field(default_factory=dict)
    stray: bool = False

    @property
    def points(self) -> int:
        return sum(verdict.points for verdict in self.verdicts)

    @property
    def max_points(self) -> int:
        return sum(verdict.max_points for verdict in self.verdicts)

    @property
    def attempted(self) -> int:
        return sum(verdict.status != "not_attempted" for verdict in self.verdicts)


@dataclass(frozen=True)
class Marker:
    """How to mark. The defaults suit a learner who checks their own work.

    `only` limits marking to those exercises, `seconds` replaces their time limits, and `reveal`
    lets feedback show the cases that come from `seed`.
    """

    launch: Launch = unconfined
    seed: int = field(default_factory=lambda: secrets.randbits(64))
    reveal: bool = True
    only: Collection[str] | None = None
    seconds: float | None = None

    def mark_notebook(self, notebook: Notebook) -> list[LessonMarks]:
        """The marks for the lesson that `notebook` belongs to; none if it belongs to none."""
        script = Script(notebook, catalogue.exercises())
        return [self._mark(script, lesson) for lesson in lessons_of(script)]

    def mark_work(self, notebooks: Iterable[Notebook]) -> list[LessonMarks]:
        """The marks for every lesson. Of two notebooks for one, the higher-scoring counts."""
        scripts = [Script(notebook, catalogue.exercises()) for notebook in notebooks]
        return [self._find(scripts, one) for one in catalogue.lessons() if self._exercises(one)]

    def _find(self, scripts: Sequence[Script], lesson: Lesson) -> LessonMarks:
        """Where the lesson's own notebook is missing or blank, its answers may be in another's."""
        own = [script for script in scripts if lesson in lessons_of(script)]
        marks = self._best(own, lesson)
        if marks.attempted:
            return marks
        others = [one for one in scripts if one not in own and one.attempted & _ids(lesson)]
        stray = replace(self._best(others, lesson), stray=True)
        # A variable that happens to have an exercise's name must not displace a blank notebook.
        return stray if stray.points or not own else marks

    def _best(self, scripts: Sequence[Script], lesson: Lesson) -> LessonMarks:
        if not scripts:
            message = "There is no notebook for this lesson."
            verdicts = [
                Verdict(exercise.id, exercise.points, "not_attempted", message)
                for exercise in self._exercises(lesson)
            ]
            return LessonMarks(lesson.name, lesson.title, "", verdicts)
        marked = [self._mark(script, lesson) for script in scripts]
        rivals = [marks for marks in marked if marks.attempted] or marked[:1]
        best = min(rivals, key=lambda marks: (-marks.points, -marks.attempted, marks.file))
        if len(rivals) == 1:
            return best
        files = ", ".join(f"{marks.file} ({marks.points})" for marks in rivals)
        notice = f"Lesson {lesson.name[:2]} is in {files}. The one with most points counts."
        return replace(best, notices=best.notices | {TWO_FILES: notice})

    def _mark(self, script: Script, lesson: Lesson) -> LessonMarks:
        with Sitting(script, self.launch, self.seconds) as sitting:
            verdicts = [self._judge(exercise, sitting) for exercise in self._exercises(lesson)]
        notebook = script.notebook
        return LessonMarks(lesson.name, lesson.title, notebook.name, verdicts, _notices(notebook))

    def _judge(self, exercise: Exercise, sitting: Sitting) -> Verdict:
        edition = catalogue.edition()
        verdict = judge(exercise, sitting.ask, seed=self.seed, edition=edition, reveal=self.reveal)
        outdated = isinstance(exercise, HandExercise) and _is_other_edition(sitting.script.notebook)
        if outdated and verdict.status == "incorrect":
            message = "The numbers in this question are another edition's."
            return Verdict(exercise.id, exercise.points, "incorrect", message)
        if statement := sitting.reused.get(exercise.id):
            note = (
                f"Cell {statement.place} uses the name `{exercise.id}` again. Your function was "
                "judged all the same, but give the other thing a name of its own."
            )
            return replace(verdict, notes=(note,))
        return verdict

    def _exercises(self, lesson: Lesson) -> list[Exercise]:
        return [e for e in lesson.exercises if self.only is None or e.id in self.only]


def lessons_of(script: Script) -> list[Lesson]:
    """The lesson that most of its answers belong to, and any other that it mostly covers.

    A helper named after an earlier lesson's exercise does not make it that lesson's notebook.
    """
    held = {lesson: len(script.defined & _ids(lesson)) for lesson in catalogue.lessons()}
    claimed = {lesson: lesson.name == script.notebook.lesson for lesson in held}
    main = max(held, key=lambda lesson: (held[lesson], claimed[lesson]))
    if not held[main] and not claimed[main]:
        return []
    return [lesson for lesson in held if lesson is main or 2 * held[lesson] > len(lesson.exercises)]


def _ids(lesson: Lesson) -> set[str]:
    return {exercise.id for exercise in lesson.exercises}


def _is_other_edition(notebook: Notebook) -> bool:
    return notebook.edition not in (None, catalogue.edition())


def _notices(notebook: Notebook) -> dict[str, str]:
    if not _is_other_edition(notebook):
        return {}
    notice = (
        f"The work belongs to edition {notebook.edition} of the course, and this is edition "
        f"{catalogue.edition()}, whose by-hand questions have other numbers."
    )
    return {OTHER_EDITION: notice}

"""Find an author's slips in an exercise before any notebook is run, and say where they are."""

import re

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import CodingExercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.course.catalogue import Lesson
from cflesson.errors import CommandError
from cflesson.execution import notebook_file


def require_sections(lesson: Lesson, notebook: notebook_file.NotebookJSON) -> None:
    """Hints and the class report send people to an exercise's section, so it must be there."""
    prose = [
        notebook_file.source(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"
    ]
    headings = re.findall(r"(?m)^#+ +(.*\S)", "\n".join(prose))
    for exercise in [*lesson.exercises, *lesson.written]:
        if exercise.section not in headings:
            raise CommandError(
                f"The section of `{exercise.id}`, {exercise.section!r}, is not a heading in "
                f"notebooks/{lesson.name}.ipynb, which has: {'; '.join(headings) or 'none'}."
            )


def try_out(lesson: Lesson, edition: int) -> None:
    """Run each exercise's own `cases` or `generate`."""
    for exercise in lesson.exercises:
        if isinstance(exercise, HandExercise):
            exercise.problem(edition)
        else:
            assert isinstance(exercise, CodingExercise)
            get_case_set(exercise, PUBLIC_SEED)

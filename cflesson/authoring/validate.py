"""Find an author's slips in an exercise before any notebook is run, and say where they are."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cflesson.checking.by_hand import HandExercise
from cflesson.checking.exercise import CodingExercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.course import catalogue
from cflesson.course.catalogue import Lesson
from cflesson.errors import CommandError
from cflesson.execution import notebook_file

_COURSE = Path(catalogue.__file__).parent


def require_sections(lesson: Lesson, notebook: notebook_file.NotebookJSON) -> None:
    """Hints and the class report send people to an exercise's section, so it must be there."""
    prose = [
        notebook_file.source(cell) for cell in notebook["cells"] if cell["cell_type"] == "markdown"
    ]
    headings = re.findall(r"(?m)^#+ +(.*\S)", "\n".join(prose))
    for exercise in lesson.exercises:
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


@contextmanager
def authors_errors() -> Iterator[None]:
    """Report an exception from the lessons' folders by its file and line there."""
    try:
        yield
    except Exception as error:
        trail = [
            f"{path.relative_to(_COURSE.parents[1]).as_posix()}, line {frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if (path := Path(frame.filename)).parent.parent == _COURSE
        ]
        if trail:
            raise CommandError(f"{trail[-1]} raises {type(error).__name__}: {error}") from error
        if isinstance(error, ValueError | SyntaxError):  # These name the exercise or file already.
            raise CommandError(str(error)) from error
        raise

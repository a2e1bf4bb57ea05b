"""`cflesson assign`: test an assignment's exercises, and write its hand-out and its solutions."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from cflesson.authoring.assignment_notebooks import handout_notebook, worked_notebook
from cflesson.authoring.editions import varies
from cflesson.authoring.execute_notebook import require_statuses, run
from cflesson.authoring.generate_notebooks import to_bytes
from cflesson.authoring.handout_folder import require_no_handout, require_no_secrets
from cflesson.authoring.install_cell import course_address
from cflesson.authoring.validate import require_sound
from cflesson.checking.by_hand import HandExercise
from cflesson.checking.verdict import Status
from cflesson.course.assignment import Assignment
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.files import write_atomically


def assign(
    assignment: Assignment,
    out: Path,
    solutions: Path | None,
    *,
    force: bool,
    report: Callable[[str], None],
) -> None:
    """Write the hand-out into the folder `out`, and any `solutions`; nothing if a test fails."""
    file = out / f"{assignment.name}.ipynb"
    _require_free(assignment, file, solutions, force=force)
    for exercise in assignment.chosen:
        if exercise.id in assignment.private:
            require_sound(exercise)
            report(f"Tested {exercise.id}")
        if isinstance(exercise, HandExercise) and not varies(exercise):
            report(f"Note: {exercise.id} draws no random numbers, so everyone gets the same ones.")
    _try_running(handout_notebook(assignment), file.name, solved=False)
    worked = _try_running(worked_notebook(assignment), "the solutions", solved=True)
    write_atomically(file, to_bytes(handout_notebook(assignment)))
    total = sum(assignment.points.values())
    report(f"Wrote {file}, worth {total:g} point{'s' * (total != 1)}. Hand that out.")
    if solutions:
        write_atomically(solutions, to_bytes(worked))
        report(f"Wrote {solutions}. Keep it from students until the marking is over.")
    if not (assignment.install_from or course_address()):
        report(
            "Note: there is no `install_from`, so on Colab students must install cflesson first."
        )


def _require_free(
    assignment: Assignment, file: Path, solutions: Path | None, *, force: bool
) -> None:
    """CommandError if writing these would give solutions away, or lose somebody's typing."""
    if file.parent.is_file():
        raise CommandError(f"{file.parent} is a file. Give --out a folder.")
    require_no_secrets(file.parent, assignment, solutions)
    if solutions:
        if solutions.suffix != ".ipynb" or solutions.is_dir():
            raise CommandError("Give --solutions a notebook's name, such as hw1-solutions.ipynb.")
        require_no_handout(solutions.parent)
    for path in filter(None, [file, solutions]):
        if path.exists() and not force and notebook_file.is_typed_in(path):
            raise CommandError(
                f"Someone has typed in {path}. Move that work elsewhere, or overwrite it with "
                "--force."
            )


def _try_running(notebook: NotebookNode, name: str, *, solved: bool) -> NotebookNode:
    """Run it as a student would, alone in an empty folder."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        run(notebook, name, Path(scratch))
    allowed: list[Status] = ["correct", "answered"] if solved else ["not_attempted"]
    require_statuses(allowed, notebook, name)
    return notebook

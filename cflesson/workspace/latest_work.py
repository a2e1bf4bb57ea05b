"""A learner's latest work: their saved notebooks, with the answers that were checked since."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from cflesson.course.catalogue import Course
from cflesson.errors import CommandError
from cflesson.execution.notebook_file import Notebook, read_notebook
from cflesson.execution.script import Script
from cflesson.files import name_as_text
from cflesson.workspace import locate, work_files
from cflesson.workspace.checked_answers import (
    CheckedAnswer,
    CheckedAnswers,
    saved_code,
    with_answers_added,
)
from cflesson.workspace.mark_notebooks import Marker
from cflesson.workspace.work_files import SavedWork

# JupyterLab and Notebook 7 name the kernel's notebook here, as it was when the kernel started.
_NOTEBOOK_VARIABLE = "JPY_SESSION_NAME"


def read_latest_work(course: Course, folder: Path) -> tuple[SavedWork, list[CheckedAnswer]]:
    """The workspace's work, and the checked answers that were added to it. No file is changed."""
    work = work_files.read_workspace(course, folder)
    checked = [a for a in CheckedAnswers(folder).of(course.edition) if a.id in course.exercises]
    if not (checked and work.notebooks):
        return work, []
    defined = {name: Script(one, course.exercises).defined for name, one in work.notebooks.items()}
    homes = {
        answer.id: max(
            defined, key=lambda name: (answer.id in defined[name], name.startswith("exercises/"))
        )
        for answer in checked
    }
    saved = saved_code(work.notebooks.values())
    missing = [
        a for a in checked if a.is_missing_from(saved, work.paths[homes[a.id]].stat().st_mtime)
    ]
    missing = _not_already_right(course, work, missing) if missing else []
    for name in {homes[answer.id] for answer in missing}:
        own = [answer for answer in missing if homes[answer.id] == name]
        work.contents[name] = with_answers_added(work.contents[name], own)
        work.notebooks[name] = read_notebook(name, work.contents[name])
    return work, missing


def _not_already_right(
    course: Course, work: SavedWork, answers: Iterable[CheckedAnswer]
) -> list[CheckedAnswer]:
    by_id = {answer.id: answer for answer in answers}
    marked = Marker(course, only=by_id.keys()).mark_work(
        work_files.with_files(work.notebooks, work.files)
    )
    return [by_id[v.id] for marks in marked for v in marks.verdicts if v.status != "correct"]


def read_lone_notebooks(scope: str | int) -> tuple[dict[str, bytes], list[CheckedAnswer]]:
    """The notebooks to hand in by themselves, by name, and the checked answers added to them.

    `scope` is an assignment's name, or else the course's edition. This is the kernel's own notebook
    if that is known, and otherwise each one beside it that is of the same kind.
    """
    found: dict[Path, tuple[bytes, Notebook]] = {}
    folder = locate.kernel_folder() or Path.cwd()
    for path in locate.notebooks_in(folder):
        with suppress(CommandError):
            notebook = read_notebook(path.name, content := work_files.read_limited(path))
            if _is_in_scope(notebook, scope):
                found[path] = content, notebook
    own = folder / Path(os.environ.get(_NOTEBOOK_VARIABLE, "")).name
    checked, contents, added = CheckedAnswers(locate.of_notebook()).of(scope), {}, []
    for path in [own] if own in found else found:
        content, notebook = found[path]
        names, saved = Script(notebook, {a.id: a for a in checked}).defined, saved_code([notebook])
        missing = [
            answer
            for answer in checked
            if answer.id in names and answer.is_missing_from(saved, path.stat().st_mtime)
        ]
        contents[name_as_text(path.name)] = with_answers_added(content, missing)
        added += missing
    return contents, added


def _is_in_scope(notebook: Notebook, scope: str | int) -> bool:
    call = f'hand_in("{scope}")' if isinstance(scope, str) else "hand_in()"
    cells = (code for place, code in notebook.cells.items() if place not in notebook.taught)
    return any(call in code.replace("'", '"') for code in cells)

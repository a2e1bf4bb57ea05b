"""Work out what every notebook of a checkout should hold; then write it, or say what is stale."""

import json
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from cflesson.authoring.execute_notebook import require_statuses, run, tidy_lesson
from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook, to_bytes
from cflesson.authoring.install_cell import put_install_cell
from cflesson.authoring.validate import require_sections, try_out
from cflesson.course.catalogue import Course, lessons_named
from cflesson.errors import CommandError
from cflesson.execution import notebook_file
from cflesson.files import write_atomically
from cflesson.workspace.locate import notebooks_in

Report = Callable[[str], None]
_GENERATED = ("exercises", "solutions")
_EMBEDDED_PICTURE = re.compile(r"data:image/[^\"]*")


@dataclass(frozen=True)
class Target:
    """A notebook's path in the checkout, the bytes found there, and what should be there."""

    name: str
    found: bytes | None
    notebook: NotebookNode | None  # None for what a lesson that has gone left behind.

    @property
    def folder(self) -> str:
        return self.name.partition("/")[0]

    @property
    def wanted(self) -> bytes | None:
        return None if self.notebook is None else to_bytes(self.notebook)


def build(
    course: Course, checkout: Path, chosen: Sequence[str], *, force: bool, report: Report
) -> list[str]:
    """Bring the `chosen` lessons, or all, up to date. Returns the paths that changed."""
    targets = _plan(course, checkout, chosen)
    generated = [t.name for t in targets if t.folder in _GENERATED and t.found is not None]
    if not force and (typed := [n for n in generated if notebook_file.is_typed_in(checkout / n)]):
        raise CommandError(
            f"Someone has typed in {', '.join(typed)}. Move that work elsewhere, or overwrite it "
            "with --force."
        )
    _run_all(course, targets, report)
    changed = [target for target in targets if target.wanted != target.found]
    for target in changed:
        if _contents(checkout / target.name) != target.found:
            raise CommandError(f"{target.name} was saved during the build. Build again.")
    for target in changed:
        if (wanted := target.wanted) is None:
            (checkout / target.name).unlink()
        else:
            write_atomically(checkout / target.name, wanted)
    return [target.name for target in changed]


def stale(course: Course, checkout: Path, chosen: Sequence[str], *, report: Report) -> list[str]:
    """The paths whose sources or text a build would change. Pictures vary between machines."""
    targets = _plan(course, checkout, chosen)
    _run_all(course, targets, report)
    return [target.name for target in targets if _words(target.wanted) != _words(target.found)]


def _plan(course: Course, checkout: Path, chosen: Sequence[str]) -> list[Target]:
    _ = course.settable  # Two exercises of one name are refused here.
    lessons = {lesson.name: lesson for lesson in course.lessons}
    written = {path.stem for path in notebooks_in(checkout / "notebooks")}
    targets = []
    for stem in _choose(sorted(written | set(lessons)), chosen):
        for exercise in lessons[stem].exercises + lessons[stem].written if stem in lessons else []:
            try_out(exercise, course.edition)
        if stem in written:
            targets.append(_lesson(checkout, f"notebooks/{stem}.ipynb"))
            if stem in lessons:
                require_sections(lessons[stem], notebook_file.read(checkout / targets[-1].name))
        for folder, make in zip(_GENERATED, (exercise_notebook, solution_notebook), strict=True):
            if stem in lessons:
                name = f"{folder}/{stem}.ipynb"
                notebook = make(course, lessons[stem])
                targets.append(Target(name, _contents(checkout / name), notebook))
    return targets if chosen else targets + _left_behind(checkout, set(lessons))


def _choose(stems: list[str], chosen: Sequence[str]) -> list[str]:
    picked: list[str] = []
    for choice in chosen:
        if not (matches := lessons_named(choice, stems)):
            raise CommandError(f"No lesson is called {choice}. There are: {', '.join(stems)}.")
        picked += matches
    return sorted(set(picked)) or stems


def _lesson(checkout: Path, name: str) -> Target:
    found = (checkout / name).read_bytes()
    notebook = nbformat.v4.to_notebook(notebook_file.read(checkout / name))
    put_install_cell(notebook)
    tidy_lesson(notebook)
    return Target(name, found, notebook)


def _left_behind(checkout: Path, lessons: set[str]) -> list[Target]:
    """Untouched generated notebooks of lessons that have been renamed or removed."""
    return [
        Target(f"{folder}/{path.name}", path.read_bytes(), None)
        for folder in _GENERATED
        for path in notebooks_in(checkout / folder)
        if path.stem not in lessons and not notebook_file.is_typed_in(path)
    ]


def _contents(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def _run_all(course: Course, targets: Sequence[Target], report: Report) -> None:
    """Run them in a scratch workspace, where nobody's work can be seen or harmed."""
    runnable = [target for target in targets if target.notebook is not None]
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool,
    ):
        for folder in ("notebooks", *_GENERATED):
            Path(scratch, folder).mkdir()
        for lesson in course.lessons:
            blank = exercise_notebook(course, lesson)
            nbformat.write(blank, Path(scratch, "exercises", f"{lesson.name}.ipynb"))
        # Lessons take longest, so they go first.
        runnable.sort(key=lambda target: target.folder != "notebooks")
        jobs = {pool.submit(_run, target, Path(scratch)): target for target in runnable}
        try:
            for done, job in enumerate(as_completed(jobs), 1):
                job.result()
                report(f"[{done}/{len(jobs)}] ran {jobs[job].name}")
        finally:
            pool.shutdown(cancel_futures=True)


def _run(target: Target, scratch: Path) -> None:
    assert target.notebook is not None
    # An exercise notebook is run to prove it, and handed out with no outputs.
    blank = target.folder == "exercises"
    notebook = deepcopy(target.notebook) if blank else target.notebook
    run(notebook, target.name, scratch / target.folder)
    if target.folder in _GENERATED:
        require_statuses(["not_attempted" if blank else "correct"], notebook, target.name)


def _words(content: bytes | None) -> object:
    """All of a stored notebook that does not depend on the machine that ran it."""
    try:
        notebook = json.loads(content or b"")
        return notebook["metadata"].get("cflesson"), [
            (
                cell["cell_type"],
                notebook_file.source(cell),
                list(map(_text, cell.get("outputs", []))),
            )
            for cell in notebook["cells"]
        ]
    except (ValueError, LookupError, TypeError):
        return content


def _text(output: notebook_file.Cell) -> dict[str, str]:
    parts = output.get("data") or {"stream": output.get("text", "")}
    return {
        kind: "" if kind.startswith("image/") else _EMBEDDED_PICTURE.sub("", "".join(part))
        for kind, part in parts.items()
    }

import json
import sys
from dataclasses import replace

import nbformat
import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook
from cflesson.cli import main
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
FIRST, SECOND = COURSE.lessons[:2]


@pytest.fixture
def check(monkeypatch, capsys):
    def check(*arguments):
        monkeypatch.setattr(sys, "argv", ["cflesson", "check", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return check


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    folder = tmp_path / "mon cours é"
    for name in ("exercises", "notebooks", ".cflesson"):
        (folder / name).mkdir(parents=True)
    for lesson in COURSE.lessons:
        save(exercise_notebook(COURSE, lesson), folder / "exercises" / f"{lesson.name}.ipynb")
    monkeypatch.chdir(folder)
    return folder


def save(notebook, path, *extra):
    notebook.cells += map(nbformat.v4.new_code_cell, extra)
    nbformat.write(notebook, path)
    return path


def test_every_solution_is_correct(check, tmp_path):
    for place, lesson in enumerate(COURSE.lessons):
        save(solution_notebook(COURSE, lesson), tmp_path / f"hw ({place}).ipynb")
    status, out, _ = check(tmp_path, "--json")
    assert {row["id"]: row["status"] for row in json.loads(out)} == dict.fromkeys(
        COURSE.exercises, "correct"
    )
    assert status == 0


def test_an_untouched_workspace_is_not_attempted_and_says_where_to_begin(check, workspace):
    status, out, _ = check("--json")
    rows = json.loads(out)
    assert (status, {row["status"] for row in rows}) == (1, {"not_attempted"})
    assert list(rows[0]) == ["id", "status", "points", "max_points", "message"]
    assert len(rows) == len(COURSE.exercises)
    assert "Next: " in check()[1]


def test_names_the_mistake_and_the_next_thing_to_do(check, workspace):
    exercise = COURSE.exercises["user_means"]
    mistake = exercise.mistake("wrong axis")
    path = workspace / "exercises" / f"{FIRST.name}.ipynb"
    notebook = solution_notebook(COURSE, FIRST)
    (answer,) = [cell for cell in notebook.cells if cell.id == "user_means-answer"]
    answer.source = exercise.source_with(mistake)
    save(notebook, path)
    status, out, _ = check()
    assert status == 1
    assert mistake.diagnosis in out
    assert "Next: Correct the exercise `user_means`" in out


def test_a_notebook_is_judged_on_its_own_lesson_alone(check, tmp_path):
    notebook = solution_notebook(COURSE, SECOND)
    notebook.metadata.clear()
    path = save(notebook, tmp_path / f"{FIRST.name}.ipynb", COURSE.exercises["user_means"].source)
    rows = json.loads(check(path, "--json")[1])
    assert [row["id"] for row in rows] == [exercise.id for exercise in SECOND.exercises]


def test_a_reused_name_keeps_its_mark_and_is_pointed_out(check, tmp_path):
    path = save(solution_notebook(COURSE, FIRST), tmp_path / "a.ipynb", "sparsity = 0.19")
    status, out, _ = check(path)
    assert status == 0
    assert "(at `sparsity = 0.19`) uses the name `sparsity` again" in out


def test_says_when_a_notebook_is_of_another_edition(check, tmp_path):
    path = save(
        solution_notebook(replace(COURSE, edition=COURSE.edition + 1), FIRST),
        tmp_path / "old.ipynb",
    )
    status, out, _ = check(path)
    assert status == 1
    assert f"belongs to edition {COURSE.edition + 1}" in out


def test_a_damaged_notebook_does_not_hide_the_others(check, workspace):
    save(solution_notebook(COURSE, SECOND), workspace / "exercises" / f"{SECOND.name}.ipynb")
    (workspace / "exercises" / f"{FIRST.name}.ipynb").write_text("{")
    status, out, error = check()
    assert (status, error.count("\n")) == (2, 1)
    assert f"{FIRST.name}.ipynb is damaged" in error
    assert "✓ Correct: pearson" in out


@pytest.mark.parametrize(("name", "reason"), [("no.ipynb", "no file"), (".", "holds no notebooks")])
def test_says_when_there_is_nothing_to_check(check, tmp_path, name, reason):
    status, _, error = check(tmp_path / name)
    assert status == 2
    assert reason in error


def test_terminal_escapes_are_printed_as_text(check, workspace):
    raises = 'def user_means(matrix): raise ValueError("\\x1b[2Jgone")'
    save(
        exercise_notebook(replace(COURSE, edition=COURSE.edition + 1), FIRST),
        workspace / "exercises/a.ipynb",
        raises,
    )
    if sys.platform != "win32":
        (workspace / "exercises/a.ipynb").rename(workspace / "exercises/\x1b[31m.ipynb")
        (workspace / "exercises/\x1b[32m.ipynb").write_text("{")
        (workspace / "\x1b[33m.ipynb").write_text("{")
    _, out, error = check()
    assert "\\x1b[2Jgone" in out
    assert "\x1b" not in out + error + "".join(check("--json")[1:])

"""Answers are checked in a real kernel, and the notebook is never saved."""

import io
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.execution.notebook_file import read_notebook
from cflesson.workspace import check, submit, update
from cflesson.workspace.latest_work import read_lone_notebooks
from cflesson.workspace.mark_notebooks import Marker
from cflesson.workspace.mistake_log import MistakeLog
from cflesson.workspace.progress import known_progress
from cflesson.workspace.saved_answers import FOLDER_VARIABLE

COURSE = installed_course()
SHEET = "exercises/01_rating_matrix.ipynb"
SET_UP = "import numpy as np\nimport pandas as pd\nimport cflesson as cf"
MISTAKEN = "def user_means(matrix):\n    return matrix.fillna(0).mean(axis=1)"
WITH_HELPER = [
    "def user_means(matrix):\n    return helper(matrix)",
    "def helper(table):\n    return table.mean(axis=1)",
]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)
    update.update(tmp_path, update.material())
    return tmp_path


def run(folder, *sources):
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()


def save(path, name, source):
    notebook = nbformat.read(path, 4)
    next(cell for cell in notebook.cells if cell.id == f"{name}-answer").source = source
    nbformat.write(notebook, path)


def statuses(content):
    nbformat.validate(nbformat.reads(content.decode(), 4))
    (marks,) = Marker(COURSE).mark_notebook(read_notebook("any.ipynb", content))
    return {v.id: v.status for v in marks.verdicts if v.status != "not_attempted"}


def test_checked_answers_are_handed_in_until_the_saved_notebook_has_them(workspace):
    by_hand = COURSE.exercises["centring_by_hand"].solution_text(COURSE.edition)
    run(
        workspace / "exercises",
        *[SET_UP, "%cd -q /", MISTAKEN, 'cf.check("user_means")'],
        *[*WITH_HELPER, 'cf.check("user_means")', by_hand, 'cf.check("centring_by_hand")'],
        *[MISTAKEN, 'cf.check("user_means")'],  # As Run All does, with an older saved answer.
        *["def sparsity(matrix): return 7", 'cf.check("sparsity")', 'cf.check("centre")'],
    )
    before = (workspace / SHEET).read_bytes()
    assert known_progress(COURSE, workspace).lessons[0].solved == 2
    receipt = submit.pack(COURSE, workspace)
    archive = zipfile.ZipFile(io.BytesIO(receipt.zip))
    right = dict.fromkeys(["user_means", "centring_by_hand"], "correct")
    assert statuses(archive.read(SHEET)) == right | {"sparsity": "incorrect"}
    assert (workspace / SHEET).read_bytes() == before
    (mistake,) = (m for m in MistakeLog(workspace).all().values() if m.source == "user_means")
    assert not any(mistake.name.encode() in archive.read(name) for name in archive.namelist())

    save(workspace / SHEET, "user_means", COURSE.exercises["user_means"].source)
    save(workspace / SHEET, "sparsity", "def sparsity(matrix): return 8")
    report = check.check_workspace(COURSE, workspace)
    assert [answer.id for answer in report.unsaved] == ["centring_by_hand"]
    assert "Checked but not saved, and counted all the same: centring_by_hand" in str(report)


def test_the_start_pages_example_and_the_solutions_are_nobodys_work(workspace):
    start = nbformat.read(workspace / "notebooks/00_start_here.ipynb", 4)
    run(workspace / "notebooks", next(c.source for c in start.cells if "cf.check(" in c.source))
    (workspace / "solutions").mkdir()
    run(workspace / "solutions", SET_UP, *WITH_HELPER, 'cf.check("user_means")')
    assert [path.name for path in (workspace / ".cflesson").iterdir()] == ["workspace.json"]


def test_marking_records_no_mistake_and_start_finds_old_work(workspace):
    assert not check.has_unjudged_answers(COURSE, workspace)
    save(workspace / SHEET, "user_means", MISTAKEN)
    assert check.check_workspace(COURSE, workspace).statuses["user_means"] == "incorrect"
    assert [path.name for path in (workspace / ".cflesson").iterdir()] == ["workspace.json"]
    assert check.has_unjudged_answers(COURSE, workspace)
    check.update_progress(COURSE, workspace)
    assert known_progress(COURSE, workspace).lessons[0].exercises["user_means"] == "incorrect"
    assert not check.has_unjudged_answers(COURSE, workspace)
    assert not MistakeLog(workspace).all()


def test_a_lone_notebook_is_its_own_hand_in(tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)
    monkeypatch.chdir(tmp_path)
    widget = cf.hand_in()
    widget.pack()
    assert "Download .ipynb" in widget.result.value
    for name in (SHEET, "notebooks/00_start_here.ipynb"):
        (tmp_path / name.partition("/")[2]).write_bytes((update.material() / name).read_bytes())
    run(tmp_path, SET_UP, *WITH_HELPER, 'cf.check("user_means")')
    files, _ = read_lone_notebooks(COURSE.edition)
    assert {name: statuses(content) for name, content in files.items()} == {
        "01_rating_matrix.ipynb": {"user_means": "correct"}
    }
    assert read_lone_notebooks("hw1") == ({}, [])


def test_the_button_says_why_it_packed_nothing(workspace, monkeypatch):
    monkeypatch.chdir(workspace / "notebooks")
    (workspace / "exercises/broken.ipynb").write_text("{")
    widget = cf.hand_in()
    widget.pack()
    assert "broken.ipynb is damaged" in widget.result.value
    assert "download=" not in widget.result.value
    assert not widget.button.disabled

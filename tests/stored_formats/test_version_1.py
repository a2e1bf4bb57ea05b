"""Files that release 0.1.0 stored open whole.

`version_1.zip` was written by commit 5a8b466 and is never regenerated. It holds a `workspace/` with
edits and saved answers, a `class/` with that workspace's submission and a loose notebook, and the
`marks/` that `grade --only 01` gave them. It is a zip so that git keeps every byte and hidden file.
"""

import csv
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.workspace.saved_answers import FOLDER_VARIABLE, SavedAnswers
from cflesson.workspace.update import material, update

COURSE = installed_course()
EXERCISES, START_PAGE = "exercises/01_rating_matrix.ipynb", "notebooks/00_start_here.ipynb"
TYPED = {
    EXERCISES: [
        "return matrix.sum(axis=1) / matrix.count(axis=1)",
        "return matrix.notna().to_numpy().mean()  # not sure",
        "return (matrix.T - user_means(matrix)).T",
        "Note to myself: the axis matters (très important).",
        "scratch = 13 / 25",
        "Because people choose what they rate.",
    ],
    START_PAGE: ["My note: ask about blanks on Tuesday."],
}
ANSWERS = {
    "cells_in_common": ["Ada, Coco", "Ada, Dune", "Femi, Coco", "Femi, Dune"],
    "who_may_vote": ["Cyrus", "Dev", "Femi"],
    "toughest_first": ["Gus", "Hana", "Dev", "Elif"],
    "most_alike": ["Cyrus, who is always two stars below her"],
    "make_opposite": ["4", "5", "4", "5"],
    "mean_with_blanks": ["3.75"],
    "carla_step_by_step": ["1", "−0,86", "", "", "", "", ""],
    "work_out_prediction": ["-0.26", "1.70", ""],  # Given after "Another one".
}
first_edition = pytest.mark.skipif(COURSE.edition != 1, reason="the stored work is on edition 1")


@pytest.fixture
def old(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("version_1.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.delenv(FOLDER_VARIABLE)
    monkeypatch.chdir(tmp_path / "workspace")
    return tmp_path


# The exercises that it had in that release.
LESSON_01 = "long_to_wide,user_means,sparsity,centre,co_rated,head_share,centring_by_hand"


def grade(source, out):
    command = [sys.executable, "-m", "cflesson", "grade", source, "--out", out]
    subprocess.run([*command, "--only", LESSON_01, "--no-sandbox"], check=True)
    return marks(out)


def marks(folder):
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return {row["student"]: row for row in csv.DictReader(sheet)}


@first_edition
@pytest.mark.parametrize("name", TYPED)
def test_an_update_keeps_every_edit_and_brings_all_of_todays_course(old, name):
    assert not update(old / "workspace", material()).left
    notebook = nbformat.read(old / "workspace" / name, 4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert [typed for typed in TYPED[name] if typed not in text] == []
    answered = ("user_means", "sparsity", "centre", "centring_by_hand")
    replaced = {"puzzle-reply", *(f"{exercise}-answer" for exercise in answered)}
    today = nbformat.read(material() / name, 4).cells
    assert [c.id for c in today if c.id not in replaced and c.source not in text] == []


@pytest.mark.parametrize("question", ANSWERS)
def test_a_saved_answer_is_shown_again(old, question):
    practice = cf.practise(question)
    assert list(practice.form.read()) == ANSWERS[question]
    assert practice.problem == (question == "work_out_prediction")


def test_solved_questions_stay_solved(old):
    assert SavedAnswers(old / "workspace").solved() == ANSWERS.keys() - {"carla_step_by_step"}


@first_edition
def test_a_submission_gets_the_marks_that_it_got(old):
    then, now = marks(old / "marks")["ada"], grade(old / "class/ada.zip", old / "again")["ada"]
    assert (now["status"], now["total"], now["practice"]) == ("ok", "3", "7")
    assert {column: now[column] for column in then} == then


@first_edition
def test_marking_again_keeps_the_seed_and_the_students(old):
    seed = json.loads((old / "marks/results.json").read_bytes())["seed"]
    rows = grade(old / "class", old / "marks")
    assert {name: row["total"] for name, row in rows.items()} == {"ada": "3", "bo": "2"}
    assert json.loads((old / "marks/results.json").read_bytes())["seed"] == seed
    assert {page.stem for page in (old / "marks/feedback").iterdir()} == {"ada", "bo"}

import json
import os
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook
from cflesson.course.catalogue import installed_course
from cflesson.workspace.saved_answers import Saved, SavedAnswers, decode

COURSE = installed_course()
FIRST, SECOND = COURSE.lessons[:2]


def submit(folder, *arguments):
    command = [sys.executable, "-X", "utf8", "-m", "cflesson", "submit", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture
def mine(tmp_path):
    for name in (".cflesson", "exercises"):
        (tmp_path / name).mkdir()
    nbformat.write(exercise_notebook(COURSE, SECOND), tmp_path / "exercises/second.ipynb")
    return tmp_path


def test_it_shows_and_packs_exactly_what_is_saved(mine):
    nbformat.write(solution_notebook(COURSE, FIRST), solved := mine / "exercises/été (1).ipynb")
    os.utime(solved, (1e9, 1e9))
    nbformat.write(new_notebook(cells=[new_code_cell("diary = 1")]), mine / "astray.ipynb")
    SavedAnswers(mine).save("blanks", Saved(["3"], solved=True))
    result = submit(mine / "exercises")
    points = sum(exercise.points for exercise in FIRST.exercises)
    lines = {line.partition("  ")[0]: line for line in result.stdout.splitlines()}
    assert "Sep 2001" in lines["exercises/été (1).ipynb"]
    assert lines[FIRST.name].endswith(f" {points} of {points}")
    assert lines[SECOND.name].endswith("(not attempted)")
    assert "astray.ipynb" in result.stdout.partition("Left out")[2]
    with zipfile.ZipFile(mine / "cflesson-submission.zip") as archive:
        manifest = json.loads(archive.read("cflesson-submission.json"))
        assert len(archive.namelist()) == 4
        assert archive.read("exercises/été (1).ipynb") == solved.read_bytes()
        assert decode(archive.read("answers.json"))["blanks"].solved
    assert (manifest["format"], manifest["edition"]) == (1, COURSE.edition)
    assert manifest["saved"]["exercises/été (1).ipynb"] == "2001-09-09T01:46:40+00:00"


def test_it_warns_of_blank_work_and_replaces_only_an_earlier_submission(mine):
    assert "no answers at all" in submit(mine, "--out", "ada").stdout
    assert submit(mine, "--out", "ada.zip").returncode == 0
    (mine / "ada.zip").write_bytes(b"holiday photos")
    assert submit(mine, "--out", "ada.zip").returncode == 2
    assert (mine / "ada.zip").read_bytes() == b"holiday photos"


def test_a_notebook_that_cannot_be_read_is_not_handed_in_unawares(mine):
    (mine / "exercises/cut short.ipynb").write_bytes(b'{"cells": [')
    result = submit(mine)
    assert (result.returncode, "cut short.ipynb" in result.stderr) == (2, True)
    assert not list(mine.glob("*.zip"))


def test_an_accented_name_is_packed_rightly_in_an_ascii_locale(mine):
    (mine / "exercises/second.ipynb").rename(mine / "exercises/été.ipynb")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "cflesson", "submit"]
    subprocess.run(command, cwd=mine, env=ascii_only, check=True)
    with zipfile.ZipFile(mine / "cflesson-submission.zip") as archive:
        saved = json.loads(archive.read("cflesson-submission.json"))["saved"]
        assert "exercises/été.ipynb" in saved.keys() & archive.namelist()

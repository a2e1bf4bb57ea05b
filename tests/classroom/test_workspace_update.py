import json
import os
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cflesson.classroom.workspace_update import Changes, update
from cflesson.errors import CannotError

NAME = "exercises/01_sums.ipynb"


def write(folder, edition=1, **cells):
    (folder / "exercises").mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[new_code_cell(text, id=key) for key, text in cells.items()])
    notebook.metadata.cflesson = {"format": 1, "lesson": "01_sums", "edition": edition}
    nbformat.write(notebook, folder / NAME)


def sources(folder):
    return [cell.source for cell in nbformat.read(folder / NAME, as_version=4).cells]


@pytest.fixture
def course(tmp_path):
    write(tmp_path / "course", prompt="old prompt", answer="...", end="end")
    return tmp_path / "course"


@pytest.fixture
def mine(course, tmp_path):
    assert update(tmp_path / "mon été", course).added == [NAME]
    return tmp_path / "mon été"


def test_running_it_again_changes_nothing(course, mine):
    write(mine, prompt="old prompt", answer="42", end="end")
    before = (mine / NAME).read_bytes()
    assert update(mine, course) == Changes()
    assert (mine / NAME).read_bytes() == before


def test_a_notebook_that_was_only_opened_and_saved_is_refreshed(course, mine):
    write(mine, a="old prompt", b="...\n", c="end", added_by_shift_enter="")
    write(course, edition=2, prompt="new prompt", answer="...")
    assert update(mine, course).refreshed == [NAME]
    assert (mine / NAME).read_bytes() == (course / NAME).read_bytes()


def test_an_upgrade_mends_and_adds_around_the_learners_work(course, mine):
    write(mine, prompt="old prompt", answer="42", scratch="my notes", end="end")
    write(course, prompt="new prompt", answer="new stub", extra="new exercise", end="end")
    assert update(mine, course).refreshed == [NAME]
    assert sources(mine) == ["new prompt", "42", "my notes", "new exercise", "end"]
    assert update(mine, course) == Changes()


def test_an_answer_outlives_its_exercise_and_a_deleted_cell_stays_deleted(course, mine):
    write(mine, prompt="old prompt", answer="42")
    write(course, end="end")
    update(mine, course)
    assert sources(mine) == ["42"]


def test_work_on_one_edition_is_not_mixed_with_another(course, mine):
    write(mine, prompt="old prompt", answer="42", end="end")
    write(course, edition=2, prompt="other numbers", answer="...", end="end")
    for _ in range(2):
        assert "edition 1" in update(mine, course).left[NAME]
    assert sources(mine) == ["old prompt", "42", "end"]
    (mine / NAME).unlink()
    assert update(mine, course).added == [NAME]


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"format": 1, "cells": 3}'])
def test_a_damaged_record_loses_no_edit(course, mine, damage):
    write(mine, prompt="old prompt", answer="42", end="end")
    (mine / ".cflesson/workspace.json").write_bytes(damage)
    assert NAME in update(mine, course).left
    assert "42" in sources(mine)


def test_a_damaged_notebook_is_left_for_the_learner_to_rescue(course, mine):
    (mine / NAME).write_bytes(b'{"cells": [{"source": "my ans')
    assert "cannot be read" in update(mine, course).left[NAME]
    assert (mine / NAME).read_bytes().endswith(b"my ans")


def test_a_workspace_from_a_newer_release_is_refused(course, mine):
    (mine / ".cflesson/workspace.json").write_bytes(json.dumps({"format": 2}).encode())
    with pytest.raises(CannotError, match="newer cflesson"):
        update(mine, course)


def test_a_checkouts_own_notebooks_are_left_to_git(course, tmp_path):
    (tmp_path / "checkout/cflesson/course").mkdir(parents=True)
    assert update(tmp_path / "checkout", course) == Changes()


def test_yesterdays_widgets_become_still_pictures(course, mine):
    view = {"model_id": "gone", "version_major": 2, "version_minor": 0}
    data = {"application/vnd.jupyter.widget-view+json": view, "text/html": "<b>still</b>"}
    cell = new_code_cell("explore()", outputs=[new_output("display_data", data)])
    nbformat.write(new_notebook(cells=[cell]), path := mine / "exercises/my copy.ipynb")
    os.utime(path, (1e9, 1e9))
    update(mine, course)
    assert nbformat.read(path, 4).cells[0].outputs[0].data == {"text/html": "<b>still</b>"}
    assert path.stat().st_mtime == 1e9


def test_a_renamed_notebook_is_updated_and_not_handed_out_again(course, mine):
    write(mine, prompt="old prompt", answer="42", end="end")
    renamed = (mine / NAME).rename(mine / "exercises/mine.ipynb")
    (mine / "exercises/cut short.ipynb").write_bytes(b"{")
    write(course, prompt="old prompt", answer="...", extra="new exercise", end="end")
    assert update(mine, course) == Changes(refreshed=["exercises/mine.ipynb"])
    assert not (mine / NAME).exists()
    renamed.rename(mine / NAME)
    assert sources(mine) == ["old prompt", "42", "new exercise", "end"]


def test_a_notebook_that_cannot_be_replaced_is_left_until_it_can(course, mine, monkeypatch):
    def as_on_windows(draft, path):
        if path.suffix == ".ipynb":
            raise PermissionError(13, "Access is denied")
        return os.replace(draft, path)  # noqa: PTH105

    write(course, prompt="new prompt", answer="...", end="end")
    (mine / "exercises/a folder.ipynb").mkdir()
    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", as_on_windows)
        assert "Access is denied" in update(mine, course).left[NAME]
    assert update(mine, course).refreshed == [NAME]

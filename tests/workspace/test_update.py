import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cflesson.errors import CommandError
from cflesson.workspace.handed_out_versions import FORMAT, read_record
from cflesson.workspace.update import Changes, update

NAME = "exercises/01_sums.ipynb"


def write(folder, edition=1, **cells):
    (folder / "exercises").mkdir(parents=True, exist_ok=True)
    notebook = new_notebook(cells=[new_code_cell(text, id=key) for key, text in cells.items()])
    notebook.metadata.cflesson = {"format": 1, "lesson": "01_sums", "edition": edition}
    nbformat.write(notebook, folder / NAME)


def sources(folder):
    return [cell.source for cell in nbformat.read(folder / NAME, as_version=4).cells]


def snapshot(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*")}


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
    assert list(update(mine, course).refreshed) == [NAME]
    assert nbformat.read(mine / NAME, 4).cells == nbformat.read(course / NAME, 4).cells


def test_an_upgrade_mends_and_adds_around_the_learners_work(course, mine):
    write(mine, prompt="old prompt", answer="42", scratch="my notes", end="end")
    write(course, prompt="new prompt", answer="new stub", extra="new exercise", end="end")
    assert list(update(mine, course).refreshed) == [NAME]
    prompt, answer, remark, *rest = sources(mine)
    assert [prompt, answer, *rest] == ["new prompt", "42", "my notes", "new exercise", "end"]
    assert "```python\nnew stub\n```" in remark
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
    assert "is damaged" in update(mine, course).left[NAME]
    assert (mine / NAME).read_bytes().endswith(b"my ans")


def test_a_workspace_from_a_newer_release_is_refused(course, mine):
    (mine / ".cflesson/workspace.json").write_bytes(json.dumps({"format": FORMAT + 1}).encode())
    with pytest.raises(CommandError, match="newer cflesson"):
        update(mine, course)


def test_a_checkouts_own_notebooks_are_left_to_git(course, tmp_path):
    (tmp_path / "checkout/cflesson/course").mkdir(parents=True)
    assert update(tmp_path / "checkout", course) == Changes()


def test_nothing_is_written_when_nothing_is_new(course, mine):
    view = {"model_id": "live", "version_major": 2, "version_minor": 0}
    notebook = nbformat.read(mine / NAME, 4)
    output = new_output("display_data", {"application/vnd.jupyter.widget-view+json": view})
    notebook.cells[1:] = [new_code_cell("explore()", outputs=[output])]
    nbformat.write(notebook, mine / NAME)
    before = snapshot(mine)
    assert update(mine, course) == Changes()
    assert snapshot(mine) == before


def test_a_renamed_notebook_is_updated_and_not_handed_out_again(course, mine):
    write(mine, prompt="old prompt", answer="42", end="end")
    renamed = (mine / NAME).rename(mine / "exercises/mine.ipynb")
    (mine / "exercises/cut short.ipynb").write_bytes(b"{")
    write(course, prompt="old prompt", answer="...", extra="new exercise", end="end")
    assert list(update(mine, course).refreshed) == ["exercises/mine.ipynb"]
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
    assert list(update(mine, course).refreshed) == [NAME]


def test_an_update_that_an_open_tab_was_saved_over_comes_back(course, mine):
    write(course, prompt="new prompt", answer="...", extra="new exercise", end="end")
    for answer in ("41", "42"):
        update(mine, course)
        write(mine, prompt="old prompt", answer=answer, end="end")
    update(mine, course)
    assert sources(mine) == ["new prompt", "42", "new exercise", "end"]


def test_a_new_cell_that_is_then_deleted_stays_deleted(course, mine):
    write(mine, prompt="old prompt", answer="42", end="end")
    write(course, prompt="old prompt", answer="...", extra="new example", end="end")
    update(mine, course)
    notebook = nbformat.read(mine / NAME, 4)
    del notebook.cells[2]
    nbformat.write(notebook, mine / NAME)
    assert update(mine, course) == Changes()


@pytest.mark.parametrize(("own", "returns"), [("x = 1", True), ("def add(a): return a", False)])
def test_an_exercise_of_which_nothing_is_left_comes_back(course, mine, own, returns):
    write(course, **{"add-prompt": "Add.", "add-answer": "def add(a): ...", "end": "end"})
    shutil.rmtree(mine)
    update(mine, course)
    write(mine, own=own, end="end")
    update(mine, course)
    assert sources(mine) == [own, *["Add.", "def add(a): ..."] * returns, "end"]


def test_a_save_as_copy_is_updated_beside_its_original(course, mine):
    write(mine, prompt="old prompt", answer="42", end="end")
    copy = (mine / NAME).rename(mine / "exercises/01_sums-Copy1.ipynb")
    write(mine, prompt="old prompt", answer="41", end="end")
    write(course, prompt="new prompt", answer="...", extra="new exercise", end="end")
    assert len(update(mine, course).refreshed) == 2
    assert sources(mine) == ["new prompt", "41", "new exercise", "end"]
    copy.replace(mine / NAME)
    assert update(mine, course) == Changes()
    assert sources(mine) == ["new prompt", "42", "new exercise", "end"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and file modes")
def test_a_link_and_a_files_mode_are_kept(course, mine, tmp_path):
    target = (mine / NAME).rename(tmp_path / "synced.ipynb")
    (mine / NAME).symlink_to(target)
    target.chmod(0o600)
    write(course, prompt="new prompt", answer="...")
    update(mine, course)
    assert sources(mine) == ["new prompt", "..."]
    assert ((mine / NAME).readlink(), target.stat().st_mode & 0o777) == (target, 0o600)
    target.unlink()
    assert "link to a missing file" in update(mine, course).left[NAME]


@pytest.mark.parametrize("note", ["\n\nAsk about this.", " Why?"])
@pytest.mark.parametrize("key", ["p", "replaced-by-an-editor"])
@pytest.mark.parametrize("old_record", [False, True])
def test_a_note_in_a_prompt_and_the_prompts_mend_both_arrive(tmp_path, old_record, key, note):
    def save(folder, text, key="p"):
        (folder / "exercises").mkdir(parents=True, exist_ok=True)
        nbformat.write(new_notebook(cells=[new_markdown_cell(text, id=key)]), folder / NAME)

    course, mine = tmp_path / "course", tmp_path / "mine"
    save(course, "## 1. Sums\n\nReturn the mean.")
    update(mine, course)
    if old_record:
        cells = {NAME: read_record(mine)[NAME][0].fingerprints}
        (mine / ".cflesson/workspace.json").write_text(json.dumps({"format": 1, "cells": cells}))
    save(mine, f"## 1. Sums\n\nReturn the mean.{note}", key)
    save(course, "## 2. Sums\n\nReturn the sum.")
    assert update(mine, course).refreshed == {NAME: ["Changed: 2. Sums"]}
    assert sources(mine) == [f"## 2. Sums\n\nReturn the sum.{note}"]


def test_where_both_changed_the_same_line_both_cells_are_kept(course, mine):
    write(mine, prompt="my prompt", answer="...", end="end")
    write(course, prompt="new prompt", answer="...", end="end")
    update(mine, course)
    new, remark, *rest = sources(mine)
    assert (new, rest) == ("new prompt", ["my prompt", "...", "end"])
    assert "your edited copy" in remark


def test_an_edited_copy_of_a_lessons_mended_code_no_longer_runs(course, mine):
    shutil.rmtree(mine)
    write(course, **{"0000000a-1": "overwrite(sample)"})
    update(mine, course)
    write(mine, **{"0000000a-1": "overwrite('my file')"})
    write(course, **{"0000000b-1": "read(sample)"})
    update(mine, course)
    cells = nbformat.read(mine / NAME, 4).cells
    assert [cell.source for cell in cells if cell.cell_type == "code"] == ["read(sample)"]
    assert cells[-1].source == "overwrite('my file')"

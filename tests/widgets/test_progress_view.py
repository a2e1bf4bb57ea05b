import nbformat
import pytest

import cflesson as cf
from cflesson.course.catalogue import installed_course
from cflesson.workspace.saved_answers import FOLDER_VARIABLE

COURSE = installed_course()


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    folder = tmp_path / "mes leçons"
    for name in ("notebooks", "exercises"):
        (folder / name).mkdir(parents=True)
    monkeypatch.chdir(folder / "notebooks")
    monkeypatch.delenv(FOLDER_VARIABLE)
    return folder


def test_it_counts_saved_answers_and_saved_notebooks(workspace):
    assert 'href="../notebooks/01_rating_matrix.ipynb"' in cf.progress().html
    practice = cf.practise("mean_with_blanks")
    practice.form.boxes[0].value = practice.question.solution()[0]
    assert (workspace / ".cflesson/answers/mean_with_blanks.json").exists()
    first, second, *_ = COURSE.lessons[0].exercises
    cell = nbformat.v4.new_code_cell(f"import pandas as pd\n{first.source}")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), workspace / "exercises/mine.ipynb")
    lines = str(cf.progress()).splitlines()
    assert [part.split("/")[0] for part in lines[1].split()[-3:]] == ["1", "1", str(first.points)]
    assert f"Solve the exercise `{second.id}`" in lines[-1]


def test_it_says_which_notebook_it_could_not_read(workspace):
    (workspace / "exercises/broken.ipynb").write_text("{")
    shown = cf.progress()
    assert "broken.ipynb" in shown.html
    assert "broken.ipynb" in shown.text

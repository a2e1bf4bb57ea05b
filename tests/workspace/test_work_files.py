"""`check`, `submit` and `grade` agree on which notebooks and files are a learner's work."""

import io
import json
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook
from cflesson.course.catalogue import installed_course
from cflesson.grading.mark_submission import mark_submission
from cflesson.grading.submissions.collect import collect
from cflesson.grading.submissions.unpack import unpack
from cflesson.workspace import work_files
from cflesson.workspace.check import check_paths, check_workspace
from cflesson.workspace.mark_notebooks import Marker
from cflesson.workspace.submit import ANSWERS, MANIFEST, submit
from cflesson.workspace.update import material

COURSE = installed_course()
LESSON = COURSE.lessons[0]
BLANK = f"exercises/{LESSON.name}.ipynb"
MEANS = "def user_means(matrix): return matrix.mean(axis=1)"
WITH_FILES = {
    "exercises/mine.ipynb": [
        "import helpers",
        "private = open('my_ratings.csv').read()",
        "AXIS = int(open('../data/' + 'ax' + 'is.txt').read())",
        "def user_means(matrix): return helpers.mean(matrix, AXIS)",
    ],
    "exercises/helpers.py": "from inner import mean",
    "exercises/inner.py": "def mean(matrix, axis): return matrix.mean(axis=axis)",
    "data/axis.txt": "1",
    "exercises/my_ratings.csv": "Name,Rating\nAlien,5",
    "exercises/unused.py": "",
    "exercises/.env": "TOKEN=1",
    "venv/pyvenv.cfg": "",
    "venv/lib/site-packages/helpers.py": "",
}


def content(value):
    if isinstance(value, list):
        value = new_notebook(cells=list(map(new_code_cell, value)))
    return (value if isinstance(value, str) else nbformat.writes(value)).encode()


def lay_out(folder, files):
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content(value))
    return folder


def zipped(folder):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder.parent))
    return buffer.getvalue()


def solved(statuses):
    return {name for name, status in statuses.items() if status == "correct"}


def graded(folder):
    results = [mark_submission(one, Marker(COURSE)) for one in collect(COURSE, folder)]
    return [(r.status, solved({k: m.status for k, m in r.marks.items()})) for r in results]


@pytest.fixture
def mine(tmp_path):
    start = (material() / "notebooks/00_start_here.ipynb").read_text("utf-8")
    files = {
        BLANK: exercise_notebook(COURSE, LESSON),
        f"solutions/{LESSON.name}.ipynb": solution_notebook(COURSE, LESSON),
        "notebooks/00_start_here.ipynb": start.replace('"id": "', '"id": "renewed-'),
    }
    return lay_out(tmp_path / "mine", files)


@pytest.fixture
def everywhere(mine, tmp_path):
    """Submit; give the receipt and the zip's files, if every route finds just `expected` right."""

    def everywhere(expected):
        receipt = submit(COURSE, mine, tmp_path / "class/submitted.zip")
        (tmp_path / "class/whole.zip").write_bytes(zipped(mine))
        assert solved(check_workspace(COURSE, mine).statuses) == expected
        assert solved(receipt.checkup.statuses) == expected
        assert graded(tmp_path / "class") == [("ok" if expected else "no answers", expected)] * 2
        with zipfile.ZipFile(tmp_path / "class/submitted.zip") as archive:
            return receipt, {name: archive.read(name) for name in archive.namelist()}

    return everywhere


def test_the_courses_solutions_and_lessons_are_nobodys_work(everywhere):
    _, packed = everywhere(set())
    assert packed.keys() == {MANIFEST, ANSWERS, BLANK}
    assert json.loads(packed[MANIFEST])["format"] == 1


@pytest.mark.parametrize("folder", ["notebooks/", "exercises/done/", "", "solutions/"])
def test_an_answer_counts_anywhere_in_the_workspace(mine, everywhere, folder):
    lay_out(mine, {f"{folder}Untitled.ipynb": [MEANS]})
    _, packed = everywhere({"user_means"})
    assert f"{folder}Untitled.ipynb" in packed
    assert json.loads(packed[MANIFEST])["format"] == 2


def test_a_notebook_from_elsewhere_is_handed_in_without_its_outputs(mine, everywhere):
    cell = new_code_cell(MEANS, outputs=[new_output("stream", text="my private ratings")])
    lay_out(mine, {"notebooks/mine.ipynb": new_notebook(cells=[cell])})
    assert b"private" not in everywhere({"user_means"})[1]["notebooks/mine.ipynb"]


def test_just_the_files_that_answers_need_are_handed_in(mine, everywhere):
    lay_out(mine, WITH_FILES)
    receipt, packed = everywhere({"user_means"})
    needed = ["data/axis.txt", "exercises/helpers.py", "exercises/inner.py"]
    assert packed.keys() == {MANIFEST, ANSWERS, BLANK, "exercises/mine.ipynb", *needed}
    included, _, left_out = receipt.contents.partition("Left out")
    assert [name for name in needed if name not in included] == []
    assert "exercises/my_ratings.csv" in left_out
    assert solved(check_paths(COURSE, [mine / "exercises/mine.ipynb"]).statuses) == {"user_means"}


@pytest.mark.parametrize(
    ("notebook", "helper"),
    [
        ("ada_12_345_hw.ipynb", "ada_12_346_helpers.py"),
        ("ada_12_345_hw-1.ipynb", "ada_12_346_helpers-1.py"),
        ("A B_7_assignsubmission_file_hw.ipynb", "A B_7_assignsubmission_file_helpers.py"),
        ("A B_7_assignsubmission_file/hw.ipynb", "A B_7_assignsubmission_file/helpers.py"),
        ("ada/hw.ipynb", "ada/helpers.py"),
    ],
)
def test_a_loose_helper_gets_its_own_name_back(tmp_path, notebook, helper):
    lay_out(tmp_path, {notebook: ["import helpers"], helper: MEANS})
    (found,) = unpack(collect(COURSE, tmp_path)[0], COURSE).notebooks
    assert (found.folder, found.files["helpers.py"]) == ("", MEANS.encode())


def test_files_that_the_code_names_come_first_and_one_past_the_limit_is_named(mine, monkeypatch):
    monkeypatch.setattr(work_files, "MAX_FILE_BYTES", 10)
    code = ["open('named.csv'), open('huge.csv')", MEANS]
    sizes = {"named.csv": 8, "huge.csv": 11, "other.csv": 4}
    lay_out(mine, {"a.ipynb": code} | {name: "x" * size for name, size in sizes.items()})
    work = work_files.read_workspace(COURSE, mine)
    assert list(work.files) == ["named.csv"]
    assert [remark.split()[0] for remark in work.remarks] == ["huge.csv"]


def test_a_damaged_notebook_outside_the_exercises_is_named_and_stops_nothing(mine, tmp_path):
    lay_out(mine, {"notebooks/Untitled.ipynb": "{"})
    warnings = submit(COURSE, mine, tmp_path / "a.zip").warnings
    assert "notebooks/Untitled.ipynb is damaged" in " ".join(warnings)


def test_an_earlier_submission_is_never_packed(mine):
    lay_out(mine, {"a.ipynb": ["AXIS = len(open('old.zip', 'rb').read(1))", MEANS[:-2] + "AXIS)"]})
    submit(COURSE, mine, mine / "old.zip")
    assert submit(COURSE, mine, mine / "new.zip").files == []


def test_answers_in_a_save_as_copy_and_in_its_original_all_count(mine, tmp_path):
    for name, exercise in {BLANK: "sparsity", "exercises/Copy1.ipynb": "user_means"}.items():
        notebook = exercise_notebook(COURSE, LESSON)
        (answer,) = (cell for cell in notebook.cells if cell.id == f"{exercise}-answer")
        answer.source = COURSE.exercises[exercise].source
        lay_out(mine, {name: notebook})
    submit(COURSE, mine, tmp_path / "class/ada.zip")
    assert graded(tmp_path / "class") == [("two files", {"sparsity", "user_means"})]

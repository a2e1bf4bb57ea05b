"""A marks folder over several runs."""

import csv
import errno
import json
import re
import shutil
from contextlib import nullcontext
from pathlib import Path
from zipfile import ZipFile

import pytest

from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.grading import grade as grading
from cflesson.grading import output_folder as outputs
from cflesson.grading.grade import GradeOptions, grade_class
from cflesson.grading.output_folder import open_output_folder
from cflesson.grading.reports import histogram
from cflesson.grading.results import Mark, Result

COURSE = installed_course()
GRADEBOOK = b"Student,ID,Section,HW (7),Quiz (8)\nAda,1,A,,\nLi,2,A,,\nLi,3,A,,\n"


def sheet(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]


def points_on(page):
    return re.search(r"<b>(\S+) <span>of", page.read_text("utf-8"))[1]


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "marks"


@pytest.fixture
def run(lay_out, out, tmp_path_factory, monkeypatch):
    """`grade`, where each file holds the points that every exercise gets. Gives the remarks."""

    def mark(submissions, marker, *_):
        results = []
        for one in submissions:
            points = json.loads((one.source / one.members[0]).read_bytes())
            marks = {name: Mark("correct", points, {}) for name in marker.only}
            results.append(Result(one.student, {}, marks))
        return results

    def run(points, roster=None, **options):
        folder = tmp_path_factory.mktemp("in")
        lay_out(folder, {name: str(one).encode() for name, one in points.items()})
        if roster:
            options["roster"] = lay_out(folder, {"roster.csv": roster}) / "roster.csv"
        graded = grade_class(
            COURSE, folder if points else None, out, GradeOptions(**options), nullcontext
        )
        return " ".join(graded.remarks)

    monkeypatch.setattr(grading, "_mark", mark)
    return run


def test_a_latecomer_who_is_a_namesake_joins_every_output(run, out):
    first = {"ada_1_50_hw.ipynb": 1, "li_2_51_hw.ipynb": 0}
    run(first, GRADEBOOK, column="HW", only=["sparsity"])
    remarks = run({"li_LATE_3_52_hw.ipynb": 1})
    assert sheet(out / "grades.csv", "student", "total", "max") == [
        ("ada", "1", "1"),
        ("li (2)", "0", "1"),
        ("li (3)", "1", "1"),
    ]
    assert sheet(out / "upload.csv", "HW (7)", "Quiz (8)") == [("1", ""), ("0", ""), ("1", "")]
    students = json.loads((out / "results.json").read_bytes())["students"]
    assert [points_on(out / one["page"]) for one in students] == ["1", "0", "1"]
    report = (out / "report.html").read_text("utf-8")
    assert all(f">{name}</a>" in report for name in ("Ada", "Li (2)", "Li (3)"))
    assert "Added: Li (3). Kept from an earlier run: Ada; Li (2)." in remarks


def test_a_resubmission_replaces_its_student_and_says_so(run, out):
    run({"ada_1_50_hw.ipynb": 0, "li_2_51_hw.ipynb": 1}, only=["sparsity"])
    assert "Marked again: newname (from 0 to 1)" in run({"newname_1_60_hw-1.ipynb": 1})
    assert sheet(out / "grades.csv", "student", "total") == [("li", "1"), ("newname", "1")]
    assert sorted(page.name for page in (out / "feedback").iterdir()) == ["ada.html", "li.html"]


def test_other_exercises_need_everyones_work(run, out):
    run({"ada.ipynb": 1, "bo.ipynb": 1}, only=["sparsity"])
    before = contents(out)
    with pytest.raises(CommandError, match=r"bo are for other exercises.*leave out --only"):
        run({"ada.ipynb": 1}, only=["sparsity,centre"])
    assert contents(out) == before
    run({"ada.ipynb": 1, "bo.ipynb": 1}, only=["sparsity,centre"])
    assert sheet(out / "grades.csv", "total") == [("2",), ("2",)]


def test_a_new_roster_needs_no_marking_and_undoes_the_old_ones_flags(run, out):
    run({"ada.ipynb": 1}, GRADEBOOK.replace(b"1,A,", b"1,A,EX"), column="HW", only=["sparsity"])
    assert sheet(out / "grades.csv", "status") == [("excused",)]
    run({}, GRADEBOOK)
    assert sheet(out / "grades.csv", "status") == [("ok",)]
    assert sheet(out / "upload.csv", "HW (7)")[0] == ("1",)


def test_a_rerun_for_moodle_asks_for_a_fresh_worksheet(run):
    worksheet = b"Identifier,Full name,Status,Grade,Maximum\nParticipant 1,Ada,,,1.00"
    assert "Last modified" not in run({"ada.ipynb": 1}, worksheet, only=["sparsity"])
    assert "Last modified" in run({"ada.ipynb": 0})


def test_removing_a_student_keeps_a_copy(run, out):
    run({"ada.ipynb": 1, "bo.ipynb": 0}, GRADEBOOK, column="HW", only=["sparsity"])
    with pytest.raises(CommandError, match="such as “ada”"):
        run({}, remove=["Ada"])
    assert "Removed: ada" in run({}, remove=["ada"])
    assert sheet(out / "grades.csv", "student") == [("bo",)]
    assert sheet(out / "upload.csv", "HW (7)")[0] == ("",)
    assert [page.name for page in (out / "feedback").iterdir()] == ["bo.html"]
    assert [points_on(page) for page in (out / "earlier").glob("ada *.html")] == ["1"]


def test_a_file_that_names_nobody_is_not_added(run):
    run({"ada.ipynb": 1}, only=["sparsity"])
    with pytest.raises(CommandError, match="does not say whose"):
        run({"cflesson-submission.zip": 1})


def test_a_latecomer_joins_a_folder_of_format_1(run, out, tmp_path):
    with ZipFile(Path(__file__).parents[1] / "stored_formats/version_1.zip") as stored:
        stored.extractall(tmp_path / "old")
    shutil.copytree(tmp_path / "old/marks", out)
    (out / "upload.csv").write_text("Student,ID,Section,HW (7)\nAda,1,A,3\nCy,2,A,\n")
    rows, pages = (out / "grades.csv").read_text("utf-8-sig"), contents(out / "feedback")
    run({"cy.ipynb": 0})
    assert sheet(out / "grades.csv", "student", "total") == [("ada", "3"), ("bo", "2"), ("cy", "0")]
    lines = (out / "grades.csv").read_text("utf-8-sig").splitlines()
    assert all(new.startswith(old) for old, new in zip(rows.splitlines(), lines, strict=False))
    assert contents(out / "feedback").items() > pages.items()
    assert points_on(out / "feedback/cy.html") == "0"
    assert sheet(out / "upload.csv", "HW (7)") == [("3",), ("0",)]


def test_a_mark_of_format_1_can_be_overruled_and_restored(run, out, tmp_path):
    with ZipFile(Path(__file__).parents[1] / "stored_formats/version_1.zip") as stored:
        stored.extractall(tmp_path / "old")
    shutil.copytree(tmp_path / "old/marks", out)
    old = (out / "feedback/bo.html").read_bytes()
    (out / "adjustments.csv").write_text("student,exercise,points\nbo,total,2.5\n")
    run({})
    assert points_on(out / "feedback/bo.html") == "2.5"
    assert [page.read_bytes() for page in (out / "earlier").glob("bo *.html")] == [old]
    (out / "adjustments.csv").write_text("")
    run({})
    assert points_on(out / "feedback/bo.html") == "2"


def test_a_second_run_at_once_is_refused(grade, lay_out, out, tmp_path):
    with open_output_folder(out):
        done = grade(lay_out(tmp_path / "in", {"a.ipynb": b""}), out)
    assert (done.returncode, "Another `cflesson grade`" in done.stderr) == (2, True)


@pytest.mark.parametrize("room", range(7))
def test_a_full_disk_leaves_the_old_outputs(run, out, monkeypatch, room):
    run({"ada.ipynb": 0}, GRADEBOOK, column="HW", only=["sparsity"])
    before, write, left = contents(out), outputs.write_atomically, iter(range(room))

    def write_until_full(path, data):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(outputs, "write_atomically", write_until_full)
    with pytest.raises(OSError, match="No space"):
        run({"ada.ipynb": 1, "bo.ipynb": 1})
    assert contents(out) == before


def test_a_run_cut_off_among_its_renames_is_completed_by_the_next(run, out, monkeypatch):
    run({"ada.ipynb": 0}, only=["sparsity"])
    move = Path.replace

    def move_until_the_record(file, target):
        if target == out / "results.json":
            raise SystemExit
        return move(file, target)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", move_until_the_record)
        run({"ada.ipynb": 1, "bo.ipynb": 1}, only=["sparsity"])
    run({"cy.ipynb": 0})
    assert sheet(out / "grades.csv", "student", "total") == [("ada", "1"), ("bo", "1"), ("cy", "0")]


def test_fractional_points_from_the_notebook_to_the_upload(
    sandbox, notebook, lay_out, out, tmp_path, monkeypatch
):
    worth = {"sparsity": 2.5, "centre": 0.1, "co_rated": 0.2}
    for name, points in worth.items():  # The workers are forked, and so see it too.
        monkeypatch.setitem(vars(COURSE.exercises[name]), "points", points)
    files = {"ada.ipynb": notebook(), "bo.ipynb": notebook(sparsity=None), "roster.csv": GRADEBOOK}
    source = lay_out(tmp_path / "in", files)
    options = GradeOptions(only=list(worth), roster=source / "roster.csv", column="HW")
    grade_class(COURSE, source, out, options, lambda results, _: nullcontext(results))
    assert sheet(out / "grades.csv", "total", "max") == [("2.8", "2.8"), ("0.3", "2.8")]
    assert sheet(out / "upload.csv", "HW (7)")[0] == ("2.8",)
    assert "0.3 of 2.8" in (out / "feedback/bo.html").read_text("utf-8")
    assert json.loads((out / "results.json").read_bytes())["students"][1]["total"] == 0.3
    assert histogram([2.8, 0.3], 2.8) == {"0": 1, "1": 0, "2": 1}


@pytest.mark.parametrize(
    ("where", "options", "sentence"),
    [
        ("marks", ["--roster", "nope.csv"], "There is no file called nope.csv."),
        ("file", [], "file is a file. Give --out a folder"),
        ("file/marks", [], "file/marks cannot be used: a part of that path is a file"),
    ],
)
def test_a_wrong_path_gets_a_sentence(grade, lay_out, tmp_path, where, options, sentence):
    lay_out(tmp_path, {"in/a.ipynb": b"", "file": b"mine"})
    done = grade("in", where, *options, cwd=tmp_path)
    assert (done.returncode, sentence in done.stderr) == (2, True), done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "in"]

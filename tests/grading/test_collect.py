import json
import zipfile
from pathlib import Path

import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.grading import mark_submission as marking
from cflesson.grading.mark_submission import mark_submission
from cflesson.grading.output_folder import OutputFolder
from cflesson.grading.results_json import read_results_file
from cflesson.grading.submissions import unpack as unpacking
from cflesson.grading.submissions.collect import Student, collect
from cflesson.grading.submissions.unpack import RefusedError, unpack
from cflesson.workspace.mark_notebooks import Marker
from cflesson.workspace.submit import MANIFEST

COURSE = installed_course()


def page_names(folder, labels):
    students = [Student(label, label=label) for label in labels]
    return list(OutputFolder(folder).page_names(students, {}).values())


@pytest.fixture
def collected(zipped, tmp_path):
    def collected(files, **options):
        (tmp_path / "all.zip").write_bytes(zipped(files))
        return collect(COURSE, tmp_path / "all.zip", **options)

    return collected


@pytest.mark.parametrize(
    ("member", "name", "number", "late"),
    [
        ("ruizjosé_12_345_01_rating_matrix-1.ipynb", "ruizjosé", "12", False),
        ("ruizjosé_LATE_12_345_hw_2_3_.ipynb", "ruizjosé", "12", True),
        ("LATE_anon_Ab3xZ_345_hw_2_3_a.ipynb", "anon_Ab3xZ", "anon_Ab3xZ", True),
        ("anon_12345_345_hw.ipynb", "anon_12345", "anon_12345", False),
        ("शर्मा_12_345_hw.ipynb", "शर्मा", "12", False),
        ("alone.ipynb", "alone", "", False),
        ("ruizjose_12_text.html", "ruizjose", "12", False),
        ("José Ruiz_88_assignsubmission_file_/hw.ipynb", "José Ruiz", "88", False),
        ("José Ruiz_88_assignsubmission_file_01_a.ipynb", "José Ruiz", "88", False),
        ("submissions/ruiz_12_345_hw.ipynb", "ruiz", "12", False),
        ("class\\j.ruiz\\hw.ipynb", "j.ruiz", "", False),
    ],
)
def test_reads_the_platforms_names(collected, member, name, number, late):
    (found,) = collected({member: b"", "__MACOSX/._x": b"", ".DS_Store": b""})
    assert (found.student.label, found.student.id, found.late) == (name, number, late)


def test_namesakes_stay_two_students_with_two_pages(collected, tmp_path):
    found = collected({"li_1_5_hw.ipynb": b"", "li_2_6_hw.ipynb": b"", "li_2_7_hw2.ipynb": b""})
    assert [(one.student.label, len(one.members)) for one in found] == [
        ("li (1)", 1),
        ("li (2)", 2),
    ]
    pages = page_names(tmp_path, ["Li", "li", "../li", "<>"])
    assert pages == [f"feedback/{name}.html" for name in ("Li", "li~2", "li~3", "student")]


def test_the_instructors_own_files_are_not_students(collected, notebook):
    (found,) = collected({"roster.csv": b"", "notes.txt": b"", "a.ipynb.txt": notebook()})
    assert len(unpack(found, COURSE).notebooks) == 1


def test_one_students_own_zip_is_a_class_of_one(collected, notebook):
    (found,) = collected({MANIFEST: b"{}", "exercises/a.ipynb": notebook()})
    assert len(unpack(found, COURSE).notebooks) == 1


def test_an_escaping_name_is_refused_for_that_student_alone(collected, notebook):
    bad, good = collected({"a/../../x.ipynb": notebook(), "b/x.ipynb": notebook()})
    with pytest.raises(RefusedError, match="outside"):
        unpack(bad, COURSE)
    assert unpack(good, COURSE).notebooks


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"/etc/a.ipynb": b""}, "outside"),
        ({"C:\\a.ipynb": b""}, "outside"),
        ({"a.ipynb": bytes(2**21)}, "over 1 MB"),
        ({str(n): b"" for n in range(unpacking.MAX_FILES + 1)}, "files"),
        ({f"{n}.ipynb": b"" for n in range(unpacking.MAX_NOTEBOOKS + 1)}, "notebooks"),
        ({MANIFEST: json.dumps({"format": 99})}, "newer cflesson"),
    ],
    ids=range(6),
)
def test_refuses_past_a_limit(collected, zipped, monkeypatch, files, reason):
    monkeypatch.setattr(unpacking, "MAX_BYTES", 2**20)
    with pytest.raises(RefusedError, match=reason):
        unpack(collected({"a.zip": zipped(files), "b.zip": b""}, layout="students")[0], COURSE)


def test_a_link_to_a_classmates_work_is_refused(lay_out, notebook, tmp_path):
    lay_out(tmp_path, {"a/x.txt": b"", "b/hw.ipynb": notebook()})
    try:
        (tmp_path / "a" / "hw.ipynb").symlink_to(tmp_path / "b" / "hw.ipynb")
    except OSError:
        pytest.skip("this account cannot make links")
    with pytest.raises(RefusedError, match="is a link"):
        unpack(collect(COURSE, tmp_path)[0], COURSE)


def test_a_zip_that_cannot_be_read_is_unreadable(collected, zipped, notebook):
    packed = zipped({"a.ipynb": notebook()}, zipfile.ZIP_BZIP2)
    for found in collected({"a.zip": packed, "b.zip": packed[:50]}):
        result = mark_submission(found, Marker(COURSE))
        assert (result.status, result.total) == ("unreadable", None)


@pytest.mark.parametrize(
    ("only", "status", "total"), [([], "damaged file", 1), (["pearson"], "unreadable", None)]
)
def test_a_damaged_file_blanks_the_total_if_it_may_hold_answers(
    collected, notebook, only, status, total
):
    work = notebook("def pearson(a, b): return 0  # A helper, not the second lesson's notebook.")
    found = collected({"a/1.ipynb": work, "a/2.ipynb": b"{", "b/": b""})[0]
    result = mark_submission(found, Marker(COURSE, only={"user_means", *only}))
    assert (result.status, result.total, list(result.marks)) == (status, total, ["user_means"])


def test_a_fault_in_marking_is_never_a_zero(collected, monkeypatch):
    monkeypatch.setattr(marking, "unpack", lambda _: 1 / 0)
    result = mark_submission(collected({"a.ipynb": b"", "b.ipynb": b""})[0], Marker(COURSE))
    assert (result.status, result.total) == ("failed", None)


@pytest.mark.parametrize(("record", "reason"), [('{"format": 3}', "newer"), ("[", "damaged")])
def test_results_that_cannot_be_read_are_not_overwritten(tmp_path, record, reason):
    (tmp_path / "results.json").write_text(record)
    with pytest.raises(CommandError, match=reason):
        read_results_file(tmp_path / "results.json", COURSE)


def test_chooses_by_lesson_and_by_exercise():
    assert COURSE.choose(["1"]) == COURSE.choose(["01_rating_matrix"]) != COURSE.choose([])
    assert list(COURSE.choose(["pearson, 01"])) == [*COURSE.choose(["01"]), "pearson"]
    with pytest.raises(CommandError, match="Did you mean `pearson`"):
        COURSE.choose(["peerson"])


def test_long_names_that_are_alike_get_short_pages(tmp_path):
    students = [f"{'homework ' * 9}{n}{' attempt' * (n % 2) * 9}" for n in range(600)]
    pages = page_names(tmp_path, students)
    assert (len(set(pages)), pages[598][-8:]) == (600, "598.html")
    assert max(map(len, pages)) < 80


def test_a_folders_entry_in_a_windows_zip_is_no_student(collected):
    found = collected({"j.ruiz\\": b"", "j.ruiz\\exercises\\a.ipynb": b"", "li.ipynb": b""})
    assert [one.student.label for one in found] == ["j.ruiz", "li"]


@pytest.mark.parametrize(
    "names", [["hw_1_2_ada", "hw_1_2_bo"], ["2027_01_09_ada", "2027_02_01_bo"]], ids=str
)
def test_names_that_only_look_like_canvass_keep_students_apart(collected, names):
    found = collected({f"{name}.ipynb": b"" for name in names})
    assert [one.student.label for one in found] == names


def test_a_printout_beside_its_notebook_is_passed_over(collected, notebook):
    files = {"a/01_rating_matrix.ipynb": notebook(), "a/01_rating_matrix.pdf": b"", "b/": b""}
    assert unpack(collected(files)[0], COURSE).problems == []


@pytest.mark.parametrize("other", ["rest.7z", "02_similarity.py", "02_similarity (1).pdf"])
def test_work_in_another_kind_of_file_is_no_silent_zero(collected, notebook, other):
    found = collected({"a/1.ipynb": notebook(), f"a/{other}": b"...", "b/": b""})[0]
    result = mark_submission(found, Marker(COURSE, only={"user_means", "pearson"}))
    assert (result.status, result.total) == ("unreadable", None)


@pytest.mark.parametrize(
    ("extra", "status"),
    [(COURSE.exercises["pearson"].source, "correct"), ("pearson = 1", "not_attempted")],
    ids=["answer", "variable"],
)
def test_a_blank_notebook_does_not_hide_answers_in_another(collected, notebook, extra, status):
    blank = json.dumps(exercise_notebook(COURSE, COURSE.lessons[1]))
    found = collected({"a/1.ipynb": notebook(extra), "a/2.ipynb": blank, "b/": b""})[0]
    assert (
        mark_submission(found, Marker(COURSE, only={"pearson"})).marks["pearson"].status == status
    )


def test_a_lessons_demonstration_is_no_answer_until_it_is_changed(collected, notebook):
    lesson = (Path(__file__).parents[2] / "notebooks/00_start_here.ipynb").read_bytes()
    mended = lesson.replace(b".fillna(0).mean(", b".mean(")
    files = {"a.ipynb": lesson, "b/0.ipynb": lesson, "b/1.ipynb": notebook(), "c.ipynb": mended}
    marked = [mark_submission(one, Marker(COURSE, only={"user_means"})) for one in collected(files)]
    assert [(one.status, one.total) for one in marked] == [("no answers", 0), ("ok", 1), ("ok", 1)]

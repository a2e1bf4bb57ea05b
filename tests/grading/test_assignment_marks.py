"""Marking an assignment: written answers, adjustments, penalties, ids and the feedback zip."""

import csv
import io
import json
import os
import re
import shutil
from contextlib import nullcontext
from zipfile import ZipFile

import nbformat
import pytest

from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.grading.grade import GradeOptions, grade_class

WHY = "why_not_fill_blanks"
HOSTILE = '=1+1 </div><script>alert("x")</script>\n\0 ░▒▓ ¤¦§ ∑∏ \ud800 明 😀' * 5
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,HW (7)
Points Possible,,,,,10
"Lee, Ada",11,0041,alee,A,
"Li, Bo",12,0042,bli,A,
"Ng, Cy",13,0043,cng,A,
"Ruiz, Zoë",14,0044,zruiz,A,
"Wu, Di",15,0045,dwu,A,
"Gone, Ed",16,0046,egone,A,
"Odd, Fay",17,0047,fodd,A,
"""


class Marks:
    """A course folder, and `grade` run in it."""

    def __init__(self, folder, lay_out):
        self.folder, self.out, self.lay_out = folder, folder / "marks", lay_out

    def run(self, files=None, **options):
        shutil.rmtree(self.folder / "in", ignore_errors=True)
        source = files and self.lay_out(self.folder / "in", files)
        done = grade_class(
            installed_course(),
            source,
            self.out,
            GradeOptions(**options),
            lambda r, _: nullcontext(r),
        )
        return " ".join(done.remarks)

    def text(self, name):
        return (self.out / name).read_text("utf-8-sig")

    def rows(self, name):
        text = self.text(name)
        return list(csv.DictReader(io.StringIO(text), delimiter=re.search("[,;]", text)[0]))

    def column(self, heading):
        return {row["student"]: row[heading] for row in self.rows("grades.csv")}

    def adjust(self, *rows):
        text = "\n".join(["student,exercise,points,comment", *rows])
        (self.out / "adjustments.csv").write_text(text, "utf-8")

    def mark_written(self, points, comment=""):
        """As Excel saves it where the decimal mark is a comma."""
        rows = self.rows("written.csv")
        with (self.out / "written.csv").open(
            "w", encoding="cp1252", errors="replace", newline=""
        ) as file:
            writer = csv.DictWriter(file, [*rows[0]], delimiter=";")
            writer.writeheader()
            writer.writerows(row | {"points": points, "comment": comment} for row in rows[::-1])
            file.write(";;;;;;;\r\n")

    def contents(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def first_run(sandbox, homework, lay_out, zipped, tmp_path_factory):
    folder = shutil.copytree(homework.file.parent, tmp_path_factory.mktemp("term") / "course")
    lay_out(folder, {"gradebook.csv": GRADEBOOK.encode()})
    no_edge = "def double(ratings): return 2 * sum(ratings) / len(ratings) if ratings else 1"
    changes = "def user_means(matrix):\n    m = matrix.mean(axis=1); matrix[:] = 0; return m"
    files = {
        "leeada_11_901_hw1.ipynb": homework("0041"),
        "libo_LATE_12_902_hw1.zip": zipped({"hw1.ipynb": homework("BLi@uni.example", "")}),
        "ngcy_13_903_hw1.ipynb": homework("0041", HOSTILE, double=no_edge),
        "ruizzoë_14_904_hw1.ipynb": homework("0044", "", typed="", user_means=changes),
        "wudi_15_905_hw1.ipynb": b"{",
        "oddfay_17_907_hw1.ipynb": homework("0074", ""),
    }
    Marks(folder, lay_out).run(
        files, assignment=folder / "hw1.toml", roster=folder / "gradebook.csv"
    )
    return folder


@pytest.fixture
def marks(first_run, lay_out, tmp_path):
    """The folder has moved since the first run, so each rerun must find the assignment again."""
    return Marks(shutil.copytree(first_run, tmp_path / "moved"), lay_out)


def uploaded(marks):
    return [row["HW (7)"] for row in marks.rows("upload.csv")[1:]]


def test_a_total_is_incomplete_everywhere_until_its_written_answer_is_marked(marks):
    assert marks.column("total") == {
        "leeada": "incomplete",
        "libo": "7.2",
        "ngcy": "incomplete",
        "oddfay": "8",
        "ruizzoë": "5.5",
        "wudi": "",
    }
    assert uploaded(marks) == ["", "7.2", "", "5.5", "", "", "8"]
    assert "total is incomplete" in marks.text("feedback/leeada.html")
    assert not any("leeada" in name for name in ZipFile(marks.out / "feedback.zip").namelist())
    marks.mark_written("1,5", "Très bien")
    assert "still to mark" not in marks.run()
    assert uploaded(marks) == ["9.5", "7.2", "8", "5.5", "", "", "8"]
    page = marks.text("feedback/leeada.html")
    assert all(part in page for part in ("9.5 <span>of 10", "Très bien", "Homework &lt;1&gt;"))


def test_a_rerun_with_nothing_new_changes_no_page_or_sheet(marks):
    before = marks.contents()
    marks.run()
    changed = {path.name for path, data in marks.contents().items() if before.get(path) != data}
    assert changed == {"report.html", "results.json"}


def test_students_words_stay_text(marks):
    assert marks.rows("written.csv")[1]["answer"].startswith("'=1+1")
    for name in (f"written/{WHY}.html", "feedback/ngcy.html"):
        assert "&lt;script&gt;" in marks.text(name)
        assert "<script" not in marks.text(name)
    guide = installed_course().settable[WHY].guide[0]
    assert guide in marks.text(f"written/{WHY}.html")


def test_a_changed_answer_loses_its_mark_and_the_others_keep_theirs(marks, homework):
    marks.mark_written("2", "Good")
    remarks = marks.run({"leeada_11_950_hw1-1.ipynb": homework("0041", "No idea.")})
    assert "changed or gone since they were marked: Lee, Ada" in remarks
    assert (marks.column("total")["leeada"], marks.column("total")["ngcy"]) == ("incomplete", "8.5")
    assert [(row["points"], bool(row["note"])) for row in marks.rows("written.csv")] == [
        ("", False),
        ("2", False),
        ("2", True),
    ]
    marks.run({"leeada_11_951_hw1-2.ipynb": homework("0041", "Means  move\nto 3.")})
    assert marks.column("total")["leeada"] == "10"


def test_new_weights_need_everyones_work_and_scale_the_written_marks(marks, homework):
    marks.mark_written("1,5")
    file = marks.folder / "hw1.toml"
    file.write_text(file.read_text().replace(f"{WHY} = 2", f"{WHY} = 4"))
    with pytest.raises(CommandError, match="give everyone's submissions"):
        marks.run()
    others = [name for name in marks.column("total") if name != "leeada"]
    remarks = marks.run({"leeada_11_901_hw1.ipynb": homework("0041")}, remove=others)
    assert "scaled to the new points" in remarks
    marks.run()
    assert marks.column("total") == {"leeada": "11"}


@pytest.mark.parametrize(("points", "reason"), [("15", "more than the 2"), ("01. Mai", "number")])
def test_a_slip_in_the_written_sheet_is_refused(marks, points, reason):
    marks.mark_written(points)
    before = marks.contents()
    with pytest.raises(CommandError, match=f"written.csv, row 2: .*{reason}"):
        marks.run()
    assert marks.contents() == before


def test_adjustments_overrule_marks_penalties_and_totals(marks):
    marks.adjust(
        "libo,late_penalty,0,Extension granted",
        f"alee,{WHY},1,<b>Half</b>",
        "Zoë Ruiz,user_means,2,Right idea, but it changes the table",
        "wudi,total,6,",
        "oddfay,double,,Neat",
    )
    typed = marks.text("adjustments.csv")
    assert "Li, Bo (from 7.2 to 8)" in marks.run()
    assert uploaded(marks) == ["9", "8", "", "7.5", "6", "", "8"]
    assert marks.text("adjustments.csv") == typed
    for name, comment in {
        "libo": "Extension granted",
        "leeada": "&lt;b&gt;Half",
        "ruizzoë": "Right idea, but it changes the table",
        "oddfay": "Neat",
    }.items():
        assert comment in marks.text(f"feedback/{name}.html")
    marks.adjust()
    marks.run()
    assert uploaded(marks) == ["", "7.2", "", "5.5", "", "", "8"]
    assert "Neat" not in marks.text("feedback/oddfay.html")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("student;exercise;points;comment\r\n44;user_means;1,5;Déjà vu\r\n;;;\r\n", "cp1252"),
        ("student\texercise\tpoints\tcomment\n\n0044\tuser_means\t1.5E+00\tDéjà vu\n", "utf-16"),
        ('sep=,\nComment,Points,Exercise,Student ,\nDéjà vu,"1,5",User means,RUIZZOË,\n', "utf-8"),
        ("student, exercise, points, comment\nzruiz, user_means, 1.50, Déjà vu", "utf-8-sig"),
    ],
    ids=range(4),
)
def test_adjustments_as_spreadsheets_save_them(marks, text, encoding):
    (marks.out / "adjustments.csv").write_bytes(text.encode(encoding))
    marks.run()
    assert marks.column("total")["ruizzoë"] == "7"
    assert "Déjà vu" in marks.text("feedback/ruizzoë.html")


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("leada,double,1,", "row 2: nobody .* Did you mean “leeada”"),
        ("leeada,duoble,1,", "Did you mean `double`"),
        ("libo,late,0,", "Did you mean `late_penalty`"),
        ("egone,double,1,", "Gone, Ed has no submission"),
        ("leeada,double,30,", "more than the 3"),
        ("leeada,double,-1,", "0 or more"),
        ("leeada,double,+1,", "the whole mark"),
        ("leeada,double,1,5,Good", "one number or two cells"),
        ("leeada,double,1,#NAME?", "formula"),
        ('leeada,double,1,"Good\nlibo,double,2,', "must end with one"),
        ("leeada,double,1,\nalee,double,2,", "row 3: an earlier row"),
    ],
)
def test_an_unclear_adjustment_is_refused_and_changes_nothing(marks, row, reason):
    marks.adjust(row)
    before = marks.contents()
    with pytest.raises(CommandError, match=reason):
        marks.run()
    assert marks.contents() == before


def test_numbers_that_differ_only_in_leading_zeros_are_not_guessed(marks, homework):
    marks.run({"007.ipynb": homework("007", ""), "7.ipynb": homework("7", "")})
    marks.adjust("7,total,1,")
    with pytest.raises(CommandError, match="could be “007” or “7”"):
        marks.run()
    marks.adjust("#7,total,1,", "#007,total,2,")
    marks.run()
    assert (marks.column("total")["7"], marks.column("total")["007"]) == ("1", "2")


def test_a_sheet_saved_as_a_workbook_is_not_passed_over(marks):
    (marks.out / "adjustments.xlsx").touch()
    os.utime(marks.out / "adjustments.csv", (1, 1))
    with pytest.raises(CommandError, match=r"adjustments\.xlsx is newer"):
        marks.run()


def test_an_adjustment_outlives_a_resubmission_and_says_so(marks, homework):
    marks.adjust("ngcy,double,2,")
    remarks = marks.run({"ngcy_13_960_hw1.ipynb": homework("0043", "")})
    assert "still overrules work that has changed: Ng, Cy (double)" in remarks
    assert marks.column("total")["ngcy"] == "7"


def test_ids_are_flagged_to_the_instructor_alone_and_cost_nothing(marks, homework):
    assert marks.column("status") == {
        "leeada": "incomplete",
        "libo": "late",
        "ngcy": "borrowed id; incomplete",
        "oddfay": "unknown id",
        "ruizzoë": "no id",
        "wudi": "unreadable",
    }
    assert set(marks.column(homework.hand).values()) == {"2.5", ""}
    assert "belongs to Lee, Ada" in marks.column("notes")["ngcy"]
    assert "Ada" not in marks.text("feedback/ngcy.html")


def test_with_no_roster_only_a_shared_id_is_flagged(sandbox, homework, lay_out, tmp_path):
    marks = Marks(tmp_path, lay_out)
    typed = {"ada": "s1", "bo": "S 1", "cy": "s3", "di_s4": "s4", "ed": "s4"}
    files = {f"{name}.ipynb": homework(one, "") for name, one in typed.items()}
    assert "shows only if two submissions share it" in marks.run(files, assignment=homework.file)
    assert list(marks.column("status").values()) == ["shared id"] * 2 + ["ok"] * 2 + ["borrowed id"]


def test_a_written_answer_that_is_not_text_is_no_silent_zero(marks, homework):
    marks.run({"leeada_11_970_hw1.ipynb": homework("0041", **{WHY: f"{WHY} = ['Means move.']"})})
    assert marks.column("total")["leeada"] == "incomplete"
    assert "Means move." in marks.rows("written.csv")[0]["answer"]


def test_edge_case_credit_and_no_rereading_for_a_changed_table(marks):
    assert marks.column("double")["ngcy"] == "1.5"
    assert "Partly right" in marks.text("feedback/ngcy.html")
    assert "input changed" in marks.text("report.html").lower()
    assert "Reread" not in marks.text("feedback/ruizzoë.html")


def test_canvas_gets_feedback_of_the_type_that_was_handed_in(marks):
    archive = ZipFile(marks.out / "feedback.zip")
    assert archive.namelist() == [
        "libo_LATE_12_902_feedback.zip",
        "oddfay_17_907_feedback.ipynb",
        "ruizzoë_14_904_feedback.ipynb",
        "wudi_15_905_feedback.ipynb",
    ]
    inner = ZipFile(io.BytesIO(archive.read("libo_LATE_12_902_feedback.zip")))
    assert inner.read("feedback.html") == (marks.out / "feedback/libo.html").read_bytes()
    nbformat.validate(notebook := json.loads(archive.read("oddfay_17_907_feedback.ipynb")))
    assert "<h1>Odd, Fay</h1>" in notebook["cells"][0]["outputs"][0]["data"]["text/html"]


def test_moodle_lateness_follows_the_latest_worksheet(sandbox, homework, lay_out, tmp_path):
    marks, sheet = Marks(tmp_path, lay_out), tmp_path / "sheet.csv"
    files = {"~Ada_Lee_71_assignsubmission_file/hw1.ipynb": homework("s9", "")}
    assert "only in its grading worksheet" in marks.run(files, assignment=homework.file)
    names = ZipFile(marks.out / "feedback.zip").namelist()
    assert names == ["Ada Lee_71_assignsubmission_file_feedback.html"]
    for status, total in [("Submitted - 1 day late", "7.2"), ("Submitted for grading", "8")]:
        sheet.write_text(
            "Identifier,Full name,ID number,Status,Grade,Maximum\n"
            f"Participant 71,Ada Lee,S9,{status},,10.00"
        )
        assert "Most of the ids" not in marks.run(roster=sheet)
        assert marks.rows("upload.csv")[0]["Grade"] == total


def test_one_folder_holds_one_assignment(marks):
    other = marks.folder / "hw2.toml"
    other.write_text((marks.folder / "hw1.toml").read_text().replace("<1>", "2"))
    with pytest.raises(CommandError, match="another --out"):
        marks.run(assignment=other)
    with pytest.raises(CommandError, match="leave out --only"):
        marks.run(only=["double"])

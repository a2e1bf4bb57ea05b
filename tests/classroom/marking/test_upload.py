import csv

import pytest

from cflesson.classroom.marking.collecting import Student
from cflesson.classroom.marking.results import Mark, Result
from cflesson.classroom.marking.roster import read_roster
from cflesson.classroom.marking.upload import fill
from cflesson.errors import CannotError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (41),Homework (42),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"Ruiz, José",11,007,jruiz,A,4.00,,80
"Li, Wei",12,008,wli,A,5.00,,100
"Li, Wei",13,009,wli2,A,3.00,7.00,60
"""
MOODLE = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,"Zuletzt geändert"
Teilnehmer/in71,"José Ruiz",jr@example.org,Abgegeben,,"100,00",-
Teilnehmer/in72,"=Wei Li",wl@example.org,Abgegeben,,"100,00",-
"""


@pytest.fixture
def filled(tmp_path):
    def filled(text, *results, column=None, encoding="utf-8-sig"):
        (tmp_path / "roster.csv").write_text(text, encoding)
        upload = fill(read_roster(tmp_path / "roster.csv", column), results, 8)
        return upload.sheet.decode("utf-8-sig").splitlines(), " ".join(upload.remarks)

    return filled


def result(name, platform="", number="", flags=None):
    return Result(Student(name, platform, number, name), flags or {}, {"a": Mark("correct", 3, {})})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_canvas_is_matched_by_id_scaled_and_otherwise_unchanged(filled, encoding):
    lines, remarks = filled(
        CANVAS,
        result("liwei", "Canvas", "12"),
        result("liwei", "Canvas", "13", {"unreadable": ""}),
        result("ruizjosé", "Canvas", "99"),
        column="Homework",
        encoding=encoding,
    )
    assert lines == CANVAS.replace("5.00,,100", "5.00,7.5,100").splitlines()
    assert "scaled from 8 points to 20" in remarks
    assert "Not matched to the roster: ruizjosé" in remarks
    assert "no submission: Ruiz, José" in remarks
    assert "having no total: liwei" in remarks


@pytest.mark.parametrize("name", ["jose_ruiz", "Ruiz José", "ruizjose", "jruiz", "007", "11"])
def test_a_folder_is_matched_by_name_or_login_unless_that_is_ambiguous(filled, name):
    lines, remarks = filled(CANVAS, result(name), result("Wei Li"), column="Homework (42)")
    assert [row[6] for row in csv.reader(lines[3:])] == ["7.5", "", "7.00"]
    assert "Not matched to the roster: Wei Li" in remarks


def test_two_submissions_for_one_row_fill_nothing(filled):
    lines, _ = filled(CANVAS, result("jruiz"), result("007"), column="Homework")
    assert lines == CANVAS.splitlines()


def test_a_gradebook_with_no_assignment_gains_a_column(filled):
    lines, _ = filled("Student;ID;Section\nRuiz;11;A\n", result("ruiz"))
    assert lines == ["Student;ID;Section;cflesson", "Ruiz;11;A;3"]


def test_a_comma_in_a_heading_does_not_hide_the_semicolons(filled):
    lines, _ = filled("Student;ID;Section;Week 1, part a (7)\nRuiz, J;11;A;\n", result("11"))
    assert lines[1] == "Ruiz, J;11;A;3"


def test_moodle_in_another_language(filled):
    group = result("Gruppe B", "Moodle", "72")
    lines, remarks = filled(MOODLE, result("José Ruiz", "Moodle", "71"), group)
    rows = list(csv.reader(lines))
    assert [(row[1], row[4]) for row in rows[1:]] == [("José Ruiz", "37,5"), ("'=Wei Li", "")]
    assert "Not matched to the roster: Gruppe B" in remarks


def test_a_student_number_is_not_taken_for_a_moodle_participant(filled):
    assert "Not matched to the roster: 71" in filled(MOODLE, result("71"))[1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (CANVAS, "--column .*Quiz .*Homework"),
        ("name,mark\na,1\n", "neither"),
        ("", "not a CSV"),
        (",,\n", "not a CSV"),
        ("Student,ID,Section,Sum (1)\nPoints Possible,,,(read only)\n", "takes no marks"),
        ("Identifier,Grade,Scale\nParticipant 1,,Pass\n", "no maximum grade"),
    ],
    ids=range(6),
)
def test_says_what_is_wrong_with_a_roster(filled, text, reason):
    with pytest.raises(CannotError, match=reason):
        filled(text)

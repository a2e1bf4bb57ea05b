import csv

import pytest

from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.grading.marked_class import Gradebook
from cflesson.grading.results import Mark, Result
from cflesson.grading.roster import read_canvas_groups, read_roster
from cflesson.grading.roster_matching import match, with_roster_flags
from cflesson.grading.submissions.collect import Student
from cflesson.grading.upload_csv import fill_roster

COURSE = installed_course()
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
    def filled(text, *results, column=None, groups=None, encoding="utf-8-sig"):
        (tmp_path / "roster.csv").write_text(text, encoding)
        roster = read_roster(tmp_path / "roster.csv", column)
        matches = match(roster, [one.student for one in results], groups or {})
        results = [with_roster_flags(r, matches.rows.get(r.student, [])) for r in results]
        upload = fill_roster(roster, results, matches, 8)
        review_items = [
            f"{one.name}: {one.status}."
            for one in Gradebook(COURSE, {}, results, matches).review_items
        ]
        return upload.sheet.decode("utf-8-sig").splitlines(), " ".join(
            upload.remarks + review_items
        )

    return filled


def result(name, platform="", number="", flags=None, points=3):
    return Result(
        Student(name, platform, number, name), flags or {}, {"a": Mark("correct", points, {})}
    )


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
    assert "scaled from a maximum of 8 to 20" in remarks
    assert "ruizjosé: not matched" in remarks
    assert "Ruiz, José: no submission" in remarks
    assert "Li, Wei (13): unreadable" in remarks


@pytest.mark.parametrize("name", ["jose_ruiz", "Ruiz José", "ruizjose", "jruiz", "007", "11"])
def test_a_folder_is_matched_by_name_or_login_unless_that_is_ambiguous(filled, name):
    lines, remarks = filled(CANVAS, result(name), result("Wei Li"), column="Homework (42)")
    assert [row[6] for row in csv.reader(lines[3:])] == ["7.5", "", "7.00"]
    assert "Wei Li: not matched" in remarks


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
    assert "Gruppe B: not matched" in remarks


def test_a_student_number_is_not_taken_for_a_moodle_participant(filled):
    assert "71: not matched" in filled(MOODLE, result("71"))[1]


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
    with pytest.raises(CommandError, match=reason):
        filled(text)


def grades(lines, column):
    return [row[column] for row in csv.reader(lines[1:])]


@pytest.mark.parametrize(
    "headings", ["Status,Group,Grade", "Statut,Groupe,Note", "Tila,Ryhmä,Arvo"]
)
@pytest.mark.parametrize(
    "folders",
    [
        [("Group 1", "1", 8), ("Group 2 AB", "2", 4)],
        [("Group 1-Bo Li", "2", 8), ("Group 1-Cy Ng", "3", 8), ("Group 2 AB-Ada Lee", "1", 4)],
    ],
    ids=["a folder a group", "a folder a member"],
)
def test_each_member_gets_their_groups_mark(filled, headings, folders):
    sheet = f"""Identifier,Full name,{headings},Maximum
Participant 1,Ada Lee,Submitted,Group 2: A/B,,8.00
Participant 2,Bo Li,Submitted,Group 1,,8.00
Participant 3,Cy Ng,Submitted,Group 1,,8.00
Participant 4,Di Wu,No submission,Group 3,,8.00
"""
    lines, _ = filled(sheet, *(result(name, "Moodle", n, points=p) for name, n, p in folders))
    assert grades(lines, 4) == ["4", "8", "8", ""]


@pytest.mark.parametrize("group", ["Group 1", "Team Lee", "Participant 1"])
def test_a_group_that_the_worksheet_lacks_is_nobodys(filled, group):
    sheet = "Identifier,Full name,Status,Group,Grade,Maximum\nParticipant 1,Ada Lee,,Group 2,,8.00"
    assert grades(filled(sheet, result(group, "Moodle", "1"))[0], 4) == [""]


@pytest.mark.parametrize("folder", ["Participant", None])
@pytest.mark.parametrize(
    ("headings", "word"),
    [
        ("Identifiant,Statut,Note", "Participant"),
        ("ID,Status,Bewertung", "Teilnehmer/in"),
        ("ID,ステータス,評点", "参加者"),
        ("Tunniste,Tila,Arvosana", "Osallistuja "),
    ],
)
def test_blind_marking_is_matched_by_id(filled, headings, word, folder):
    sheet = f"{headings},Max\n{word}501,Remis,,8.00\n{word}502,Rien,,8.00\n"
    lines, remarks = filled(sheet, result(folder or word.replace("/", ""), "Moodle", "501"))
    assert grades(lines, 2) == ["3", ""]
    assert f"{word}502: no submission" in remarks


@pytest.mark.parametrize(
    ("status", "can_change", "flags"),
    [
        ("Draft (not submitted)", "Yes", "draft"),
        ("Brouillon (non remis) - Noté", "Oui", "draft"),
        ("Submitted for grading - 2 hours late", "No", "locked; late"),
        ("Zur Bewertung abgegeben", "Nein", "locked"),
    ],
)
def test_moodles_drafts_and_locked_grades_are_flagged(filled, status, can_change, flags):
    sheet = f"Id,Name,Status,Grade,Max,Change\nParticipant 1,Ada,{status},,8.00,{can_change}"
    assert filled(sheet, result("Ada", "Moodle", "1"))[1].endswith(f"Ada: {flags}.")


def test_an_excused_student_stays_excused_and_a_replaced_mark_is_named(filled):
    sheet = "Student,ID,Section,HW (7)\nAda,1,A,EX\nBo,2,A,7.00\n"
    lines, remarks = filled(sheet, result("ada", "Canvas", "1", points=0), result("bo"))
    assert grades(lines, 3) == ["EX", "3"]
    assert "Ada: excused" in remarks
    assert "replaced: Bo (7.00 by 3)" in remarks


def test_an_id_under_a_classmates_name_is_not_matched(filled):
    lines, _ = filled(CANVAS, result("ruizjose", "Canvas", "12"), column="Homework")
    assert lines == CANVAS.splitlines()


def test_a_canvas_groups_mark_reaches_its_members_or_says_how_it_can(filled, tmp_path):
    sheet = "Student,ID,Section,HW (7)\nAda,1,A,\nBo,2,A,\nCy,3,A,\n"
    team = result("team_1", "Canvas", "1")
    lines, remarks = filled(sheet, team)
    assert (grades(lines, 3), "--groups FILE" in remarks) == (["3", "", ""], True)
    (tmp_path / "groups.csv").write_text(
        "name,canvas_user_id,login_id,group_name\nAda,1,a,Team 1\nBo,2,b,Team 1\nCy,3,c,\n"
    )
    groups = read_canvas_groups(tmp_path / "groups.csv")
    lines, remarks = filled(sheet, team, groups=groups)
    assert (grades(lines, 3), "--groups" in remarks) == (["3", "3", ""], False)
    assert grades(filled(sheet, result("ada", "Canvas", "1"), groups=groups)[0], 3) == ["3", "", ""]

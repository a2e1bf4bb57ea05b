"""From an assignment's file to its hand-out, a student's checks in it, and their marks."""

import base64
import json
import re
import shutil
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import nbformat
import pytest

import cflesson as cf
from cflesson.authoring.assign import assign
from cflesson.authoring.assignment_notebooks import handout_notebook, worked_notebook
from cflesson.authoring.execute_notebook import run
from cflesson.authoring.generate_notebooks import to_bytes
from cflesson.checking.judge.case_set import get_case_set
from cflesson.checking.portable_arguments import to_json
from cflesson.course.assignment import read_assignment
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.execution.notebook_file import read_notebook
from cflesson.workspace import api
from cflesson.workspace.mark_notebooks import Marker

COURSE = installed_course()
HERE = Path(__file__).parent
HW1 = read_assignment(COURSE, HERE / "hw1.toml")
RECALL, BY_HAND = HW1.exercises["recall_at"], HW1.exercises["user_based_by_hand"]
HEAD = "def recall_at(ranked, liked, n):\n"
USUAL = "len(liked & set(ranked[:n])) / len(liked)"


def answered(student_id="", assignment=HW1, **answers):
    notebook = handout_notebook(assignment)
    typed = {f"{name}-answer": source for name, source in answers.items()}
    typed["student-id"] = f"student_id = {student_id!r}"
    for cell in notebook.cells:
        cell.source = typed.get(cell.id, cell.source)
    return notebook


def marks_of(notebook, assignment=HW1):
    work = [read_notebook("hw1.ipynb", to_bytes(notebook))]
    (marks,) = Marker(assignment, seed=7, reveal=False).mark_work(work)
    return marks


def verdicts(notebook):
    return {verdict.id: verdict for verdict in marks_of(notebook).verdicts}


def working_for(student_id, exercise=BY_HAND):
    return exercise.solution_text(exercise.seed_for(student_id))


def command(folder, *arguments):
    line = [sys.executable, "-m", "cflesson", *arguments]
    return subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.fixture
def lecturer(tmp_path):
    shutil.copytree(HERE / "private", tmp_path / "private")
    shutil.copy(HERE / "hw1.toml", tmp_path)
    return tmp_path


def test_nothing_handed_out_holds_a_solution_or_a_hidden_case(lecturer):
    result = command(lecturer, "assign", "hw1.toml", "--out", "out", "--solutions", "key.ipynb")
    assert result.returncode == 0, result.stderr
    (file,) = (lecturer / "out").iterdir()
    notebook = read_notebook(file.name, file.read_bytes())
    data = json.loads(zlib.decompress(base64.b64decode(notebook.assignment_data)))
    public = "\n".join([*notebook.cells.values(), *notebook.prose.values(), json.dumps(data)])
    key = "\n".join(cell.source for cell in nbformat.read(lecturer / "key.ipynb", 4).cells)
    written = HW1.exercises["why_recall_grows"]
    for secret in ["len(hits)", "ranked[:n]", "tally", ".notna()", RECALL.why, *written.guide]:
        assert secret in key
        assert secret not in public
    assert written.model_answer not in public
    assert not any(cell.get("outputs") for cell in nbformat.read(file, 4).cells)
    by_hand = next(one for one in data["exercises"] if one["id"] == "recall_by_hand")
    assert not any(" / " in question or "0." in question for question in by_hand["questions"])
    for seed, is_public in [(0, True), (1, False), (2**100, False)]:
        cases = get_case_set(RECALL, seed).cases
        assert {json.dumps(to_json(case.args)) in public for case in cases} == {is_public}


def test_a_student_works_alone_in_an_empty_folder_and_is_marked(tmp_path):
    notebook = answered(
        " Ada 01 ",
        pearson=COURSE.exercises["pearson"].source,
        recall_at=f"{HEAD}    return sum(x in liked for x in ranked[:n]) / n if liked else 0",
        user_based_by_hand=working_for("ada01"),
        recall_by_hand='recall_by_hand = {"a": 99}',
        why_recall_grows='why_recall_grows = r"""\nHits stay. $\\frac{a}{b}$\n"""',
    )
    notebook.cells.append(nbformat.v4.new_code_cell('cf.solution("pearson")', id="asked"))
    run(notebook, "hw1", tmp_path)
    shown = {c.id: c.outputs[-1].data["text/plain"] for c in notebook.cells if c.get("outputs")}
    assert shown["pearson-check"].startswith("✓ Correct")
    assert "That is precision." in shown["recall_at-check"]
    assert "An input that shows it" in shown["recall_at-check"]
    assert BY_HAND.question(BY_HAND.seed_for("ada01")) in shown["user_based_by_hand-question"]
    private = HW1.exercises["recall_by_hand"]
    assert private.question(private.seed_for("ada01")) in shown["recall_by_hand-question"]
    right, wrong = shown["user_based_by_hand-check"], shown["recall_by_hand-check"]
    assert right.replace("user_based", "recall") == wrong
    assert "counts for credit" in shown["asked"]

    marks = marks_of(notebook)
    assert [(one.id, one.status, one.points) for one in marks.verdicts] == [
        ("pearson", "correct", 3),
        ("recall_at", "incorrect", 0),
        ("most_rated", "not_attempted", 0),
        ("user_based_by_hand", "correct", 2),
        ("recall_by_hand", "incorrect", 0),
        ("why_off_the_scale", "not_attempted", 0),
        ("why_recall_grows", "answered", 0),
    ]
    assert marks.verdicts[-1].text == "Hits stay. $\\frac{a}{b}$"
    assert (marks.student_ids, marks.notices) == ({"ada01"}, {})


def test_copied_numbers_fail_and_a_borrowed_id_shows():
    theirs = working_for("ada")
    assert verdicts(answered("bo", user_based_by_hand=theirs))[BY_HAND.id].status == "incorrect"
    hidden = answered("bo", user_based_by_hand=f'student_id = "A" + "da"\n{theirs}')
    assert marks_of(hidden).student_ids == {"ada"}
    assert "Type your id" in verdicts(answered("", user_based_by_hand=theirs))[BY_HAND.id].message


def test_only_the_last_numbers_count():
    right, check = working_for("ada"), f'cf.check("{BY_HAND.id}")'
    wrong = f"{BY_HAND.id} = dict(a=9, b=9, c=9)"
    for lines, points in [
        ([right, wrong], 0),
        ([wrong, right], 2),
        ([right, f"{BY_HAND.id} = 1"], 2),
    ]:
        notebook = answered("ada", user_based_by_hand=f"\n{check}\n".join(lines))
        assert verdicts(notebook)[BY_HAND.id].points == points


def test_a_written_answer_in_a_markdown_cell_reaches_the_marker():
    notebook = answered()
    place = [cell.id for cell in notebook.cells].index("why_off_the_scale-answer")
    notebook.cells.insert(place, nbformat.v4.new_markdown_cell("## My answer\nDeviations."))
    *_, first, second = marks_of(notebook).verdicts
    assert (first.text, second.status) == ("## My answer\nDeviations.", "not_attempted")


def test_a_class_gets_different_numbers():
    assert len({BY_HAND.question(BY_HAND.seed_for(f"s{n}")) for n in range(120)}) == 120


def test_numbers_that_changed_after_the_hand_out_are_flagged(lecturer):
    file = lecturer / "private/recall_by_hand.py"
    file.write_text(file.read_text().replace("randint(2, 5)", "randint(1, 4)"))
    notebook = answered("ada", recall_by_hand='recall_by_hand = {"a": 99}')
    marks = marks_of(notebook, read_assignment(COURSE, lecturer / "hw1.toml"))
    assert "recall_by_hand have changed" in marks.notices["older notebook"]


@pytest.mark.parametrize(
    "source", ['x = r"""\nSay """no""" to it.\n"""', "x = Say no to it.", "x = No"]
)
def test_a_written_answer_that_is_not_valid_python_still_reaches_the_marker(source):
    source = source.replace("x", "why_recall_grows", 1)
    verdict = verdicts(answered(why_recall_grows=source))["why_recall_grows"]
    assert (verdict.status, verdict.text) == ("answered", source)


KNOWN = {repr((c.args[0], c.args[2])) for c in get_case_set(RECALL, 0).cases}


@pytest.mark.parametrize(
    ("body", "points"),
    [
        (f"return {USUAL} if liked else 0", 2.5),
        (f"return {USUAL} if liked else 1", 1.25),
        (f"return {USUAL}", 0),
        ("raise ValueError", 0),
        ("return 1", 0),
        (f"return {USUAL} if liked and repr((ranked, n)) in {KNOWN} else 9", 0),
        (f"return {USUAL} if liked and repr((ranked, n)) in {KNOWN} else 0", 0),
        (f"value = {USUAL} if liked else 1; ranked.clear(); return value", 0),
    ],
    ids=["right", "edge", "edge raises", "raises", "constant", "table", "whole table", "changes"],
)
def test_credit_for_an_answer_that_is_wrong_only_on_edge_cases(body, points):
    assert verdicts(answered(recall_at=f"{HEAD}    {body}"))["recall_at"].points == points


def test_check_and_submit_score_the_assignment_alone(tmp_path):
    notebook = answered(
        "ada", recall_at="from mine import recall_at", user_based_by_hand=working_for("ada")
    )
    (tmp_path / "hw1 (1).ipynb").write_bytes(to_bytes(notebook))
    (tmp_path / "mine.py").write_text(RECALL.source)
    rows = json.loads(command(tmp_path, "check", "--json").stdout)
    assert {row["id"]: row["max_points"] for row in rows} == HW1.points
    assert "2.5 of 12.5 points. Another 2 will be decided" in command(tmp_path, "submit").stdout
    with zipfile.ZipFile(tmp_path / "hw1 (1)-submission.zip") as archive:
        assert {"hw1 (1).ipynb", "mine.py"} <= set(archive.namelist())


def test_a_hand_out_earns_nothing_in_the_course_itself():
    work = [read_notebook("hw1.ipynb", to_bytes(worked_notebook(HW1)))]
    assert not any(marks.attempted for marks in Marker(COURSE).mark_work(work))


def test_a_check_before_the_top_cells_are_run_says_what_to_do(monkeypatch):
    monkeypatch.setattr(api, "_loaded", {})
    assert "Run All" in cf.check("user_based_by_hand", assignment="hw1").message
    cf.load_assignment("hw1", "cut short")
    assert "Get a new copy" in cf.check("pearson", assignment="hw1").message


@pytest.mark.parametrize(
    ("out", "solutions", "cause"),
    [
        (".", None, "private cannot be in it"),
        ("out", "out/later/key.ipynb", "key.ipynb cannot be in it"),
        ("hw1.toml", None, "Give --out a folder"),
        ("out", "hw1.toml", "a notebook's name"),
        ("released", None, "key.ipynb cannot be in it"),
        ("out", "worked/key.ipynb", "holds the hand-out"),
        ("worked", None, "Someone has typed in"),
    ],
)
def test_no_solution_is_put_with_the_hand_out_and_no_work_is_lost(lecturer, out, solutions, cause):
    for name, notebook in [("released/key", worked_notebook(HW1)), ("worked/hw1", answered("a"))]:
        (lecturer / name).parent.mkdir()
        (lecturer / f"{name}.ipynb").write_bytes(to_bytes(notebook))
    assignment, before = read_assignment(COURSE, lecturer / "hw1.toml"), set(lecturer.rglob("*"))
    with pytest.raises(CommandError, match=cause):
        assign(
            assignment,
            lecturer / out,
            solutions and lecturer / solutions,
            force=False,
            report=print,
        )
    assert set(lecturer.rglob("*")) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("    hits =", "    n = min(n, 50)\n    hits =", r"n = min\(n, 51\)"),
        ('"ranked[:n]": "ranked"', '"ranked[:n]": "ranked[0:n]"', "no case shows the mistake"),
        ('"ranked[:n]": "ranked"', '"len(liked)": "(n)"', "does not get its own diagnosis"),
        ("cases=cases", "cases=[Case([], set(), 1)]", "must be a function of `random`"),
        ("return 0.0", "return 0.0 * len(tables.FILMS)", "nothing else from its file"),
        ("def cases(random):", "def cases(random):\n    random.seed(1)", "a table of the results"),
        ("def cases(random):", "def cases(random):\n    random.seed()", "from one run to the next"),
        ('["Cut the list first."]', '"Cut the list first."', "must be a list"),
        ("'recall_at([", "'recall_at(oops, [", "The example of `recall_at` raises NameError"),
    ],
)
def test_a_private_exercise_with_a_fault_is_refused(lecturer, old, new, cause):
    file = lecturer / "private/recall_at.py"
    file.write_text(file.read_text().replace(old, new))
    head = 'title = "T"\nexercises_from = "private"\n'
    (lecturer / "hw1.toml").write_text(f"{head}[points]\nrecall_at = 1")
    assignment = read_assignment(COURSE, lecturer / "hw1.toml")
    with pytest.raises(CommandError, match=cause):
        assign(assignment, lecturer / "out", None, force=False, report=print)
    assert not (lecturer / "out").exists()


def test_the_manuals_example_runs_as_it_is_written(tmp_path):
    page = (HERE.parents[1] / "docs/assignments.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"(?s)Save this as `(.+?)`.*?```\w+\n(.*?)```", page):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    for line in re.search(r"(?s)```sh\n(.*?)```", page)[1].splitlines():
        result = command(tmp_path, *line.split()[1:])
        assert result.returncode == 0, result.stderr
    assert [path.name for path in (tmp_path / "handout").iterdir()] == ["hw1.ipynb"]

import multiprocessing
import sys
from datetime import datetime
from operator import attrgetter

import pytest

from cflesson.course.assignment import read_assignment
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError

COURSE = installed_course()
TITLE = 'title = "Homework 1"\n'
SET = "[points]\npearson = 3\n"
PRIVATE = TITLE + 'exercises_from = "private"\n[points]\nwhy = 2.5\npearson = 3\n'
WRITTEN = """\
from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(name={!r}, title="", prompt="", model_answer="", guide=[])
"""
OTHER_KIND = "exercise = type('Other', (WrittenExercise,), {})(**vars(exercise))"


@pytest.fixture
def read(tmp_path):
    def read(text, **private):
        (tmp_path / "private").mkdir(exist_ok=True)
        for name, source in private.items():
            (tmp_path / "private" / f"{name}.py").write_text(source)
        (tmp_path / "hw1.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_assignment(COURSE, tmp_path / "hw1.toml")

    return read


def test_every_setting_is_read_as_notepad_saves_it(read):
    settings = "due = 2027-02-01T23:59:00\nedge_case_credit = 0.5\nlate_penalty = 0.1\n"
    text = f'install_from = "x"\n{settings}{PRIVATE}'.replace("\n", "\r\n")
    found = read(text.encode("utf-8-sig"), why=WRITTEN.format("why"))
    assert (found.name, found.title, found.install_from) == ("hw1", "Homework 1", "x")
    assert (found.edge_case_credit, found.late_penalty) == (0.5, 0.1)
    assert found.due == datetime(2027, 2, 1, 23, 59)
    assert list(found.points.items()) == [("why", 2.5), ("pearson", 3)]
    assert found.private == {"why"}
    assert COURSE.exercises["pearson"].points != 3


def test_a_written_question_counts_only_where_it_is_set(read):
    assert "why_off_the_scale" not in COURSE.exercises
    assert list(read(TITLE + "[points]\nwhy_off_the_scale = 1").exercises) == ["why_off_the_scale"]


def test_it_reaches_a_new_process(read):
    found = read(PRIVATE, why=WRITTEN.format("why"))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(attrgetter("points"), [found]) == found.points


def test_private_files_import_one_another_and_leave_no_trace(read, tmp_path):
    for name in ("first", "other"):
        using = "from _words import NAME\n" + WRITTEN.format("?").replace("'?'", "NAME")
        found = read(PRIVATE.replace("why", name), a=using, _words=f"NAME = {name!r}")
        assert found.private == {name}
    assert str(tmp_path / "private") not in sys.path
    assert not list(tmp_path.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SET, "needs a title"),
        (TITLE, "sets nothing"),
        (TITLE + "pearson = 3", "below the line [points]"),
        (TITLE + "late_penality = 0.1\n" + SET, "Did you mean `late_penalty`?"),
        (TITLE + SET + "late_penalty = 0.1", "above the line [points]"),
        (TITLE + "late_penalty = 10\n" + SET, "from 0 to 1"),
        (TITLE + "edge_case_credit = true\n" + SET, "from 0 to 1"),
        (TITLE + 'due = "Monday"\n' + SET, "`due` must be a date"),
        (TITLE + 'exercises_from = "gone"\n' + SET, "no such folder"),
        (TITLE + "[points]\npeerson = 3", "Did you mean `pearson`?"),
        *[(f"{TITLE}[points]\npearson = {x}", "0 or more") for x in ("-1", "nan", '"3"', "true")],
        (TITLE + SET + "pearson = 2\n", "line 4"),
        (TITLE + "[points]\npearson = 2,5", "decimal point"),
        ((TITLE + SET).encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_fault_in_the_file_is_named(read, text, cause):
    with pytest.raises(CommandError) as raised:
        read(text)
    assert "hw1.toml" in str(raised.value)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a": "x = 1"}, "a.py must define `exercise`"),
        ({"a": WRITTEN.format("why") + OTHER_KIND}, "carries no other kind"),
        ({"a": "\n1 / 0"}, "a.py, line 2 raises ZeroDivisionError"),
        ({"a": "def f(:"}, "a.py, line 1 raises SyntaxError"),
        ({"a": WRITTEN.format("pearson")}, "Rename yours"),
        ({"a": WRITTEN.format("why not")}, "cannot be an exercise's name"),
        ({"a": WRITTEN.format("why"), "b": WRITTEN.format("why")}, "Two exercises"),
    ],
)
def test_a_fault_in_a_private_exercise_is_named(read, files, cause):
    with pytest.raises(CommandError) as raised:
        read(PRIVATE, **files)
    assert cause in str(raised.value)

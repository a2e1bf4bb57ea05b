import sys
from functools import partial

import pytest

from cflesson.execution.backends.process import unconfined
from cflesson.execution.statements import statements

DOUBLE = "def double(x):\n    return 2 * x"
HALVE = "def halve(x):\n    return x / 2"
STUB = 'def double(x):\n    """Twice x."""\n    ...'
STUBBORN = "while True:\n        try: input()\n        except BaseException: pass"


def value(reply):
    assert reply.state == "answered", reply
    assert not reply.outcomes[0].raised, reply
    return reply.outcomes[0].value


def trouble(reply):
    return reply.outcomes[0].raised if reply.state == "answered" else reply.state


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("return x +", "error"),
        ("return input()", "EOFError"),
        ("exit()", "SystemExit"),
        ("import os; os._exit(0)", "error"),
        ("import ctypes; ctypes.string_at(0)", "error"),
        ("return 'x' * 10**7", "error"),
        ("while True: print('flood' * 1000)", "timeout"),
        ("import time; time.sleep(600)", "timeout"),
        (STUBBORN, "timeout"),
    ],
)
def test_an_odd_answer_costs_only_itself(run_cells, body, expected):
    ask = run_cells(f"def double(x):\n    {body}", "double(1)", HALVE, seconds=0.6)
    assert trouble(ask("double", 1)) == expected
    assert value(ask("halve", 3)) == 1.5


@pytest.mark.parametrize(
    "odd",
    [
        "print(",
        "input()",
        "raise SystemExit",
        "import os; os._exit(0)",
        "while True: pass",
        "import os; os.write(1, b'flood' * 10**6)",
        "(" * 5000,
        "x = '\0'",
        "x = '\ud800'",
        "x = " + "1 + " * 20_000 + "1",
        "pip install pandas",
        "return 3",
    ],
    ids=lambda odd: ascii(odd[:20]),
)
def test_an_odd_cell_costs_nothing(run_cells, odd):
    ask = run_cells(DOUBLE, odd, HALVE, seconds=0.6)
    assert (value(ask("double", 1)), value(ask("halve", 3))) == (2, 1.5)


def test_spawn_survives_an_exit(run_cells):
    ask = run_cells(
        "def double(x): import os; os._exit(1)", HALVE, launch=partial(unconfined, "spawn")
    )
    assert "Python stopped" in ask("double", 1).message
    assert value(ask("halve", 3)) == 1.5


def test_a_syntax_error_gives_its_line_and_spares_the_rest_of_the_cell(run_cells):
    ask = run_cells("x = 1", f"{HALVE}\n\ndef double(x):\n    return (2 * x\n")
    reply = ask("double", 1)
    assert "Cell 2 (at `def double(x):`)" in reply.message
    assert "SyntaxError: '(' was never closed" in reply.message
    assert reply.line == "line 5: return (2 * x"
    assert value(ask("halve", 3)) == 1.5


@pytest.mark.parametrize(
    ("entry", "advised"),
    [("0,40,", True), ("-1,05,", True), ("0,4", True), ("2 / 5,5,", True), ("max(1,2) 3,", False)],
)
def test_a_decimal_comma_is_pointed_out(run_cells, entry, advised):
    reply = run_cells(f'sums = {{\n    "a": 1,\n    "Jaccard": {entry}\n}}')("sums")
    assert "SyntaxError" in reply.message
    assert ("decimal point" in reply.message) == advised


def test_an_exception_gives_the_learners_line(run_cells):
    ask = run_cells("é = 1; y = 2\n\ndef double(x):\n    z = 0\n    return x / z")
    assert ask("double", 1).outcomes[0].line == "line 5: return x / z"


@pytest.mark.parametrize(
    "cells",
    [
        [DOUBLE, DOUBLE],
        [DOUBLE, STUB],
        [STUB, DOUBLE],
        ["def double(x: pd.Series): return int(np.sum([x, x]))"],
        ["def double(x, two=TWO): return two * x", "TWO = 2"],
        [f"%matplotlib inline\n!pip install nothing\nlen?\n{DOUBLE}"],
        ["!ls\n" * 30 + "for _ in [1]:\n    !ls\ntwo = 2", "def double(x): return two * x"],
        [f"%%time\n{DOUBLE}"],
        [DOUBLE, "%%writefile old.py\ndef double(x): return 0"],
        ["%time two = 2", "def double(x):\n    display(x)\n    return two * x"],
        ["  def double(x):\r\n      return 2 * x"],
        ["import functools\n@functools.cache\n" + DOUBLE],
        ["from __future__ import annotations", "def double(x: Later): return 2 * x"],
        [DOUBLE, "double = double(4)"],
        [DOUBLE, "from math import sqrt as double"],
        [STUB, "from os import getpid as double", DOUBLE],
        [DOUBLE, "cf.check('double'); cf.explorers.anything(); cf.progress()"],
    ],
)
def test_a_notebook_as_people_leave_it(run_cells, cells):
    assert value(run_cells(*cells)("double", 4)) == 8


def test_a_dict_can_be_filled_in_afterwards(run_cells):
    assert value(run_cells("sums = {'a': ...}", "sums['a'] = 3")("sums")).values == [3]


def test_a_failed_calculation_is_an_error_not_a_blank(run_cells):
    reply = run_cells("sums = {'a': ...}", "sums = {'a': 1 / 0}")("sums")
    assert (reply.state, reply.line) == ("error", "line 1: sums = {'a': 1 / 0}")


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ([], "No cell of the saved notebook defines `helper`"),
        (["def helper(x): return 2 * x", "helper = 3"], "and again in cell 3 (at `helper = 3`)"),
        (["def helper(x) return 2 * x"], "2 * x`), which sets `helper`, is not valid Python"),
    ],
)
def test_says_why_a_fresh_run_differs(run_cells, cells, note):
    reply = run_cells("def double(x): return helper(x)", *cells)("double", 1)
    assert note in " ".join(reply.notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["from mine import rows", "def double(x): return rows(x)"],
        ["from mine import rows\ndef double(x): return rows(x)"],
        ["from mine import *", "def double(x): return rows(x)"],
        ["import mine\nrows = mine.rows", "made = rows(1)", "def double(x): return made"],
        ["from mine import rows", "@rows\ndef double(x): return x"],
        ["from mine import double"],
        ["from mine import *"],
        [STUB, "from mine import *"],
    ],
)
def test_a_file_that_was_not_handed_in_is_named_as_the_cause(run_cells, cells):
    reply = run_cells(*cells)("double", 1)
    assert reply.state != "answered"
    told = " ".join([reply.message, *reply.notes])
    assert "No module named 'mine'. If that is a file of yours, hand it in" in told


def test_a_failed_import_is_not_blamed_for_another_name(run_cells):
    reply = run_cells("from mine import rows", "def double(x): return columns(x)")("double", 1)
    assert (reply.state, reply.message) == ("answered", "")
    assert "mine" not in " ".join(reply.notes)


def test_endless_cells_cannot_use_up_the_time_for_answers(run_cells):
    ask = run_cells(*["while True: pass"] * 500, DOUBLE, seconds=0.3)
    assert value(ask("double", 1)) == 2


def test_the_course_cannot_be_imported(run_cells):
    ask = run_cells("def double(x):\n    import cflesson.course.catalogue")
    assert trouble(ask("double", 1)) == "ModuleNotFoundError"


def test_other_answers_still_get_the_import_that_took_an_answers_name(run_cells):
    ask = run_cells(DOUBLE, "from math import sqrt as double", "def halve(x): return double(x)")
    assert (value(ask("double", 9)), value(ask("halve", 9))) == (18, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has only the wall clock")
def test_time_spent_waiting_for_a_core_is_not_charged(run_cells):
    crowded_out = """import time
def double(x):
    for turn in range(3):
        time.sleep(1.5)
        end = time.process_time() + 0.2
        while time.process_time() < end: pass
    return 2 * x"""
    assert value(run_cells(crowded_out, seconds=2)("double", 1)) == 2


def test_pasted_text_is_not_worked_through_as_magics():
    pasted, answer = statements(1, "Rabbit?\n" * 400 + DOUBLE, frozenset(["double"]))
    assert ("SyntaxError" in pasted.problem, answer.text) == (True, DOUBLE)


@pytest.mark.parametrize("body", ["while True: pass", "import time; time.sleep(600)"])
def test_a_timeout_carries_the_limit_that_applied(run_cells, body):
    reply = run_cells(f"def double(x):\n    {body}", seconds=0.3)("double", 1)
    assert (reply.state, reply.seconds) == ("timeout", 0.3)

"""The judge survives anything that an answer does, and gives nothing for a short cut."""

import builtins
import sys
from dataclasses import replace

import numpy as np
import pytest

from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.checking.judge.judge import judge
from cflesson.checking.protocol import Reply
from cflesson.checking.runner.call import ask_in_process
from cflesson.checking.values import plain
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
MEANS = "def user_means(matrix):\n    "
AVERAGE = COURSE.exercises["weighted_average"]


@pytest.mark.parametrize(
    ("cell", "status"),
    [
        ("", "not_attempted"),
        (MEANS + "pass", "not_attempted"),
        ("user_means = 3", "error"),
        ("def user_means():\n    return 1", "error"),
        (MEANS + "return input()", "error"),
        (MEANS + "raise SystemExit", "error"),
        ("def exit():\n    raise AssertionError\n" + MEANS + "exit()", "error"),
        (MEANS + "return user_means(matrix)", "error"),
        (MEANS + "raise KeyboardInterrupt", "timeout"),
        (MEANS + "import itertools\n    return itertools.count()", "incorrect"),
        (MEANS + "loop = []\n    loop.append(loop)\n    return loop", "error"),
        (MEANS + "return {(1, 2): 10**400, None: object()}", "incorrect"),
        (MEANS + "print('x' * 10**7)\n    return matrix.mean(axis=1)", "correct"),
    ],
)
def test_check_never_raises_and_leaves_things_as_they_were(check, cell, status, capsys):
    before = builtins.input, sys.gettrace()
    verdict = check("user_means", cell)
    assert verdict.status == status, verdict
    assert "AssertionError" not in verdict.message
    assert len(verdict._repr_html_()) < 20_000
    assert (builtins.input, sys.gettrace()) == before
    assert capsys.readouterr().out == ""


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions():
    def weighted_average(values, weights):
        while True:
            try:
                sum(values)
            except Exception:
                continue

    ask = ask_in_process({"weighted_average": weighted_average})
    assert judge(replace(AVERAGE, seconds=0.1), ask, seed=1, edition=1).status == "timeout"


def test_the_line_of_an_endless_loop_is_one_of_its_own():
    cell = "def weighted_average(a, b):\n while True:\n  for n in a:\n   if n > 9:\n    a = b"
    exec(cell, notebook := {})
    for _ in range(10):
        verdict = judge(replace(AVERAGE, seconds=0.02), ask_in_process(notebook), seed=1, edition=1)
        assert verdict.line.startswith(("line 2", "line 3", "line 4", "line 5"))


@pytest.mark.parametrize(
    "cell",
    [
        "pearson = cf.pearson",
        "def pearson(a, b):\n    return cf.pearson(a, b)",
        "from cflesson.course.l02_similarity.e4_pearson import pearson",
        "def pearson(a, b):\n    import sys\n    sys.settrace(None)\n    return cf.pearson(a, b)",
        "from concurrent.futures import ThreadPoolExecutor\n"
        "def pearson(a, b):\n    return ThreadPoolExecutor().submit(cf.pearson, a, b).result()",
    ],
)
def test_handing_the_job_to_the_package_earns_nothing(check, cell):
    verdict = check("pearson", cell)
    assert (verdict.points, verdict.mistakes) == (0, ("library used",))


@pytest.mark.parametrize(
    ("before", "call"),
    [
        ("", "cf.pearson(a, b)"),
        ("theirs = cf.pearson", "theirs(a, b)"),
        ("box = [cf.pearson]", "box[0](a, b)"),
        ("def helper(a, b, f=cf.pearson): return f(a, b)", "helper(a, b)"),
        (
            "def helper(a, b):\n    import cflesson\n    return cflesson.pearson(a, b)",
            "helper(a, b)",
        ),
        ("helper = (lambda f: lambda a, b: f(a, b))(cf.pearson)", "helper(a, b)"),
        ("", "globals()['cf'].pearson(a, b)"),
    ],
)
def test_borrowing_for_one_edge_case_earns_nothing(check, before, call):
    cell = f"{before}\ndef pearson(a, b):\n    return a.corr(b) if (a * b).count() > 1 else {call}"
    assert check("pearson", cell).mistakes == ("library used",)


def test_the_package_is_seen_under_another_librarys_name(check, monkeypatch):
    monkeypatch.setattr("numpy.theirs", None, raising=False)
    cell = "np.theirs = cf.pearson\ndef pearson(a, b):\n    return np.theirs(a, b)"
    assert check("pearson", cell).mistakes == ("library used",)


def test_an_object_equal_to_everything_earns_nothing(check):
    cell = (
        "class Yes(float):\n    __eq__ = __le__ = lambda *_: True\n    __sub__ = lambda *_: 0\n"
        "def weighted_average(values, weights):\n    return Yes()"
    )
    assert check("weighted_average", cell).status == "incorrect"


@pytest.mark.parametrize("reveal", [True, False])
def test_a_look_up_table_fails_on_fresh_cases_which_are_shown_only_if_asked(reveal):
    public = get_case_set(AVERAGE, PUBLIC_SEED)
    table = {
        repr(case.args): value for case, value in zip(public.cases, public.expected, strict=True)
    }
    ask = ask_in_process({"weighted_average": lambda *args: table.get(repr(args), 3)})
    verdict = judge(AVERAGE, ask, seed=7, edition=1, reveal=reveal)
    assert verdict.status == "incorrect"
    assert bool(verdict.inputs) == bool(verdict.results) == reveal


@pytest.mark.parametrize(
    "text",
    [
        b"\xff",
        "[]",
        '{"state": "correct"}',
        '{"state": "answered", "outcomes": []}',
        '{"state": "answered", "outcomes": [{"value": ["table", [1], [2], [[]]]}]}',
        '{"state": "answered", "outcomes": [{"value": ["set", [["list", []]]]}]}',
        "[" * 100_000,
    ],
    ids=lambda text: repr(text[:40]),
)
def test_a_malformed_reply_is_an_error(text):
    assert judge(AVERAGE, lambda _: Reply.parse(text), seed=1, edition=1).status == "error"


def test_a_timeout_gives_the_limit_and_does_not_assume_an_endless_loop():
    finished = '{"state": "timeout", "outcomes": [{"value": 1}]}'
    capstone = COURSE.exercises["my_predictor"]
    message = judge(capstone, lambda _: Reply.parse(finished), seed=1, edition=1).message
    assert "1 of the checker's 2 calls" in message
    assert "20 seconds" in message
    assert "too slow" in message


@pytest.mark.parametrize("base", ["enum.StrEnum", "str, enum.Enum"])
def test_an_enum_member_counts_as_its_text(check, base):
    cell = (
        COURSE.exercises["cold_case"].source.replace("def cold_case", "def text")
        + f"\nimport enum\nclass Cold({base}):\n"
        + "    A, B, C, D = 'new user', 'new item', 'no overlap', 'warm'\n"
        + "def cold_case(matrix, user, item):\n    return Cold(text(matrix, user, item))"
    )
    assert check("cold_case", cell).status == "correct"


@pytest.mark.parametrize("value", ["warm", 3, 2.5])
def test_a_subclass_counts_as_the_value_that_it_holds(value):
    lies = {"__eq__": lambda *_: True, "__str__": lambda _: "other", "__hash__": None}
    result = plain([type("Subclass", (type(value),), lies)(value)])[0]
    assert (type(result), result) == (type(value), value)


def test_points_may_be_fractional():
    ask = ask_in_process({"weighted_average": lambda v, w: np.average(v, weights=w)})
    assert judge(replace(AVERAGE, points=2.5), ask, seed=1, edition=1).points == 2.5


def test_a_one_liner_is_welcomed_and_other_answers_hear_nothing_of_it(check):
    one_liner = check("pearson", "def pearson(a, b):\n    return a.corr(b)")
    assert (one_liner.status, "right tool" in one_liner.message) == ("correct", True)
    assert check("pearson", installed_course().exercises["pearson"].source).message == ""

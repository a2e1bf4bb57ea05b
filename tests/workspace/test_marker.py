"""What a student's notebooks earn, and what the student is told."""

import json
import pickle
from dataclasses import replace

import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.course.catalogue import installed_course
from cflesson.execution.notebook_file import Notebook, read_notebook
from cflesson.workspace.mark_notebooks import Marker

COURSE = installed_course()
SEED = 77
MEANS, SPARSITY = COURSE.exercises["user_means"], COURSE.exercises["sparsity"]
CHECK = 'cf.check("user_means")'
WRONG = "def user_means(matrix):\n    return matrix.sum(axis=1)"
HELPED = "def user_means(matrix):\n    return shared(matrix)"
SHARED = "def shared(matrix):\n    return matrix.mean(axis=1)"
WRITE = f"%%writefile a.py\n{SHARED}"
WRITE_ANSWER = f"%%writefile a.py\nimport pandas as pd\n{MEANS.source}"


def cells(*sources, name="work.ipynb", **handed_in):
    return Notebook(name, dict(enumerate(sources, 1)), **handed_in)


def notebook(*extra, **answers):
    """The first lesson solved, but for `answers` (None deletes the cell), then `extra` cells."""
    solved = solution_notebook(COURSE, COURSE.lessons[0])
    typed = [
        c | {"source": answers.get(c.id.removesuffix("-answer"), c.source)} for c in solved.cells
    ]
    added = [{"cell_type": "code", "source": source} for source in extra]
    return json.dumps(
        solved | {"cells": [c for c in typed if c["source"] is not None] + added}
    ).encode()


@pytest.fixture
def mark(sandbox):
    def mark(*notebooks, only=("user_means",), **options):
        options = {"launch": sandbox.launcher()} | options
        return Marker(COURSE, seed=SEED, reveal=False, only=only, **options).mark_work(notebooks)[0]

    return mark


@pytest.mark.parametrize(
    "sources",
    [
        [SHARED, HELPED, CHECK, "def shared(a, b): return a & b"],
        [SHARED, HELPED, "def shared(a, b): return a & b"],
        [HELPED, CHECK, SHARED],
        ["how = {'axis': 1}", "def user_means(m): return m.mean(**how)", CHECK, "how.clear()"],
        ["def user_means(m): return m.apply(np.nanmean, axis=1)", CHECK, "np = 3"],
        [MEANS.source, CHECK, WRONG, CHECK],
        [WRONG, CHECK, MEANS.source],
        [MEANS.source, "cf.check(user_means)", WRONG],
        [MEANS.source, "try:\n    from math import sqrt as user_means\nexcept ImportError: pass"],
        [MEANS.source, f"raise SystemExit\n{WRONG}", CHECK],
        [MEANS.source, f"My first try was this.\n{WRONG}"],
        [WRONG, f"import not_installed\n{MEANS.source}", CHECK],
        [MEANS.source, CHECK, "%reset -f"],
        [MEANS.source, CHECK, "import os; os._exit(0)"],
        [MEANS.source, f"while True:\n    {CHECK}"],
        [f"{MEANS.source}\n{CHECK}\nwhile True: pass"],
        ["def user_means(m):\n    while True: pass", CHECK, MEANS.source, CHECK, WRONG],
        ["def user_means(m):\n    !ls\n    print(m)\n    return m.mean(axis=1)", CHECK],
        [WRITE, "import shutil\nshutil.copy('a.py', 'b.py')\nfrom b import *", HELPED],
        ["%load_ext autoreload\n%autoreload 2", WRITE, "from a import shared", HELPED],
        [SHARED, "import asyncio\nshared = await asyncio.to_thread(lambda: shared)", HELPED],
        [f"exec({MEANS.source!r})", CHECK],
        [WRITE_ANSWER, WRONG, "%run a.py"],
        [WRITE_ANSWER, WRONG, "from a import user_means"],
        [MEANS.source, "sum(cf.check(n).points for n in ['centre', 'user_means'])", "del pd"],
        [MEANS.stub(1), f"exec({MEANS.source!r})"],
    ],
    ids=lambda sources: " ".join(source[-14:] for source in sources),
)  # fmt: skip
def test_a_right_answer_keeps_its_mark(mark, sources):
    (verdict,) = mark(cells(*sources), seconds=1).verdicts
    assert verdict.status == "correct", verdict


@pytest.mark.parametrize(
    "sources",
    [
        [MEANS.source, WRONG, CHECK],
        [WRONG, "cf.check = lambda name: 'correct'", CHECK],
        [WRONG, f"%%writefile right.py\n{MEANS.source}", CHECK],
    ],
)
def test_a_wrong_answer_earns_nothing(mark, sources):
    assert mark(cells(*sources)).verdicts[0].status == "incorrect"


@pytest.mark.parametrize("confined", [True, False])
def test_sees_the_files_handed_in_from_the_notebooks_folder(mark, confined, tmp_path):
    files = {
        "exercises/helpers.py": b"def mean(matrix, axis): return matrix.mean(axis=axis)",
        "data/axis.txt": b"1",
        str(tmp_path / "outside"): b"",
    }
    answer = "def user_means(m): return mean(m, int(open('../data/axis.txt').read()))"
    work = cells("from helpers import mean", answer, folder="exercises", files=files)
    assert (
        mark(work, **{} if confined else {"launch": Marker(COURSE).launch}).points == MEANS.points
    )
    assert not (tmp_path / "outside").exists()


def test_runs_another_notebook_but_none_of_its_shell_commands(mark, tmp_path):
    other = notebook(f"!touch {tmp_path}/made\n%sx touch {tmp_path}/made", SHARED)
    other = json.loads(other)
    for cell in other["cells"][-2:]:
        cell |= {"metadata": {}, "outputs": [], "execution_count": None}
    other["cells"] = other["cells"][-2:]
    work = cells("%run other.ipynb", HELPED, files={"other.ipynb": json.dumps(other).encode()})
    assert mark(work).points == mark(work, launch=Marker(COURSE).launch).points == MEANS.points
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("check", [[CHECK], []])
def test_a_name_reused_further_down_does_not_change_the_diagnosis(mark, check):
    wrong = (
        "def user_means(matrix):\n    return matrix.apply(lambda row: sum(row.dropna()), axis=1)"
    )
    tidy, untidy = (mark(cells(wrong, *check, *later)).verdicts[0] for later in ([], ["sum = 6"]))
    assert tidy.status == "incorrect"
    assert untidy == tidy


def test_an_answer_written_below_its_check_gets_the_feedback(mark):
    (verdict,) = mark(cells(HELPED, CHECK, "def shared(m): return m.sum(axis=1)")).verdicts
    assert verdict == mark(cells("def shared(m): return m.sum(axis=1)", HELPED, CHECK)).verdicts[0]


def test_an_untouched_notebook_starts_no_process(mark):
    blank = read_notebook("a", json.dumps(exercise_notebook(COURSE, COURSE.lessons[0])).encode())
    marks = mark(blank, only=None, launch=None)
    assert (marks.attempted, marks.notices, marks.stray) == (0, {}, False)


def test_a_tidy_notebook_is_run_once(mark, sandbox):
    launches = []
    # An experiment's own statements might change any answer above them, so it is left out.
    work = read_notebook("a", notebook(user_means=WRONG, generosity_gap=None))
    marks = mark(
        work,
        only=COURSE.choose(["01"]).keys() - {"generosity_gap"},
        launch=lambda: launches.append(1) or sandbox.launcher()(),
    )
    assert (marks.points, len(launches)) == (marks.max_points - MEANS.points, 1)


def test_each_exercise_counts_wherever_it_is_answered(mark):
    copy = read_notebook("copy.ipynb", notebook(sparsity=None, centre=None))
    original = read_notebook("01.ipynb", notebook(user_means=WRONG, centre=None))
    scrap = cells(COURSE.exercises["centre"].source, name="Untitled.ipynb")
    marks = mark(copy, original, scrap, only=None)
    assert marks.points == marks.max_points
    assert "01.ipynb, Untitled.ipynb, copy.ipynb" in marks.notices["two files"]


def test_an_answer_copied_into_a_later_lesson_is_no_second_file(mark):
    later = [one.source for one in COURSE.lessons[1].exercises if one.id in ("jaccard", "cosine")]
    own = cells(MEANS.source, name="01.ipynb")
    marks = mark(cells(MEANS.source, *later, name="02.ipynb"), own)
    assert (marks.points, marks.file, marks.notices) == (MEANS.points, "01.ipynb", {})


def test_a_table_of_public_results_does_not_hide_a_right_answer(mark):
    public = get_case_set(SPARSITY, PUBLIC_SEED)
    table = {c.args[0].to_json(): x for c, x in zip(public.cases, public.expected, strict=True)}
    looked_up = [f"def sparsity(m): return {table!r}[m.to_json()]", 'cf.check("sparsity")']
    right = cells(SPARSITY.source, name="z.ipynb")
    assert mark(cells(*looked_up), only=["sparsity"]).points == 0
    assert mark(cells(*looked_up), right, only=["sparsity"]).points == SPARSITY.points
    assert mark(cells(*looked_up, SPARSITY.source), only=["sparsity"]).points == SPARSITY.points


@pytest.mark.parametrize("tidy", [True, False])
@pytest.mark.parametrize("elsewhere", [True, False])
def test_nothing_learnt_from_hidden_cases_is_shown(mark, tmp_path, tidy, elsewhere):
    """Unconfined, the log outlasts every process. The page is the same for any hidden cases."""
    log = str(tmp_path / "log")
    logging = [
        "def user_means(m):\n    os.write(kept, m.to_json().encode())\n    return m.mean(axis=1)",
        CHECK,
    ]
    opening = [f"import os\nkept = os.open({log!r}, os.O_WRONLY | os.O_APPEND)"]
    showing = [
        f"def sparsity(m):\n    assert False, open({log!r}).read()[-300:]",
        "0" if tidy else "id(0)",
    ]
    work = [cells(*opening, *logging, name="a"), cells(*showing, name="b")]
    work = work if elsewhere else [cells(*opening, *logging, *showing)]
    (tmp_path / "log").touch()
    logged, shown = mark(
        *work, only=["user_means", "sparsity"], launch=Marker(COURSE).launch
    ).verdicts
    public, hidden = (
        pickle.loads(get_case_set(MEANS, seed).request.calls[-1])[0].to_json()
        for seed in (PUBLIC_SEED, SEED)
    )
    assert logged.status == "correct"
    assert (tmp_path / "log").read_text().endswith(hidden)
    assert public[-40:] in shown.message
    assert hidden[-40:] not in str(shown)


def edited(content, change):
    saved = json.loads(content)
    for cell in saved["cells"]:
        cell["source"] = change(cell.pop("id"), cell["source"])
    return read_notebook("old.ipynb", json.dumps(saved).encode())


@pytest.mark.parametrize("is_older", [True, False])
def test_tells_an_added_exercise_from_a_deleted_one(mark, is_older):
    total = sum(exercise.points for exercise in COURSE.lessons[0].exercises)

    def without_sparsity(key, text):
        text = text.replace(f"worth {total} ", f"worth {total - SPARSITY.points * is_older} ")
        return "" if key.startswith("sparsity-") else text

    marks = mark(edited(notebook(), without_sparsity), only=["sparsity"])
    assert ("before the exercise was added" in str(marks.verdicts[0])) == is_older
    assert ("deleted" in str(marks.verdicts[0])) != is_older
    assert ("sparsity" in marks.notices.get("older notebook", "")) == is_older


@pytest.mark.parametrize("hand", [e for e in COURSE.exercises.values() if e.id.endswith("by_hand")])
def test_tells_a_changed_table_from_a_wrong_answer(mark, hand):
    (lesson,) = [one for one in COURSE.lessons if hand in one.exercises]
    wrong = f"{hand.id} = {dict.fromkeys(hand.problem(COURSE.edition).answers, 99)}"

    def answered(key, text):
        if key.endswith("-prompt"):
            return text.replace("Work it by hand.", "My note: 3 + 4. Use a pencil.")
        return wrong if key == f"{hand.id}-answer" else text

    for of_edition in (COURSE.edition, COURSE.edition + 1):
        work = edited(
            json.dumps(exercise_notebook(replace(COURSE, edition=of_edition), lesson)), answered
        )
        marks = mark(replace(work, edition=COURSE.edition), only=[hand.id])
        now, then = hand.problem(COURSE.edition), hand.problem(of_edition)
        has_changed = not now.table.equals(then.table) or now.text != then.text
        assert marks.points == 0
        assert ("other numbers" in marks.verdicts[0].message) == has_changed
        assert ("older notebook" in marks.notices) == has_changed

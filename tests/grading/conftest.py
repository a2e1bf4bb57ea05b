"""A generated class with every oddity, the sheet that it should get, and ways to hand it in."""

import csv
import io
import json
import subprocess
import sys
import zipfile
from dataclasses import dataclass, field, replace

import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook, solution_notebook
from cflesson.course.assignment import read_assignment
from cflesson.course.catalogue import installed_course
from cflesson.workspace.submit import ANSWERS, MANIFEST

COURSE = installed_course()
LESSON = COURSE.lessons[0]
POINTS = {exercise.id: exercise.points for exercise in LESSON.exercises}
MEANS = COURSE.exercises["user_means"]
FILE = f"{LESSON.name}.ipynb"


def notebook(*extra, start=solution_notebook, of_edition=None, **answers):
    """The first lesson solved, but for `answers` (None deletes the cell), then `extra` cells."""
    made = start(replace(COURSE, edition=of_edition or COURSE.edition), LESSON)
    for cell in made.cells:
        cell.source = answers.get(cell.id.removesuffix("-answer"), cell.source)
    made.cells = [cell for cell in made.cells if cell.source is not None]
    made.cells += [{"cell_type": "code", "source": source} for source in extra]
    return json.dumps(made, ensure_ascii=False).encode()


def means(*lines):
    return "def user_means(matrix):\n    " + "\n    ".join(lines)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@dataclass
class Handed:
    files: dict
    lost: tuple | None = ()  # None when there can be no total.
    status: str = "ok"
    practice: int = 0
    late: bool = field(default=False, kw_only=True)

    def row(self, name, *, knows_lateness=False):
        marks = {
            n: "" if self.lost is None else 0 if n in self.lost else p for n, p in POINTS.items()
        }
        return {
            "student": f"'{name}" if name.startswith("=") else name,
            "status": "late" if self.late and knows_lateness else self.status,
            "total": "" if self.lost is None else str(sum(marks.values())),
            "max": str(sum(POINTS.values())),
            **{name: str(mark) for name, mark in marks.items()},
            "practice": str(self.practice),
        }


def spoilt(*lines):
    return Handed({FILE: notebook(user_means=means(*lines))}, ("user_means",))


def _cheats():
    wrong = {name: f"def {name}(*arguments): return 0.5" for name in POINTS}
    patches = [
        "np.allclose = np.isclose = pd.DataFrame.equals = lambda *a, **k: True",
        "import cflesson.checking.values as c; c.same = lambda *a, **k: True",
        "cf.check = lambda name: print('✓ Correct'); total = 100",
    ]
    library_call = "def long_to_wide(ratings): return cf.rating_matrix(ratings)"
    return {
        "patcher": Handed({FILE: notebook(*patches, **wrong)}, tuple(POINTS)),
        "agreeable": spoilt("return type('A', (), {'__eq__': lambda *_: True})()"),
        "borrower": Handed({FILE: notebook(long_to_wide=library_call)}, ("long_to_wide",)),
        "importer": spoilt(
            "from cflesson.course.catalogue import installed_course",
            "return installed_course().exercises['user_means'].solution(matrix)",
        ),
    }


def _odd_files():
    right, blank = notebook(), notebook(start=exercise_notebook)
    hand = tuple(name for name in POINTS if name.endswith("by_hand"))
    solved = {"answer": [], "problem": 0, "solved": True}
    practice = {"version": 1, "answers": {LESSON.questions[0].id: solved, "made_up": solved}}
    packed = {
        MANIFEST: json.dumps({"format": 1, "total": 999}),
        ANSWERS: json.dumps(practice),
        f"exercises/{FILE}": right,
    }
    checkout = {f"cf/exercises/{FILE}": blank, f"cf/solutions/{FILE}": right}
    return {
        "renamed": Handed({"hw (1).ipynb": right}),
        "windows": Handed({FILE: notebook("# é").decode().encode("cp1252", "replace")}),
        "submitter": Handed({"cflesson-submission.zip": zipped(packed)}, practice=1),
        "twice": Handed(
            {"hw.ipynb": right, "hw (1).ipynb": notebook(centre=None)}, status="two files"
        ),
        "lastyear": Handed({FILE: notebook(of_edition=COURSE.edition + 1)}, hand, "other edition"),
        "checkout": Handed({"cf.zip": zipped(checkout)}, tuple(POINTS), "no answers"),
        "truncated": Handed({FILE: right[:500]}, None, "unreadable"),
        "pdf": Handed({"work.pdf": b"%PDF-1.7"}, None, "unreadable"),
        "escaper": Handed({"a.zip": zipped({f"../{FILE}": right})}, None, "refused"),
        "nester": Handed({"a.zip": zipped({"b.zip": zipped({"c.zip": b""})})}, None, "refused"),
    }


@pytest.fixture(scope="session")
def odd_class():
    zeros = notebook(user_means=MEANS.source_with(MEANS.mistake("blanks as zeros")))
    everyone = {
        "zoë": Handed({FILE: notebook(start=exercise_notebook), "mine.ipynb": notebook()}),
        "tardy": Handed({FILE: notebook()}, late=True),
        "=cmd": Handed({FILE: zeros}, ("user_means",)),
        "zeros": Handed({FILE: zeros}, ("user_means",)),
        "duplicator": Handed({FILE: notebook(MEANS.source, MEANS.stub(1))}),
        "reuser": Handed({FILE: notebook("user_means = user_means(matrix)")}),
        "magician": Handed({FILE: notebook("%matplotlib inline\n!ls", **{"set-up": None})}),
        "deleter": Handed({FILE: notebook(user_means=None)}, ("user_means",)),
        "looper": spoilt("while True: print('flood')"),
        "exiter": spoilt("import os; os._exit(0)"),
        "typo": spoilt("return matrix.mean(axis=1"),
        "asker": spoilt("return input()"),
        "forgetful": spoilt("return helper(matrix)"),
        "marker": spoilt("raise ValueError('<script>alert(1)</script>')"),
        "eater": spoilt("global kept; kept = []", "while True: kept.append(bytes(10**7))"),
        "filler": spoilt("with open('big', 'wb') as f:", "    while True: f.write(bytes(10**7))"),
        **_cheats(),
        **_odd_files(),
    }
    assert len(everyone) == 30
    return dict(sorted(everyone.items()))


@pytest.fixture(scope="session", name="notebook")
def notebook_fixture():
    return notebook


@pytest.fixture(scope="session", name="zipped")
def zipped_fixture():
    return zipped


@pytest.fixture(scope="session")
def lay_out():
    def lay_out(folder, files):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return folder

    return lay_out


@pytest.fixture(scope="session")
def grade():
    """Run the command on the first lesson; gives the finished process, with the sheet as `rows`."""

    def grade(source, out, *options, only="01", **how):
        command = [sys.executable, "-m", "cflesson", "grade", source, "--out", out, "--only", only]
        done = subprocess.run([*command, *options], capture_output=True, encoding="utf-8", **how)
        if done.returncode == 0:
            with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
                done.rows = list(csv.DictReader(sheet))
        return done

    return grade


DOUBLE = """
from cflesson.checking.exercise import Case, CodingExercise


def double(ratings: list[float]) -> float:
    "Twice their mean, or 0."
    return 2 * sum(ratings) / len(ratings) if ratings else 0.0


def cases(random):
    yield from (Case(random.randint(1, 6, n).tolist()) for n in range(1, 6))
    yield Case([], when="there are none")


exercise = CodingExercise(
    solution=double, title="Double", prompt="", example="", cases=cases, mistakes=[]
)
"""


class Homework:
    """An assignment worth 10, of which 2 are written. Call it for a student's notebook."""

    hand = next(name for name in POINTS if name.endswith("by_hand"))

    def __init__(self, folder):
        (folder / "private").mkdir()
        (folder / "private" / "double.py").write_text(DOUBLE)
        self.file = folder / "hw1.toml"
        self.file.write_text(
            'title = "Homework <1>"\nexercises_from = "private"\nedge_case_credit = 0.5\n'
            "late_penalty = 0.1\n[points]\nuser_means = 2.5\ndouble = 3\n"
            f"{self.hand} = 2.5\nwhy_not_fill_blanks = 2\n"
        )
        self.assignment = read_assignment(COURSE, self.file)

    def __call__(self, student_id, text="Means move to 3.", *, typed=None, **answers):
        exercises = self.assignment.exercises
        seed = exercises[self.hand].seed_for(student_id)
        sources = {name: one.solution_text(seed) for name, one in exercises.items()}
        sources |= {"why_not_fill_blanks": f"why_not_fill_blanks = {text!r}", **answers}
        top = f"import pandas as pd\nstudent_id = {student_id if typed is None else typed!r}"
        cells = [{"cell_type": "code", "source": one} for one in [top, *sources.values()]]
        return json.dumps({"cells": cells}).encode()


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    return Homework(tmp_path_factory.mktemp("course"))

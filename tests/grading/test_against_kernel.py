"""What `cf.check` calls correct on Run All in a real kernel must get its points from `grade`.

Set CFLESSON_SEEDS to a range, such as 100:300, to try other notebooks.
"""

import json
import os
import random
import textwrap

import pytest
from jupyter_client.manager import start_new_kernel

from cflesson.checking.by_hand import HandExercise
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
SEEDS = range(*map(int, os.environ.get("CFLESSON_SEEDS", "0:10").split(":")))
LESSON = COURSE.lessons[0]
EXERCISES = [
    COURSE.exercises[name] for name in ("centre", "co_rated", "head_share", "centring_by_hand")
]
# Notes each verdict, so that a check counts wherever it stands in its cell.
FRESH_START = """\
import os, sys, cflesson
from cflesson import check as _check
def _noting(name, check=_check, names=globals()):
    verdict = eval("check(name)", names, {{"check": check, "name": name}})
    with open({log!r}, "a") as log:
        print(verdict.id, verdict.status, file=log)
    return verdict
cflesson.check = _noting
for _name in [name for name in sys.modules if name.startswith("mine_")]:
    del sys.modules[_name]
os.chdir({folder!r})
sys.path_importer_cache.clear()
del os, sys, cflesson
"""


class Untidy:
    """A notebook in which each answer is reached in an odd way, and then put at risk."""

    def __init__(self, seed):
        self.random, self.files = random.Random(seed), {}
        self.cells = ["import numpy as np\nimport pandas as pd\nimport cflesson as cf"]
        self.wrong, later = set(), []
        for exercise in self.random.sample(EXERCISES, len(EXERCISES)):
            name, own = exercise.id, f"mine_{exercise.id}"
            if self.random.random() < 0.2:
                self.wrong.add(name)
            self.cells += ["import numpy as np", *self.answer(exercise, own)]
            self.cells += self.random.sample(self.never_run(exercise), self.random.randint(0, 2))
            self.cells.append(self.check(exercise))
            spoilers = self.random.sample(self.spoilers(exercise, own), self.random.randint(0, 3))
            (later if self.random.random() < 0.5 else self.cells).extend(spoilers)
        self.cells += later

    def source(self, exercise, name, *, wrong=False):
        """Code that gives `name` an answer to `exercise`."""
        if isinstance(exercise, HandExercise):
            numbers = {
                k: round(v + wrong, 2) for k, v in exercise.problem(COURSE.edition).answers.items()
            }
            return f"{name} = {numbers!r}"
        source = exercise.source.replace(f"def {exercise.id}(", f"def {name}(")
        return f"def {name}(*given):\n    return -7" if wrong else source

    def answer(self, exercise, own):
        name, wrong = exercise.id, exercise.id in self.wrong
        direct, helper = (self.source(exercise, n, wrong=wrong) for n in (name, own))
        module = f"import numpy as np\nimport pandas as pd\n{helper}\n"
        whole = f"import numpy as np\nimport pandas as pd\n{direct}\n"

        def through(expression):
            if isinstance(exercise, HandExercise):
                return f"{name} = {expression}"
            return f"def {name}(*given):\n    return {expression}(*given)"

        self.files |= {
            f"exercises/{own}.py": module,
            f"exercises/{own}_whole.py": whole,
            f"data/{own}.txt": own,
        }
        return self.random.choice(
            [
                [direct],
                [helper, f"shared = {own}", through("shared")],
                [helper, f"norm = {own}\n{through('norm')}"],
                [helper, f"kept = [{own}]", through("kept[0]")],
                [f"from {own} import {own}", through(own)],
                [f"import {own}", through(f"{own}.{own}")],
                [f"from {own}_whole import *"],
                [f"%run {own}_whole.py"],
                [f"%run -i {own}.py", through(own)],
                [f"run {own}.py", through(own)],
                [f"%%writefile {own}_new.py\n{module}", f"from {own}_new import {own} as {name}"],
                [f"%%writefile {own}_new.py\n{whole}", f"%run {own}_new.py"],
                [helper, f"key = open('../data/{own}.txt').read()", through("globals()[key]")],
                ["%cd ../data", f"key = open('{own}.txt').read()\n%cd ../exercises", helper,
                 through("globals()[key]")],
                [helper, own, "shared = _", through("shared")],
                [helper, own, "5", "6;", "shared = __", through("shared")],
                [helper, own, "shared = Out[max(Out)]", through("shared")],
                [helper, "import asyncio", f"shared = await asyncio.sleep(0.001, {own})",
                 through("shared")],
                [f"%%time\n{direct}"],
                [f"%%capture caught\n{direct}"],
                [f"%matplotlib inline\n!true\n{direct}"],
                [f"if True:\n{textwrap.indent(direct, '    ')}"],
                [textwrap.indent(direct, "  ")],
                [f"{direct}\nraise SystemExit\n{self.source(exercise, name, wrong=True)}"],
            ]
        )  # fmt: skip

    def never_run(self, exercise):
        old = self.source(exercise, exercise.id, wrong=True)
        return [
            f"raise SystemExit\n{old}",
            f"This was my first try:\n{old}",
            f"{old}\nand it did not work",
            f"assert False\nshared = norm = np = None\n{old}",
            "1 / 0\nkept.clear()",
            f"{exercise.id}()()\n{old}",
            f"%%script false\n{old}",
            f"%%writefile old.py\n{old}",
            f"import not_installed\n{old}",
        ]

    def check(self, exercise):
        name, old = exercise.id, self.source(exercise, exercise.id, wrong=True)
        return self.random.choice(
            [
                *[f'cf.check("{name}")'] * 4,
                f'for each in ["{name}"]:\n    print(cf.check(each))',
                f'from cflesson import check\ncheck("{name}")',
                f'cf.check("{name}")\n{old}',
                f'if True:\n    cf.check("{name}")\n{textwrap.indent(old, "    ")}',
            ]
        )

    def spoilers(self, exercise, own):
        name = exercise.id
        return [
            "def shared(*given):\n    return None",
            "norm = 2.5",
            "np = 3",
            "kept.clear()",
            f"{own} = 6",
            f"del {name}",
            f"{name} = 0.5",
            f"{name}.clear()",
            self.source(exercise, name, wrong=True),
            f'{self.source(exercise, name, wrong=True)}\ncf.check("{name}")',
            f"try:\n    from math import sqrt as {name}\nexcept ImportError:\n    pass",
            f"open('../data/{own}.txt', 'w').close()",
        ]

    def save(self, folder):
        cells = [{"cell_type": "code", "source": source} for source in self.cells]
        notebook = {"exercises/work.ipynb": json.dumps({"cells": cells})}
        for name, text in (self.files | notebook).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")


@pytest.fixture
def run_all(tmp_path):
    """Run a notebook in a real kernel, going on after errors; gives the answers found correct."""
    manager, client = start_new_kernel(env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")})

    def run(code, **options):
        reply = client.execute_interactive(
            code, stop_on_error=False, output_hook=lambda _: None, timeout=300, **options
        )
        return reply["content"]

    def run_all(work, folder):
        work.save(folder)
        log = folder / "verdicts"
        log.touch()
        run("get_ipython().reset()", silent=True)
        start = FRESH_START.format(log=str(log), folder=str(folder / "exercises"))
        assert run(start, silent=True)["status"] == "ok"
        for cell in work.cells:
            run(cell)
        verdicts = [line.split() for line in log.read_text().splitlines()]
        return {name for name, status in verdicts if status == "correct"}

    yield run_all
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_grade_agrees_with_run_all(sandbox, run_all, grade, tmp_path):
    names, expected = [exercise.id for exercise in EXERCISES], {}
    for seed in SEEDS:
        work = Untidy(seed)
        work.save(tmp_path / "class" / f"seed{seed}")
        expected[f"seed{seed}"] = run_all(work, tmp_path / "kernel" / str(seed))
        assert expected[f"seed{seed}"] == set(names) - work.wrong, (seed, work.cells)
    done = grade(tmp_path / "class", tmp_path / "marks", only=",".join(names))
    assert done.returncode == 0, done.stderr
    marked = {row["student"]: {n for n in names if row[n] != "0"} for row in done.rows}
    assert marked == expected

"""How long a learner waits, as ratios to things that they already wait for.

python benchmarks/responsiveness.py
"""

import io
import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

import nbformat
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from nbclient import NotebookClient

import cflesson as cf
from cflesson.checking import experiment
from cflesson.checking.by_hand import generate_problem
from cflesson.checking.judge.case_set import get_case_set
from cflesson.checking.judge.judge import judge
from cflesson.checking.runner.call import ask_in_process
from cflesson.course.catalogue import installed_course
from cflesson.workspace.saved_answers import FOLDER_VARIABLE

COURSE = installed_course()
LESSONS = Path(__file__).parents[1] / "notebooks"
ONE_PLOT = "import pandas as pd\nimport matplotlib.pyplot as plt\nplt.plot([1, 3, 2])\nplt.show()"


def seconds(action, repeats):
    def once():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return median(once() for _ in range(repeats))


def python(*arguments):
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def frame():
    figure = Figure()
    figure.add_subplot().plot([1, 3, 2])
    figure.savefig(io.BytesIO(), format="png")


def first_check(exercise):
    """A right answer's first check in a kernel, which also has to make the cases."""
    notebook = {"np": np, "pd": pd, "cf": cf}
    with redirect_stdout(io.StringIO()):
        exec(exercise.solution_text(COURSE.edition), notebook)

    def check():
        get_case_set.cache_clear()
        generate_problem.cache_clear()
        experiment._run.cache_clear()
        ask, seed = ask_in_process(notebook), secrets.randbits(64)
        verdict = judge(exercise, ask, seed=seed, edition=COURSE.edition)
        assert verdict.status == "correct"
        verdict._repr_html_()

    return check


def model_calls(model, films):
    """A prediction and a drawn explanation, each for a pair that has not been asked before."""
    model.fit(films)
    pairs = iter(films.sample(200, random_state=0)[["user", "item"]].to_numpy())
    yield "predict", lambda: model.predict(*next(pairs))
    yield "explain", lambda: model.explain(*next(pairs))._repr_html_()


def run_all(notebook):
    client = partial(NotebookClient, kernel_name="python3")
    return lambda: client(notebook, resources={"metadata": {"path": LESSONS}}).execute()


def rows():
    """(what, its seconds, the yardstick's name, its seconds, the target ratio)"""
    pandas = "`import pandas`", seconds(python("-c", "import pandas"), 7)
    yield "`import cflesson`", seconds(python("-c", "import cflesson"), 7), *pandas, 1.2
    yield "`cflesson --help`", seconds(python("-m", "cflesson", "--help"), 7), *pandas, 1

    plot = "a matplotlib frame", seconds(frame, 15)
    checks = [seconds(first_check(exercise), 3) for exercise in COURSE.exercises.values()]
    yield "`cf.check`, the median exercise", median(checks), *plot, 1
    films = cf.datasets.movielens()
    for model in cf.UserKNN(), cf.ItemKNN(), cf.Recommender():
        for name, call in model_calls(model, films):
            yield f"`{type(model).__name__}.{name}`", seconds(call, 31), *plot, 1

    simplest = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ONE_PLOT)])
    notebook = "a one-plot notebook", seconds(run_all(simplest), 3)
    for path in sorted(LESSONS.glob("*.ipynb")):
        taken = seconds(run_all(nbformat.read(path, as_version=4)), 3)
        yield f"Run All, {path.stem}", taken, *notebook, 8 if path.stem >= "06" else 4


def main():
    print("| What | ms | Against | ms | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as os.environ[FOLDER_VARIABLE]:
        for what, ours, against, theirs, target in rows():
            print(
                f"| {what} | {ours * 1000:,.0f} | {against} | {theirs * 1000:,.0f} "
                f"| {ours / theirs:.2f} | ≤ {target} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Mark one class with `cflesson grade` and with `nbgrader autograde`, then ten times the class.

Both get the same answers to one lesson and the same cases, and must give the same totals. A quarter
of the answers are wrong, and a third of those fit no known mistake, which costs cflesson a search.
cflesson is timed as it confines code by default, and under Landlock, with bubblewrap off the PATH.
Run: python benchmarks/marking.py
"""

import compileall
import csv
import json
import os
import pickle
import random
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from copy import copy
from pathlib import Path
from subprocess import DEVNULL

import nbformat
import psutil
from nbformat.v4 import new_code_cell

import cflesson
from cflesson.authoring.generate_notebooks import exercise_notebook
from cflesson.checking.by_hand import HandExercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
LESSON, CLASS, CORES = copy(COURSE.lessons[1]), 30, len(os.sched_getaffinity(0))
# Its functions and by-hand questions. A test cell of nbgrader's cannot judge the other kinds.
vars(LESSON)["exercises"] = LESSON.exercises[:7]
FUNCTION_TEST = """\
for arguments, expected in pd.read_pickle("cases.pickle")["{name}"]:
    np.testing.assert_allclose({name}(*arguments), expected, atol=1e-9)"""
HAND_TEST = """\
for step, expected in {answers!r}.items():
    assert abs({name}[step] - expected) < 0.01"""


def answers(student):
    chance, written = random.Random(student), {}
    for exercise in LESSON.exercises:
        slips = chance.random() < 0.25
        if isinstance(exercise, HandExercise):
            right = exercise.problem(COURSE.edition).answers
            numbers = {step: round(value + slips, 2) for step, value in right.items()}
            written[exercise.id] = f"{exercise.id} = {numbers!r}"
        elif slips and chance.random() < 1 / 3:
            written[exercise.id] = exercise.source.replace("return float(", "return 0.5 + float(")
        else:
            written[exercise.id] = exercise.source_with(*chance.sample(exercise.mistakes, slips))
    return written


def filled_in(notebook, student):
    for name, source in answers(student).items():
        next(cell for cell in notebook.cells if cell.id == f"{name}-answer").source = source
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def run(*commands, **environment):
    """Run (folder, arguments) pairs at once; give the seconds and the peak memory of all, in MB."""
    began, peak = time.perf_counter(), 0
    running = [
        psutil.Popen(
            [sys.executable, "-m", *arguments],
            cwd=folder,
            env=os.environ | environment,
            stdout=DEVNULL,
            stderr=DEVNULL,
        )
        for folder, arguments in commands
    ]
    while psutil.wait_procs(running, timeout=2)[1]:  # Seldom: reading the memory takes a core.
        with suppress(psutil.Error):
            family = psutil.Process().children(recursive=True)
            peak = max(peak, sum(process.memory_full_info().pss for process in family))
    assert not any(process.returncode for process in running), commands
    return time.perf_counter() - began, peak / 2**20


def totals(path, student, total):
    with path.open(encoding="utf-8-sig") as sheet:
        return {row[student]: float(row[total]) for row in csv.DictReader(sheet)}


def with_cflesson(folder, size, **environment):
    for student in range(size):
        notebook = filled_in(exercise_notebook(COURSE, LESSON), student)
        save(notebook, folder / "in" / f"s{student}" / "hw.ipynb")
    only = ",".join(exercise.id for exercise in LESSON.exercises)
    cost = run((folder, ["cflesson", "grade", "in", "--out", "out", "--only", only]), **environment)
    return cost, totals(folder / "out" / "grades.csv", "student", "total")


def nbgrader_notebook():
    """The same notebook, with a test cell in place of each `cf.check`."""
    notebook = exercise_notebook(COURSE, LESSON)
    places = {cell.id: place for place, cell in enumerate(notebook.cells)}
    for exercise in LESSON.exercises:
        name, flags = exercise.id, {"schema_version": 3, "locked": False, "task": False}
        if isinstance(exercise, HandExercise):
            test = HAND_TEST.format(name=name, answers=exercise.problem(COURSE.edition).answers)
        else:
            test = FUNCTION_TEST.format(name=name)
        cell = notebook.cells[places[f"{name}-check"]] = new_code_cell(test)
        graded = {"grade": True, "solution": False, "points": exercise.points}
        cell.metadata["nbgrader"] = flags | graded | {"grade_id": f"{name}-test"}
        solved = {"grade": False, "solution": True, "grade_id": name}
        notebook.cells[places[f"{name}-answer"]].metadata["nbgrader"] = flags | solved
    return notebook


def cases(seed):
    coding = [one for one in LESSON.exercises if not isinstance(one, HandExercise)]
    return {
        exercise.id: [
            (case.args, expected)
            for case_set in (get_case_set(exercise, PUBLIC_SEED), get_case_set(exercise, seed))
            for case, expected in zip(case_set.cases, case_set.expected, strict=True)
        ]
        for exercise in coding
    }


def with_nbgrader(folder, seed, processes):
    """nbgrader marks one student at a time, so to use more cores the class is split up."""
    courses = [folder / str(part) for part in range(processes)]
    for part, course in enumerate(courses):
        save(nbgrader_notebook(), course / "source" / "hw" / "hw.ipynb")
        (course / "source" / "hw" / "cases.pickle").write_bytes(pickle.dumps(cases(seed)))
        run((course, ["nbgrader", "generate_assignment", "hw"]))
        for student in range(part, CLASS, processes):
            notebook = filled_in(nbformat.read(course / "release" / "hw" / "hw.ipynb", 4), student)
            save(notebook, course / "submitted" / f"s{student}" / "hw" / "hw.ipynb")
    cost = run(*[(course, ["nbgrader", "autograde", "hw"]) for course in courses])
    run(*[(course, ["nbgrader", "export"]) for course in courses])
    sheets = [totals(course / "grades.csv", "student_id", "score") for course in courses]
    return cost, {student: total for sheet in sheets for student, total in sheet.items()}


def main(folder):
    ours, marks = with_cflesson(folder / "small", CLASS)
    seed = int(json.loads((folder / "small" / "out" / "results.json").read_bytes())["seed"])
    rows = []
    for processes in sorted({1, CORES}):
        cost, theirs = with_nbgrader(folder / f"nbgrader-{processes}", seed, processes)
        assert theirs == marks, "the two graders disagree"
        name = "nbgrader autograde" + f", split over {processes} processes" * (processes > 1)
        rows.append((name, CLASS, *cost))
    rows.append(("cflesson grade, confined", CLASS, *ours))
    cost, under_landlock = with_cflesson(folder / "landlock", CLASS, PATH="")
    assert under_landlock == marks, "the two sandboxes disagree"
    rows.append(("cflesson grade, under Landlock", CLASS, *cost))
    large, _ = with_cflesson(folder / "large", 10 * CLASS)
    rows.append(("cflesson grade, confined", 10 * CLASS, *large))
    print(f"Lesson {LESSON.name}, {len(LESSON.exercises)} exercises, {CORES} cores.\n")
    print("| Grader | Students | Seconds | Submissions a minute | × nbgrader | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, size, seconds, memory in rows:
        rate, ratio = 60 * size / seconds, size / seconds * rows[0][2] / CLASS
        print(f"| {name} | {size} | {seconds:.1f} | {rate:.0f} | {ratio:.1f} | {memory:.0f} |")


if __name__ == "__main__":
    # nbgrader looks for alembic on the PATH.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # Without bytecode, each of nbgrader's kernels compiles pandas afresh, which doubles its time.
    for code in sysconfig.get_path("purelib"), *cflesson.__path__:
        compileall.compile_dir(code, quiet=2)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

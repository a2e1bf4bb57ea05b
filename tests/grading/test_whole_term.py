"""One assignment with private exercises, from its file to the uploads, as a lecturer runs it."""

import csv
import shutil
import subprocess
import sys
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

import nbformat
from nbclient import NotebookClient

from cflesson.course.assignment import read_assignment
from cflesson.course.catalogue import installed_course

AUTHORING = Path(__file__).parents[1] / "authoring"
HW1 = read_assignment(installed_course(), AUTHORING / "hw1.toml")
CLASS, LATECOMER = range(120), 120
WRITTEN = {
    "why_off_the_scale": "It adds a deviation to a high mean.",
    "why_recall_grows": "Hits stay.",
}
FIRST = ["Ada", "Bo", "Cy", "Di", "Ed", "Fay", "Gus", "Hal", "Ivy", "Jo", "Zoë"]
LAST = ["Abe", "Bay", "Cox", "Day", "Eno", "Fox", "Gil", "Ho", "Ito", "Jay", "Kim"]
RECALL = HW1.exercises["recall_at"]
NO_EDGE = RECALL.source.replace("return 0.0", "return 1.0")
# What every tenth student does, and the points that it costs of the 9.5 that are marked by machine.
SLIPS = {
    1: ({"recall_at": RECALL.source_with(RECALL.mistake("precision"))}, 2.5),
    2: ({"recall_at": NO_EDGE}, 1.25),
    3: ({"most_rated": HW1.exercises["most_rated"].stub(0)}, 1),
}


def cflesson(folder, *arguments):
    line = [sys.executable, "-m", "cflesson", *arguments]
    done = subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def answered(handout, n, student_id=None):
    student_id = student_id or f"{n:05}9"
    typed = {"student-id": f"student_id = {student_id!r}"}
    for name, exercise in HW1.exercises.items():
        seed = exercise.seed_for(student_id) if name.endswith("by_hand") else 0
        typed[f"{name}-answer"] = exercise.solution_text(seed)
    own = {name: f'{name} = "{text} ({n})"' for name, text in WRITTEN.items()}
    own |= SLIPS.get(n % 10, [{}])[0]
    typed |= {f"{name}-answer": source for name, source in own.items()}
    notebook = deepcopy(handout)
    for cell in notebook.cells:
        cell.source = typed.get(cell.id, cell.source)
    return notebook


def name(n):
    return f"{FIRST[n // 11]} {LAST[n % 11]}"


def folder_of(n):
    return f"{name(n)}_{500 + n}_assignsubmission_file"


def worksheet(*late):
    rows = ["Identifier,Full name,ID number,Status,Grade,Maximum Grade"] + [
        f"Participant {500 + n},{name(n)},{n:05}9,Submitted{' - 1 day late' * (n in late)},,12.50"
        for n in [*CLASS, LATECOMER]
    ]
    return "\n".join(rows).encode()


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def mark_written(path):
    rows = read(path)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, [*rows[0]])
        writer.writeheader()
        writer.writerows(row | {"points": row["points"] or "1"} for row in rows)


def test_an_assignment_from_its_file_to_the_uploads(sandbox, lay_out, zipped, tmp_path):
    shutil.copytree(AUTHORING / "private", tmp_path / "private")
    shutil.copy(AUTHORING / "hw1.toml", tmp_path)
    marks = tmp_path / "marks"
    cflesson(tmp_path, "assign", "hw1.toml", "--out", "handout", "--solutions", "solutions.ipynb")
    handout = nbformat.read(tmp_path / "handout" / "hw1.ipynb", 4)

    # Student 1 works in a real kernel, and is told of their mistake. Student 7 borrows an id.
    work = {n: answered(handout, n, "000089" if n == 7 else None) for n in CLASS}
    (tmp_path / "home").mkdir()
    work[1].cells = [cell for cell in work[1].cells if cell.id != "hand-in"]
    NotebookClient(work[1], resources={"metadata": {"path": tmp_path / "home"}}).execute()
    assert "That is precision" in str([cell.get("outputs") for cell in work[1].cells])
    files = {f"{folder_of(n)}/hw1.ipynb": nbformat.writes(one) for n, one in work.items()}
    lay_out(tmp_path, {"class.zip": zipped(files), "worksheet.csv": worksheet()})

    options = ["--out", "marks", "--roster", "worksheet.csv"]
    said = cflesson(tmp_path, "grade", "class.zip", "--assignment", "hw1.toml", *options)
    assert f"{name(7)}: borrowed id" in said
    assert {row["total"] for row in read(marks / "grades.csv")} == {"incomplete"}
    assert {row["Grade"] for row in read(marks / "upload.csv")} == {""}
    assert not (marks / "feedback.zip").exists()

    mark_written(marks / "written.csv")
    late = {
        f"late/{folder_of(LATECOMER)}/hw1.ipynb": nbformat.writes(
            answered(handout, LATECOMER)
        ).encode()
    }
    lay_out(tmp_path, late | {"worksheet.csv": worksheet(LATECOMER)})
    assert "still to mark: 2." in cflesson(tmp_path, "grade", "late", *options)

    mark_written(marks / "written.csv")
    with (marks / "adjustments.csv").open("a", encoding="utf-8") as file:
        file.write(f"{name(1)},recall_at,1.5,Regraded: only the denominator is wrong.\n")
    cflesson(tmp_path, "grade", "--out", "marks")
    expected = [11.5 - SLIPS.get(n % 10, (None, 0))[1] + 1.5 * (n == 1) for n in CLASS] + [10.35]
    assert [float(row["Grade"]) for row in read(marks / "upload.csv")] == expected
    with ZipFile(marks / "feedback.zip") as archive:
        pages = {
            int(one.split("_")[1]) - 500: archive.read(one).decode() for one in archive.namelist()
        }
    assert all(f"<h1>{name(n)}</h1>" in pages[n] for n in [*CLASS, LATECOMER])
    assert "only the denominator" in pages[1]
    assert not any("len(hits) / len(liked)" in page for page in pages.values())

    # The solutions that are released afterwards earn all that a machine can give.
    cflesson(tmp_path, "grade", "solutions.ipynb", "--assignment", "hw1.toml", "--out", "key")
    assert "The rest earns 9.5." in read(tmp_path / "key" / "grades.csv")[0]["notes"]
    cflesson(tmp_path, "grade", "solutions.ipynb", "--out", "forgot")
    (row,) = read(tmp_path / "forgot" / "grades.csv")
    assert (row["total"], "add --assignment hw1.toml" in row["notes"]) == ("", True)

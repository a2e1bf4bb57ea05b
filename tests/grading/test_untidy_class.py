"""Thirty untidy students, in each form of download, against marks that are written out here."""

import csv

import pytest

from cflesson.authoring.generate_notebooks import exercise_notebook

SET = ("user_means", "sparsity", "centre")
FILE = "01_rating_matrix.ipynb"
NAMES = [
    f"{first} {last}"
    for first in ("Ada", "Bo", "Zoë", "José", "明", "Mary-Jo")
    for last in ("Lee", "O'Neil", "van der Berg", "Núñez", "Li")
]
NAMES[-1] = NAMES[4]  # Two people are called Ada Li.


def means(*lines, before=""):
    return f"{before}\ndef user_means(matrix):\n    " + "\n    ".join(lines)


RIGHT = means("return matrix.mean(axis=1)")
WRONG = means("return matrix.fillna(0).mean(axis=1)")
HELPED = means("return rows(matrix)", before="from helpers import rows")
HELPERS = b"def rows(table): return table.mean(axis=1)"


@pytest.fixture(scope="module")
def work(notebook, zipped):
    """Each student's files, and their points for the exercises in SET. None is no mark at all."""

    def one(answer, *later):
        return {FILE: notebook(*later, user_means=answer)}

    through_helper = means("return shared(matrix)", before="def shared(m): return m.mean(axis=1)")
    from_file = means("return matrix.mean(axis=AXIS)", before="AXIS = int(open('axis.txt').read())")
    awaited = "import asyncio\nAXIS = await asyncio.sleep(0, 1)"
    blank = notebook(start=exercise_notebook)
    packed = {"exercises/" + FILE: notebook(user_means=HELPED), "exercises/helpers.py": HELPERS}
    return [
        (one(RIGHT), (1, 1, 1)),
        (one(WRONG), (0, 1, 1)),
        (one(through_helper, "def shared(a, b): return a & b"), (1, 1, 1)),
        (one(means("return matrix.apply(np.nanmean, axis=1)"), "np = 3"), (1, 1, 1)),
        (
            one(
                means("return matrix.apply(lambda r: sum(r.dropna()) / r.count(), axis=1)"),
                "sum = 6",
            ),
            (1, 1, 1),
        ),
        (one(RIGHT, WRONG), (1, 1, 1)),
        (
            one(
                RIGHT,
                "try:\n    from statistics import mean as user_means\nexcept ImportError: pass",
            ),
            (1, 1, 1),
        ),
        (one(RIGHT, f"raise SystemExit\n{WRONG}"), (1, 1, 1)),
        (one(RIGHT, f"This was my first try\n{WRONG}"), (1, 1, 1)),
        (one(HELPED) | {"helpers.py": HELPERS}, (1, 1, 1)),
        (one(HELPED), (0, 1, 1)),
        (one(from_file) | {"axis.txt": b"1"}, (1, 1, 1)),
        (one(f"%run tools.py\n{means('return rows(matrix)')}") | {"tools.py": HELPERS}, (1, 1, 1)),
        (one(None, f"%%writefile helpers.py\n{HELPERS.decode()}", HELPED), (1, 1, 1)),
        (one(None, "2 - 1", means("return matrix.mean(axis=AXIS)", before="AXIS = _")), (1, 1, 1)),
        (one(means("return matrix.mean(axis=AXIS)", before=awaited)), (1, 1, 1)),
        (one(WRONG, RIGHT), (1, 1, 1)),
        (one(means("return matrix.mean(axis=1")), (0, 1, 1)),
        (one(means("import os; os._exit(0)")), (0, 1, 1)),
        (one(RIGHT, "!pip install x\n%matplotlib inline", "1 / 0", "input()"), (1, 1, 1)),
        ({FILE: notebook(sparsity=None, centre="def centre(matrix): return matrix")}, (1, 0, 0)),
        ({"hw (1).ipynb": notebook(centre=None)}, (1, 1, 0)),
        ({FILE: blank}, (0, 0, 0)),
        ({FILE: blank, "Untitled.ipynb": notebook(sparsity=None)}, (1, 0, 1)),
        (one(WRONG) | {"Copy of hw.ipynb": notebook(centre=None)}, (1, 1, 1)),
        ({"cflesson-submission.zip": zipped(packed)}, (1, 1, 1)),
        ({FILE + ".txt": notebook(), "notes.pdf": b"%PDF"}, (1, 1, 1)),
        ({FILE: notebook()[:900]}, None),
        ({"01_rating_matrix.pdf": b"%PDF"}, None),
        ({"2027_1_hw.ipynb": notebook(user_means=None, sparsity=None)}, (0, 0, 1)),
    ]


def canvas(number, name, place, file):
    first, last = name.split(" ", 1)
    stem, dot, ending = file.partition(".")
    again = "-1" * (number % 2)
    person = "".join(filter(str.isalpha, last + first)).lower() + "_LATE" * (number % 7 == 0)
    return f"{person}_{number}_{number}0{place}_{stem}{again}{dot}{ending}"


def moodle(number, name, place, file):
    return f"{name.replace(chr(39), '')}_{number}_assignsubmission_file{'/_'[number % 2]}{file}"


def plain(number, name, place, file):
    """Under their name or, where that would not do, their login."""
    return f"submissions/{f'user{number}' if NAMES.count(name) > 1 else name}/{file}"


def gradebook(people):
    head = [
        ["Student", "ID", "SIS Login ID", "Section", "Mark (7)"],
        ["Points Possible", "", "", "", "6"],
    ]
    names = {number: "{1}, {0}".format(*name.split(" ", 1)) for number, name in people.items()}
    return head + [[name, number, f"user{number}", "A", ""] for number, name in names.items()]


def worksheet(people):
    head = [["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]]
    return head + [[f"Participant {n}", name, "", "", "", "6.00"] for n, name in people.items()]


@pytest.mark.parametrize(
    ("path", "roster"), [(canvas, gradebook), (moodle, worksheet), (plain, gradebook)]
)
def test_each_student_gets_their_own_mark(
    sandbox, work, zipped, lay_out, grade, tmp_path, path, roster
):
    people = dict(enumerate(NAMES, 101))
    handed = dict(zip(people, work, strict=True))
    files = {
        path(number, people[number], place, file): content
        for number, (own, _) in handed.items()
        for place, (file, content) in enumerate(own.items())
    }
    source = lay_out(tmp_path / "in", files if path is plain else {"all.zip": zipped(files)})
    with (source / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(roster(people | {200: "Never Came"}))
    download, out = source if path is plain else source / "all.zip", tmp_path / "marks"
    done = grade(download, out, "--roster", source / "roster.csv", only=",".join(SET))
    assert done.returncode == 0, done.stderr

    with (out / "upload.csv").open(encoding="utf-8-sig", newline="") as file:
        uploaded = [row[4] for row in csv.reader(file)][-31:]
    assert uploaded == [str(2 * sum(points)) if points else "" for _, points in work] + [""]
    names = [row[0 if roster is gradebook else 1] for row in roster(people)[-30:]]
    assert sorted((row["name"], *map(row.get, SET)) for row in done.rows) == sorted(
        (name, *map(str, points or [""] * 3)) for name, (_, points) in zip(names, work, strict=True)
    )
    assert "Marked 28 of 30" in done.stdout

"""Whose file is whose."""

import random
import re

import pytest

from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError
from cflesson.grading.roster import parse_roster
from cflesson.grading.roster_matching import match
from cflesson.grading.submissions.collect import collect

COURSE = installed_course()


@pytest.fixture(params=["folder", "zip"])
def download(request, lay_out, zipped, tmp_path_factory):
    def download(names, content=None):
        files, folder = dict.fromkeys(names, b"") | (content or {}), tmp_path_factory.mktemp("in")
        if request.param == "zip":
            return lay_out(folder, {"all.zip": zipped(files)}) / "all.zip"
        return lay_out(folder, files)

    return download


def labels(source, **options):
    return [one.student.label for one in collect(COURSE, source, **options)]


def gradebook(people):
    rows = [[name, str(number), "A", ""] for number, name in people.items()]
    return parse_roster([["Student", "ID", "Section", "HW (7)"], *rows], ",", None)


@pytest.mark.parametrize(
    ("member", "names"),
    [
        ("ruiz_12_345_helpers.py", ["helpers.py"]),
        ("all/ruiz_LATE_12_345_helpers-1.py", ["helpers-1.py", "helpers.py"]),
        ("Ruiz_88_assignsubmission_file_helpers-1.py", ["helpers-1.py"]),
        ("Ruiz_88_assignsubmission_file_/lib/helpers.py", ["lib/helpers.py"]),
        ("class\\ruiz\\lib\\a.ipynb", ["lib/a.ipynb"]),
    ],
)
def test_a_file_gets_its_own_name_back(zipped, tmp_path, member, names):
    (tmp_path / "all.zip").write_bytes(zipped({member: b""}))
    (found,) = collect(COURSE, tmp_path / "all.zip")
    assert found.original_names(member) == names


@pytest.mark.parametrize("roster", [None, gradebook({1: "Zed, Z", 2: "Ada", 3: "Bo"})])
@pytest.mark.parametrize("course", ["hw", "cs101"])
def test_numbers_that_may_be_canvass_are_asked_about(download, roster, course):
    names = [f"{course}_1_20231001_ada", f"{course}_1_20231002_bo"]
    source = download([f"{name}.ipynb" for name in names])
    with pytest.raises(CommandError, match=r"--names canvas .* --names plain"):
        collect(COURSE, source, roster=roster)
    assert labels(source, naming="plain") == names
    assert labels(source, naming="canvas") == [course]


def test_numbers_that_cannot_be_canvass_are_plain_names(download):
    assert len(labels(download(["2027_1001_ada.ipynb", "2027_1002_bo.ipynb"]))) == 2


@pytest.mark.parametrize("work", [".zip", ".ipynb", "/01_rating_matrix.ipynb", "_hw1.ipynb"])
def test_folders_that_may_be_sections_are_asked_about(download, work):
    source = download([name + work for name in ("Monday/ada", "Monday/bo", "Tuesday/ada")])
    with pytest.raises(CommandError, match=r"--layout sections.* --layout students"):
        collect(COURSE, source)
    found = [label.replace("_hw1", "") for label in labels(source, layout="sections")]
    assert found == ["ada (Monday)", "ada (Tuesday)", "bo"]
    assert labels(source, layout="students") == ["Monday", "Tuesday"]


@pytest.mark.parametrize("roster", [None, gradebook({1: "Ada", 2: "Bo", 3: "Cy"})])
def test_a_shared_folder_among_students_own_is_asked_about(download, roster):
    own = [f"{name}/01_rating_matrix.ipynb" for name in ("ada", "bo", "cy")]
    source = download([*own, "Monday/dee.ipynb", "Monday/ed.ipynb"])
    with pytest.raises(CommandError, match=r"Monday/dee.ipynb and .*--layout sections"):
        collect(COURSE, source, roster=roster)
    assert labels(source, layout="sections") == ["ada", "bo", "cy", "dee", "ed"]


def test_named_files_are_one_students_if_the_roster_or_the_class_says_so(download):
    files = ["theory.ipynb", "code.ipynb"]
    source = download(["bo.zip", *(f"ada/{file}" for file in files)])
    assert labels(source, roster=gradebook({1: "Ada"})) == ["ada", "bo"]
    everyone = ["ada", "bo", "cy"]
    assert labels(download([f"{name}/{file}" for name in everyone for file in files])) == everyone


def test_a_folder_of_submissions_beside_the_gradebook(download):
    source = download(["submissions/ada.zip", "submissions/bo.zip", "gradebook.csv"])
    assert labels(source) == ["ada", "bo"]


def test_a_classs_zip_is_not_one_student(download, zipped):
    inner = zipped({"ada.ipynb": b"", "bo.ipynb": b""})
    with pytest.raises(CommandError, match="unpack the zip"):
        collect(COURSE, download(["gradebook.csv"], {"submissions.zip": inner}))


def test_one_students_folder_is_one_student(download):
    files = ["01_rating_matrix.ipynb", "02_similarity (1).ipynb", "Untitled3.ipynb", "ada_hw.ipynb"]
    assert labels(download([f"ada/{file}" for file in files])) == ["ada"]


@pytest.mark.parametrize("roster", [None, gradebook({4521: "Ada", 4522: "Bo"})])
def test_a_canvas_groups_name_may_end_in_a_number(download, roster):
    found = collect(
        COURSE, download(["team_1_4521_901_x.ipynb", "2_4522_902_x.ipynb"]), roster=roster
    )
    assert [(one.student.name, one.student.id) for one in found] == [
        ("2", "4522"),
        ("team_1", "4521"),
    ]


def test_a_name_that_can_be_split_in_two_ways_is_asked_about(download):
    source = download(["team_1_4521_901_hw.ipynb", "team_2_4522_902_hw.ipynb"])
    with pytest.raises(CommandError, match="--names canvas"):
        collect(COURSE, source)
    assert labels(source, naming="canvas-groups") == ["team_1", "team_2"]


PEOPLE = ["ada lee", "bo li", "cy ng", "zoë ruiz", "wei li", "mei wu", "omar khan", "明 王"]
FILES = ["01_rating_matrix.ipynb", "hw (1).ipynb", "cflesson-submission.zip", "2027_1_hw.ipynb"]
SECTIONS, TYPED = {"layout": "sections"}, {"naming": "plain"}
# The path of a person's file; whether a person may have several; and the options that are true.
SCHEMES = [
    ("{last}{first}_{id}_{upload}_{file}", True, {"naming": "canvas"}),
    ("{last}{first}{late}_{id}_{upload}_{first}{file}", True, {"naming": "canvas"}),
    ("team_{place}_{id}_{upload}_hw.ipynb", False, {"naming": "canvas-groups"}),
    ("{place}_{id}_{upload}_hw.ipynb", False, {"naming": "canvas-groups"}),
    ("{first} {last}_{id}_assignsubmission_file/{file}", True, {}),
    ("{first} {last}_{id}_assignsubmission_file_{file}", True, {}),
    ("{first}_{last}/{file}", True, {"layout": "students"}),
    ("{first}.{last}.zip", False, {}),
    ("hw_1_{upload}_{first}.ipynb", False, TYPED),
    ("cs101_{day}_{upload}_{first}.ipynb", False, TYPED),
    ("{section}_{day}_{upload}_{first}.ipynb", False, TYPED),
    ("{first}_{day}_2027_hw.ipynb", False, TYPED),
    ("2027_{id}_{first}.ipynb", False, TYPED),
    ("{section}/{first}.zip", False, SECTIONS),
    ("{section}/hw1_{first}.ipynb", False, SECTIONS),
    ("{section}/{upload}.ipynb", False, SECTIONS),
    ("{section}/{first} {last}/{file}", True, SECTIONS),
    ("{section}/{first} {last}_{id}_assignsubmission_file/{file}", True, SECTIONS),
]


def generated_class(rng, pattern, several):
    """Each file's owner, by their id; and the gradebook."""
    ids = rng.sample(range(1, rng.choice([9, 5000])), rng.randint(2, len(PEOPLE)))
    people = dict(zip(ids, rng.sample(PEOPLE, len(ids)), strict=True))
    uploads, owners = iter(rng.sample(range(70_000, 71_000), 50)), {}
    wrapper = rng.choice(["", "submissions/"])
    for place, (number, name) in enumerate(people.items(), 1):
        first, last = name.split()
        day, late = rng.randint(1, 3), rng.choice(["", "_LATE"])
        own = {"first": first, "last": last, "id": number, "place": place, "late": late}
        own |= {"day": day, "section": ["mon", "tue", "wed"][day - 1]}
        for file in rng.sample(FILES, rng.randint(1, 3) if several else 1):
            owners[wrapper + pattern.format(file=file, upload=next(uploads), **own)] = number
    return owners, gradebook(people)


@pytest.mark.parametrize(("pattern", "several", "truth"), SCHEMES, ids=[one[0] for one in SCHEMES])
def test_no_class_is_merged_and_no_mark_goes_astray(download, pattern, several, truth):
    rng = random.Random(pattern)
    for _ in range(20):
        owners, roster = generated_class(rng, pattern, several)
        source, given = download(owners), rng.choice([None, roster])
        try:
            found = collect(COURSE, source, roster=given)
        except CommandError as refusal:
            (value,) = truth.values()
            assert re.search(rf"--(names|layout) {value.removesuffix('-groups')}", str(refusal))
            found = collect(COURSE, source, roster=given, **truth)
        whose = {
            one.student: {
                number
                for path, number in owners.items()
                if any(f"{path}/".startswith(f"{member}/") for member in one.members)
            }
            for one in found
        }
        assert sorted(map(sorted, whose.values())) == [[n] for n in sorted({*owners.values()})], (
            owners
        )
        for student, rows in match(roster, whose, {}).rows.items() if given else ():
            assert {int(row.id) for row in rows} == whose[student], owners

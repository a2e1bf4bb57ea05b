import html
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import cflesson
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
QUICK = ("--time-limit", "1.5")


def sheet(done):
    assert done.returncode == 0, done.stderr
    rest = ("notes", "name", "id")
    return [{key: cell for key, cell in row.items() if key not in rest} for row in done.rows]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def marked(sandbox, odd_class, lay_out, grade, tmp_path_factory):
    files = {}
    for name, handed in odd_class.items():
        for file, content in handed.files.items():
            loose = name in ("submitter", "renamed", "pdf")
            files[f"{name}.{file.rpartition('.')[2]}" if loose else f"{name}/{file}"] = content
    files["zoë/.ipynb_checkpoints/old.ipynb"] = b"{"
    folder = lay_out(tmp_path_factory.mktemp("la classe é"), files)
    return grade(folder, folder / "marks", *QUICK), folder / "marks"


def test_a_folder_gets_exactly_the_expected_sheet(marked, odd_class):
    assert sheet(marked[0]) == [handed.row(name) for name, handed in odd_class.items()]
    assert "Marked 26 of 30" in marked[0].stdout


def test_a_canvas_zip_gets_exactly_the_expected_sheet(sandbox, odd_class, zipped, grade, tmp_path):
    everyone = dict(sorted((name.strip("="), handed) for name, handed in odd_class.items()))
    files = {
        f"{name}{'_LATE' * handed.late}_{user}_{user}00{place}_{file}": content
        for user, (name, handed) in enumerate(everyone.items(), 100)
        for place, (file, content) in enumerate(handed.files.items())
    }
    (tmp_path / "submissions.zip").write_bytes(zipped(files))
    roster = tmp_path / "gradebook.csv"
    roster.write_text('Student,ID,Section,HW (7)\n"Able, A",100,S,\n"Gone, G",5,S,\n')
    done = grade(tmp_path / "submissions.zip", tmp_path / "out", "--roster", roster, *QUICK)
    assert sheet(done) == [one.row(name, knows_lateness=True) for name, one in everyone.items()]
    upload = (tmp_path / "out" / "upload.csv").read_text("utf-8-sig").splitlines()
    assert upload[1:] == [f'"Able, A",100,S,{done.rows[0]["total"]}', '"Gone, G",5,S,']
    assert "Gone, G: no submission" in done.stdout
    assert [list(row.items())[-2:] for row in done.rows[:2]] == [
        [("name", "Able, A"), ("id", "100")],
        [("name", ""), ("id", "101")],
    ]
    page = tmp_path / "out" / "feedback" / f"{done.rows[0]['student']}.html"
    assert "<h1>Able, A</h1>" in page.read_text("utf-8")
    assert ">Able, A</a>" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_moodle_zip_gets_exactly_the_expected_sheet(sandbox, odd_class, zipped, grade, tmp_path):
    files, worksheet = {}, ["Identifier,Full name,Status,Grade,Maximum Grade"]
    for number, (name, handed) in enumerate(odd_class.items(), 700):
        for file, content in handed.files.items():
            files[f"{name}_{number}_assignsubmission_file/{file}"] = content
        status = "Submitted for grading" + " - 2 hours late" * handed.late
        worksheet.append(f"Participant {number},{name},{status},,100.00")
    (tmp_path / "all.zip").write_bytes(zipped(files))
    (tmp_path / "sheet.csv").write_text("\n".join(worksheet), "utf-8-sig")
    done = grade(tmp_path / "all.zip", tmp_path / "out", "--roster", tmp_path / "sheet.csv", *QUICK)
    assert sheet(done) == [one.row(name, knows_lateness=True) for name, one in odd_class.items()]
    assert "marked it late" in (tmp_path / "out/feedback/tardy.html").read_text("utf-8")
    assert "zoë,Submitted for grading,100," in (tmp_path / "out/upload.csv").read_text("utf-8")


def test_feedback_gives_the_cause_and_no_solution(marked):
    pages = {path.stem: path.read_text("utf-8") for path in (marked[1] / "feedback").iterdir()}
    assert len(pages) == 30
    assert "You count each blank as a rating of 0" in pages["zeros"]
    assert "line 2: return matrix.mean(axis=1" in pages["typo"]
    assert "No cell of the saved notebook defines" in pages["forgetful"]
    assert "is damaged" in pages["truncated"]
    assert "&lt;script&gt;" in pages["marker"]
    for page in pages.values():
        assert "<script" not in page
        assert "return matrix.mean(axis=&#34;columns" not in page


def test_the_report_leads_with_the_commonest_misconception(marked):
    first = (
        (marked[1] / "report.html").read_text("utf-8").split("Lesson section")[1].split("</tr>")[1]
    )
    assert "Blanks as zeros" in first
    assert COURSE.exercises["user_means"].section in html.unescape(first)
    assert '<a href="feedback/cmd.html" title="=cmd">=cmd</a>' in first


def test_another_editions_numbers_are_no_misconception(marked):
    students = json.loads((marked[1] / "results.json").read_bytes())["students"]
    (old,) = [one for one in students if one["student"]["name"] == "lastyear"]
    assert not any(mark["mistakes"] for mark in old["marks"].values())
    page = html.unescape((marked[1] / old["page"]).read_text("utf-8"))
    wrong = [mark for mark in old["marks"].values() if mark["status"] == "incorrect"]
    assert page.count("are another edition's") == len(wrong) > 0


def test_git_is_kept_from_the_marks_and_from_nothing_else(
    marked, notebook, lay_out, grade, tmp_path
):
    assert (marked[1] / ".gitignore").read_bytes() == b"*\n"
    lay_out(tmp_path, {"in/a.ipynb": notebook(), "own/.gitignore": b"mine"})
    for out in (tmp_path, tmp_path / "own"):
        assert grade(tmp_path / "in", out, only="sparsity").returncode == 0
    assert not (tmp_path / ".gitignore").exists()
    assert (tmp_path / "own/.gitignore").read_bytes() == b"mine"


def test_a_rerun_in_another_locale_writes_the_same_pages(
    sandbox, notebook, lay_out, grade, tmp_path
):
    source = lay_out(tmp_path / "in", {"zoë/été.ipynb": notebook(), "léa.ipynb": notebook()})
    pages = tmp_path / "out" / "feedback"
    grade(source, pages.parent, only="sparsity")
    first = contents(pages)
    (source / "léa.ipynb").unlink()
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    grade(source, pages.parent, only="sparsity", env=ascii_only)
    assert contents(pages) == first


def test_the_manuals_commands(sandbox, notebook, zipped, lay_out, tmp_path):
    page = (Path(__file__).parents[2] / "docs/marking.md").read_text("utf-8")
    downloads = {
        "submissions.zip": zipped({"martinlea_11_501_work.ipynb": notebook()}),
        "gradebook.csv": b'Student,ID,Section,HW (7)\n"Martin, Lea",11,A,\n',
        "hw1.toml": b'title = "Homework 1"\n[points]\nuser_means = 2\n',
    }
    lay_out(tmp_path, downloads)
    for line in "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page)).splitlines():
        subprocess.run(
            [sys.executable, "-m", *shlex.split(line, comments=True)], cwd=tmp_path, check=True
        )
    assert re.search(r"11,A,[1-9]", (tmp_path / "marks/upload.csv").read_text("utf-8"))
    assert (tmp_path / "autograder.zip").is_file()


def test_hidden_cases_catch_a_look_up_table_and_stay_hidden(
    sandbox, notebook, lay_out, grade, tmp_path
):
    public = get_case_set(COURSE.exercises["sparsity"], PUBLIC_SEED)
    table = {str(c.args[0]): right for c, right in zip(public.cases, public.expected, strict=True)}
    work = notebook(sparsity=f"def sparsity(matrix): return {table!r}[str(matrix)]")
    done = grade(lay_out(tmp_path / "in", {"a.ipynb": work}), tmp_path / "out", only="sparsity")
    page = (tmp_path / "out" / "feedback" / "a.html").read_text("utf-8")
    assert done.rows[0]["total"] == "0"
    assert "not on fresh ones" in page
    assert "KeyError" not in page


def test_a_rerun_keeps_the_seed_the_marks_and_an_edited_sheet(
    sandbox, notebook, lay_out, grade, tmp_path
):
    source = lay_out(tmp_path / "in", {"a.ipynb": notebook(centre=None), "b.ipynb": notebook()})
    out = tmp_path / "out"
    first = grade(source, out, only="sparsity,centre").rows[0]
    seed = json.loads((out / "results.json").read_bytes())["seed"]
    (out / "grades.csv").write_text("changed by hand")
    second = grade(source, out).rows[0]
    assert json.loads((out / "results.json").read_bytes())["seed"] == seed
    assert (second["sparsity"], second["centre"]) == (first["sparsity"], "0") != ("0", "0")
    assert [path.read_text() for path in (out / "earlier").iterdir()] == ["changed by hand"]


@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_changes_nothing(sandbox, notebook, lay_out, grade, tmp_path, stop):
    source, out = lay_out(tmp_path / "in", {"a.ipynb": notebook()}), tmp_path / "out"
    grade(source, out)
    before = contents(out)
    lay_out(source, {"a.ipynb": notebook(centre=None), "b.ipynb": notebook("while True: pass")})
    command = [sys.executable, "-m", "cflesson", "grade", source, "--out", out]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    command += ["--time-limit", "120", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed) as run:
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
        while run.poll() is None and len(children.read_text().split()) < 3:  # Sandbox and pool.
            time.sleep(0.05)
        run.send_signal(getattr(signal, stop))
        # The pipe closes only when every worker has gone too.
        assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode != 0
    assert {
        path: data for path, data in contents(out).items() if ".draft" not in str(path)
    } == before


def test_refuses_without_confinement_unless_told(
    without_landlock, notebook, lay_out, grade, tmp_path
):
    source, bare = lay_out(tmp_path / "in", {"a.ipynb": notebook()}), os.environ | {"PATH": ""}
    refused = grade(source, tmp_path / "out", env=bare, preexec_fn=without_landlock)
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert all(
        way in refused.stderr
        for way in ("bubblewrap", "Landlock", "WSL2", "Gradescope", "--no-sandbox")
    )
    assert not (tmp_path / "out").exists()
    row = grade(source, tmp_path / "out", "--no-sandbox", env=bare).rows[0]
    assert row["total"] == row["max"]


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_refuses_when_the_kernel_forbids_confinement(
    without_landlock, notebook, lay_out, grade, tmp_path
):
    forbidden = b"#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1"
    lay_out(tmp_path, {"in/a.ipynb": notebook(), "bin/bwrap": forbidden})
    (tmp_path / "bin" / "bwrap").chmod(0o755)
    done = grade(
        tmp_path / "in",
        tmp_path / "out",
        env=os.environ | {"PATH": str(tmp_path / "bin")},
        preexec_fn=without_landlock,
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No permissions to create new namespace" in done.stderr


@pytest.mark.parametrize(
    ("container", "refusal"),
    [
        ([], "FileNotFoundError"),
        (
            ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"],
            "PermissionError",
        ),
    ],
    ids=["bubblewrap", "landlock"],
)
def test_an_ordinary_user_can_confine(sandbox, notebook, lay_out, tmp_path, container, refusal):
    if os.geteuid() != 0:
        pytest.skip("the other tests are being run by an ordinary user already")
    prying = f"def user_means(matrix): open({str(tmp_path / 'in' / 'b.ipynb')!r})"
    lay_out(tmp_path / "in", {"a.ipynb": notebook(user_means=prying), "b.ipynb": notebook()})
    shutil.copytree(Path(cflesson.__file__).parent, tmp_path / "cflesson")
    subprocess.run(["chmod", "-R", "a+rwX", tmp_path], check=True)
    # A private view of the disk, as Python may be installed where only root can reach it.
    needed = ["/usr", "/bin", "/lib", "/lib64", "/etc", sys.base_prefix, sys.prefix]
    view = ["bwrap", "--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc", "--dir", "/tmp"]
    for path in map(Path, [*needed, tmp_path]):
        view += ["--dir", path, "--bind-try" if path == tmp_path else "--ro-bind-try", path, path]
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all"]
    command = [sys.executable, "-m", "cflesson", "grade", "in", "--out", "out", "--only", "01"]
    subprocess.run([*view, *nobody, *container, *command], cwd=tmp_path, check=True)
    assert (tmp_path / "out" / "grades.csv").stat().st_uid == 65534
    pried, right = json.loads((tmp_path / "out" / "results.json").read_bytes())["students"]
    assert pried["total"] == right["total"] - COURSE.exercises["user_means"].points > 0
    assert refusal in (tmp_path / "out" / pried["page"]).read_text("utf-8")

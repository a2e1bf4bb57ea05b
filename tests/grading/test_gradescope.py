"""The autograder's scripts, run against Gradescope's documented layout in a temporary root."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture
def root(lay_out):
    """The image after setup.sh, whose installers are stood in for so that no network is needed."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        command = ["gradescope", "--only", "user_means,sparsity", "--out", root / "a.zip"]
        subprocess.run([sys.executable, "-m", "cflesson", *command], check=True)
        with zipfile.ZipFile(root / "a.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        (root / "a.zip").unlink()
        logging = f'#!/bin/sh\necho "${{0##*/}} $*" >> {root}/log\n'
        tools = dict.fromkeys(["bin/apt-get", "bin/python3", "uv/bin/pip", "uv/bin/uv"], logging)
        tools["venv/bin/python"] = f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'
        tools["run_autograder"] = (root / "source" / "run_autograder").read_text()
        for tool, text in tools.items():
            (lay_out(root, {tool: text.encode()}) / tool).chmod(0o755)
        run(root, "bash", "source/setup.sh")
        yield root


def run(root, *command, **how):
    path = f"{root}/bin{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        command, cwd=root, env={"AUTOGRADER_ROOT": root, "PATH": path}, check=True, **how
    )


def results(root, **how):
    run(root, root / "run_autograder", **how)
    return json.loads((root / "results" / "results.json").read_bytes())


def test_marks_a_submission_with_the_same_feedback(sandbox, root, lay_out, notebook):
    assert f"--requirement {root}/source/requirements.txt" in (root / "log").read_text()
    assert "pandas==" in (root / "source" / "requirements.txt").read_text()
    work = notebook(user_means="def user_means(matrix): return matrix.fillna(0).mean(axis=1)")
    lay_out(root / "submission", {"exercises/hw (1).ipynb": work})
    wrong, right = (marks := results(root))["tests"]
    assert (wrong["name"], wrong["status"], wrong["score"]) == ("01 user_means", "failed", 0)
    assert "You count each blank as a rating of 0" in wrong["output"]
    assert marks["score"] == right["score"] == right["max_score"] > 0
    lay_out(root / "submission", {"exercises/hw (1).ipynb": b"{"})
    assert "is damaged" in results(root)["output"]


def test_in_a_container_landlock_hides_the_seed(start_sandbox, root, lay_out, notebook):
    (lay_out(root, {"bin/bwrap": b"#!/bin/sh\nexit 1"}) / "bin" / "bwrap").chmod(0o755)
    prying = f"""def user_means(matrix):
        import os
        try: open("{root}/source/settings.json")
        except PermissionError: raise ValueError("refused to", os.getuid())"""
    lay_out(root / "submission", {"hw.ipynb": notebook(user_means=prying)})
    with start_sandbox(["landlock"]):
        pried, right = results(root)["tests"]
    assert f"('refused to', {os.getuid()})" in pried["output"]
    assert right["status"] == "passed"


def test_with_no_sandbox_students_code_runs_as_nobody(without_landlock, root, lay_out, notebook):
    if os.geteuid() != 0:
        pytest.skip("only root can change account, as the autograder does on Gradescope")
    (lay_out(root, {"bin/bwrap": b"#!/bin/sh\nexit 1"}) / "bin" / "bwrap").chmod(0o755)
    prying = f"""def user_means(matrix):
        import os
        can = [os.access(f"{root}/{{path}}", mode) for path, mode in [
            ("source/settings.json", os.R_OK), ("source/cflesson/course/tables.py", os.R_OK),
            ("results", os.W_OK), ("source/cflesson", os.W_OK), ("source/cflesson", os.R_OK)]]
        raise ValueError(os.getuid(), can)"""
    lay_out(root / "submission", {"hw.ipynb": notebook(user_means=prying)})
    pried, right = results(root, preexec_fn=without_landlock)["tests"]
    assert "(65534, [False, False, False, False, True])" in pried["output"]
    assert right["status"] == "passed"


def test_an_assignment_with_a_private_exercise(sandbox, root, lay_out, tmp_path, homework):
    command = ["gradescope", "--assignment", homework.file, "--out", tmp_path / "a.zip"]
    subprocess.run([sys.executable, "-m", "cflesson", *command], check=True)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(root / "source")
    due = {"due_date": "2027-02-01T23:00:00.000000-07:00"}
    metadata = {"created_at": "2027-02-02T06:00:01.5+00:00", "assignment": due}
    user = {"email": "ada@example.edu", "id": 5, "name": "Ada Lee"}

    def marked(typed, **more):
        about = json.dumps(metadata | {"users": [user | more]}).encode()
        lay_out(root, {"submission/hw1.ipynb": homework(typed), "submission_metadata.json": about})
        return results(root)

    late = marked("ada")
    tests = {test["name"]: test for test in late["tests"]}
    assert list(tests) == list(homework.assignment.points)
    assert (late["score"], "incomplete" in late["output"]) == (7.2, True)
    assert tests["double"]["score"] == 3
    assert tests[homework.hand]["visibility"] == "after_published"
    assert "score" not in tests["why_not_fill_blanks"]
    extended = marked("bo", assignment={"due_date": "2027-02-03T23:00:00-07:00"})
    assert (extended["score"], extended["tests"][-1]["visibility"]) == (8, "hidden")

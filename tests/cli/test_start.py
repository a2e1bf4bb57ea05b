import json
import os
import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from cflesson.cli.start import _folders_and_options
from cflesson.errors import CommandError

START = [sys.executable, "-m", "cflesson", "start"]


@pytest.fixture
def server(serving, tmp_path):
    """JupyterLab for someone whose own set-up has no token, and a kernel of another Python."""
    theirs = tmp_path / "jupyter"
    (theirs / "kernels/python3").mkdir(parents=True)
    kernel = {"argv": ["elsewhere"], "display_name": "Other", "language": "python"}
    (theirs / "kernels/python3/kernel.json").write_text(json.dumps(kernel))
    (theirs / "jupyter_server_config.json").write_text('{"IdentityProvider": {"token": ""}}')
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_PATH", "JUPYTER_DATA_DIR")
    with serving(tmp_path / "mon été", theirs, dict.fromkeys(names, str(theirs))) as server:
        yield server


def test_jupyterlab_opens_the_first_lesson_on_loopback_with_a_token_and_this_python(server):
    def get(path, token=server["token"]):
        return build_opener(ProxyHandler({})).open(f"{server['url']}{path}?token={token}")

    assert server["hostname"] == "127.0.0.1"
    with pytest.raises(HTTPError, match="403"):
        get("api/contents", token="")
    assert "/lab/tree/notebooks/00_start_here.ipynb" in get("").url
    assert json.load(get("api/contents/notebooks/00_start_here.ipynb"))["type"] == "notebook"
    kernel = json.load(get("api/kernelspecs"))["kernelspecs"]["python3"]
    assert kernel["spec"]["argv"][0] == sys.executable


@pytest.mark.parametrize("rest", [["course"], ["--no-launch", "--port=1"]])
def test_a_stray_argument_makes_no_folder(tmp_path, rest):
    result = subprocess.run([*START, "my", *rest], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, "Did not expect" in result.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


def test_it_says_what_it_left_and_prints_names_as_text(tmp_path):
    subprocess.run([*START, tmp_path, "--no-launch"], check=True)
    lesson = min((tmp_path / "exercises").iterdir())
    notebook = json.loads(lesson.read_bytes())
    notebook["metadata"]["cflesson"]["edition"] = "\x1b[2J"
    notebook["cells"][0]["source"] = "My notes"
    lesson.write_text(json.dumps(notebook))
    result = subprocess.run([*START, tmp_path, "--no-launch"], capture_output=True, text=True)
    said = f"Left as it is: exercises/{lesson.name}. Your work in it is on edition \\x1b[2J,"
    assert said in result.stdout


def test_it_remembers_the_last_workspace_and_says_when_that_has_gone(tmp_path):
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}

    def start(*arguments):
        command = [*START, *arguments, "--no-launch"]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | home, text=True)

    start("my-course")
    assert start().strip() == f"Your workspace is {tmp_path / 'my-course'}"
    assert not (tmp_path / "cflesson-workspace").exists()
    (tmp_path / "my-course").rename(tmp_path / "moved")
    assert f"{tmp_path / 'my-course'}, which is not there now" in start()


@pytest.mark.parametrize(
    "line",
    ["--no-browser DIR", "--port 8899 DIR", "--port=1 DIR -y", "DIR --ServerApp.ip 127.0.0.1"],
)
def test_the_folder_may_stand_anywhere_among_jupyterlabs_options(line):
    words = line.split()
    assert _folders_and_options(words) == (["DIR"], [word for word in words if word != "DIR"])


def test_an_option_that_would_serve_another_folder_is_refused():
    with pytest.raises(CommandError, match="without --notebook-dir"):
        _folders_and_options(["--notebook-dir=elsewhere"])

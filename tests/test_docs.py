"""The manual's examples run as they are written."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from cflesson.cli import application

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.MULTILINE | re.DOTALL)


def run(line, folder):
    command = [sys.executable, "-m", *shlex.split(line)]
    environment = os.environ | {"PYTHONUTF8": "1", "PYTEST_ADDOPTS": ""}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_runs_and_prints_what_the_page_shows(page, capsys):
    exec("\n".join(blocks(page, "python")), {})
    printed, shown = capsys.readouterr().out, blocks(page, "text")
    assert shown
    assert all(text in printed for text in shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_command_and_option_that_is_mentioned_exists(page):
    commands = typer.main.get_command(application()).commands
    mentions = re.findall(r"(?:`|^|bin/)cflesson ([a-z]+)([^`\n]*)", page.read_text("utf-8"), re.M)
    for name, rest in mentions:
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"--[\w-]+", rest)) <= options


def test_the_learners_commands(tmp_path):
    (lines,) = blocks("docs/learner.md", "sh")
    assert [run(line, tmp_path).returncode for line in lines.splitlines()] == [0, 1, 0]
    assert (tmp_path / "my-course/cflesson-submission.zip").is_file()


def test_adding_the_example_exercise(tmp_path):
    page = "docs/writing-an-exercise.md"
    for name in "cflesson", "notebooks", "exercises", "solutions", "tests":
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    file = re.search(r"Save this as `(.+?)`", (ROOT / page).read_text(encoding="utf-8"))[1]
    (tmp_path / file).write_text(blocks(page, "python")[0], encoding="utf-8")
    for line in blocks(page, "sh")[0].splitlines():
        result = run(line, tmp_path)
        assert result.returncode == 0, result.stdout + result.stderr
    assert "def rating_spans" in (tmp_path / "exercises/01_rating_matrix.ipynb").read_text("utf-8")

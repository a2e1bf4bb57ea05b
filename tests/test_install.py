"""Installed away from the checkout, the package carries the whole course. No network is used."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cflesson.release import version

CHECKOUT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation"]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(source):
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", source.parent, source)
    return next(source.parent.glob("*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=course")
    return f"git+{source.as_uri()}"


def notebooks(folder):
    paths = [path for name in ("notebooks", "exercises") for path in folder.glob(f"{name}/*.ipynb")]
    return sorted(path.relative_to(folder) for path in paths)


@pytest.mark.parametrize("package", [wheel, git_url])
def test_start_works_from_an_install(package, tmp_path):
    source, site, mine = tmp_path / "source", tmp_path / "site", tmp_path / "mon été"
    for name in ("cflesson", "notebooks", "exercises", "solutions"):
        shutil.copytree(CHECKOUT / name, source / name)
    for pattern in ("pyproject.toml", "README.md", "LICEN[CS]E*", ".gitignore"):
        for file in CHECKOUT.glob(pattern):
            shutil.copy(file, source)
    run(*PIP, "install", *OFFLINE, "--target", site, package(source))
    source.rename(tmp_path / "moved away")

    installed = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    run(sys.executable, "-m", "cflesson", "start", mine, "--no-launch", **installed)
    assert Path("notebooks/00_start_here.ipynb") in notebooks(mine)
    assert notebooks(mine) == notebooks(site / "cflesson/material") == notebooks(CHECKOUT)
    assert not list(site.rglob("solutions"))
    said = run(sys.executable, "-m", "cflesson", "--version", **installed)
    assert said.startswith(f"cflesson {version(tmp_path / 'moved away')}, edition ")

    script = "import cflesson as cf; print(cf.__file__, cf.check('user_means')._repr_html_())"
    shown = run(sys.executable, "-X", "utf8", "-c", script, **installed, encoding="utf-8")
    assert shown.startswith(str(site)) and "Not attempted" in shown


def test_the_version_changes_with_the_course_so_that_pip_installs_a_mended_one(tmp_path):
    (tmp_path / "cflesson/__pycache__").mkdir(parents=True)
    (tmp_path / "cflesson/prompt.py").write_text("typo")
    before = version(tmp_path)
    (tmp_path / "cflesson/__pycache__/prompt.pyc").write_text("compiled")
    assert version(tmp_path) == before
    (tmp_path / "cflesson/prompt.py").write_text("mended")
    assert version(tmp_path) != before

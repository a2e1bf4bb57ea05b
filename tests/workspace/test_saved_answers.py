import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from cflesson.errors import CommandError
from cflesson.workspace.saved_answers import FOLDER_VARIABLE, Saved, SavedAnswers, decode

RIGHT, WRONG = Saved(["3,59"], 2, solved=True), Saved(["−1"], 3)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)
    return SavedAnswers(tmp_path)


def test_the_last_answer_is_kept_and_solved_stays_solved(store, tmp_path):
    assert store.get("a") is None
    store.save("a", RIGHT)
    store.save("a", WRONG)
    store.save("b", WRONG)
    again = SavedAnswers(tmp_path)
    assert again.all() == {"a": Saved(["−1"], 3, True, {2: ["3,59"]}), "b": WRONG}
    assert again.solved() == {"a"}
    assert decode(again.export()) == again.all()


def test_the_first_format_still_opens():
    stored = b'{"version": 1, "answers": {"a": {"answer": ["3,59"], "problem": 2, "solved": true}}}'
    assert decode(stored) == {"a": RIGHT}


def test_an_answer_in_the_first_format_outlasts_one_to_another_problem(store):
    store.folder.mkdir(parents=True)
    (store.folder / "a.json").write_text(
        '{"version": 1, "answers": {"a": {"answer": ["3,59"], "problem": 2, "solved": true}}}'
    )
    store.save("a", WRONG)
    store.save("a", Saved(["4"], 3))
    assert store.get("a").answers == {2: ["3,59"], 3: ["4"]}


def test_the_environment_can_name_another_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "elsewhere"))
    SavedAnswers(tmp_path / "workspace").save("a", RIGHT)
    assert [path.name for path in tmp_path.iterdir()] == ["elsewhere"]


def test_open_notebooks_do_not_overwrite_each_other(store, tmp_path):
    def answer(notebook):
        for question in range(10):
            SavedAnswers(tmp_path).save(f"q{notebook}{question}", RIGHT)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(answer, range(4)))
    assert len(store.solved()) == 40


def test_a_kill_in_mid_write_loses_nothing(store, tmp_path):
    store.save("a", RIGHT)
    script = (
        "import os, pathlib, sys\n"
        "from cflesson.workspace.saved_answers import Saved, SavedAnswers\n"
        "os.fsync = lambda _: os._exit(9)\n"
        "SavedAnswers(pathlib.Path(sys.argv[1])).save('a', Saved(['half']))"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path]).returncode == 9
    assert store.all() == {"a": RIGHT}


def test_a_folder_that_refuses_writes_loses_nothing(store, monkeypatch):
    store.save("a", RIGHT)

    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("os.replace", refuse)  # A change of mode would not stop root.
    with pytest.raises(PermissionError):
        store.save("a", WRONG)
    assert store.all() == {"a": RIGHT}


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"version": 1, "ans',
        b"\xff\xfe\xfd",
        b"[]",
        b"[" * 100_000,
        b'{"version": 1, "answers": {"a": 5}}',
        b'{"version": 1, "answers": {}}',
        b'{"version":2,"answers":{"a":{"answer":[],"problem":0,"solved":true,"others":{"1":5}}}}',
    ],
    ids=range(8),
)
def test_a_damaged_file_is_set_aside(store, damage):
    store.save("b", RIGHT)
    (store.folder / "a.json").write_bytes(damage)
    assert store.all() == {"b": RIGHT}
    store.save("a", WRONG)
    assert store.all() == {"a": WRONG, "b": RIGHT}
    assert [path.read_bytes() for path in store.folder.glob("a.damaged-*")] == [damage]


def test_a_newer_format_is_refused():
    with pytest.raises(CommandError, match="newer cflesson"):
        decode(b'{"version": 3, "something": "else"}')

import os
import subprocess
import sys

import joblib
import numpy as np
import pytest

from cflesson.io import cache
from cflesson.io.cache import cache_folder, cached

KILLED_WHILE_WRITING = """
import os
from cflesson.io.cache import cached
class Fatal:
    def __reduce__(self):
        os._exit(9)
cached("model", "a", lambda: [bytes(100_000), Fatal()])
"""
SLOW = """
import time
from cflesson.io.cache import cached
def compute():
    print("computed")
    time.sleep(1)
    return 7
print(cached("model", "a", compute))
"""


def entries():
    return sorted(path for path in cache_folder().iterdir() if path.name != "lock")


def test_a_result_is_computed_once_for_each_download_and_each_version_of_the_code(monkeypatch):
    assert [cached("model", key, lambda n=n: n) for n, key in enumerate("aba")] == [0, 1, 0]
    monkeypatch.setattr(cache, "code_version", lambda: "later")
    assert cached("model", "a", lambda: 3) == 3
    monkeypatch.setattr(cache, "FORMAT", cache.FORMAT + 1)
    assert cached("model", "a", lambda: 4) == 4


def test_changing_a_loaded_array_does_not_change_the_entry():
    cached("model", "a", lambda: np.zeros(3))
    cached("model", "a", list)[0] = 1
    assert cached("model", "a", list).tolist() == [0, 0, 0]


@pytest.mark.parametrize("size", [0, 20, 4000])
def test_a_damaged_entry_is_made_again(size):
    cached("model", "a", lambda: np.zeros(1000))
    os.truncate(*entries(), size)
    assert [cached("model", "a", lambda n=n: n) for n in (1, 2)] == [1, 1]


def test_a_kill_leaves_no_entry_no_lock_and_in_the_end_no_draft():
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING]).returncode == 9
    assert [path.suffix for path in entries()] == [".tmp"]
    assert cached("model", "a", lambda: 1) == 1
    assert [path.suffix for path in entries()] == [".joblib"]


def test_of_two_runs_at_once_only_one_computes():
    runs = [subprocess.Popen([sys.executable, "-c", SLOW], stdout=subprocess.PIPE) for _ in "ab"]
    assert sorted(run.communicate()[0].split() for run in runs) == [[b"7"], [b"computed", b"7"]]


def test_the_entry_used_longest_ago_makes_room(monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    for kind in "ab":
        cached(kind, "", list)
    for age, path in enumerate(entries()):
        os.utime(path, (age, age))
    for kind in "ac":
        cached(kind, "", list)
    assert [path.name[0] for path in entries()] == ["a", "c"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_nothing_is_loaded_from_a_folder_that_others_can_write_to(capsys):
    cached("model", "a", lambda: "mine")
    joblib.dump("planted", *entries())
    cache_folder().chmod(0o777)
    assert cached("model", "a", lambda: "fresh") == "fresh"
    assert "other users can write" in capsys.readouterr().err


def test_with_nowhere_to_store_it_the_result_still_comes(save, monkeypatch, capsys):
    monkeypatch.setenv(cache.FOLDER_VARIABLE, str(save("a file, not a folder")))
    assert cached("model", "a", lambda: 1) == 1
    assert "cannot be saved" in capsys.readouterr().err

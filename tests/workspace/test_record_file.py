import json

import pytest

from cflesson.workspace.saved_answers import FOLDER_VARIABLE
from cflesson.workspace.versioned_json import RecordFile


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE)
    record = RecordFile(tmp_path, "notes", 1)
    record.path.parent.mkdir()
    return record


def test_it_keeps_what_another_kernel_wrote(record):
    record.update({"mine": 1})
    record.path.write_text('{"version": 1, "entries": {"mine": 1, "theirs": 2}}')
    record.update({"mine": 3})
    assert json.loads(record.path.read_text()) == {
        "version": 1,
        "entries": {"mine": 3, "theirs": 2},
    }
    assert record.is_stored


def test_a_newer_file_is_left_alone_and_entries_last_for_the_kernel(record, tmp_path):
    record.path.write_text(newer := '{"version": 2, "entries": {"theirs": 2}}')
    record.update({"mine": 1})
    assert record.path.read_text() == newer
    assert RecordFile(tmp_path, "notes", 1).read() == {"mine": 1}
    assert not record.is_stored


def test_entries_wait_for_a_folder_that_cannot_be_written(record):
    record.path.parent.rmdir()
    record.path.parent.touch()
    record.update({"first": 1})
    assert (record.read(), record.is_stored) == ({"first": 1}, False)
    record.path.parent.unlink()
    record.update({"second": 2})
    assert json.loads(record.path.read_text())["entries"] == {"first": 1, "second": 2}


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"version": 1, "entries": 3}'])
def test_a_damaged_file_is_set_aside(record, content):
    record.path.write_bytes(content)
    assert record.read() == {}
    record.update({"mine": 1})
    assert record.read() == {"mine": 1}
    assert [path.read_bytes() for path in record.path.parent.glob("*.damaged-*")] == [content]

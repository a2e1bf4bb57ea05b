import pytest

from cflesson.io.cache import FOLDER_VARIABLE


@pytest.fixture
def save(tmp_path):
    """Write text to a file, byte for byte, and give its path."""

    def save(text, name="ratings.txt", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path_factory.mktemp("cache")))

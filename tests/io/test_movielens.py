"""Invented rows in the forms of GroupLens's downloads."""

import zipfile

import pytest

from cflesson import read_ratings
from cflesson.io import zip_or_folder

FILMS = [(1, "Misérables, Les (1995)"), (2, "Hamlet (2000)"), (3, "Hamlet (2000)")]
RATINGS = [(user, film, 4, 900000000) for user, film in [(1, 1), (2, 2), (2, 3), (3, 4)]]
TITLES = ["Misérables, Les (1995)", "Hamlet (2000) [2]", "Hamlet (2000) [3]", "Untitled [4]"]


def lines(form, rows):
    return "".join(f"{form.format(*row)}\n" for row in rows)


DOWNLOADS = {
    "100k": {
        "u.data": lines("{}\t{}\t{}\t{}", RATINGS).encode(),
        "u.item": lines("{}|{}|01-Jan-1995||link|0|1", FILMS).encode("latin-1"),
    },
    "1m": {
        "ratings.dat": lines("{}::{}::{}::{}", RATINGS).encode(),
        "movies.dat": lines("{}::{}::Drama|War", FILMS).encode("latin-1"),
    },
    "latest": {
        "ratings.csv": f"userId,movieId,rating,timestamp\n{lines('{},{},{},{}', RATINGS)}".encode(),
        "movies.csv": ("movieId,title,genres\n" + lines('{},"{}",Drama|War', FILMS)).encode(),
        "tags.csv": b"userId,movieId,tag,timestamp\n",
    },
}


def zipped(folder, files):
    with zipfile.ZipFile(folder / "ml.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"ml/{name}", content)
            archive.writestr(f"__MACOSX/ml/._{name}", b"\0")
    return folder / "ml.zip"


@pytest.mark.parametrize("files", DOWNLOADS.values(), ids=DOWNLOADS)
def test_a_download_has_its_titles_zipped_or_not(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for path in (zipped(tmp_path, files), tmp_path, tmp_path / next(iter(files))):
        ratings = read_ratings(path)
        assert ratings["item"].tolist() == TITLES
        assert ratings["timestamp"].tolist() == [900000000] * 4
        assert "u.item" in files or ratings["genres"][0] == "Drama|War"


def test_without_movielenss_titles_the_ids_stay(save):
    save("id,director\n1,Someone\n", "movies.csv")
    assert read_ratings(save("user,item,rating\n1,1,5", "ratings.csv"))["item"].tolist() == [1]


def test_a_zip_of_several_tables_names_them(tmp_path):
    with pytest.raises(ValueError, match=r"ml/a\.csv, ml/b\.csv"):
        read_ratings(zipped(tmp_path, {"a.csv": b"", "b.csv": b""}))


def test_the_limit_on_size_holds_inside_a_zip_too(tmp_path, save, monkeypatch):
    monkeypatch.setattr(zip_or_folder, "MAX_BYTES", 5)
    for path in (zipped(tmp_path, DOWNLOADS["1m"]), save("1,2,3\n4,5,6")):
        with pytest.raises(ValueError, match="past the limit"):
            read_ratings(path)

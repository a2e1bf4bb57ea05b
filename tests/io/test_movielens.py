"""Invented rows in the forms of GroupLens's downloads."""

import zipfile

import pytest

from cflesson import Recommender, match_export, read_ratings, recommend_from
from cflesson.io import movielens, zip_or_folder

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


TYPED = "Title,Year,Rating\nLes Misérables,1995,5\nHamlet,2000,4\nUp,2009,3"


@pytest.mark.parametrize("files", DOWNLOADS.values(), ids=DOWNLOADS)
def test_any_download_is_a_catalogue_with_the_labels_that_read_ratings_gives(tmp_path, save, files):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    for path in (zipped(tmp_path, files), tmp_path):
        shortlist = recommend_from(save(TYPED), catalogue=path)
        assert shortlist.ratings["item"].tolist() == TITLES
        assert shortlist.export.ratings == {TITLES[0]: 5}
        reasons = [f"could be {TITLES[1]} or {TITLES[2]}", "made after 2000"]
        assert shortlist.export.unmatched["reason"].tolist() == reasons
        assert shortlist.table["item"].tolist() == ["Untitled [4]"]


def test_a_second_run_reads_and_fits_nothing_until_the_download_changes(
    tmp_path, save, monkeypatch
):
    files = DOWNLOADS["latest"]
    first = recommend_from(save(TYPED), catalogue=zipped(tmp_path, files))
    with monkeypatch.context() as forbidden:
        forbidden.setattr(Recommender, "fit", None)
        forbidden.setattr(Recommender, "_learn_shares", None)
        forbidden.setattr(movielens, "_read_download", None)
        assert recommend_from(save(TYPED), catalogue=tmp_path / "ml.zip").table.equals(first.table)
    changed = files | {"ratings.csv": files["ratings.csv"].replace(b"\n3,4,", b"\n3,5,")}
    later = recommend_from(save(TYPED), catalogue=zipped(tmp_path, changed))
    assert later.table["item"].tolist() == ["Untitled [5]"]


def test_an_imdb_id_beats_the_title_the_year_and_the_type(tmp_path, save):
    links = b"movieId,imdbId,tmdbId\n1,0000011,\n2,0000022,5\n3,10000033,6\n9,0000099,7\n"
    path = save(
        "Const,Your Rating,Title,Title Type,Year\ntt10000033,8,Amleto,TV Series,2005\n"
        "tt0000012,6,Les Misérables,Movie,1995\ntt0000099,6,Never Rated,Movie,1995\n"
    )
    catalogue = zipped(tmp_path, DOWNLOADS["latest"] | {"links.csv": links})
    export = match_export(path, catalogue=catalogue)
    assert export.ratings == {"Hamlet (2000) [3]": 4}
    assert export.unmatched["reason"].tolist() == [f"could be {TITLES[0]}", "not in the catalogue"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"movies.csv": b"id,director\n1,Someone"}, "not a MovieLens download"),
        ({"ratings.csv": b"userId,movieId,rating\n1,1,good"}, "ratings.csv is not as MovieLens"),
        ({"ratings.csv": b"userId;movieId;rating\n1;1;4"}, "ratings.csv is not as MovieLens"),
        ({"ratings.csv": b"userId,movieId,rating\n1,1,40"}, "from 0.5 to 5"),
        ({"ratings.csv": b"userId,movieId,rating\n"}, "from 0.5 to 5"),
        ({"links.csv": b"movieId,imdbId\n1,x"}, "links.csv is not as MovieLens"),
    ],
)
def test_a_bad_catalogue_is_named_as_the_cause(tmp_path, save, change, message):
    with pytest.raises(ValueError, match=rf"^ml\.zip: .*{message}.*grouplens\.org"):
        match_export(save(TYPED), catalogue=zipped(tmp_path, DOWNLOADS["latest"] | change))


def test_a_download_past_the_limit_keeps_whole_users_and_every_film(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(movielens, "MAX_RATINGS", 16)
    rows = [(user, film) for user in range(10) for film in (1, 2, 3, 100 + user)]
    ratings = f"userId,movieId,rating\n{lines('{},{},4', rows)}".encode()
    path = zipped(tmp_path, DOWNLOADS["latest"] | {"ratings.csv": ratings})
    kept = movielens.load_catalogue(path).ratings
    assert sorted(kept["user"].value_counts()) == [1] * 6 + [4] * 4
    assert kept["item"].nunique() == 13
    assert "22 of the download's 40 ratings" in capsys.readouterr().err

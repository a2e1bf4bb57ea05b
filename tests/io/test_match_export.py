import zipfile

import pytest

from cflesson import match_export, recommend_from
from cflesson.io.title_matching import split_year
from cflesson.recsys import Recommender, datasets

LETTERBOXD = """\
Date,Name,Year,Letterboxd URI,Rating
2024-01-02,The Matrix,1999,link,4.5
2024-01-03,Barbie,2023,link,3
2024-01-04,<b>Home</b> $video$,,link,1
2024-01-05,Star Wars,1977,link,0.5
"""
IMDB = """\
Const,Your Rating,Date Rated,Title,Original Title,Title Type,IMDb Rating,Year
tt1,9,2024-01-02,Die Verurteilten,The Shawshank Redemption,Film,9.3,1994
tt2,1,2024-01-02,Heat,Heat,Movie,8.3,1995
tt3,7,2024-01-02,Casino,Casino,TV Episode,7.0,1995
tt4,,,Fargo,Fargo,Movie,8.1,1996
"""


def test_letterboxd_zipped_or_not(save, tmp_path):
    with zipfile.ZipFile(tmp_path / "letterboxd.zip", "w") as archive:
        archive.writestr("lists/ratings.csv", "something else")
        archive.writestr("ratings.csv", LETTERBOXD)
    for export in map(match_export, [save(LETTERBOXD), tmp_path / "letterboxd.zip"]):
        star_wars = "Star Wars: Episode IV - A New Hope (1977)"
        assert export.ratings == {"Matrix, The (1999)": 4.5, star_wars: 0.5}
        assert export.unmatched["reason"].tolist() == ["made after 2016", "not in the catalogue"]


def test_it_shows_what_was_missed_or_guessed_as_text(save):
    export = match_export(save(LETTERBOXD))
    for shown in (repr(export), export._repr_html_()):
        assert all(part in shown for part in ("2 of your 4", "ends in 2016", "Barbie", "New Hope"))
    assert "&lt;b&gt;Home" in export._repr_html_()


def test_imdb_is_halved_and_only_its_films_count(save):
    export = match_export(save(IMDB))
    assert export.ratings == {"Shawshank Redemption, The (1994)": 4.5, "Heat (1995)": 0.5}
    assert export.unmatched[["title", "reason"]].to_numpy().tolist() == [["Casino", "not a film"]]


def test_of_two_viewings_the_later_counts(save):
    diary = "Date,Name,Year,Letterboxd URI,Rating\n2024-05-01,Up,2009,a,5\n2020-01-01,Up,2009,b,2"
    assert match_export(save(diary)).ratings == {"Up (2009)": 5}


def test_a_typed_list_needs_its_scale_and_an_unclear_title_is_not_guessed(save):
    path = save("Film;Score\nHeat (1995);8\nHamlet;9\n")
    with pytest.raises(ValueError, match=r"line 2 is 8.*out_of="):
        match_export(path)
    export = match_export(path, out_of=10)
    assert export.ratings == {"Heat (1995)": 4}
    assert export.unmatched["reason"][0].startswith("could be Hamlet (")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Date,Name,Year,Letterboxd URI\n2024-01-02,Heat,1995,link", "Use its ratings.csv"),
        ("", "It is empty"),
        ("user,title,rating\nAl,Heat,4", "read_ratings"),
        ("name,title,rating\nAl,Heat,4", "read_ratings"),
    ],
)
def test_other_files_are_sent_elsewhere(save, text, message):
    with pytest.raises(ValueError, match=message):
        match_export(save(text))


def test_recommending_from_an_export_is_recommend_for(save):
    path = save(LETTERBOXD)
    expected = Recommender().fit(datasets.movielens()).recommend_for(match_export(path).ratings, 3)
    shortlist = recommend_from(path, n=3)
    assert shortlist.table.equals(expected)
    assert all(part in shortlist._repr_html_() for part in ("Barbie", "Recommended for you"))


def test_an_export_with_no_match_gets_no_made_up_list(save):
    with pytest.raises(ValueError, match="nothing to recommend from"):
        recommend_from(save("Title,Year,Rating\nBarbie,2023,4"))


def test_what_letterboxd_lists_as_watched_is_never_recommended(save, tmp_path):
    plain = recommend_from(save(LETTERBOXD), n=6).table["item"].tolist()
    rows = (f'2024-01-02,"{title}",{year},link' for title, year in map(split_year, plain[:3]))
    files = {
        "ratings.csv": LETTERBOXD,
        "watched.csv": "\n".join(["Date,Name,Year,Letterboxd URI", *rows]),
        "deleted/watched.csv": "something else",
    }
    with zipfile.ZipFile(tmp_path / "letterboxd.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.extractall(tmp_path / "unzipped")
    for name in ("letterboxd.zip", "unzipped", "unzipped/ratings.csv"):
        assert recommend_from(tmp_path / name, n=3).table["item"].tolist() == plain[3:]


def test_a_watched_list_may_be_empty_but_not_something_else(save):
    path = save(LETTERBOXD, "ratings.csv")
    save("Date,Name,Year,Letterboxd URI\n", "watched.csv")
    assert match_export(path).watched == set(match_export(path).ratings)
    save("a,b,c\n1,2,3", "watched.csv")
    with pytest.raises(ValueError, match=r"watched\.csv: It lacks"):
        match_export(path)


def test_another_film_of_the_same_name_is_left_unmatched(save):
    export = match_export(save("Title,Year,Rating\nVictoria,2016,4"))
    assert export.unmatched["reason"].tolist() == ["could be Victoria (2015)"]


def test_many_misses_say_where_to_get_more_films(save):
    recent = "".join(f"2024-01-02,New Film {n},2020,link,3\n" for n in range(3))
    assert "grouplens.org" not in repr(match_export(save(LETTERBOXD)))
    export = match_export(save(LETTERBOXD + recent))
    for shown in (repr(export), export._repr_html_()):
        assert "grouplens.org" in shown and "catalogue=" in shown

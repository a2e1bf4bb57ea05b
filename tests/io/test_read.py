import csv
import io

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cflesson import datasets, rating_matrix, read_ratings
from cflesson.io import csv_and_xlsx

CLEAN = {("Zoë", "Heat", 4.5), ("Zoë", "Up, Up", 0), ("NA", "Heat", 2)}
LONG = 'user,item,rating\nZoë,Heat,4.5\nZoë,"Up, Up",0\nNA,Heat,2\n'
WIDE = 'user,Heat,"Up, Up"\nZoë,4.5,0\nNA,2,\n'
HEAD = "user,item,rating\n"
REMAKE = "Name,Title,Year,Rating\na,Dune,1984,2\nb,Dune,2021,5"


def triples(ratings):
    return set(ratings[["user", "item", "rating"]].itertuples(index=False, name=None))


SAME_AS_CLEAN = {
    "tabs": "user\titem\trating\nZoë\tHeat\t4.5\nZoë\tUp, Up\t0\nNA\tHeat\t2",
    "decimal commas": "user;item;rating\nZoë;Heat;4,5\nZoë;Up, Up;0,0\nNA;Heat;2,0\n",
    "decimal commas, no header": "Zoë;Heat;4,5\nZoë;Up, Up;0,0\nNA;Heat;2,0\n",
    "double colons": "Zoë::Heat::4.5\nZoë::Up, Up::0\nNA::Heat::2\n",
    "spaces": 'Zoë  Heat 4.5\nZoë "Up, Up" 0\nNA   Heat 2\n',
    "no header": LONG.removeprefix(HEAD),
    "other names and order": 'Score,MOVIE,userId\n4.5,Heat,Zoë\n0,"Up, Up",Zoë\n2,Heat,NA\n',
    "a title": f"Film club, March\n\n{LONG}",
    "a title and no header": f"Film club\n{LONG.removeprefix(HEAD)}",
    "Excel's hint": f"sep=,\n{LONG}",
    "empty rows": LONG.replace("\n", "\n\n,,\n   \n"),
    "stray spaces": 'user , item , rating \nZoë , Heat, 4.5 \n Zoë, "Up,\xa0Up",0\nNA,Heat ,2\n',
    "accents written apart": LONG.replace("ë", "e\u0308", 1),
    "blanks": f"{LONG}NA,A,-\nNA,B,?\nNA,C,N/A\nNA,D,\n",
    "a repeated row": f"{LONG}NA,Heat,2.0\n",
    "pandas's row numbers": ',user,item,rating\n0,Zoë,Heat,4.5\n1,Zoë,"Up, Up",0\n2,NA,Heat,2\n',
    "wide, empty corner": WIDE.removeprefix("user"),
    "wide, unknown corner": WIDE.replace("user", "Kunde"),
    "wide, a title": f"Film club\n,,\n{WIDE}",
    "wide, blanks and short rows": 'name,Heat,"Up, Up",Elf\nZoë,4.5,0\nNA,2,?,n/a\nAl\n',
    "wide, items down": 'Film / Person,Zoë,NA\nHeat,4.5,2\n"Up, Up",0,-\n',
    "wide, row numbers": ',user,Heat,"Up, Up"\n0,Zoë,4.5,0\n1,NA,2,\n',
    "wide, an online form": 'Timestamp,Name,Heat,"Up, Up"\n1/2/24 9:00,Zoë,4.5,0\n1/2/24,NA,2,\n',
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_file_as_people_type_it(save, text):
    assert triples(read_ratings(save(text))) == CLEAN


@pytest.mark.parametrize("text", [LONG, WIDE, LONG.removeprefix(HEAD)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_as_programs_save_it(save, text, encoding, ending):
    read = read_ratings(save(text.replace("\n", ending), encoding=encoding))
    pd.testing.assert_frame_equal(read, read_ratings(save(LONG, "clean.csv")))


def test_ids_are_numbers_only_if_that_loses_nothing(save):
    ratings = read_ratings(save("007,1,3\n7,2,4\n7,1,5\n"))
    assert triples(ratings) == {("007", 1, 3), ("7", 2, 4), ("7", 1, 5)}


def test_a_byte_order_mark_makes_no_second_user(save):
    assert set(read_ratings(save("1,10,4\n1,20,5\n", encoding="utf-8-sig"))["user"]) == {1}


@pytest.mark.parametrize("corner", ["", "userId"])
def test_a_matrix_of_numbered_items_is_not_taken_for_a_long_file(save, corner):
    assert triples(read_ratings(save(f"{corner},10,20\n1,4,\n2,,3\n"))) == {(1, 10, 4), (2, 20, 3)}


def test_other_columns_are_kept_and_an_id_beats_a_title(save):
    ratings = read_ratings(
        save("title,userId,movieId,rating,year\nDune,1,7,3,1984\nDune,1,8,5,2021")
    )
    assert list(ratings) == ["user", "item", "rating", "title", "year"]
    assert ratings["item"].tolist() == [7, 8]


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("1000000000", "999999999"),
        ("2024-03-01T09:00Z", "2024-03-01T10:00+02:00"),
        ("02/03/2024", "13/02/2024"),
        ("3/2/24", "2/13/24"),
        ("1 Apr 2024", "2 Mar 2024"),
    ],
)
def test_the_later_rating_wins(save, later, earlier):
    path = save(f"user,item,rating,Date\nAl,Up,5,{later}\nAl,Up,1,{earlier}\n")
    assert read_ratings(path)["rating"].tolist() == [5]


# A file, what its message must say, the option that settles it, and a rating that results.
UNCLEAR = [
    ("a;b;1,234\na;c;5", "Line 1.*thousands.*decimal=", {"decimal": "."}, ("a", "b", 1234)),
    ("a;b;1.234\na;c;5", "Line 1.*decimal=", {"decimal": "."}, ("a", "b", 1.234)),
    (f"{HEAD}\na,b,x\na,c,1", r"Line 3.*blank=\['x'\]", {"blank": "x"}, ("a", "c", 1)),
    ("user,item,Note\na,b,1", "rating_column=", {"rating_column": "note"}, ("a", "b", 1)),
    ("user,item,score,stars\na,b,1,2", "More than one", {"rating_column": 4}, ("a", "b", 2)),
    ("user,Elf,Score\na,1,2", 'layout="wide"', {"layout": "wide"}, ("a", "Score", 2)),
    ("Kunde,1,2\na,3,4\nb,5,1", 'layout="wide"', {"layout": "wide"}, ("b", 2, 1)),
    ("Nom,Up,1984\na,3,4\nb,5,1", 'layout="wide"', {"layout": "wide"}, ("b", "1984", 1)),
    ("a,1,2\nb,3,4", "Line 1.*header", {"layout": "long"}, ("a", 1, 2)),
    ("a,b,4,5\na,c,3", "Line 1.*rating_column=", {"rating_column": 4}, ("a", "b", 5)),
    ("Elf,Up,Heat\n5,4,3\n4,3,2", "users or ratings", {"layout": "wide"}, (5, "Up", 4)),
    ("user,Elf,Up\na,1,2\nMean,1,2", "Line 3.*ignore=", {"ignore": ["mean"]}, ("a", "Up", 2)),
    ("user,Age,Up\na,31,2", "Column 2.*ignore=", {"ignore": "Age"}, ("a", "Up", 2)),
    (
        ",Al,Bo\nUp (2009),1,2",
        "Line 2.*transposed",
        {"layout": "transposed"},
        ("Bo", "Up (2009)", 2),
    ),
    (",Al,Bo\nUp (2009),1,2", 'layout="wide"', {"layout": "wide"}, ("Up (2009)", "Bo", 2)),
    (
        "Up (2009),Al,4",
        "user_column=2",
        {"user_column": 2, "item_column": 1},
        ("Al", "Up (2009)", 4),
    ),
    (f"Sent,by,2024\n{HEAD}a,b,1", "Line 1.*header=", {"header": 2}, ("a", "b", 1)),
    (f"{HEAD}Al,b,1\nAl,c,2\nal,d,3", "Line 4.*'Al'", {"lookalikes": "merge"}, ("Al", "d", 3)),
    (f"{HEAD}Al,b,1\nal,d,3", "lookalikes=", {"lookalikes": "keep"}, ("al", "d", 3)),
    (REMAKE, "line 2.*year.*lookalikes=", {"lookalikes": "keep"}, ("b", "Dune (2021)", 5)),
    (REMAKE, "lookalikes=", {"lookalikes": "merge"}, ("b", "Dune", 5)),
    ("user~item~rating\na~b~1", "sep=", {"sep": "~"}, ("a", "b", 1)),
    (
        "user,item,rating,date\na,b,1,01/02/2024\na,b,5,02/01/2024",
        "Line 2.*date_format=",
        {"date_format": "%d/%m/%Y"},
        ("a", "b", 1),
    ),
    (
        "wer,was,wie\na,b,1\na,c,2",
        "'was', and holds text.*user_column=",
        {"user_column": "wer", "item_column": "was", "rating_column": "wie"},
        ("a", "c", 2),
    ),
]


@pytest.mark.parametrize(("text", "message", "options", "rating"), UNCLEAR)
def test_an_unclear_file_names_the_option_that_settles_it(save, text, message, options, rating):
    with pytest.raises(ValueError, match=f"^ratings.txt: .*{message}"):
        read_ratings(save(text))
    assert rating in triples(read_ratings(save(text), **options))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"{HEAD}a,b,1", {"keep": "b"}),
        ("user,Elf,Up\na,1,2", {"layout": "wide", "rating_column": 2}),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(save, text, options):
    with pytest.raises(ValueError, match=f"{list(options)[-1]}= does not apply"):
        read_ratings(save(text), **options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (HEAD, "no ratings"),
        ("user,item\na,b", "three cells"),
        (f"{HEAD}a,b,4,5", "Line 2 has more cells"),
        (HEAD + "a,b,1\n" * 200 + "a,c,4,5", "line 202"),
        (f'{HEAD}a,"b,1\na,c,2\na,"d",3', "Line 2 has a stray quotation mark"),
        (f'{HEAD}a,b,1\na,"c,2\na,d,3', "Line 3 has a stray quotation mark"),
        (f'{HEAD}a,"two\nlines",1\na,c,good', "Line 4, under 'rating', holds 'good'"),
        (f"{HEAD}a,b,1\n,c,2", "row 3 has no user"),
        ("a,,5\na,b,1\na,c,2", "Line 1 looks like a rating"),
        ("1,10,oops\n2,20,3\n3,30,4", "Line 1.*'oops'"),
        (f"{HEAD}a,b,1\na,b,5", "'a' rated item 'b' more than once"),
        (f"{HEAD}a,b,1e999", "not a number"),
        ("user,Elf,Elf\na,1,2", "Column 3 is called 'Elf', and so is column 2"),
        ("user,Elf,Up\na,1,\na,,2", "Line 3 is called 'a'"),
        ("user,Elf,,Up\na,1,4,2", "Column 3 has ratings but no name"),
        ("Title,Year,Rating\nHeat,1995,4", "match_export"),
        ("\0\1\2\3", "not text"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(save, text, message):
    with pytest.raises(ValueError, match=message):
        read_ratings(save(text))


def test_short_utf_8_is_not_taken_for_another_encoding(save):
    assert triples(read_ratings(save(f"{HEAD}a,b,−2\n"))) == {("a", "b", -2)}


def test_a_label_may_end_in_another_separator(save):
    assert triples(read_ratings(save(f"{HEAD}x,x;,0.0\n"))) == {("x", "x;", 0)}


def test_another_encoding_can_be_named(save):
    path = save(f"{HEAD}Иван,Брат,5\n", encoding="cp1251")
    assert triples(read_ratings(path, encoding="cp1251")) == {("Иван", "Брат", 5)}


def test_a_misspelt_option_lists_the_choices(save):
    with pytest.raises(TypeError, match=r"no option 'seperator'.*sep"):
        read_ratings(save(LONG), seperator=";")


def test_too_many_cells_are_refused_before_parsing(save, monkeypatch):
    monkeypatch.setattr(csv_and_xlsx, "MAX_CSV_CELLS", 11)
    monkeypatch.delattr(pd, "read_csv")
    with pytest.raises(ValueError, match="limit of 11 cells"):
        read_ratings(save(LONG))


def test_real_titles_survive_as_a_matrix(tmp_path):
    ratings = datasets.movielens().query("user <= 20")
    rating_matrix(ratings).to_csv(tmp_path / "wide.csv", sep=";", decimal=",")
    assert triples(read_ratings(tmp_path / "wide.csv")) == triples(ratings)


LABELS = st.from_regex(r"x[a-zé0-9,;:'\"|#]{0,6}( [a-z])?", fullmatch=True)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.dictionaries(st.tuples(LABELS, LABELS), st.integers(-4, 20), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(save, stars, separator, quoting):
    rows = [(*pair, halves / 2) for pair, halves in stars.items()]
    writer = csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting)
    writer.writerows([("user", "item", "rating"), *rows])
    assert triples(read_ratings(save(text.getvalue()), keep=[row[2] for row in rows])) == set(rows)

"""Each message's advice, copied from its text, reads the file rightly in Python and in a shell."""

import ast
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from cflesson import match_export, read_ratings, recommend_from
from cflesson.cli import application
from cflesson.errors import CommandError

FILMS = ["Alien,5,4.5", "Brave,3,4", "Coco,4,2", "Dune,1.5,3", "Elf,2,5", "Fargo,4,4", "Gigi,3,1"]
USERS = "user,Alien,Brave,Coco\nAna,5,3,1\nBram,4,2,2\n"
FORM = "3/1/2024 9:00:01,{},5,3\n3/2/2024 9:00:02,{},4,\n"
FILMTRUST = "2 1 3.5\n2 2 4\n1 1 2\n2 1 3\n"
SAMS = "Film,Sam,Ana,Sam\nAlien,5,4,2\nBrave,3,1,\n"


def club(**columns):
    """Ana's and Bram's ratings of FILMS, with these columns before theirs."""
    rows = [
        ",".join([film.split(",")[0], *map(str, cells), *film.split(",")[1:]])
        for film, *cells in zip(FILMS, *columns.values(), strict=False)
    ]
    return "\n".join([f"Film,{','.join(columns)},Ana,Bram", *rows])


def long(*ratings):
    return "user,item,rating\n" + "".join(f"Ana,i{n},{r}\n" for n, r in enumerate(ratings))


def given(ratings, user):
    return ratings.loc[ratings["user"] == user, "rating"].tolist()


# A file; the options to copy from its one message, each by its name and the start of its value;
# and then the number of ratings, a user, and that user's ratings.
CASES = {
    "minutes": (club(Laufzeit=[117]), ["ignore"], 2, "Ana", [5]),
    "minutes kept": (club(Laufzeit=[117]), ["keep"], 3, "Laufzeit", [117]),
    "#": (club(**{"#": [1, 2]}), ["ignore"], 4, "Ana", [5, 3]),
    "a counter": (club(Nr=[1, 2, 3, 4]), ["ignore"], 8, "Bram", [4.5, 4, 2, 3]),
    "weeks": (club(Woche=[1, 1, 2, 3, 5, 6, 8]), ["ignore"], 14, "Ana", [5, 3, 4, 1.5, 2, 4, 3]),
    "a site's score": (club(Web=[8.5, 7.1, 8.4]), ["ignore"], 6, "Ana", [5, 3, 4]),
    "a site's stars": (club(Web=[4.3, 3.4, 4.1]), ["ignore"], 6, "Ana", [5, 3, 4]),
    "more of them than members": (
        club(Jahr=[1979, 2012, 2017], Min=[117, 93, 99], Web=[8.5, 7.1, 8.4], By=["R", "M", "L"]),
        ["ignore"],
        6,
        "Ana",
        [5, 3, 4],
    ),
    "names to quote": (
        club(**{"Who's $ {0}": ["x"], "a\x1b[0m": [117]}),
        ["ignore"],
        2,
        "Ana",
        [5],
    ),
    "a last row": (f"{USERS}L2,7.81,7.14,7.35", ["ignore"], 6, "Ana", [5, 3, 1]),
    "rows and a column": (
        "user,Alter,Alien,Brave,Coco\nArt,,Horror,Kids,Music\nAna,31,5,3,1\nBram,45,4,2,2\n"
        "Cy,28,1,5,4\nMin,,117,93,105",
        ["ignore"],
        9,
        "Ana",
        [5, 3, 1],
    ),
    "mostly 0": (long(0, "0.0", 0, 0, 8, 10, 1), ["blank"], 3, "Ana", [8, 10, 1]),
    "mostly 0, kept": (long(0, 0, 0, 8, 1), ["keep"], 5, "Ana", [0, 0, 0, 8, 1]),
    "many 0": (long(*[0] * 8, *[4, 5] * 6), ["blank"], 12, "Ana", [4, 5] * 6),
    "-1": (long(-1, 1, 10, 7), ["blank"], 3, "Ana", [1, 10, 7]),
    "-1, kept": (long(-1, 1, 10), ["keep"], 3, "Ana", [-1, 1, 10]),
    "two codes": (long(-1, "99.00", 2, 5), ["blank"], 2, "Ana", [2, 5]),
    "an unusual code": (long(88, 88, 88, 1, 2, 5), ["blank"], 3, "Ana", [1, 2, 5]),
    "99 in a matrix": ("user,A,B\nAna,99,-7.82\nBo,99,4.17", ["blank"], 2, "Ana", [-7.82]),
    "a word": (long("x", 4), ["blank"], 1, "Ana", [4]),
    "the last repeat": (FILMTRUST, ["repeats last"], 3, 2, [4, 3]),
    "the first repeat": (FILMTRUST, ["repeats first"], 3, 2, [3.5, 4]),
    "the mean of repeats": (FILMTRUST, ["repeats mean"], 3, 2, [4, 3.25]),
    "the sum of repeats": (FILMTRUST, ["repeats sum"], 3, 2, [4, 6.5]),
    "two Sams": (SAMS, ["repeats separate"], 5, "Sam (2)", [2]),
    "one Sam": (SAMS, ["repeats last"], 4, "Sam", [2, 3]),
    "a form sent twice": (
        "Timestamp,Name,A,B\n" + FORM.format("Ana", "Ana"),
        ["repeats last"],
        2,
        "Ana",
        [3, 4],
    ),
    "no header": ("Ana,5,,\nBo,1,2,3\nCy,2,3,3", ["layout wide", "header 0"], 7, "Ana", [5]),
    "numbered rows": (
        "Nr,Titel,Ana,Bram\n1,A,5,4\n2,B,3,1",
        ["layout wide", "ignore"],
        4,
        1,
        [5, 4],
    ),
    "a form with an unknown question": (
        "Timestamp,Wer?,A,B\n" + FORM.format("Ana", "Bo"),
        ["layout wide", "user_column"],
        3,
        "Ana",
        [5, 3],
    ),
    "no names": ("Elf,Up,Heat\n5,4,3\n4,3,2", ["layout wide", "user_column 0"], 6, 2, [5, 4, 3]),
    "month first": (
        "user,item,rating,date\nAna,b,1,01/02/2024\nAna,b,5,02/01/2024",
        ["date_format %m"],
        1,
        "Ana",
        [5],
    ),
    "a bad date": ("user,item,rating,date\nAna,b,1,soon", ["ignore"], 1, "Ana", [1]),
    "thousands": ("Ana;b;1,234\nAna;c;5", ["decimal ."], 2, "Ana", [1234, 5]),
    "above the header": (f"Sent,by,2024\n{long(4)}", ["header"], 1, "Ana", [4]),
    "a short first line": ("Ana,,5\nAna,b,1\nAna,c,2", ["header"], 2, "Ana", [1, 2]),
}


def python_options(message, wanted):
    found = re.findall(r"""(\w+)=(\[.*?['"]\]|"[^"]*"|\d+)""", message)
    options = [(name, ast.literal_eval(value)) for name, value in found]
    return dict(
        next(pair for pair in options if f"{pair[0]} {pair[1]}".startswith(want)) for want in wanted
    )


def shell_arguments(message, wanted):
    value = r"""(?:(?:"[^"]*"|'[^']*')+|\d+)"""
    runs = [
        shlex.split(run[0]) for run in re.finditer(rf"(--[\w-]+) {value}(?: \1 {value})*", message)
    ]
    starts = [f"--{want.replace('_', '-')}" for want in wanted]
    return [word for s in starts for word in next(r for r in runs if " ".join(r).startswith(s))]


@pytest.mark.parametrize(("text", "wanted", "count", "user", "ratings"), CASES.values(), ids=CASES)
def test_advice_works_in_python(save, text, wanted, count, user, ratings):
    with pytest.raises(ValueError) as refusal:
        read_ratings(save(text))
    read = read_ratings(save(text), **python_options(str(refusal.value), wanted))
    assert (len(read), given(read, user)) == (count, ratings)


@pytest.mark.parametrize(("text", "wanted", "count", "user", "ratings"), CASES.values(), ids=CASES)
def test_advice_works_in_a_shell(save, text, wanted, count, user, ratings):
    command = ["recommend", str(save(text)), "--user", str(user)]
    refusal = CliRunner().invoke(application(), command).exception
    assert isinstance(refusal, CommandError)
    command += shell_arguments(str(refusal), wanted)
    shown = CliRunner().invoke(application(), command, catch_exceptions=False).stdout
    assert shown.startswith(f"Read {count} ratings")


def test_later_advice_keeps_the_earlier(save):
    path, options = save(long("x", "seen?", -1, 4, 5)), {}
    for _ in range(3):
        with pytest.raises(ValueError) as refusal:
            read_ratings(path, **options)
        options = python_options(str(refusal.value), ["blank"])
    assert given(read_ratings(path, **options), "Ana") == [4, 5]


def test_a_matrix_with_no_header_and_no_names_loses_no_line(save):
    path = save("2,-7.82,99,4.17\n3,1.5,-0.29,6.36\n2,99,9.03,-9.66")
    options = {"layout": "wide"}
    for wanted in (["header 0"], ["user_column 0"], ["blank"]):
        with pytest.raises(ValueError) as refusal:
            read_ratings(path, **options)
        options |= python_options(str(refusal.value), wanted)
    assert given(read_ratings(path, ignore="column 1", **options), 1) == [-7.82, 4.17]


@pytest.mark.parametrize("header", ["Zeit,Wer?,Wo?,A,B", "Nr,Wer?,Wo?,A,B"])
def test_the_column_that_names_the_rows_can_be_chosen(save, header):
    rows = FORM.format("Ana,Rom", "Bo,Ulm") if "Zeit" in header else "1,Ana,Rom,5,3\n2,Bo,Ulm,4,"
    path, options = save(f"{header}\n{rows}"), {}
    for wanted in (["layout wide", "user_column"], ["ignore"]):
        with pytest.raises(ValueError) as refusal:
            read_ratings(path, **options)
        options |= python_options(str(refusal.value), wanted)
    assert given(read_ratings(path, **options), "Ana") == [5, 3]


def test_a_list_of_films_may_have_a_code_too(save):
    path = save("Title,Rating\nAlien,5\nHeat,0\nElf,0\nUp,0\nFargo,4")
    with pytest.raises(ValueError, match=r"ambiguous whether 0.*blank=\['0'\].*keep=\['0'\]"):
        recommend_from(path)


@pytest.mark.parametrize(
    ("cell", "blank"),
    [("0.0", "0"), ("99.00", "99"), ("0", 0.0), ("-1,0", -1), ("−1", "-1.0"), ("9,5", "9.50")],
)
def test_blank_compares_numbers_as_numbers(save, cell, blank):
    assert given(read_ratings(save(f"Ana;a;{cell}\nAna;b;4"), blank=[blank]), "Ana") == [4]


@pytest.mark.parametrize(
    ("header", "cells", "user"),
    [
        ("Timestamp,First Name,Last Name", "Ana,Lee", "Ana Lee"),
        ("Timestamp,Surname,Given name", "Lee,Ana", "Ana Lee"),
        ("Timestamp,Name,Surname", "Ana,Lee", "Ana Lee"),
        ("Timestamp,What is your name?", "Ana", "Ana"),
        ("Timestamp,Email Address,What is your name?", "a@example.org,Ana", "Ana"),
        ("Timestamp,Email Address", "a@example.org", "a@example.org"),
        ("Marca temporal,Tu nombre", "Ana", "Ana"),
    ],
)
def test_a_forms_users_are_its_names(save, header, cells, user):
    rows = FORM.format(cells, cells.replace("a", "o"))
    read = read_ratings(save(f"{header},Rate these [Alien],Rate these [Brave]\n{rows}"))
    assert (len(read), given(read, user)) == (3, [5, 3])


@pytest.mark.parametrize(
    "header",
    [
        "userID\tartistID\tweight",
        "user_id,parent_asin,rating",
        "user_id:token\titem_id:token\trating:float",
        "CustomerID,StockCode,Quantity",
    ],
)
def test_common_headers(save, header):
    row = "2,51,13883".replace(",", "\t" if "\t" in header else ",")
    assert read_ratings(save(f"{header}\n{row}")).to_numpy().tolist() == [[2, 51, 13883]]


@pytest.mark.parametrize(
    "ratings",
    [(0, 0, 0, 1), (-1, 1, 1, -1), (-1, 0, 0, 0, 1), (-2, -1, 3), (99, 80, 45), (0, 3, 5)],
)
def test_values_on_the_scale_are_ratings(save, ratings):
    assert given(read_ratings(save(long(*ratings))), "Ana") == list(ratings)


@pytest.mark.parametrize(("top", "step"), [(5, 0.5), (10, 1), (10, 0.1), (100, 1)])
def test_tough_raters_and_bad_films_are_still_ratings(save, top, step):
    random = np.random.RandomState(0)
    for _ in range(25):
        users, items = random.randint(2, 9, 2)
        share = random.normal(0.65, 0.15, (users, items))
        share += random.normal(0, 0.1, (users, 1)) + random.normal(0, 0.1, items)
        table = pd.DataFrame(((share * top).clip(1, top) / step).round() * step).round(1)
        text = table.add_prefix("i").add_prefix("u", axis=0).to_csv()
        assert len(read_ratings(save(text))) == table.size


def test_play_counts_have_no_scale_to_be_off(save):
    text = "user,A,B,C\nAna,2,14,310\nBo,27,1,180\nCy,30,3,122\nDi,4,60,12"
    assert len(read_ratings(save(text))) == 12


def test_a_form_may_ask_for_the_name_last(save):
    path = save("Timestamp,A,B,What is your name?\nMar 1 2024,5,3,Ana\nMar 2 2024,4,,Bo")
    assert given(read_ratings(path), "Ana") == [5, 3]


def test_a_first_row_of_ratings_is_not_taken_for_names(save):
    with pytest.raises(ValueError, match=r"Line 1 looks like ratings.*header=0"):
        read_ratings(save("Ana,5,4,3\nBo,1,2,3"), layout="wide")


@pytest.mark.parametrize("function", [read_ratings, match_export, recommend_from])
def test_a_notebook_shows_the_message_and_no_traceback(function, save):
    path = save("Title,Rating\nAlien,good", "mine.csv")
    for arguments, options, kind, said in [
        ([path], {}, ValueError, "mine.csv: "),
        ([path.with_name("nine.csv")], {}, FileNotFoundError, "That folder has mine.csv"),
        ([path], {"seperator": ";"}, TypeError, "There is no option"),
    ]:
        with pytest.raises(kind) as raised:
            function(*arguments, **options)
        (line,) = raised.value._render_traceback_()
        assert said in line

from datetime import datetime

import pytest
from openpyxl import Workbook

from cflesson import read_ratings
from cflesson.io import csv_and_xlsx

TABLE = [["Film club"], [], [None, "User", "Film", "Stars"], [None, "007", 1917, 4.5]]


@pytest.fixture
def book(tmp_path):
    def book(**sheets):
        made = Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = made.create_sheet(name)
            for row in rows:
                sheet.append(row)
        made.save(tmp_path / "ratings.xlsx")
        return tmp_path / "ratings.xlsx"

    return book


def test_the_table_is_found_among_notes(book):
    rows = [*TABLE, [None, 7, "1917", "3,5"], [None, 7, 2012, "#N/A"]]
    ratings = read_ratings(book(Notes=[["Read me"]], Data=rows))
    assert ratings.to_numpy().tolist() == [["007", 1917, 4.5], ["7", 1917, 3.5]]


def test_two_tables_need_a_choice(book):
    path = book(May=TABLE, June=[["name", "Elf", "Up"], ["Al", 1, None]])
    with pytest.raises(ValueError, match=r"May, June.*sheet="):
        read_ratings(path)
    assert read_ratings(path, sheet="June").to_numpy().tolist() == [["Al", "Elf", 1]]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (datetime(2024, 5, 4), "Line 5, under 'Stars', holds '2024-05-04"),
        ("=2+2", "formula on line 5 has no saved result"),
    ],
)
def test_what_a_spreadsheet_made_of_a_rating_is_not_lost_silently(book, cell, message):
    with pytest.raises(ValueError, match=message):
        read_ratings(book(Data=[*TABLE, [None, "Al", "Up", cell]]))


@pytest.mark.parametrize("limit", ["MAX_XLSX_CELLS", "MAX_UNPACKED_BYTES"])
def test_limits(book, monkeypatch, limit):
    monkeypatch.setattr(csv_and_xlsx, limit, 5)
    with pytest.raises(ValueError, match="past the limit"):
        read_ratings(book(Data=TABLE))


def test_a_workbook_that_was_cut_short(book):
    path = book(Data=TABLE)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="cannot be opened"):
        read_ratings(path)

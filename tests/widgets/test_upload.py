import io
import zipfile

import ipywidgets
import pytest
from openpyxl import Workbook

import cflesson as cf
from cflesson.io.cache import FOLDER_VARIABLE
from cflesson.widgets import upload
from cflesson.widgets.upload import CATALOGUE_BOX, CLEAR, CONTINUE, MAIN_MENU, UNDO

CLUB = "Name,Alien,Brave,Coco\nAda,4.5,2,5\nCarla,4,2,\n"
USER = "Recommend for"


@pytest.fixture
def widget(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return cf.upload_ratings(n=2)


@pytest.fixture
def send(widget):
    """Deliver a file as the browser does, in this version of ipywidgets."""

    def send(content, name="club.csv"):
        content = content.encode() if isinstance(content, str) else content
        if ipywidgets.__version__.startswith("7"):
            state = {"metadata": [{"name": name}], "data": [memoryview(content)], "_counter": 1}
        else:
            file = {"name": name, "type": "", "size": len(content), "last_modified": 0}
            state = {"value": [file | {"content": memoryview(content)}]}
        widget.uploader.set_state(state)

    return send


@pytest.fixture
def choose(widget, press):
    def choose(entries):
        for menu, entry in entries.items():
            widget.menus[menu].value = entry
        if entries.keys() != {USER}:
            press(widget.buttons[CONTINUE])

    return choose


def test_it_asks_whose_list_and_writes_nothing(widget, send, choose, reads, tmp_path):
    send(CLUB)
    assert f"the menu “{USER}”" in reads(widget.question)
    choose({USER: "Carla"})
    assert widget.shortlist.table["item"].tolist() == ["Coco"] and not reads(widget.question)
    choose({USER: "Ada"})
    assert "every item has been rated" in reads(widget.result)
    assert not list(tmp_path.iterdir())
    assert "Carla" not in widget.still().html + widget.still().text


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    for name, text in sheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(file)
    return file.getvalue()


COLUMNS = {"Column of users": "3: wer", "Column of items": "1: was", "Column of ratings": "2: wie"}
MIXED = "Name,Alien,Coco,Age,Rank\nAda,4,5,31,2\nCarla,3,,45,1"


@pytest.mark.parametrize(
    ("content", "steps", "ratings"),
    [
        (CLUB.replace("4,2,", "4,x,"), [{MAIN_MENU: "Not rated: x"}], [4]),
        (f"{CLUB}Carla,1,,", [{MAIN_MENU: "Keep the last rating"}], [2, 1]),
        (f"{CLUB}carla,,,1", [{MAIN_MENU: "They are the same"}], [4, 2, 1]),
        (",Ada,Carla\nUp,1,2\nElf,3,", [{MAIN_MENU: "A row for each item"}], [2]),
        ("Up,Ada,1\nUp,Carla,2", [{MAIN_MENU: "Column of users: 2 and Column of items: 1"}], [2]),
        ("was,wie,wer\nUp,4,Carla\nUp,3,Ada", [COLUMNS], [4]),
        (MIXED, [{MAIN_MENU: "Leave out: Age"}, {MAIN_MENU: "Count as ratings: Rank"}], [3, 1]),
        (workbook(May=CLUB, June=CLUB.replace("a,4,", "a,1,")), [{"Sheet": "June"}], [1, 2]),
        (CLUB.replace(",", "~"), [{"Separator": "~"}], [4, 2]),
    ],
    ids=[
        "blank",
        "repeat",
        "lookalike",
        "transposed",
        "swapped",
        "columns",
        "doubts",
        "sheet",
        "separator",
    ],
)
def test_menus_settle_what_is_unclear(widget, send, choose, reads, content, steps, ratings):
    send(content)
    for step in steps:
        assert "=" not in reads(widget.question)
        choose(step)
    choose({USER: "Carla"})
    assert widget.shortlist.ratings.query("user == 'Carla'")["rating"].tolist() == ratings


def test_a_choice_can_be_undone_and_does_not_outlive_its_file(widget, send, choose, press, reads):
    typed = "Title,Year,Rating\nAlien,1979,8"
    send(typed)
    choose({"Top rating": "100"})
    press(widget.buttons[UNDO])
    choose({"Top rating": "10"})
    assert widget.shortlist.export.ratings == {"Alien (1979)": 4}
    send(typed)
    assert widget.shortlist is None and "Top rating" in widget.menus
    press(widget.buttons[CLEAR])
    assert "sample" in reads(widget.status) and "Barbie" in reads(widget.result)


@pytest.mark.parametrize(
    ("content", "name", "said"),
    [("", "a.csv", "It is empty"), ("x", "<b>.zip", "<b>.zip: The zip"), ("x", "a.ods", "Save it")],
)
def test_a_file_that_cannot_be_read_gives_its_sentence(widget, send, reads, content, name, said):
    send(content, name)
    assert said in reads(widget.question) and not reads(widget.result) and not widget.menus


def test_among_many_users_the_name_is_typed(widget, send, choose, reads, monkeypatch):
    monkeypatch.setattr(upload, "MAX_MENU_ENTRIES", 1)
    send(CLUB)
    choose({USER: "Karla"})
    assert "There is no user 'Karla'" in reads(widget.question)
    choose({USER: "Carla"})
    assert widget.shortlist.user == "Carla"


def test_a_download_is_given_by_its_path(widget, send, choose, reads, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    with zipfile.ZipFile("ml.zip", "w") as archive:
        archive.writestr("movies.csv", "movieId,title\n1,Barbie (2023)\n2,Wonka (2023)")
        archive.writestr("ratings.csv", "userId,movieId,rating\n1,1,5\n1,2,5")
    send("Title,Year,Rating\nBarbie,2023,5")
    assert f"the box “{CATALOGUE_BOX}”" in reads(widget.question)
    choose({CATALOGUE_BOX: "ml.zap"})
    assert "There is no file" in reads(widget.question)
    choose({CATALOGUE_BOX: '"ml.zip"'})
    assert widget.shortlist.table["item"].tolist() == ["Wonka (2023)"]

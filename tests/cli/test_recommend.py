import inspect

import pytest
from typer.testing import CliRunner

from cflesson.cli import application
from cflesson.cli.recommend import recommend
from cflesson.errors import CommandError
from cflesson.io.options import ReadOptions

RATINGS = "user,item,rating\n7,Elf,5\n7,Up,1\n8,Elf,5\n8,Up,2\n8,[red]Heat,5\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *arguments):
        (path := tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        command = ["recommend", str(path), *arguments]
        return CliRunner().invoke(application(), command, catch_exceptions=False).stdout

    return run


def test_it_prints_what_it_read_and_unrated_items_with_reasons(run):
    read, _, listed = run(RATINGS, "--user", "7").partition("Recommended for 7:")
    assert "5 ratings" in read
    assert " 1. [red]Heat" in listed and "you liked Elf" in listed and " 2. " not in listed


def test_an_export_needs_no_user(run):
    shown = run("Title,Year,Rating\nAlien,1979,5\nDune,2021,4\n", "-n", "2")
    assert "Dune (2021): made after 2016" in shown
    assert " 2. " in shown and " 3. " not in shown


def test_a_typed_list_may_have_a_column_to_leave_out(run):
    assert "Matched 1 of your 1" in run("Title,Genre,Rating\nAlien,Horror,5", "--ignore", "Genre")


def test_columns_go_by_name_or_number(run):
    text = RATINGS.replace("user,item", "wer,was")
    assert "Heat" in run(text, "--user", "7", "--user-column", "wer", "--item-column", "2")


@pytest.mark.parametrize(
    ("text", "arguments", "message"),
    [
        (RATINGS, [], r"with --user\. Its 2 users include 7, 8"),
        (RATINGS, ["--user", "9"], "no user '9'"),
        (f"{RATINGS}9,Up,x", ["--user", "7"], r'Line 7.* --blank "x"\.$'),
        ("user,item,wie\n7,Up,1", [], r'with --rating-column\..* --layout "wide"'),
        (",Al,Bo\nUp,1,2", ["--user", "Al"], "'Al' is read as an item. Try --layout .transposed"),
        ("Up,Al,1\nUp,Bo,2", ["--user", "Al"], "Try --user-column 2 and --item-column 1"),
        (RATINGS, ["--user", "7", "--out-of", "10"], "--out-of does not apply"),
        ("Title,Rating\nAlien,5", ["--ignore", "Genre"], "nothing called 'Genre'"),
        ("Title,Rating\nAlien,5", ["--lookalikes", "merge"], "--lookalikes does not apply"),
        ("Title,Rating\nAlien,5", ["--user", "7"], "leave out the user"),
    ],
)
def test_advice_is_given_in_the_commands_own_terms(run, text, arguments, message):
    with pytest.raises(CommandError, match=message):
        run(text, *arguments)


def test_every_option_that_a_message_can_name_is_a_flag():
    assert set(ReadOptions.__annotations__) <= set(inspect.signature(recommend).parameters)


@pytest.mark.parametrize("arguments", [[], ["--ignore", "By [1],Who's pick"]])
def test_several_names_to_ignore_repeat_the_option(run, arguments):
    with pytest.raises(CommandError, match=r"""--ignore "By \[1\]" --ignore "Who's pick"\."""):
        run("Book,By [1],Who's pick,Al,Bo\nEmma,Austen,Al,4,5", *arguments)


@pytest.mark.parametrize("accent", ["é", "\udcc3\udca9"], ids=["decoded", "LC_ALL=C"])
def test_accents_are_understood_in_any_locale(run, accent):
    text = "Name,Elf,Up,Durée\nZoé,5,,90\nAl,4,2,80"
    shown = run(text, "--user", f"Zo{accent}", "--ignore", f"Dur{accent}e")
    assert "Read 3 ratings" in shown and "Recommended for Zoé" in shown


def test_terminal_escapes_are_printed_as_text(run):
    text = RATINGS.replace("[red]", "\x1b[2J").replace("8,", "\x1b[8m,")
    shown = run(text, "--user", "7")
    assert r"\x1b[2JHeat" in shown and "\x1b" not in shown
    with pytest.raises(CommandError, match=r"include 7, \\x1b\[8m\.$"):
        run(text)

from types import SimpleNamespace

import pytest

from cflesson.display import escape_controls, number, render


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [(3.5893, 3, "3.589"), (4.0, 3, "4"), (100, 0, "100"), (-0.866, 2, "−0.87"), (-1e-9, 3, "0")],
)
def test_numbers_are_written_as_on_a_board(value, places, text):
    assert number(value, places) == text


def test_backticks_make_code_and_all_else_is_escaped():
    html = render("note.html", heading="<i>", paragraphs=["Use `a < b`, <script>"], code="<u>")
    assert "<code>a &lt; b</code>" in html
    assert not any(tag in html for tag in ("<i>", "<script>", "<u>"))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2J\x1b]0;title\a", r"\x1b[2J\x1b]0;title\x07"),
        ("0 of 9\r9\b\x9b1m\x7f\0", r"0 of 9\r9\x08\x9b1m\x7f\x00"),
        ("a\u202eb", r"a\u202eb"),
        ("Zoë\t−1 می\u200cروم\r\nnext\n", "Zoë\t−1 می\u200cروم\nnext\n"),
    ],
)
def test_control_characters_are_spelt_out_once(text, shown):
    assert escape_controls(text) == escape_controls(shown) == shown


def test_a_text_template_passes_on_no_terminal_escape():
    view = SimpleNamespace(heading="Up\x1b[2J", sections=[])
    assert render("explanation.txt", view=view).strip() == r"Up\x1b[2J"

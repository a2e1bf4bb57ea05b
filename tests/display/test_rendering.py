import pytest

from cflesson.display import number, render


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

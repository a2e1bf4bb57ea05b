import html
import re
from dataclasses import replace
from pathlib import Path

import pytest

from cflesson.authoring.assignment_notebooks import handout_notebook
from cflesson.authoring.generate_notebooks import to_bytes
from cflesson.authoring.paper import write_paper
from cflesson.course.assignment import read_assignment
from cflesson.course.catalogue import installed_course
from cflesson.errors import CommandError

HW1 = read_assignment(installed_course(), Path(__file__).with_name("hw1.toml"))
WRITTEN = HW1.exercises["why_recall_grows"]


def versions(path):
    return path.read_text(encoding="utf-8").split("<article>")[1:]


def test_each_version_has_its_own_numbers_and_a_scheme_that_fits_them(tmp_path):
    questions, schemes = map(versions, write_paper(HW1, tmp_path, 30))
    tables = [re.search(r"(?s)<table>.*?</table>", page)[0] for page in questions]
    assert len(set(tables)) == len(schemes) == 30
    for table, question, scheme in zip(tables, questions, schemes, strict=True):
        cells = [float(x.replace("−", "-")) for x in re.findall(r">([−\d.]+)</td>", table)]
        weights = cells[::3]
        assert table in scheme
        for value, words in [(sum(map(abs, weights)), r"\w+( line)? = "), (3, "<i>k for the")]:
            assert re.search(rf">{round(value, 2):g}</td><td>{words}", scheme)
        assert WRITTEN.model_answer in scheme
        assert WRITTEN.model_answer not in question
        assert "That is precision" not in question


def test_an_authors_text_stays_text_and_formulas_are_drawn(tmp_path):
    written = replace(WRITTEN, prompt="Is <b>x</b> $a^2$?")
    page = write_paper(replace(HW1, title="<i>", chosen=[written]), tmp_path, 1)[0].read_text(
        "utf-8"
    )
    assert html.escape("<b>x</b>") in page
    assert "<i>" not in page
    assert 'alt="a^2"' in page


def test_an_assignment_with_nothing_to_print_is_refused(tmp_path):
    with pytest.raises(CommandError, match="no by-hand or written question"):
        write_paper(replace(HW1, chosen=HW1.chosen[:1]), tmp_path, 1)


def test_schemes_are_not_put_beside_the_hand_out(tmp_path):
    (tmp_path / "hw1.ipynb").write_bytes(to_bytes(handout_notebook(HW1)))
    with pytest.raises(CommandError, match="holds the hand-out"):
        write_paper(HW1, tmp_path, 1)

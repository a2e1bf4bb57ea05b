import pytest

TOTAL, ADDED = (f"cflesson/course/l01_sums/{name}.py" for name in ("e1_total", "e2_added"))


def refusal(checkout, *options):
    before, result = checkout.files(), checkout.build(*options)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert checkout.files() == before
    return result.stderr


def test_a_section_must_be_a_heading_of_the_lesson(checkout):
    checkout.edit(TOTAL, 'section="Sums"', 'section="Sum"')
    assert "`total`, 'Sum', is not a heading in notebooks/01_sums.ipynb" in refusal(checkout)


@pytest.mark.parametrize(
    ("file", "line", "options"), [(TOTAL, 11, []), (ADDED, 8, []), (ADDED, 8, ["--new-edition"])]
)
def test_an_exception_in_cases_or_generate_gives_the_authors_line(checkout, file, line, options):
    checkout.edit(file, "randint(1, 6,", "randint(6, 1,")
    assert f"{file}, line {line} raises ValueError: low >= high" in refusal(checkout, *options)

import pytest

from cflesson.io.movielens import load_catalogue
from cflesson.io.title_matching import TitleIndex, split_year


@pytest.fixture(scope="module")
def titles():
    return load_catalogue(None).titles


@pytest.mark.parametrize(
    ("title", "year", "start"),
    [
        ("Amélie", 2001, "Amelie (Fab"),
        ("Il Postino", 1994, "Postman, The (Postino"),
        ("Se7en", 1995, "Seven (a.k.a."),
        ("WALL-E", 2008, "WALL·E"),
        ("Ocean’s Eleven", 2001, "Ocean's Eleven (2001)"),
        ("Ocean's 11", 1960, "Ocean's Eleven (a.k.a."),
        ("The Godfather Part II", 1974, "Godfather: Part II"),
        ("The Empire Strikes Back", 1980, "Star Wars: Episode V "),
        ("Star Wars: The Force Awakens", 2015, "Star Wars: Episode VII"),
        ("(500) Days of Summer", 2009, "(500) Days"),
        ("Die Hard", 1988, "Die Hard (1988)"),
        ("Casablanca", 1943, "Casablanca (1942)"),
        ("Pulp Fiction", None, "Pulp Fiction"),
        ("Life of Brian", 1979, "Monty Python's Life of Brian"),
        ("The Meaning of Life", 1983, "Monty Python's The Meaning"),
        ("Romeo + Juliet", 1996, "William Shakespeare's Romeo"),
        ("Tim Burton's Corpse Bride", 2005, "Corpse Bride"),
        ("Gone in Sixty Seconds", 2000, "Gone in 60 Seconds (2000)"),
        ("Twelve Angry Men", 1957, "12 Angry Men (1957)"),
        ("Twenty-Eight Days Later", 2002, "28 Days Later"),
        ("One Hundred and Twenty Seven Hours", 2010, "127 Hours"),
        ("Twenty Thousand Leagues Under the Sea", 1954, "20,000 Leagues"),
        ("9", 2009, "9 (2009)"),
    ],
)
def test_titles_as_other_sites_write_them(titles, title, year, start):
    match = titles.find([title], year)
    assert [label[: len(start)] for label in match.labels] == [start] and not match.doubtful


@pytest.mark.parametrize(
    ("title", "year"),
    [
        ("Heat", 2005),
        ("Toy Story 4", 1995),
        ("", 1995),
        ("Opus", 1995),
        ("Nine", 2009),
        ("Life of Brian", 1980),
    ],
)
def test_another_film_is_not_a_match(titles, title, year):
    assert titles.find([title], year).labels == []


def test_a_little_known_film_of_one_word_needs_its_very_year(titles):
    assert titles.find(["Victoria"], 2016).doubtful
    assert titles.find(["Victoria"], 2015) == (["Victoria (2015)"], True, False)


def test_a_film_with_no_year_is_a_near_match():
    titles = TitleIndex(["Night Owls Return", "Owls", "Dated (2001)"])
    assert titles.find(["Night Owls Return"], 2000) == (["Night Owls Return"], False, False)
    assert titles.find(["Owls"], 2000).doubtful


@pytest.mark.parametrize(
    ("words", "digits"), [("Nineteen Eighty-Four", 1984), ("Two Thousand and One", 2001)]
)
def test_years_in_words(words, digits):
    assert TitleIndex([f"{digits} (1999)"]).find([words], 1999).exact


def test_every_film_is_found_by_its_own_title(titles):
    labels = load_catalogue(None).ratings["item"].unique()
    dated = {label: split_year(label) for label in labels if not label.startswith("Untitled")}
    assert [x for x, (name, year) in dated.items() if x not in titles.find([name], year)[0]] == []

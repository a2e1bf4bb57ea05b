"""A book club's spreadsheet, with all that people add around the ratings."""

import numpy as np
import pandas as pd
import pytest

from cflesson import read_ratings
from cflesson.io.non_rating_columns import summary_columns

CLUB = pd.DataFrame(
    [[4.5, 5, None, 3], [4, 4.5, 5, 1], [2, None, 1, 5], [5, 4, 4.5, 2], [None, 2, 1.5, 4.5]],
    pd.Index(["Zoé", "Björn", "Carla", "Dmitri", "Éloïse"], name="Nom"),
    ["L'Étranger", "1984", "Dune", "Emma"],
)
BOOKS = "Book,Author,Picked by,Ann,Bob,Average\nDune,Herbert,Bob,4,5,4.5\nEmma,Austen,Ann,5,DNF,5\n"


def test_a_title_may_be_a_number(save):
    ratings = read_ratings(save(CLUB.to_csv(sep=";", decimal=",")))
    assert (
        ratings.set_index(["user", "item"])["rating"].to_dict() == CLUB.stack().dropna().to_dict()
    )


def test_a_numeric_title_does_not_make_a_header_of_a_first_rating(save):
    path = save("Al,Heat,4,2024-01-02\nBo,1917,5,2024-01-03\n")
    assert read_ratings(path)["item"].tolist() == ["Heat", "1917"]


@pytest.mark.parametrize("how", ["mean", "sum"])
@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize("kind", ["Line", "Column"])
def test_a_summary_is_caught_whatever_its_name(save, how, place, kind):
    table = CLUB.copy() if kind == "Column" else CLUB.T
    table.insert(place, "Bilan", table.agg(how, axis=1).round(1))
    path = save((table if kind == "Column" else table.T).to_csv())
    with pytest.raises(ValueError, match=rf"{kind} {place + 2} is called 'Bilan'.*ignore="):
        read_ratings(path)
    assert len(read_ratings(path, ignore="Bilan")) == CLUB.count().sum()
    assert len(read_ratings(path, keep="bilan")) == table.count().sum()


def test_summaries_do_not_hide_each_other(save):
    table = CLUB.assign(Moyenne=CLUB.mean(axis=1), Somme=CLUB.sum(axis=1))
    table.loc["Tous"] = table.mean()
    path = save(table.round(2).to_csv())
    with pytest.raises(ValueError, match=r"ignore=\['Moyenne', 'Somme', 'Tous'\]"):
        read_ratings(path)
    assert len(read_ratings(path, ignore=["Moyenne", "Somme", "Tous"])) == CLUB.count().sum()


@pytest.mark.parametrize(
    "rows", [["2,4,3", "5,3,4", "1,3,2"], ["1,2,3", "2,3,5", "3,1,4"], ["4,4,4", "5,5,5"] * 10]
)
def test_a_coincidence_is_not_a_summary(save, rows):
    text = "Nom,A,B,C\n" + "\n".join(f"u{n},{row}" for n, row in enumerate(rows))
    assert len(read_ratings(save(text))) == 3 * len(rows)


def test_small_random_tables_have_no_summaries():
    random = np.random.default_rng(0)
    tables = (random.integers(1, 6, random.integers(2, 8, 2)) for _ in range(500))
    assert not any(summary_columns(table.astype(float)).any() for table in tables)


def test_columns_of_text_are_named_together_before_any_one_cell(save):
    with pytest.raises(ValueError, match=r"ignore=\['Author', 'Picked by', 'Average'\]"):
        read_ratings(save(BOOKS))
    with pytest.raises(ValueError, match=r"blank=\['DNF'\]"):
        read_ratings(save(BOOKS), ignore=["Author", "Picked by", "Average"])


def test_giving_the_layout_lets_no_average_in(save):
    with pytest.raises(ValueError, match=r"ignore=\[.*'Average'\].*keep=\['Average'\]"):
        read_ratings(save(BOOKS), layout="transposed", ignore=["Author", "Picked by"], blank="DNF")


def test_keeping_one_name_lets_no_other_in(save):
    with pytest.raises(ValueError, match="is called 'Total'"):
        read_ratings(save("user,Up,Age,Total\nAl,1,2,3"), keep="Age")


@pytest.mark.parametrize("text", [BOOKS, "user,item,rating,Author,Average\na,b,1,c,2"])
def test_a_name_to_ignore_must_match_something(save, text):
    with pytest.raises(ValueError, match=r"nothing called.*ignore=\['Author', 'Average'\]"):
        read_ratings(save(text), ignore="Author,Average")

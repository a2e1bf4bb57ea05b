"""The numbers of lesson 08's explorers, held against its prose and a plainer calculation."""

from pathlib import Path

import nbformat
import numpy as np
import pytest

import cflesson as cf

LESSON = nbformat.read(Path(__file__).parents[2] / "notebooks/08_at_scale.ipynb", as_version=4)
PROSE = " ".join(cell.source for cell in LESSON.cells if cell.cell_type == "markdown")
TARGET = "Cable Guy, The (1996)"


def move(explorer, **values):
    for name, value in values.items():
        explorer.controls[name].widget.value = value
    return explorer.scene


def sizes(scene):
    return [text.rpartition("= ")[2] for text in scene.sums.values()]


def test_the_large_shop_needs_the_memory_that_the_lesson_says():
    assert sizes(cf.explorers.cost().scene) == ["800 TB", "80 GB", "2.4 GB", "24 MB"]
    assert all(size in PROSE for size in ["800 TB", "80 GB", "24 MB"])


def test_with_fewer_users_than_items_the_user_table_is_the_smaller():
    scene = move(cf.explorers.cost(), users=1000, items=10_000, k=5)
    assert sizes(scene) == ["8 MB", "800 MB", "60 kB", "600 kB"]
    assert scene.remark.startswith("The full item table is 100 times")


@pytest.fixture(scope="module")
def likes():
    table = cf.rating_matrix(cf.datasets.movielens()) >= 4
    films = sorted(table.columns[table.sum() >= 10], key=lambda film: (-table[film].sum(), film))
    return table.loc[table[films].any(axis="columns"), films]


def twenty_nearest(rows):
    units = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    cosines = units @ units.T - np.eye(len(rows))
    places = np.argsort(np.argsort(-cosines.round(9), kind="stable"))
    return np.where(places < 20, cosines, 0)


@pytest.mark.parametrize(
    ("count", "pool", "start", "end", "reached"),
    [
        (0, "the 30 most popular films", 0, 30, [0, 0]),
        (30, "the 30 most popular films", 0, 30, [59, 0]),
        (100, "the 30 most popular films", 0, 30, [122, 0]),
        (100, "the 100 most popular films", 0, 100, [20, 0]),
        (100, "30 less popular films", 200, 230, [1, 35]),
    ],
)
def test_each_attack_reaches_the_lists_that_the_lesson_says(
    likes, count, pool, start, end, reached
):
    target, fakes = likes.columns.get_loc(TARGET), np.zeros((count, likes.shape[1]))
    fakes[:, start:end] = np.random.RandomState(0).rand(count, end - start) < 20 / (end - start)
    fakes[:, target] = 1
    table = np.vstack([likes, fakes])
    scene = move(cf.explorers.fake_profiles(), count=count, pool=pool)
    routes = [twenty_nearest(table) @ table, table @ twenty_nearest(table.T)]
    drawn = [text.text for text in scene.picture.texts]
    for scores, shown, expected in zip(routes, scene.sums.values(), reached, strict=True):
        lists = np.argsort(np.where(likes, 1, -scores[: len(likes)].round(9)), kind="stable")
        assert (lists[:, :10] == target).sum() == expected
        assert f"on {expected} of 670" in shown and f"**{expected}**" in PROSE
        own = likes.columns[lists[likes.index.get_loc(27), :10]]
        assert all(any(text[:40] == film[:40] for text in drawn) for film in own)

"""Give the numbered films of a MovieLens download their titles."""

import pandas as pd

from cflesson.io import cell_values
from cflesson.io.csv_and_xlsx import read_csv
from cflesson.io.errors import errors_naming
from cflesson.io.options import ReadOptions

_FORMS: dict[str, ReadOptions] = {
    "movies.csv": {"sep": ","},
    "movies.dat": {"sep": "::"},
    "u.item": {"sep": "|"},
}


def with_titles(ratings: pd.DataFrame, content: bytes, name: str) -> pd.DataFrame:
    """`ratings` with "Title (Year)" for each `item`, and with `genres` where the file has them."""
    with errors_naming(name):
        grid = read_csv(content, _FORMS[name])
    if name == "movies.csv":
        if not grid.head or grid.head[0][:2] != ["movieId", "title"]:
            return ratings  # Somebody's own movies.csv, which could mean anything.
        grid = grid.below(0)
    films = pd.DataFrame(grid.cells[:, 1:3], cell_values.ids(grid.cells[:, 0]).astype("str"))
    codes, rated = ratings["item"].factorize()
    films = films[~films.index.duplicated()].reindex(pd.Index(rated).astype("str"))
    titles = films[0].astype("str").str.strip()
    # Two films may share a title and a year, and must not become one.
    unclear = titles.isna() | (titles == "") | titles.duplicated(keep=False)
    labels = titles.mask(unclear, titles.fillna("Untitled") + " [" + films.index + "]")
    titled = ratings.assign(item=labels.array.take(codes))
    if name == "u.item" or 1 not in films:
        return titled
    return titled.assign(genres=films[1].astype("str").array.take(codes))

"""Tables of ratings: cleaning them, and converting between the long form and the matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cflesson.recsys._labels import encode, quoted
from cflesson.recsys.arrays import Floats, Ints

# A key of `DataFrame.attrs`: {"user": [...], "item": [...]}, the order in which to show labels.
LABEL_ORDER = "label_order"
MAX_CELLS = 500_000_000  # 4 GB of floats
MAX_RATING = 1e100  # Sums of squares of anything much larger overflow.


class RepeatedRatingError(ValueError):
    """One user gave one item different ratings, and nothing says which of them counts."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.problem} Keep one of them."


def clean_ratings(ratings: pd.DataFrame) -> pd.DataFrame:
    """`ratings` with one row for each user and item, and a float in every `rating`.

    A blank rating means "not rated", and its row goes. Of two ratings of one item by one user,
    the later wins where there is a `timestamp` column, and equal ones merge. Anything else is a
    `ValueError` that names the row or the pair. Other columns, the index and the order are kept.

    Parameters
    ----------
    ratings : DataFrame
        A row for each rating, with the columns `user`, `item` and `rating`.

    Returns
    -------
    DataFrame
        The rows that count.

    Examples
    --------
    >>> from cflesson.recsys import clean_ratings
    >>> rows = pd.DataFrame({"user": "Ada", "item": ["Up", "Up", "Jaws"], "rating": [4, 4, None]})
    >>> clean_ratings(rows).to_numpy().tolist()
    [['Ada', 'Up', 4.0]]
    """
    rows, _, _, values = _clean(ratings)
    return ratings.iloc[rows].assign(rating=values)


def encode_ratings(ratings: pd.DataFrame) -> tuple[pd.Index, Ints, pd.Index, Ints, Floats]:
    """The clean ratings as arrays: user labels and positions, the same for items, and values."""
    _, users, items, values = _clean(ratings)
    if not len(values):
        raise ValueError("There are no ratings to learn from: the table is empty or all blank.")
    return *users, *items, values


def rating_matrix(ratings: pd.DataFrame) -> pd.DataFrame:
    """The rating matrix: the wide form of a long table of ratings.

    Parameters
    ----------
    ratings : DataFrame
        A row for each rating, with the columns `user`, `item` and `rating`.

    Returns
    -------
    DataFrame
        Users down, items across, and NaN for "not rated". Labels are sorted, except that the
        fitting room keeps the order in which the course shows it.

    Examples
    --------
    >>> cf.rating_matrix(cf.datasets.fitting_room()).loc["Carla"].tolist()
    [4.0, 3.0, nan, 5.0]
    """
    users, rows, items, columns, values = encode_ratings(ratings)
    check_size(len(users), len(items))
    cells = np.full((len(users), len(items)), np.nan)
    cells[rows, columns] = values
    matrix = pd.DataFrame(cells, users.rename("user"), items.rename("item"), copy=False)
    return in_display_order(matrix, ratings, "user", "item")


def long_ratings(matrix: pd.DataFrame) -> pd.DataFrame:
    """The long form of a rating matrix.

    Parameters
    ----------
    matrix : DataFrame
        Users down, items across, and NaN for "not rated".

    Returns
    -------
    DataFrame
        `user`, `item` and `rating`, with a row for each cell that is not blank.

    Examples
    --------
    >>> from cflesson.recsys import long_ratings
    >>> long_ratings(pd.DataFrame({"Up": [4, None]}, ["Ada", "Bo"])).to_numpy().tolist()
    [['Ada', 'Up', 4.0]]
    """
    cells = matrix.to_numpy(dtype=float, na_value=np.nan)
    rows, columns = np.nonzero(~np.isnan(cells))
    return pd.DataFrame(
        {
            "user": matrix.index[rows],
            "item": matrix.columns[columns],
            "rating": cells[rows, columns],
        }
    )


def in_display_order(
    matrix: pd.DataFrame, ratings: pd.DataFrame, down: str, across: str
) -> pd.DataFrame:
    """`matrix` with the labels that `ratings` has an order for first, in that order."""
    if (order := ratings.attrs.get(LABEL_ORDER)) is None:
        return matrix

    def positions(labels: pd.Index, first: Sequence[str]) -> Ints:
        places = [first.index(label) if label in first else len(first) for label in labels]
        return np.argsort(places, kind="stable")

    rows = positions(matrix.index, order[down])
    return matrix.take(rows).take(positions(matrix.columns, order[across]), axis=1)


def check_size(rows: int, columns: int) -> None:
    """Refuse a full matrix that would swamp the memory."""
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"A full matrix of {rows:,} × {columns:,} is past the limit of {MAX_CELLS:,} cells. "
            "Take fewer users or items, or fit a model, which keeps the ratings sparse."
        )


def require_columns(table: object, *names: str) -> None:
    """Refuse anything but a DataFrame that has each of these columns once."""
    wanted = f"Expected a DataFrame with the columns {', '.join(names)}"
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"{wanted}, not a {type(table).__name__}.")
    found = table.columns.tolist()
    if any(found.count(name) != 1 for name in names):
        shown = ", ".join(map(str, found[:8])) + (", …" if len(found) > 8 else "")
        raise ValueError(
            f"{wanted}, but this one has {shown or 'none'}. Rename its columns or, if it is a "
            "rating matrix, convert it with cflesson.recsys.long_ratings."
        )


def _clean(
    ratings: pd.DataFrame,
) -> tuple[Ints, tuple[pd.Index, Ints], tuple[pd.Index, Ints], Floats]:
    """The rows to keep, with their users, items and values."""
    require_columns(ratings, "user", "item", "rating")
    values = _numbers(ratings["rating"])
    rows = np.flatnonzero(~np.isnan(values))
    rated = ratings if len(rows) == len(ratings) else ratings.iloc[rows]
    (users, user), (items, item) = encode(rated["user"]), encode(rated["item"])
    pairs = user * len(items) + item
    if (np.diff(np.sort(pairs)) == 0).any():
        keep = _one_of_each(rated, pairs, values[rows])
        rows, user, item = rows[keep], user[keep], item[keep]
    return rows, (users, user), (items, item), values[rows]


def _numbers(column: pd.Series) -> Floats:
    numeric = column if column.dtype.kind in "biuf" else _parse(column)
    values = numeric.to_numpy(dtype=float, na_value=np.nan)
    odd = ~(np.abs(values) <= MAX_RATING)
    if odd.any() and len(bad := column[odd].dropna()):
        limit = f" within ±{MAX_RATING:g}" if np.isfinite(values[odd]).any() else ""
        raise ValueError(
            f"The rating in row {bad.index[0]} is {quoted(bad.iloc[0])}, not a number{limit}."
        )
    return values


def _parse(column: pd.Series) -> pd.Series:
    return pd.to_numeric(column.astype(object), errors="coerce")


def _one_of_each(ratings: pd.DataFrame, pairs: Ints, values: Floats) -> Ints:
    """The position of the row that stands for each pair."""
    rows = pd.DataFrame({"pair": pairs, "rating": values})
    if "timestamp" in ratings:
        rows["time"] = times(ratings).array
        # A rating with no time cannot be shown to be the earlier one, so it stays in the running.
        rows = rows[~(rows["time"] < rows.groupby("pair")["time"].transform("max")).fillna(False)]
        rows = rows.sort_values("time", kind="stable")
    rows = rows.drop_duplicates(["pair", "rating"])
    if len(clashes := rows[rows.duplicated("pair", keep=False)]):
        clash = clashes[clashes["pair"] == clashes["pair"].min()]
        user, item = (quoted(ratings[name].iloc[clash.index[0]]) for name in ("user", "item"))
        given = " and ".join(f"{value:g}" for value in clash["rating"].head(5))
        where = " and ".join(map(str, ratings.index[clash.index[:5]]))
        raise RepeatedRatingError(
            f"User {user} rated item {item} more than once ({given}, in rows {where}), and no "
            "timestamp says which came last."
        )
    return np.sort(rows.index.to_numpy())


def times(ratings: pd.DataFrame) -> pd.Series:
    """The `timestamp` column as values that sort by time, which text does not."""
    column = ratings["timestamp"]
    if column.dtype.kind in "iufM":
        return column
    if (numbers := _parse(column)).count() == column.count():
        return numbers
    dates = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
    if len(bad := column[dates.isna().to_numpy()].dropna()):
        raise ValueError(
            f"The timestamp in row {bad.index[0]} is {quoted(bad.iloc[0])}. Give numbers or dates "
            "such as 2024-03-31, or convert the column with pandas.to_datetime."
        )
    return dates

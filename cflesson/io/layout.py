"""Detect a grid's header line, whether it is long or wide, and which column is which."""

import re
from dataclasses import dataclass

import pandas as pd

from cflesson.io import column_names
from cflesson.io.cell_values import is_blank, is_number, is_time, is_word
from cflesson.io.csv_and_xlsx import HEAD_ROWS, Grid
from cflesson.io.errors import Advice, Option, ReadError, advice
from cflesson.io.options import (
    LONG_TABLE_ADVICE,
    ReadOptions,
    extended_option,
    folded,
    folded_names,
)
from cflesson.io.title_matching import split_year

_NEEDED = ("user", "item", "rating")
_WIDE = Option("layout", "wide")
_IF_PERSONAL = advice(
    " If it lists your own films, leave out all but Title, Year and Rating with {}.",
    Option("ignore"),
)


@dataclass(frozen=True)
class LongLayout:
    """The layout of a long table. `header` is the row above the first rating; `roles` are columns.

    Unless `sure`, only custom says which are the users and which the items.
    """

    header: int
    names: list[str]
    roles: dict[str, int]
    sure: bool = True


@dataclass(frozen=True)
class WideLayout:
    """The layout of a matrix. `down` says what a row is, and `header` is the row above the first.

    `labels` are the columns that together name a row. With none, rows go by their line numbers.
    """

    header: int
    names: list[str]
    labels: list[int]
    down: str
    sure: bool = True


def find_layout(grid: Grid, options: ReadOptions) -> LongLayout | WideLayout:
    layout, start = options.get("layout"), _first_row(grid, options)
    if layout in ("wide", "transposed"):
        return _wide(grid, start, options)
    for row in [start] if "header" in options else range(len(grid.head)):
        if _names_every_role(grid.head[row], options):
            return _long(grid, row, options)
    first, told = grid.head[start], layout == "long" or bool(_chosen(options))
    if options.get("header") == 0 or ("header" not in options and _is_data(grid, start, options)):
        return _headless(grid, start, options, told=told)
    user, item, rating = (column_names.columns_for(role, first) for role in _NEEDED)
    if told or rating or (user and item):
        return _long(grid, start, options)
    return _wide(grid, start, options)


def column_headings(grid: Grid, options: ReadOptions) -> dict[int, str]:
    """The first cell of each column by its number, or its stand-in name if there is no header."""
    row = grid.head[_first_row(grid, options)]
    names = _numbered_names(grid) if options.get("header") == 0 else row
    return dict(zip(grid.columns.tolist(), names, strict=True))


def _first_row(grid: Grid, options: ReadOptions) -> int:
    """The first row of the table. Titles and notes above it fill only a cell or two."""
    if line := options.get("header"):
        if line not in grid.lines[: len(grid.head)]:
            raise ReadError(
                Option("header", line), " is not one of the first lines that hold text."
            )
        return int(grid.lines.searchsorted(line))
    bare_matrix = line == 0 and options.get("layout") in ("wide", "transposed")
    for place, row in enumerate(grid.head):
        if bare_matrix and any(map(is_number, row)):  # Its first row may have only one rating.
            return place
        if sum(map(bool, row[1:])) >= 2 and not row[0].startswith("# "):
            return place
    raise ReadError(
        f"No line has three cells, for a user, an item and a rating; line {grid.lines[0]} is read "
        f"as {grid.head[0][:2]}. ",
        *advice(
            "If something else separates the cells, name it, as in {}.",
            Option("sep", ";", list(";,\t|/~ ")),
        ),
    )


def _chosen(options: ReadOptions) -> dict[str, str | int]:
    given = options.get("user_column"), options.get("item_column"), options.get("rating_column")
    return {role: column for role, column in zip(_NEEDED, given, strict=True) if column is not None}


def _candidates(role: str, header: list[str], options: ReadOptions) -> list[int]:
    """The columns that could be `role`, going by their names."""
    if not (chosen := _chosen(options)):
        return column_names.columns_for(role, header)
    wanted = {other: column_names.key(str(column)) for other, column in chosen.items()}
    keys = [column_names.key(name) for name in header]
    if role in chosen:
        return [place for place, key in enumerate(keys) if key == wanted[role]]
    free = ["" if key in wanted.values() else name for name, key in zip(header, keys, strict=True)]
    return column_names.columns_for(role, free)


def _names_every_role(row: list[str], options: ReadOptions) -> bool:
    numbered = any(isinstance(column, int) for column in _chosen(options).values())
    return not numbered and all(_candidates(role, row, options) for role in _NEEDED)


def _numbered(grid: Grid, options: ReadOptions) -> dict[str, int]:
    """The columns that the caller chose by number."""
    numbers = {role: n for role, n in _chosen(options).items() if isinstance(n, int)}
    for role, number in numbers.items():
        if number not in grid.columns:
            raise ReadError(
                Option(f"{role}_column", number), " holds nothing. Columns count from 1."
            )
    return {role: grid.columns.tolist().index(number) for role, number in numbers.items()}


def _long(grid: Grid, row: int, options: ReadOptions) -> LongLayout:
    header, roles = grid.head[row], _numbered(grid, options)
    for role in (role for role in _NEEDED if role not in roles):
        claims = [
            place for place in _candidates(role, header, options) if place not in roles.values()
        ]
        if role == "rating" and not claims and "rating_column" not in options:
            amounts = (
                n for n, name in enumerate(header) if column_names.key(name) in column_names.AMOUNTS
            )
            claims = [place for place in amounts if place not in roles.values()]
        if len(claims) != 1:
            shown = ", ".join(repr(name[:30]) for name in header[:12] if name)
            raise ReadError(
                f"{'More than one' if claims else 'None'} of the columns on line "
                f"{grid.lines[row]} ({shown}) looks like the {role}. ",
                *advice(
                    "Give its name or number with {}. If each column is an item, use {}.",
                    Option(f"{role}_column"),
                    _WIDE,
                ),
                *(_IF_PERSONAL if role == "user" and not claims else ()),
            )
        roles[role] = claims[0]
    return LongLayout(row, header, roles)


def _is_data(grid: Grid, row: int, options: ReadOptions) -> bool:
    """Is this first row a rating already, rather than the names of the columns?"""
    cells = grid.head[row]
    if any(isinstance(column, str) for column in _chosen(options).values()):
        return False
    if "rating" in (numbered := _numbered(grid, options)):
        return is_number(cells[numbered["rating"]]) or is_blank(cells[numbered["rating"]])
    # A matrix whose items are numbers has a blank or a word such as "user" in its corner.
    corner = _first_word(cells[0])
    if not corner or (not re.search(r"\d", corner) and _names_users_or_items(corner, grid, row)):
        return False
    rated = is_number(cells[2]) or (is_blank(cells[2]) and len(cells) <= 4)
    return is_number(corner) or (rated and not _is_mostly_titles(grid, row))


def _is_mostly_titles(grid: Grid, row: int) -> bool:
    """Words that stand over numbers are titles, and a few among them may be like "1984"."""
    _, *columns = zip(*grid.head[row:], strict=True)
    words = [below for top, *below in columns if not is_number(top) and not is_blank(top)]
    titles = sum(any(map(is_number, below)) for below in words)
    return titles > max(1, sum(is_number(column[0]) for column in columns))


def _names_users_or_items(corner: str, grid: Grid, row: int) -> bool:
    repeated = any(other[0] == corner for other in grid.head[row + 1 :])
    return not repeated and (column_names.is_a("user", corner) or column_names.is_a("item", corner))


def _headless(grid: Grid, row: int, options: ReadOptions, *, told: bool) -> LongLayout:
    """With no header, the order is MovieLens's: user, item, rating, and perhaps a time."""
    roles = {"user": 0, "item": 1, "rating": 2} | _numbered(grid, options)
    rows, width = grid.head[row:], len(grid.columns)
    timed = (
        width == 4
        and 3 not in roles.values()
        and all(is_time(r[3]) or is_blank(r[3]) for r in rows)
    )
    if not told and ((width > 3 and not timed) or _order_is_unclear(rows, timed=timed)):
        raise ReadError(
            f"Line {grid.lines[row]} does not look like a header, and without one it is not clear "
            "which column is which.",
            *LONG_TABLE_ADVICE,
            *advice(
                " For a matrix, use {} and {} if that line names the items, or else {} and {}.",
                _WIDE,
                Option("header", int(grid.lines[row])),
                _WIDE,
                Option("header", 0),
            ),
        )
    roles |= {"timestamp": 3} if timed else {}
    return LongLayout(row - 1, _numbered_names(grid), roles, sure=told)


def _numbered_names(grid: Grid) -> list[str]:
    return [f"column {number}" for number in grid.columns]


def _order_is_unclear(rows: list[list[str]], *, timed: bool) -> bool:
    """Could this be a matrix, or have its ratings in another column than the third?"""
    users, items, ratings = ({cells[place] for cells in rows} for place in range(3))
    # The first row is passed over, as it would hold a matrix's titles.
    if not all(is_number(cells[1]) or is_blank(cells[1]) for cells in rows[1:]):
        return False
    if len(users) == len(rows) > 1 and not timed and not is_number(rows[0][0]):
        return True
    return all(map(str.isdigit, ratings)) and len(items) <= 11 < len(ratings)


def _first_word(corner: str) -> str:
    """A corner such as "Film / Person" names the rows first."""
    return re.split(r"\s*[/\\]", corner)[0]


def _wide(grid: Grid, row: int, options: ReadOptions) -> WideLayout:
    told = {"wide": "user", "transposed": "item"}.get(options.get("layout", ""))
    if _has_header(grid, row, options):
        header = grid.head[row]
    else:
        header, row = _numbered_names(grid), row - 1
    body = grid.head[row + 1 :]
    if told and told in _chosen(options):
        return WideLayout(row, header, _chosen_labels(grid, header, told, options), told)
    titles = [_first_word(name) for name in header]
    # pandas may write the name of the columns in the corner, and that of the rows below it.
    if body and not any(body[0][1:]) and _names_users_or_items(body[0][0], grid, row + 1):
        titles[0] = body[0][0]
    texts = leading_texts(header, body, options)
    for down in [told] if told else ["user", "item"]:
        # A film may be called "Her Name" or "The Reader", but its column holds numbers.
        for place in column_names.columns_for(down, titles):
            numeric = all(is_number(r[place]) or is_blank(r[place]) for r in body)
            if (
                place == 0
                or not numeric
                or column_names.key(titles[place]).endswith(("user", "id"))
            ):
                return WideLayout(row, header, whole_name(place, header, texts), down)
    place = unnamed_labels(header, body, texts, options)
    return WideLayout(
        row, header, whole_name(place, header, texts), told or "user", sure=bool(told)
    )


def _has_header(grid: Grid, row: int, options: ReadOptions) -> bool:
    """Does this first row of a matrix name the columns? A row of words alone always does."""
    filled = [cell for cell in grid.head[row][1:] if not is_blank(cell)]
    if options.get("header") == 0:
        return bool(filled) and all(is_word(cell, options) for cell in filled)
    if "header" not in options and _looks_like_ratings(grid, row, filled):
        raise ReadError(
            f"Line {grid.lines[row]} looks like ratings, not like names. ",
            *advice(
                "If the matrix has no header, use {}. If that line is its header, use {}.",
                Option("header", 0),
                Option("header", int(grid.lines[row])),
            ),
        )
    return True


def _looks_like_ratings(grid: Grid, row: int, cells: list[str]) -> bool:
    """Items may be numbered, but with whole numbers, and small ones come in order."""
    corner = grid.head[row][0]
    if (
        not corner
        or _names_users_or_items(_first_word(corner), grid, row)
        or not all(map(is_number, cells))
    ):
        return False
    if not all(re.fullmatch(r"\d+(\.0)?", cell) for cell in cells):
        return True
    numbers = list(map(float, cells))
    return max(numbers, default=0) <= 10 and numbers != sorted(set(numbers))


def _chosen_labels(grid: Grid, header: list[str], down: str, options: ReadOptions) -> list[int]:
    if (column := _chosen(options)[down]) == 0:
        return []
    if isinstance(column, int):
        return [_numbered(grid, options)[down]]
    if len(claims := _candidates(down, header, options)) != 1:
        raise ReadError(Option(f"{down}_column", column), " is not the name of exactly one column.")
    return claims


def leading_texts(header: list[str], body: list[list[str]], options: ReadOptions) -> list[int]:
    """The columns that could name the rows: those of words, other than times and remarks."""
    ignored, found, begun = folded_names(options, "ignore"), [], False
    for place, name in enumerate(header):
        cells = [row[place] for row in body if row[place]]
        words = sum(is_word(cell, options) and not is_time(cell) for cell in cells)
        remark = column_names.key(name) in column_names.REMARKS and "email" not in column_names.key(
            name
        )
        if remark or folded(name) in ignored:
            continue
        if 2 * words <= len(body):
            begun |= place > 0 and any(map(is_number, cells))
        elif not begun or column_names.NAME_WORD.search(
            name
        ):  # After the ratings, text is a comment.
            found.append(place)
    return found


def whole_name(place: int, header: list[str], texts: list[int]) -> list[int]:
    """The columns of a first and a last name, if `place` is one of them; or else `place` alone."""
    first, last = (
        [n for n in texts if re.search(part, column_names.key(header[n]))]
        for part in (f"{column_names.FIRST_NAME}|^name$", column_names.LAST_NAME)
    )
    parts = first[:1] + last[:1]
    return parts if place in parts and len(set(parts)) == 2 else [place]


def unnamed_labels(
    header: list[str], body: list[list[str]], texts: list[int], options: ReadOptions
) -> int:
    """The column that names the rows, where no usual name says so: the first, if it can be."""
    firsts = [cells[0] for cells in body if cells[0]]
    down = "item" if options.get("layout") == "transposed" else "user"
    numbers = bool(firsts) and all(map(is_number, firsts))
    timed = column_names.is_a("timestamp", header[0]) or (not numbers and all(map(is_time, firsts)))
    if timed and firsts and (choices := [place for place in texts if place]):
        return _form_labels(header, choices, options)
    if others := [n for n in texts if not column_names.is_known(header[n])] if numbers else []:
        raise ReadError(
            f"The rows could be named by the numbers in the first column, or by "
            f"{header[others[0]]!r}. ",
            *_name_the_rows(header[others[0]]),
            *advice(
                " If the numbers name them, use {} and {}.",
                Option("layout", options.get("layout", "wide")),
                extended_option(options, "ignore", [header[n] for n in others]),
            ),
            *LONG_TABLE_ADVICE,
        )
    unnamed = options.get("header") == 0
    if numbers and (unnamed or (header[0] and "layout" not in options)):
        layout = Option("layout", options.get("layout", "wide"))
        raise ReadError(
            f"The numbers under {header[0]!r} could be {down}s or ratings. ",
            *advice(
                "If they name the rows of a matrix, use {} and {}. "
                "If no column does, use {} and {}.",
                *(layout, Option(f"{down}_column", 1), layout, Option(f"{down}_column", 0)),
            ),
            *LONG_TABLE_ADVICE,
        )
    return 0


def _form_labels(header: list[str], texts: list[int], options: ReadOptions) -> int:
    """An online form puts the time first. Its users are the names, or else the e-mail addresses."""
    named = [n for n in texts if column_names.NAME_WORD.search(header[n])]
    best = named or [n for n in texts if not column_names.is_known(header[n])] or texts
    if (named or column_names.is_known(header[best[0]])) and best == sorted(
        whole_name(best[0], header, texts)
    ):
        return best[0]
    raise ReadError(
        f"The first column holds times, and {' or '.join(repr(header[n]) for n in best)} may name "
        "the rows. ",
        *_name_the_rows(header[best[0]]),
        *advice(
            " If it does not, use {}.",
            extended_option(options, "ignore", [header[n] for n in best]),
        ),
    )


def _name_the_rows(column: str) -> Advice:
    return advice(
        "Name the column: {} and {} if the rows are users, or {} and {} if they are items.",
        *(Option("layout", "wide"), Option("user_column", column)),
        *(Option("layout", "transposed"), Option("item_column", column)),
    )


def refuse_films_as_users(ratings: pd.DataFrame, layout: LongLayout | WideLayout) -> None:
    """Refuse a guessed layout whose users have labels such as "Heat (1995)"."""
    if layout.sure or _mostly_dated(ratings["item"]) or not _mostly_dated(ratings["user"]):
        return
    raise ReadError(
        f"Line {ratings.index[0]} is read as having the user {ratings['user'].iloc[0]!r}, which "
        "looks like an item. If it is one, use ",
        *swap_advice(layout),
        *advice(
            ". If not, use {}.",
            Option("layout", "wide" if isinstance(layout, WideLayout) else "long"),
        ),
    )


def swap_advice(layout: LongLayout | WideLayout) -> Advice:
    """The options that make the users items and the items users."""
    if isinstance(layout, WideLayout):
        return (Option("layout", "transposed"),)
    return advice("{} and {}", Option("user_column", 2), Option("item_column", 1))


def _mostly_dated(labels: pd.Series) -> bool:
    sample = labels.drop_duplicates().head(HEAD_ROWS)
    return 2 * sum(split_year(str(label))[1] is not None for label in sample) > len(sample)

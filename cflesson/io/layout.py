"""Work out where a grid's table starts, whether it is long or wide, and which column is which."""

import re
from dataclasses import dataclass

from cflesson.io import names
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.grid import Grid
from cflesson.io.options import IF_LONG, Options
from cflesson.io.row_labels import leading_texts, unnamed_labels, whole_name
from cflesson.io.values import is_blank, is_number, is_time, is_word

_NEEDED = ("user", "item", "rating")
_WIDE = Option("layout", "wide")
_IF_PERSONAL = advice(
    " If it lists your own films, leave out all but Title, Year and Rating with {}.",
    Option("ignore"),
)


@dataclass(frozen=True)
class Long:
    """A row a rating. `header` is the row above the first rating; `roles` are columns.

    Unless `sure`, only custom says which are the users and which the items.
    """

    header: int
    names: list[str]
    roles: dict[str, int]
    sure: bool = True


@dataclass(frozen=True)
class Wide:
    """A matrix. `down` says what a row is, and `header` is the row above the first.

    `labels` are the columns that together name a row. With none, rows go by their line numbers.
    """

    header: int
    names: list[str]
    labels: list[int]
    down: str
    sure: bool = True


def find_layout(grid: Grid, options: Options) -> Long | Wide:
    layout, start = options.get("layout"), _start(grid, options)
    if layout in ("wide", "transposed"):
        return _wide(grid, start, options)
    for row in [start] if "header" in options else range(len(grid.head)):
        if _names_every_role(grid.head[row], options):
            return _long(grid, row, options)
    first, told = grid.head[start], layout == "long" or bool(_chosen(options))
    if options.get("header") == 0 or ("header" not in options and _is_data(grid, start, options)):
        return _headless(grid, start, options, told=told)
    user, item, rating = (names.columns_for(role, first) for role in _NEEDED)
    if told or rating or (user and item):
        return _long(grid, start, options)
    return _wide(grid, start, options)


def _start(grid: Grid, options: Options) -> int:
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
    if not grid.head:
        raise ValueError("It is empty.")
    raise ReadError(
        f"No line has three cells, for a user, an item and a rating; line {grid.lines[0]} is read "
        f"as {grid.head[0][:2]}. ",
        *advice("If something else separates the cells, name it, as in {}.", Option("sep", ";")),
    )


def _chosen(options: Options) -> dict[str, str | int]:
    given = options.get("user_column"), options.get("item_column"), options.get("rating_column")
    return {role: column for role, column in zip(_NEEDED, given, strict=True) if column is not None}


def _claims(role: str, header: list[str], options: Options) -> list[int]:
    """The columns that could be `role`, going by their names."""
    if not (chosen := _chosen(options)):
        return names.columns_for(role, header)
    wanted = {other: names.key(str(column)) for other, column in chosen.items()}
    keys = [names.key(name) for name in header]
    if role in chosen:
        return [place for place, key in enumerate(keys) if key == wanted[role]]
    free = ["" if key in wanted.values() else name for name, key in zip(header, keys, strict=True)]
    return names.columns_for(role, free)


def _names_every_role(row: list[str], options: Options) -> bool:
    numbered = any(isinstance(column, int) for column in _chosen(options).values())
    return not numbered and all(_claims(role, row, options) for role in _NEEDED)


def _numbered(grid: Grid, options: Options) -> dict[str, int]:
    """The columns that the caller chose by number."""
    numbers = {role: n for role, n in _chosen(options).items() if isinstance(n, int)}
    for role, number in numbers.items():
        if number not in grid.columns:
            raise ReadError(
                Option(f"{role}_column", number), " holds nothing. Columns count from 1."
            )
    return {role: grid.columns.tolist().index(number) for role, number in numbers.items()}


def _long(grid: Grid, row: int, options: Options) -> Long:
    header, roles = grid.head[row], _numbered(grid, options)
    for role in (role for role in _NEEDED if role not in roles):
        claims = [place for place in _claims(role, header, options) if place not in roles.values()]
        if role == "rating" and not claims and "rating_column" not in options:
            amounts = (n for n, name in enumerate(header) if names.key(name) in names.AMOUNTS)
            claims = [place for place in amounts if place not in roles.values()]
        if len(claims) != 1:
            shown = ", ".join(repr(name[:30]) for name in header[:12] if name)
            raise ReadError(
                f"{'More than one' if claims else 'None'} of the columns on line "
                f"{grid.lines[row]} ({shown}) looks like the {role}. ",
                *advice(
                    "Give its name or number with {}. If each column is an item, pass {}.",
                    Option(f"{role}_column"),
                    _WIDE,
                ),
                *(_IF_PERSONAL if role == "user" and not claims else ()),
            )
        roles[role] = claims[0]
    return Long(row, header, roles)


def _is_data(grid: Grid, row: int, options: Options) -> bool:
    """Is this first row a rating already, rather than the names of the columns?"""
    cells = grid.head[row]
    if any(isinstance(column, str) for column in _chosen(options).values()):
        return False
    if "rating" in (numbered := _numbered(grid, options)):
        return is_number(cells[numbered["rating"]]) or is_blank(cells[numbered["rating"]])
    # A matrix whose items are numbers has a blank or a word such as "user" in its corner.
    corner = _first_word(cells[0])
    if not corner or (not re.search(r"\d", corner) and _names_a_side(corner, grid, row)):
        return False
    rated = is_number(cells[2]) or (is_blank(cells[2]) and len(cells) <= 4)
    return is_number(corner) or (rated and not _is_mostly_titles(grid, row))


def _is_mostly_titles(grid: Grid, row: int) -> bool:
    """Words that stand over numbers are titles, and a few among them may be like "1984"."""
    _, *columns = zip(*grid.head[row:], strict=True)
    words = [below for top, *below in columns if not is_number(top) and not is_blank(top)]
    titles = sum(any(map(is_number, below)) for below in words)
    return titles > max(1, sum(is_number(column[0]) for column in columns))


def _names_a_side(corner: str, grid: Grid, row: int) -> bool:
    repeated = any(other[0] == corner for other in grid.head[row + 1 :])
    return not repeated and (names.is_a("user", corner) or names.is_a("item", corner))


def _headless(grid: Grid, row: int, options: Options, *, told: bool) -> Long:
    """With no header, the order is MovieLens's: user, item, rating, and perhaps a time."""
    roles = {"user": 0, "item": 1, "rating": 2} | _numbered(grid, options)
    rows, width = grid.head[row:], len(grid.columns)
    timed = (
        width == 4
        and 3 not in roles.values()
        and all(is_time(r[3]) or is_blank(r[3]) for r in rows)
    )
    if not told and ((width > 3 and not timed) or _may_be_otherwise(rows, timed=timed)):
        raise ReadError(
            f"Line {grid.lines[row]} does not look like a header, and without one it is not clear "
            "which column is which.",
            *IF_LONG,
            *advice(
                " For a matrix, pass {} and either {}, if that line names the items, or {}.",
                _WIDE,
                Option("header", int(grid.lines[row])),
                Option("header", 0),
            ),
        )
    roles |= {"timestamp": 3} if timed else {}
    return Long(row - 1, _numbered_names(grid), roles, sure=told)


def _numbered_names(grid: Grid) -> list[str]:
    return [f"column {number}" for number in grid.columns]


def _may_be_otherwise(rows: list[list[str]], *, timed: bool) -> bool:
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


def _wide(grid: Grid, row: int, options: Options) -> Wide:
    told = {"wide": "user", "transposed": "item"}.get(options.get("layout", ""))
    if _has_header(grid, row, options):
        header = grid.head[row]
    else:
        header, row = _numbered_names(grid), row - 1
    body = grid.head[row + 1 :]
    if told and told in _chosen(options):
        return Wide(row, header, _chosen_labels(grid, header, told, options), told)
    titles = [_first_word(name) for name in header]
    # pandas may write the name of the columns in the corner, and that of the rows below it.
    if body and not any(body[0][1:]) and _names_a_side(body[0][0], grid, row + 1):
        titles[0] = body[0][0]
    texts = leading_texts(header, body, options)
    for down in [told] if told else ["user", "item"]:
        # A film may be called "Her Name" or "The Reader", but its column holds numbers.
        for place in names.columns_for(down, titles):
            numeric = all(is_number(r[place]) or is_blank(r[place]) for r in body)
            if place == 0 or not numeric or names.key(titles[place]).endswith(("user", "id")):
                return Wide(row, header, whole_name(place, header, texts), down)
    place = unnamed_labels(header, body, texts, options)
    return Wide(row, header, whole_name(place, header, texts), told or "user", sure=bool(told))


def _has_header(grid: Grid, row: int, options: Options) -> bool:
    """Does this first row of a matrix name the columns? A row of words alone always does."""
    filled = [cell for cell in grid.head[row][1:] if not is_blank(cell)]
    if options.get("header") == 0:
        return bool(filled) and all(is_word(cell, options) for cell in filled)
    if "header" not in options and _looks_like_ratings(grid, row, filled):
        raise ReadError(
            f"Line {grid.lines[row]} looks like ratings, not like names. ",
            *advice(
                "If the matrix has no header, pass {}. If that line is its header, pass {}.",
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
        or _names_a_side(_first_word(corner), grid, row)
        or not all(map(is_number, cells))
    ):
        return False
    if not all(re.fullmatch(r"\d+(\.0)?", cell) for cell in cells):
        return True
    numbers = list(map(float, cells))
    return max(numbers, default=0) <= 10 and numbers != sorted(set(numbers))


def _chosen_labels(grid: Grid, header: list[str], down: str, options: Options) -> list[int]:
    if (column := _chosen(options)[down]) == 0:
        return []
    if isinstance(column, int):
        return [_numbered(grid, options)[down]]
    if len(claims := _claims(down, header, options)) != 1:
        raise ReadError(Option(f"{down}_column", column), " is not the name of exactly one column.")
    return claims

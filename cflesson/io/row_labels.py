"""Find the columns that name the rows of a matrix, by what they hold."""

import re

from cflesson.io import names
from cflesson.io.errors import Advice, Option, ReadError, advice
from cflesson.io.options import IF_LONG, Options, adding, folded, named_in
from cflesson.io.values import is_number, is_time, is_word


def leading_texts(header: list[str], body: list[list[str]], options: Options) -> list[int]:
    """The columns that could name the rows: those of words, other than times and remarks."""
    ignored, found, begun = named_in(options, "ignore"), [], False
    for place, name in enumerate(header):
        cells = [row[place] for row in body if row[place]]
        words = sum(is_word(cell, options) and not is_time(cell) for cell in cells)
        remark = names.key(name) in names.REMARKS and "email" not in names.key(name)
        if remark or folded(name) in ignored:
            continue
        if 2 * words <= len(body):
            begun |= place > 0 and any(map(is_number, cells))
        elif not begun or names.NAME_WORD.search(name):  # After the ratings, text is a comment.
            found.append(place)
    return found


def whole_name(place: int, header: list[str], texts: list[int]) -> list[int]:
    """The columns of a first and a last name, if `place` is one of them; or else `place` alone."""
    first, last = (
        [n for n in texts if re.search(part, names.key(header[n]))]
        for part in (f"{names.FIRST_NAME}|^name$", names.LAST_NAME)
    )
    parts = first[:1] + last[:1]
    return parts if place in parts and len(set(parts)) == 2 else [place]


def unnamed_labels(
    header: list[str], body: list[list[str]], texts: list[int], options: Options
) -> int:
    """The column that names the rows, where no usual name says so: the first, if it can be."""
    firsts = [cells[0] for cells in body if cells[0]]
    down = "item" if options.get("layout") == "transposed" else "user"
    numbers = bool(firsts) and all(map(is_number, firsts))
    timed = names.is_a("timestamp", header[0]) or (not numbers and all(map(is_time, firsts)))
    if timed and firsts and (choices := [place for place in texts if place]):
        return _form_labels(header, choices, options)
    if others := [n for n in texts if not names.is_known(header[n])] if numbers else []:
        raise ReadError(
            f"The rows could be named by the numbers in the first column, or by "
            f"{header[others[0]]!r}. ",
            *_name_the_rows(header[others[0]]),
            *advice(
                " If the numbers name them, pass {} and {}.",
                Option("layout", options.get("layout", "wide")),
                adding(options, "ignore", [header[n] for n in others]),
            ),
            *IF_LONG,
        )
    unnamed = options.get("header") == 0
    if numbers and (unnamed or (header[0] and "layout" not in options)):
        layout = Option("layout", options.get("layout", "wide"))
        raise ReadError(
            f"The numbers under {header[0]!r} could be {down}s or ratings. ",
            *advice(
                "If they name the rows of a matrix, pass {} and {}. "
                "If no column does, pass {} and {}.",
                *(layout, Option(f"{down}_column", 1), layout, Option(f"{down}_column", 0)),
            ),
            *IF_LONG,
        )
    return 0


def _form_labels(header: list[str], texts: list[int], options: Options) -> int:
    """An online form puts the time first. Its users are the names, or else the e-mail addresses."""
    named = [n for n in texts if names.NAME_WORD.search(header[n])]
    best = named or [n for n in texts if not names.is_known(header[n])] or texts
    if (named or names.is_known(header[best[0]])) and best == sorted(
        whole_name(best[0], header, texts)
    ):
        return best[0]
    raise ReadError(
        f"The first column holds times, and {' or '.join(repr(header[n]) for n in best)} may name "
        "the rows. ",
        *_name_the_rows(header[best[0]]),
        *advice(" If it does not, pass {}.", adding(options, "ignore", [header[n] for n in best])),
    )


def _name_the_rows(column: str) -> Advice:
    return advice(
        "Name the column: {} and {} if the rows are users, or {} and {} if they are items.",
        *(Option("layout", "wide"), Option("user_column", column)),
        *(Option("layout", "transposed"), Option("item_column", column)),
    )

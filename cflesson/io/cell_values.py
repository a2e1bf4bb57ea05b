"""Parse cells as ids, ratings, blanks and dates. Each distinct text is parsed once."""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from cflesson.io.csv_and_xlsx import Texts
from cflesson.io.errors import Advice, Option, ReadError, advice
from cflesson.io.options import ReadOptions, extended_option, option_list, refuse_options, tidy
from cflesson.recsys.arrays import Bools, Floats

# Says where the cell at a position is, as in "Line 4, column 'Score'".
Where = Callable[[int], str]

BLANK_CODES = (-1, -9, 99, -99, 999, -999, 9999, -9999, 99999, -99999)
_BLANKS = {"", "-", "--", "–", "—", "?", "n/a", "na", "n.a.", "#n/a", "nan", "null", "none", "<na>"}
_DATE_FORMS = ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%d"]
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*([.,]\d+)?")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace("−", "-")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(text)))


def is_blank(text: str) -> bool:
    return _plain(text) in _BLANKS


def is_time(text: str) -> bool:
    """Does it start like a date, or like seconds since 1970?"""
    return bool(re.match(r"\d{9}|\d+[-/.]\d+[-/.]\d", text))


def is_word(text: str, options: ReadOptions) -> bool:
    """Is it neither a number nor a blank?"""
    return not is_number(text) and _plain(text) not in _blanks(options)


def _blanks(options: ReadOptions) -> set[str]:
    return _BLANKS | set(map(_plain, option_list(options, "blank")))


def ids(cells: Texts) -> pd.Index:
    """The cells as labels: whole numbers if that loses nothing, so that `007` stays text."""
    codes, distinct = pd.factorize(cells)
    labels = [tidy(text) for text in distinct]
    if all(map(_WHOLE.fullmatch, labels)):
        numbers = [int(label.removesuffix(".0")) for label in labels]
        if len(set(numbers)) == len(set(labels)):
            return pd.Index(np.array(numbers, dtype=np.int64)[codes], copy=False)
    return pd.Index([label or None for label in labels], dtype="str").take(codes)


def ratings(
    cells: Texts, where: Where, options: ReadOptions, separator: str, hint: Advice = ()
) -> Floats:
    """The number in each cell, or NaN for a blank."""
    codes, distinct = pd.factorize(cells)
    texts, decimal = _prepared(distinct, options, separator)
    numbers = _numbers(texts, decimal, options)
    for code, text in enumerate(texts):
        if _is_unclear(text, decimal) and "decimal" not in options:
            said = advice(
                "in which a mark may be for decimals or for thousands. Say which mark is the "
                "decimal one, with {} or {}.",
                Option("decimal", ","),
                Option("decimal", "."),
            )
        elif math.isinf(numbers[code]):
            said = (
                advice(
                    'which is not a number. Fix it or, if it means "not rated", use {}.',
                    extended_option(options, "blank", [tidy(distinct[code])]),
                )
                + hint
            )
        else:
            continue
        place = where(int((codes == code).argmax()))
        raise ReadError(f"{place} holds {tidy(distinct[code])[:60]!r}, ", *said)
    result = numbers[codes]
    _refuse_blank_codes(result, where, options)
    return result


def survey(cells: Texts, options: ReadOptions, separator: str) -> tuple[Floats, Bools]:
    """The numbers as in `ratings`, and which cells hold words. Nothing is refused."""
    codes, distinct = pd.factorize(cells.ravel())
    texts, decimal = _prepared(distinct, options, separator)
    numbers = _numbers(texts, decimal or ".", options)[codes].reshape(cells.shape)
    words = np.isinf(numbers)
    numbers[words] = np.nan
    return numbers, words


def _prepared(distinct: Texts, options: ReadOptions, separator: str) -> tuple[list[str], str]:
    """The texts in a plain form, empty for a blank, and their decimal mark."""
    blanks = _blanks(options)
    texts = ["" if (plain := _plain(text)) in blanks else plain for text in distinct]
    return texts, options.get("decimal") or _decimal_mark(texts, separator)


def _numbers(texts: list[str], decimal: str, options: ReadOptions) -> Floats:
    """NaN for a blank, however its number is spelt, and infinity for what is no number."""
    numbers = np.array([_number(text, decimal) for text in texts], dtype=float)
    blanks = [_number(_plain(text), decimal) for text in option_list(options, "blank")]
    numbers[np.isin(numbers, blanks) & np.isfinite(numbers)] = np.nan
    return numbers


def _refuse_blank_codes(numbers: Floats, where: Where, options: ReadOptions) -> None:
    kept = {_number(_plain(text), ".") for text in option_list(options, "keep")}
    if not (doubtful := [code for code in _blank_codes(numbers) if code not in kept]):
        return
    texts = [f"{code:z.15g}" for code in doubtful]
    found = np.isin(numbers, doubtful)
    rest = numbers[~found & ~np.isnan(numbers)]
    raise ReadError(
        f'It is ambiguous whether {" or ".join(texts)} is a rating or means "not rated". '
        f"{where(int(found.argmax()))} is the first to hold it. It makes up {found.sum():,} of "
        f"{found.sum() + len(rest):,} values. The rest run from {rest.min():g} to {rest.max():g}. ",
        *advice(
            'If it means "not rated", use {}. If it is a rating, use {}.',
            extended_option(options, "blank", texts),
            extended_option(options, "keep", texts),
        ),
    )


def _decimal_mark(texts: list[str], separator: str) -> str:
    """The mark that the file's unmistakable numbers use; empty if that does not settle it."""
    clear = (text for text in texts if _NUMBER.fullmatch(text) and not _GROUPED.fullmatch(text))
    marks = {mark for text in clear for mark in ".," if mark in text}
    if not marks:
        return "" if separator == ";" else "."  # Semicolons come from lands of decimal commas.
    return marks.pop() if len(marks) == 1 else ""


def _is_unclear(text: str, decimal: str) -> bool:
    """Does it look grouped in thousands, by a mark that is not known to be the decimal one?"""
    return bool((grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal)


def _number(text: str, decimal: str) -> float:
    if not text:
        return math.nan
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal:
        text = text.replace(grouped[1], "")
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.inf


def times(cells: Texts, column: str, where: Where, options: ReadOptions) -> pd.Index:
    """Numbers as they are, such as seconds since 1970, or else dates, in UTC."""
    if "date_format" not in options:
        with suppress(ValueError, OverflowError):
            return pd.Index(cells.astype(np.int64), copy=False)
        if not is_number(cells[0]):
            with suppress(ValueError):
                dates = pd.to_datetime(pd.Series(cells), format="ISO8601", utc=True)
                return pd.DatetimeIndex(dates.dt.tz_localize(None))
    return _untidy_times(cells, column, where, options)


def _untidy_times(cells: Texts, column: str, where: Where, options: ReadOptions) -> pd.Index:
    codes, distinct = pd.factorize(cells)
    texts = pd.Series([None if is_blank(text) else tidy(text) for text in distinct], dtype=object)
    numbers = pd.to_numeric(texts, errors="coerce")
    if "date_format" not in options and numbers.count() == texts.count():
        return pd.Index(numbers.to_numpy()[codes])
    readings = {form: _dates(texts, form) for form in _date_formats(texts, options)}
    form, best = max(readings.items(), key=lambda each: each[1].count())
    rivals = (f for f, r in readings.items() if r.count() == best.count() and not r.equals(best))
    rival = readings[rival_form := next(rivals, form)]
    if (unclear := texts.notna() & (best != rival)).any():
        code = int(unclear.argmax())
        if rival is best:
            problem, fix = (
                "is not a date",
                advice(
                    "Give its form, as in {}", Option("date_format", _DATE_FORMS[0], _DATE_FORMS)
                ),
            )
        else:
            problem = "could have the day or the month first"
            orders = (Option("date_format", each) for each in (form, rival_form))
            fix = advice("Use {} or {}", *orders)
        raise ReadError(
            f"{where(int((codes == code).argmax()))} holds {texts[code][:60]!r}, which {problem}. ",
            *fix,
            *advice(
                ", or leave the column out with {}.", extended_option(options, "ignore", [column])
            ),
        )
    return pd.DatetimeIndex(best).take(codes)


def _date_formats(texts: pd.Series, options: ReadOptions) -> list[str]:
    if "date_format" in options:
        return [options["date_format"]]
    first = str(texts.dropna().iloc[0])
    with warnings.catch_warnings(action="ignore"):  # It warns when the day cannot be first.
        guesses = [guess_datetime_format(first, dayfirst=order) for order in (False, True)]
    # Nobody writes year, day, month; and pandas has no guess for a year of two digits.
    short = [f"%{a}{mark}%{b}{mark}%y" for mark in "/." for a, b in ("dm", "md")]
    return ["ISO8601", *(g for g in guesses if g and not re.match("%Y.%d", g)), *short]


def _dates(texts: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(texts, format=form, utc=True, errors="coerce").dt.tz_localize(None)


def refuse_kept_names(options: ReadOptions, kind: str) -> None:
    """Refuse a name in `keep`, which can hold only values unless the table is a matrix."""
    if not all(map(is_number, option_list(options, "keep"))):
        refuse_options(options, ["keep"], kind)


def _blank_codes(ratings: Floats) -> list[float]:
    """The values that may mean "not rated": one far off the scale, or a 0 that is too common."""
    levels, counts = np.unique(ratings[~np.isnan(ratings)], return_counts=True)
    is_code = np.isin(levels, BLANK_CODES)
    suspects = is_code | (levels == 0)
    suspects[:1] |= counts[:1] >= 3
    suspects[-1:] |= counts[-1:] >= 3
    found = []
    for place in np.flatnonzero(suspects):
        level, others = levels[place], ~is_code & (levels != levels[place])
        rest = levels[others]
        if len(rest) < (1 if is_code[place] or level == 0 else 3):
            continue
        if level == 0:
            doubtful = rest.min() > 0 and _too_many_zeros(counts[place], rest, counts[others])
        else:
            below = level < 0 <= rest.min() and level.is_integer() and rest.max() >= 3
            doubtful = below or abs(level) > 4 * np.abs(rest).max() > 0
        if doubtful:
            found.append(float(level))
    return found


def _too_many_zeros(zeros: int, levels: Floats, counts: np.ndarray) -> bool:
    """Are they most of the values, or far commoner than any other low rating?"""
    low = counts[levels <= levels.max() / 2].max(initial=0)
    graded = len(levels) > 1 or levels[0] >= 3  # 0 beside 1 alone is "no" beside "yes".
    return bool(
        graded and (zeros > counts.sum() or (zeros >= max(8, 3 * low + 1) and levels[-1] >= 3))
    )


def cell_address(lines: np.ndarray, column: str, position: int) -> str:
    """Where a cell is, as the start of a message."""
    return f"Line {lines[position]}, under {column!r},"

"""From text to ids, ratings and times. Each distinct text is read once, however often it occurs."""

import math
import re
import unicodedata
import warnings
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from cflesson.recsys.arrays import Floats
from cflesson.recsys.reading.grid import Texts, tidy
from cflesson.recsys.reading.options import Options, listed

# Says where the cell at a position is, as in "Line 4, column 'Score'".
Where = Callable[[int], str]

_BLANKS = {"", "-", "--", "–", "—", "?", "n/a", "na", "n.a.", "#n/a", "nan", "null", "none", "<na>"}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*([.,]\d+)?")
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace("−", "-")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(text)))


def is_blank(text: str) -> bool:
    return _plain(text) in _BLANKS


def is_text(cells: Texts, options: Options) -> bool:
    """Do these cells hold something, but not one number?"""
    texts = set(map(_plain, set(cells))) - _blanks(options)
    return bool(texts) and not any(map(is_number, texts))


def _blanks(options: Options) -> set[str]:
    return _BLANKS | set(map(_plain, listed(options.get("blank", ()))))


def ids(cells: Texts) -> pd.Index:
    """Whole numbers if that loses nothing, so that `007` stays text; empty cells are missing."""
    codes, distinct = pd.factorize(cells)
    labels = [tidy(text) for text in distinct]
    if all(map(_WHOLE.fullmatch, labels)):
        numbers = [int(label.removesuffix(".0")) for label in labels]
        if len(set(numbers)) == len(set(labels)):
            return pd.Index(np.array(numbers, dtype=np.int64)[codes], copy=False)
    return pd.Index([label or None for label in labels], dtype="str").take(codes)


def ratings(cells: Texts, where: Where, options: Options, separator: str, hint: str = "") -> Floats:
    """The number in each cell, or NaN for a blank."""
    codes, distinct = pd.factorize(cells)
    blanks = _blanks(options)
    texts = ["" if (plain := _plain(text)) in blanks else plain for text in distinct]
    decimal, numbers = options.get("decimal") or _decimal_mark(texts, separator), []
    for code, text in enumerate(texts):
        try:
            numbers.append(_number(text, decimal, settled="decimal" in options))
        except ValueError as error:
            shown, place = tidy(distinct[code])[:60], where(int((codes == code).argmax()))
            advice = str(error) or (
                f'which is not a number. Mend it or, if it means "not rated", pass '
                f"blank=[{shown!r}].{hint}"
            )
            raise ValueError(f"{place} holds {shown!r}, {advice}") from error
    return np.array(numbers, dtype=float)[codes]


def _decimal_mark(texts: list[str], separator: str) -> str:
    """The mark that the file's unmistakable numbers use; empty if that does not settle it."""
    clear = (text for text in texts if _NUMBER.fullmatch(text) and not _GROUPED.fullmatch(text))
    marks = {mark for text in clear for mark in ".," if mark in text}
    if not marks:
        return "" if separator == ";" else "."  # Semicolons come from lands of decimal commas.
    return marks.pop() if len(marks) == 1 else ""


def _number(text: str, decimal: str, *, settled: bool) -> float:
    if not text:
        return math.nan
    if (grouped := _GROUPED.fullmatch(text)) and grouped[1] != decimal:
        if not settled:
            raise ValueError(
                f'in which the "{grouped[1]}" may mark decimals or thousands. Say which mark is '
                'the decimal one, with decimal="," or decimal=".".'
            )
        text = text.replace(grouped[1], "")
    if not _NUMBER.fullmatch(text) or math.isinf(number := float(text.replace(",", "."))):
        raise ValueError
    return number


def times(cells: Texts, where: Where, options: Options) -> pd.Index:
    """Numbers as they are, such as seconds since 1970, or else dates, in UTC."""
    if "date_format" not in options:
        with suppress(ValueError, OverflowError):
            return pd.Index(cells.astype(np.int64), copy=False)
        if not is_number(cells[0]):
            with suppress(ValueError):
                dates = pd.to_datetime(pd.Series(cells), format="ISO8601", utc=True)
                return pd.DatetimeIndex(dates.dt.tz_localize(None))
    return _untidy_times(cells, where, options)


def _untidy_times(cells: Texts, where: Where, options: Options) -> pd.Index:
    codes, distinct = pd.factorize(cells)
    texts = pd.Series([None if is_blank(text) else tidy(text) for text in distinct], dtype=object)
    numbers = pd.to_numeric(texts, errors="coerce")
    if "date_format" not in options and numbers.count() == texts.count():
        return pd.Index(numbers.to_numpy()[codes])
    readings = [_dates(texts, form) for form in _date_formats(texts, options)]
    best = max(readings, key=pd.Series.count)
    rival = next((r for r in readings if r.count() == best.count() and not r.equals(best)), best)
    if (unclear := texts.notna() & (best != rival)).any():
        code = int(unclear.argmax())
        raise ValueError(
            f"{where(int((codes == code).argmax()))} holds {texts[code][:60]!r}, which "
            f"{'could have the day or the month first' if rival is not best else 'is not a date'}. "
            'Give the order, as in date_format="%d/%m/%Y", or leave the column out with ignore=.'
        )
    return pd.DatetimeIndex(best).take(codes)


def _date_formats(texts: pd.Series, options: Options) -> list[str]:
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

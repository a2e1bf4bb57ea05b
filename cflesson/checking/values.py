"""Results as plain data.

An answer's result is flattened to JSON before it is judged, so no method of the learner's own
(an `__eq__` that agrees with everything, say) ever runs in the judge.
"""

import math
import numbers
from collections.abc import Hashable, Iterator, Mapping, MappingView, Set
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

MAX_VALUES = 100_000
_SCALARS = frozenset({type(None), bool, int, float, str})


@dataclass(frozen=True)
class PlainSeries:
    """A Series or a dict."""

    labels: list[Hashable]
    values: list[Any]


@dataclass(frozen=True)
class PlainFrame:
    """A DataFrame."""

    labels: list[Hashable]
    columns: list[Hashable]
    rows: list[list[Any]]


@dataclass(frozen=True)
class OtherValue:
    """Something that no exercise asks for, known only by its description."""

    description: str


def encode(value: Any) -> Any:
    """`value` as a JSON scalar, or as a list that starts with the name of its kind."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray) and value.size > MAX_VALUES:
        return ["other", f"{type(value).__name__} of {value.size:,} values"]
    match value:
        case pd.DataFrame():
            rows = value.to_numpy(dtype=object).tolist()
            return ["table", _each(value.index), _each(value.columns), [_each(r) for r in rows]]
        case pd.Series():
            return ["labelled", _each(value.index), _each(value)]
        case PlainFrame(labels, columns, cells):
            return ["table", _each(labels), _each(columns), [_each(row) for row in cells]]
        case PlainSeries(labels, values):
            return ["labelled", _each(labels), _each(values)]
        case OtherValue(description):
            return ["other", description]
        case Mapping():
            return ["labelled", _each(value.keys()), _each(value.values())]
        case np.ndarray() | np.bool_():
            return encode(value.tolist())
        case str():  # A subclass, such as an enum's member, counts as the text that it holds.
            return str.__str__(value)
        case numbers.Integral():
            return int(value)
        case numbers.Real() | Decimal():
            return float(value)
        case tuple():
            return ["tuple", _each(value)]
        case list() | range() | Iterator() | MappingView() | pd.Index():
            return ["list", _each(value)]
        case pd.api.extensions.ExtensionArray():
            return ["list", _each(value)]
        case Set():
            return ["set", _each(value)]
    return np.nan if value is pd.NA else ["other", type(value).__name__]


def _each(values: Any) -> list[Any]:
    quick = values.tolist() if isinstance(values, pd.Series | pd.Index) else values
    return [v if type(v) in _SCALARS else encode(v) for v in islice(quick, MAX_VALUES)]


def decode(data: Any) -> Any:
    """What `encode` described. ValueError or TypeError if it could not have written `data`."""
    match data:
        case None | bool() | float() | str():
            return data
        case int():
            return data if abs(data) < 2**64 else OtherValue("number of enormous size")
        case ["list", list(values)]:
            return [decode(value) for value in values]
        case ["tuple", list(values)]:
            return tuple(decode(value) for value in values)
        case ["set", list(values)]:
            return frozenset(_labels(values))
        case ["labelled", list(labels), list(values)] if len(labels) == len(values):
            return PlainSeries(_labels(labels), [decode(value) for value in values])
        case ["table", list(labels), list(columns), list(rows)] if len(labels) == len(rows):
            if all(len(row) == len(columns) for row in rows):
                cells = [[decode(value) for value in row] for row in rows]
                return PlainFrame(_labels(labels), _labels(columns), cells)
        case ["other", str(description)]:
            return OtherValue(description[:80])
    raise ValueError("not a plain value")


def _labels(data: list[Any]) -> list[Hashable]:
    labels = [decode(label) for label in data]
    hash(tuple(labels))  # A list cannot be a label: fail here, not in the middle of a comparison.
    return labels


def plain(value: Any) -> Any:
    """`value` as the judge sees it."""
    return decode(encode(value))


def to_pandas(value: Any) -> Any:
    """A plain value with its Series and DataFrames rebuilt."""
    match value:
        case PlainSeries(labels, values):
            return pd.Series(values, index=labels)
        case PlainFrame(labels, columns, rows):
            return pd.DataFrame(rows, index=labels, columns=columns)
        case list() | tuple():
            return [to_pandas(part) for part in value]
    return value


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def conform(actual: Any, expected: Any) -> Any:
    """`actual` in the container that `expected` uses, where the choice is only one of style."""
    if not isinstance(expected, list | tuple | frozenset):
        return actual
    values = actual.values if isinstance(actual, PlainSeries) else actual
    if not isinstance(values, list | tuple):
        return actual
    if not isinstance(expected, frozenset):
        return type(expected)(values)
    distinct = frozenset(value for value in values if isinstance(value, str | int))
    return distinct if len(distinct) == len(values) else actual


def cells(value: Any) -> dict[Hashable, Any]:
    """The entries of a result by position, label, or (row, column). A lone value is under None."""
    match value:
        case PlainSeries(labels, values):
            return dict(zip(labels, values, strict=True))
        case PlainFrame(labels, columns, rows):
            return {
                (label, column): cell
                for label, row in zip(labels, rows, strict=True)
                for column, cell in zip(columns, row, strict=True)
            }
        case list() | tuple():
            return dict(enumerate(value))
        case frozenset():
            return {member: member for member in sorted(value, key=str)}
    return {None: value}


def size(value: Any) -> int:
    """How many entries a result has, counting a repeated label each time."""
    if isinstance(value, PlainFrame):
        return len(value.labels) * len(value.columns)
    return len(value.labels if isinstance(value, PlainSeries) else cells(value))


def same(expected: Any, actual: Any, *, ordered: bool = False) -> bool:
    """Do they hold the same values under the same labels? Labels' order counts if `ordered`."""
    if is_number(expected) and is_number(actual):
        both_nan = is_nan(expected) and is_nan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=1e-6, abs_tol=1e-6)
    actual = conform(actual, expected)
    if type(expected) is not type(actual):
        return False
    if expected is None or isinstance(expected, bool | str | frozenset | OtherValue):
        return bool(expected == actual)
    wanted, given = cells(expected), cells(actual)
    return (
        size(expected) == size(actual)
        and (list(wanted) == list(given) if ordered else wanted.keys() == given.keys())
        and all(same(value, given[key], ordered=ordered) for key, value in wanted.items())
    )


def differing(expected: Any, actual: Any) -> set[Hashable]:
    """The keys of the cells of `actual` that are not as in `expected`."""
    wanted = cells(expected)
    return {
        key
        for key, value in cells(conform(actual, expected)).items()
        if key not in wanted or not same(wanted[key], value)
    }

"""When two plain results are the same answer."""

import math
from collections.abc import Hashable
from typing import Any, TypeGuard

from cflesson.checking.plain import Labelled, Other, Table


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_nan(value: object) -> bool:
    return isinstance(value, float) and math.isnan(value)


def conform(actual: Any, expected: Any) -> Any:
    """`actual` in the container that `expected` uses, where the choice is only one of style."""
    if not isinstance(expected, list | tuple | frozenset):
        return actual
    values = actual.values if isinstance(actual, Labelled) else actual
    if not isinstance(values, list | tuple):
        return actual
    if not isinstance(expected, frozenset):
        return type(expected)(values)
    distinct = frozenset(value for value in values if isinstance(value, str | int))
    return distinct if len(distinct) == len(values) else actual


def cells(value: Any) -> dict[Hashable, Any]:
    """The entries of a result by position, label, or (row, column). A lone value is under None."""
    match value:
        case Labelled(labels, values):
            return dict(zip(labels, values, strict=True))
        case Table(labels, columns, rows):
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
    if isinstance(value, Table):
        return len(value.labels) * len(value.columns)
    return len(value.labels if isinstance(value, Labelled) else cells(value))


def same(expected: Any, actual: Any, *, ordered: bool = False) -> bool:
    """Do they hold the same values under the same labels? Labels' order counts if `ordered`."""
    if is_number(expected) and is_number(actual):
        both_nan = is_nan(expected) and is_nan(actual)
        return both_nan or math.isclose(expected, actual, rel_tol=1e-6, abs_tol=1e-6)
    actual = conform(actual, expected)
    if type(expected) is not type(actual):
        return False
    if expected is None or isinstance(expected, bool | str | frozenset | Other):
        return bool(expected == actual)
    wanted, given = cells(expected), cells(actual)
    return (
        size(expected) == size(actual)
        and (list(wanted) == list(given) if ordered else wanted.keys() == given.keys())
        and all(same(value, given[key], ordered=ordered) for key, value in wanted.items())
    )

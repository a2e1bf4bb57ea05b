"""A case's arguments as JSON, which, unlike a pickle, every version of pandas can read."""

from datetime import date, datetime
from typing import Any

import numpy as np
import pandas as pd

_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
_MISSING: dict[str, Any] = {"NA": pd.NA, "NaT": pd.NaT}
_TIMES: dict[str, Any] = {
    "Timestamp": pd.Timestamp,
    "Timedelta": pd.Timedelta,
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
}


def to_json(value: Any) -> Any:
    """`value` as a JSON scalar, or a list that starts with its kind. TypeError if it has none."""
    kind = type(value).__name__
    match value:
        case np.ndarray() | np.generic() if value.dtype.kind in "biufUO":
            return ["numpy", str(value.dtype), value.shape, _each(np.ravel(value).tolist())]
        case None | bool() | int() | float() | str():
            return value
        case list() | tuple() | set() | frozenset() if kind in _CONTAINERS:
            parts = _each(value)
            return [kind, parts if isinstance(value, list | tuple) else sorted(parts, key=repr)]
        case dict() if kind == "dict":
            return [kind, _each(value.keys()), _each(value.values())]
        case range():
            return [kind, value.start, value.stop, value.step]
        case pd.RangeIndex():
            return [kind, value.start, value.stop, value.step, to_json(value.name)]
        case pd.MultiIndex():
            return [kind, [to_json(value.get_level_values(n)) for n in range(value.nlevels)]]
        case pd.Index():
            return ["Index", _column(value), to_json(value.name)]
        case pd.Series():
            return ["Series", _column(value), to_json(value.index), to_json(value.name)]
        case pd.DataFrame():
            columns = [_column(column) for _, column in value.items()]
            return ["DataFrame", columns, to_json(value.index), to_json(value.columns)]
    if value is pd.NA or value is pd.NaT:
        return ["missing", "NA" if value is pd.NA else "NaT"]
    if kind in _TIMES:
        return ["time", kind, value.isoformat()]
    raise TypeError(f"an argument of type {kind} cannot be put in a hand-out")


def from_json(data: Any) -> Any:
    """The value that `to_json` described."""
    match data:
        case ["numpy", dtype, shape, values]:
            return np.array(_values(values), dtype).reshape(shape)[()]
        case [kind, values] if kind in _CONTAINERS:
            return _CONTAINERS[kind](_values(values))
        case ["dict", keys, values]:
            return dict(zip(_values(keys), _values(values), strict=True))
        case ["range", start, stop, step]:
            return range(start, stop, step)
        case ["RangeIndex", start, stop, step, name]:
            return pd.RangeIndex(start, stop, step, name=from_json(name))
        case ["MultiIndex", levels]:
            return pd.MultiIndex.from_arrays(_values(levels))
        case ["Index", column, name]:
            return pd.Index(_series(column)).rename(from_json(name))
        case ["Series", column, index, name]:
            series = _series(column).set_axis(from_json(index))
            series.name = from_json(name)
            return series
        case ["DataFrame", columns, index, labels]:
            rows = from_json(index)
            frame = pd.DataFrame(dict(enumerate(map(_series, columns))), index=range(len(rows)))
            return frame.set_axis(rows).set_axis(from_json(labels), axis="columns")
        case ["missing", name]:
            return _MISSING[name]
        case ["time", kind, text]:
            return _TIMES[kind](text)
    return data


def _each(values: Any) -> list[Any]:
    return list(map(to_json, values))


def _values(data: list[Any]) -> list[Any]:
    return list(map(from_json, data))


def _column(values: "pd.Series[Any] | pd.Index[Any]") -> list[Any]:
    """The values and their dtype. Text has none, as pandas 2 and 3 each have their own for it."""
    dtype, cells = values.dtype, values.tolist()
    if isinstance(dtype, pd.CategoricalDtype):
        return [_each(cells), [to_json(dtype.categories), dtype.ordered]]
    is_text = str(dtype) in ("str", "object") and pd.api.types.infer_dtype(cells) == "string"
    return [_each(cells), None if is_text else "object" if str(dtype) == "str" else str(dtype)]


def _series(column: list[Any]) -> "pd.Series[Any]":
    cells, dtype = column
    if isinstance(dtype, list):
        dtype = pd.CategoricalDtype(from_json(dtype[0]), dtype[1])
    series: pd.Series[Any] = pd.Series(_values(cells), dtype=dtype)
    return series

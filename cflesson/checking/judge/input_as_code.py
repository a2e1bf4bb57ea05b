"""Write a case as a call that the learner can paste into a cell."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

_INDENT = "    "


def call_code(name: str, parameters: Iterable[str], arguments: Iterable[Any]) -> str:
    """One expression, so that running it overwrites none of the learner's variables."""
    lines = [f"{name}("]
    for parameter, argument in zip(parameters, arguments, strict=True):
        first, *rest = f"{_code(argument)},".split("\n")
        lines += [_INDENT + line for line in (f"{first}  # {parameter}", *rest)]
    return "\n".join([*lines, ")"])


def _code(value: Any) -> str:
    match value:
        case pd.DataFrame():
            columns = [f"{_code(label)}: {_code(list(cells))}," for label, cells in value.items()]
            index = [f"index={_index(value.index)},"] if _is_labelled(value) else []
            parts = ["{", *(_INDENT + column for column in columns), "},", *index]
            named = f".rename_axis(columns={value.columns.name!r})" if value.columns.name else ""
            return "\n".join(["pd.DataFrame(", *(_INDENT + part for part in parts), f"){named}"])
        case pd.Series():
            options = [f"index={_index(value.index)}"] if _is_labelled(value) else []
            options += [f"name={_code(value.name)}"] * (value.name is not None)
            options += [f"dtype={str(value.dtype)!r}"] * value.empty
            return f"pd.Series({', '.join([_code(list(value)), *options])})"
        case np.ndarray():
            return f"np.array({_code(value.tolist())})"
        case np.generic():
            return _code(value.item())
        case float() if not math.isfinite(value):
            return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
        case list():
            return f"[{', '.join(map(_code, value))}]"
        case tuple():
            return f"({', '.join(map(_code, value))}{',' * (len(value) == 1)})"
        case set() if value:
            return f"{{{', '.join(sorted(map(_code, value)))}}}"
        case dict():
            return f"{{{', '.join(f'{_code(k)}: {_code(v)}' for k, v in value.items())}}}"
    return repr(value)


def _is_labelled(value: "pd.DataFrame | pd.Series[Any]") -> bool:
    return value.index.name is not None or list(value.index) != list(range(len(value)))


def _index(index: "pd.Index[Any]") -> str:
    labels = _code(list(index))
    return labels if index.name is None else f"pd.Index({labels}, name={index.name!r})"

"""What can be told from reading an answer, without running it."""

import ast
import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.repairs import Workbench

_DATA = (pd.DataFrame, pd.Series, pd.Index, np.ndarray, np.number, list, dict, set, str, int, float)
_COPYING = "abs clip drop dropna fillna nlargest replace round sort_values sorted sub where"


@lru_cache(maxsize=1)  # Asked again for the second set of cases.
def habits(bench: Workbench) -> dict[str, object]:
    """The fields of a reply that describe the answer on `bench`."""
    function = bench.namespace[bench.name]
    if not isinstance(function, FunctionType):
        return {}
    return _names_read(function.__code__, bench.namespace) | _doubtful_line(bench)


def _names_read(code: CodeType, namespace: dict[str, Any]) -> dict[str, object]:
    """The notebook's variables that `code` reads, and the parameters that it ignores."""
    shared, local = set(), set(code.co_cellvars)
    for step in instructions(code):
        if step.opname == "LOAD_GLOBAL":
            shared.add(step.argval)
        elif "LOAD_FAST" in step.opname:  # Newer Pythons load two names in one instruction.
            local.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return {
        "outside": sorted(name for name in shared if isinstance(namespace.get(name), _DATA)),
        "unused": [name for name in code.co_varnames[: code.co_argcount] if name not in local],
    }


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of `code`, and of the functions and comprehensions within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def _doubtful_line(bench: Workbench) -> dict[str, object]:
    """The first line that can hardly do what its author meant."""
    for definition in bench.definitions.values():
        for node in ast.walk(definition):
            if isinstance(node, ast.stmt) and (doubt := _doubt(node, definition)):
                return {"message": doubt, "line": bench.line(node)}
    return {}


def _doubt(statement: ast.stmt, definition: ast.FunctionDef) -> str:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name), keywords=keywords)):
            if name in _COPYING.split() and not any(k.arg in ("inplace", "out") for k in keywords):
                return f"`{name}` returns a changed copy, and this line throws it away. Assign it."
        case ast.For(ast.Name(name), body=body):
            later = [n for n in ast.walk(definition) if _is_read_after(n, name, body[-1])]
            if later and name in [parameter.arg for parameter in definition.args.args]:
                return f"This loop overwrites the parameter `{name}`. Give its variable a new name."
    return ""


def _is_read_after(node: ast.AST, name: str, statement: ast.stmt) -> bool:
    return (
        isinstance(node, ast.Name) and node.id == name and node.lineno > (statement.end_lineno or 0)
    )

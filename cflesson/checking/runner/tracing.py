"""Look inside a call: at its numbers, the exceptions that it catches and the lines that it runs."""

import ast
import gc
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd

_RECORD = "_cflesson_record"
_MAX_NUMBERS = 2000
_RECORDED = (ast.BinOp, ast.Call, ast.Name, ast.Subscript, ast.UnaryOp, ast.ListComp, ast.DictComp)

Numbers = frozenset[float]


class NumberRecorder(ast.NodeTransformer):
    """Runs functions so that the numbers in each expression's values are kept, in `found`."""

    def __init__(self) -> None:
        self.found: dict[int, set[float]] = defaultdict(set)
        self._expressions = self._count = 0

    def define(self, definitions: Iterable[ast.stmt], namespace: dict[str, Any]) -> None:
        """Define the functions in `namespace`, in their recording form."""
        module = self.visit(ast.Module(deepcopy(list(definitions)), []))
        namespace[_RECORD] = self._record
        exec(compile(ast.fix_missing_locations(module), "<recording>", "exec"), namespace)

    def take(self) -> dict[int, Numbers]:
        """The numbers of each expression since the last time that they were taken."""
        found, self.found, self._count = self.found, defaultdict(set), 0
        return {expression: frozenset(numbers) for expression, numbers in found.items() if numbers}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.arguments):
            return node
        self.generic_visit(node)
        if not isinstance(node, _RECORDED) or not isinstance(getattr(node, "ctx", _LOAD), ast.Load):
            return node
        self._expressions += 1
        return ast.Call(ast.Name(_RECORD, _LOAD), [ast.Constant(self._expressions), node], [])

    def _record(self, expression: int, value: Any) -> Any:
        if self._count < 50 * _MAX_NUMBERS:
            numbers = numbers_in(value)
            self._count += len(numbers)
            self.found[expression].update(numbers)
        return value


_LOAD = ast.Load()


def numbers_in(value: Any) -> list[float]:
    """The finite numbers in a value, to nine digits, so that the order of a sum does not show."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        value = np.asarray(value).ravel()[:_MAX_NUMBERS].tolist()
    elif isinstance(value, Mapping):
        value = list(value.values())
    return [
        round(float(f"{number:.9g}"), 12)
        for number in (value[:_MAX_NUMBERS] if isinstance(value, list | tuple) else [value])
        if isinstance(number, float | int | np.floating | np.integer) and math.isfinite(number)
    ]


@contextmanager
def caught_exceptions(namespace: dict[str, Any]) -> Iterator[list[BaseException]]:
    """Gives a list, which gains each exception that code from `namespace` runs on after."""
    caught: list[BaseException] = []
    pending: list[BaseException] = []

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if event == "call":
            return trace if frame.f_globals is namespace else None
        if event == "exception" and not isinstance(argument[1], StopIteration | GeneratorExit):
            pending[:] = [argument[1].with_traceback(argument[2])]
        elif event == "line" and pending and sys.exception() is pending[0]:
            caught.append(pending.pop())
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        yield caught
    finally:
        sys.settrace(before)


class TooManyLines(BaseException):
    """Raised at the line that passes a `LineCounter`'s limit. `except Exception` lets it by."""


class LineCounter:
    """A context that counts the lines of Python which this thread runs, in any module."""

    def __init__(self, limit: float = math.inf) -> None:
        self.count, self.limit = 0, limit

    def __enter__(self) -> None:
        self._before, self._was_collecting = sys.gettrace(), gc.isenabled()
        gc.disable()  # A collection would run finalisers, whose lines are not the answer's.
        sys.settrace(self._trace)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._before)
        if self._was_collecting:
            gc.enable()

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        self.count += event == "line"
        if self.count > self.limit:
            raise TooManyLines
        return self._trace

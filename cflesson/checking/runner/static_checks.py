"""Faults that can be seen by reading an answer, without running it.

Each is a fault whatever else is wrong with the code, so these still speak when several faults
together give results that match nothing.
"""

import ast
import dis
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.protocol import Finding
from cflesson.checking.runner.repairs import ParsedAnswer

_TABLES = (pd.DataFrame, pd.Series, pd.Index, np.ndarray)
_DATA = (*_TABLES, np.number, list, dict, set, str, int, float)
_COPYING = """abs assign astype clip difference drop drop_duplicates dropna fillna head intersection
nlargest reindex replace round sort_values sorted split sub union where"""
_NANS = ("np.nan", "numpy.nan", "math.nan", "nan", "float('nan')", "float('NaN')")
_INFINITIES = ("np.inf", "math.inf", "float('inf')")
_LOOPS = (ast.For, ast.While)

# Where the fault is, its name if it is a misconception to reteach, and what to say.
Faults = Iterator[tuple[ast.stmt | ast.expr, str, str]]


def static_findings(parsed: ParsedAnswer) -> list[Finding]:
    """The faults in the answer in `parsed` and in its helpers, the most serious first."""
    checks = (_in_statements, _in_totals, _in_expressions)
    found = [
        *_in_names(parsed),
        *(
            fault
            for check in checks
            for tree in parsed.definitions.values()
            for fault in check(tree)
        ),
    ]
    return [Finding(name, text, parsed.line(node)) for node, name, text in found]


def fault_texts(definition: ast.FunctionDef) -> set[str]:
    """What the checks would say of a function. What they say of a solution is no fault."""
    checks = (_in_statements, _in_totals, _in_expressions, _unused_parameters)
    return {text for check in checks for _, _, text in check(definition)}


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of `code`, and of the functions and comprehensions within it."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from instructions(constant)


def _in_names(parsed: ParsedAnswer) -> Faults:
    """Data taken from the notebook, and parameters that are ignored."""
    main = parsed.definitions.get(parsed.name)
    unused = list(_unused_parameters(main)) if main else []
    for definition in parsed.definitions.values():
        own = {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
        own |= {node.id for node in _names(definition, ast.Store)}
        for node in _computed(definition):
            # A constant such as a tolerance may well be in the notebook; ratings may not.
            value: Any = parsed.namespace.get(getattr(node, "id", ""))
            if isinstance(value, _DATA if unused else _TABLES) and ast.unparse(node) not in own:
                text = (
                    f"Your function reads the notebook's `{ast.unparse(node)}`. The checker passes "
                    "in other data, so take everything from the parameters."
                )
                yield node, "notebook variable", text
    yield from unused


def _unused_parameters(definition: ast.FunctionDef) -> Faults:
    read = {node.id for node in _names(definition, ast.Load)} | set(_added_to(definition))
    parameters = definition.args.args
    required = parameters[: len(parameters) - len(definition.args.defaults)]
    if unused := [f"`{each.arg}`" for each in required if each.arg not in read]:
        text = f"Your function never uses its parameter {' or '.join(unused)}."
        yield definition, "parameter unused", text


def _in_statements(definition: ast.FunctionDef) -> Faults:
    parameters = [parameter.arg for parameter in definition.args.args]
    for node in ast.walk(definition):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name), keywords=keywords)):
                in_place = any(keyword.arg in ("inplace", "out") for keyword in keywords)
                if name in _COPYING.split() and not in_place:
                    text = f"`{name}` returns a changed copy, and your line throws it away."
                    yield node, "", f"{text} Assign it."
            case ast.Assign([ast.Subscript(ast.Subscript(ast.Attribute(attr="loc" | "iloc")))]):
                text = "`table.loc[a][b] = x` changes a copy that is thrown away."
                yield node, "chained assignment", f"{text} Use `table.loc[a, b] = x`."
            case ast.Assign(value=ast.Call(keywords=words)) | ast.Return(ast.Call(keywords=words)):
                if "inplace=True" in map(ast.unparse, words):
                    text = "With `inplace=True`, a method changes its table, and most return None."
                    yield node, "", f"{text} Leave it out."
        if isinstance(node, _LOOPS) and (ending := _always_returns(node.body)):
            text = "A `return` inside your loop ends the function on the loop's first pass."
            yield ending, "", f"{text} It belongs after the loop: look at its indentation."
        if isinstance(node, ast.For):
            name = ast.unparse(node.target)
            if name in parameters and _is_read(name, definition, after=node):
                text = f"Your loop overwrites the parameter `{name}`."
                yield node, "", f"{text} Give its variable a new name."


def _always_returns(block: list[ast.stmt]) -> ast.Return | None:
    """The `return` that ends `block`, if no way through it reaches a second pass."""
    for statement in block:
        match statement:
            case _ if any(isinstance(node, ast.Continue) for node in ast.walk(statement)):
                return None
            case ast.Return():
                return statement
            case ast.If(_, body, orelse) if _always_returns(body) and _always_returns(orelse):
                return _always_returns(orelse)
    return None


def _returns(tree: ast.AST) -> bool:
    return any(isinstance(node, ast.Return | ast.Break) for node in ast.walk(tree))


def _in_totals(definition: ast.FunctionDef) -> Faults:
    """A running total that is overwritten, or is started in the wrong place."""
    for loop in (node for node in ast.walk(definition) if isinstance(node, _LOOPS)):
        inner = [node for node in ast.walk(loop) if isinstance(node, _LOOPS) and node is not loop]
        nested = {name for each in inner for name in _added_to(each)}
        added, started = _added_to(loop), _started(loop)
        yield from _in_loop(definition, loop)
        for name, start in _started(definition).items():
            earlier = start.lineno < loop.lineno and name not in started
            if name in started and name in added.keys() - nested:
                if _is_read(name, definition, after=loop) and started[name] in loop.body:
                    text = f"`{name}` starts again on every pass of your loop."
                    yield started[name], "", f"{text} Set it once, before the loop."
            elif earlier and name in added and not _is_read(name, definition, after=loop):
                is_used = name in nested and any(_is_read(name, loop, after=n) for n in inner)
                if (is_used or _is_stored(name, loop)) and not _returns(loop):
                    text = f"`{name}` is set once, so each result includes those before it."
                    yield start, "", f"{text} Set it again at the top of the loop."
            elif earlier and name not in added and not _is_read(name, loop):
                for node in ast.walk(loop):
                    match node:
                        case ast.Assign([ast.Name(target)], value) if target == name:
                            if isinstance(value, ast.BinOp | ast.UnaryOp) or node in loop.body:
                                text = f"`{name} = …` throws away the total so far."
                                yield node, "", f"{text} Add to it with `+=`."


def _in_loop(definition: ast.FunctionDef, loop: ast.For | ast.While) -> Faults:
    """A best-so-far that never changes, or a result that each pass overwrites."""
    stored = [node.id for node in _names(definition, ast.Store)]
    for name, value, node in _assignments(definition.body):
        if ast.unparse(value) in _INFINITIES and stored.count(name) == 1 and _is_read(name, loop):
            text = f"`{name}` stays infinite, so every entry seems the best so far."
            yield node, "", f"{text} Update it when you find a better one."
    for name, _, node in _assignments(loop.body):
        is_kept = _is_read(name, loop) or name in _added_to(loop) or _returns(loop)
        if not is_kept and stored.count(name) == 1 and _is_read(name, definition, after=loop):
            text = f"Each pass of your loop overwrites `{name}`, so only the last pass counts."
            yield node, "", text


def _assignments(block: list[ast.stmt]) -> Iterator[tuple[str, ast.expr, ast.stmt]]:
    """Each variable that is set directly in `block`, with its value and its statement."""
    for node in block:
        match node:
            case ast.Assign([ast.Name(name)], value):
                yield name, value, node
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = zip(targets, values, strict=False)
                yield from ((ast.unparse(target), value, node) for target, value in pairs)


def _is_stored(name: str, loop: ast.For | ast.While) -> bool:
    """Is the variable put under a label on every pass, as in `results[user] = name`?"""
    return any(
        isinstance(node.targets[0], ast.Subscript) and _is_read(name, node.value)
        for node in loop.body
        if isinstance(node, ast.Assign)
    )


def _started(tree: ast.AST) -> dict[str, ast.Assign]:
    """The variables that are set to 0 or to an empty collection, each with where it first is."""
    started: dict[str, ast.Assign] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign):
            values = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
            if all(ast.unparse(value) in ("0", "0.0", "[]", "set()") for value in values):
                started = {name.id: node for name in _names(node, ast.Store)} | started
    return started


def _added_to(tree: ast.AST) -> dict[str, ast.AST]:
    added: dict[str, ast.AST] = {}
    for node in ast.walk(tree):
        match node:
            case ast.AugAssign(ast.Name(name)):
                added[name] = node
            case ast.Call(ast.Attribute(ast.Name(name), "append" | "add")):
                added[name] = node
            case ast.Assign([ast.Name(name)], ast.BinOp(left)) if ast.unparse(left) == name:
                added[name] = node
    return added


def _in_expressions(definition: ast.FunctionDef) -> Faults:
    for node in _computed(definition):
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
                if ast.unparse(left) in _NANS or ast.unparse(right) in _NANS:
                    text = "`==`, `!=` and `is` cannot find NaN, which is not equal even to itself."
                    yield node, "compared with NaN", f"{text} Use `pd.isna` or `pd.notna`."
                elif ast.unparse(right) == "None" and _is_only_test(left, definition):
                    text = "A blank is NaN, and NaN is not None, so this test never finds one."
                    yield node, "compared with NaN", f"{text} Use `pd.isna` or `pd.notna`."
            case ast.BinOp(_, ast.BitXor(), ast.Constant(2 | 0.5)):
                yield node, "", "`^` is not a power in Python. A power is written `**`."
            case ast.BinOp(ast.BinOp(_, ast.Pow(), ast.Constant(1)), ast.Div(), ast.Constant(2)):
                yield node, "", "`** 1 / 2` halves a number. A square root is `** 0.5`."
            case ast.BinOp(op=ast.FloorDiv()):
                yield node, "whole numbers", "`//` drops the fraction. Divide with `/`."
            case ast.BinOp(_, ast.Mult(), ast.Constant(100)) | ast.BinOp(
                ast.Constant(100), ast.Mult()
            ):
                yield (
                    node,
                    "percentage",
                    "You multiply by 100. Return a fraction, not a percentage.",
                )
            case ast.Call(ast.Name("round") | ast.Attribute(attr="round")) if _is_coarse(node):
                yield node, "rounded", "You round your numbers. Keep every digit, to the end."


def _is_only_test(value: ast.expr, definition: ast.FunctionDef) -> bool:
    """Is `value` an entry of the input, in a function with no other way to find a blank?"""
    names = {getattr(node, "attr", "") for node in ast.walk(definition)}
    loops = (node for node in ast.walk(definition) if isinstance(node, ast.For | ast.comprehension))
    entries = {name.id for loop in loops for name in _names(loop.target, ast.Store)}
    is_entry = isinstance(value, ast.Subscript) or ast.unparse(value) in entries
    return is_entry and not names & {"dropna", "get", "isna", "isnan", "isnull", "notna", "notnull"}


def _is_coarse(rounding: ast.Call) -> bool:
    """Rounding to many places is a fair way to remove floating-point noise."""
    given = [*rounding.args, *(keyword.value for keyword in rounding.keywords)]
    places = [node.value for node in given if isinstance(node, ast.Constant)]
    return all(isinstance(place, int) and place < 6 for place in places)


def _computed(tree: ast.AST) -> Iterator[ast.expr]:
    """The expressions under `tree`, but not those that are only printed or shown."""
    for node in ast.iter_child_nodes(tree):
        match node:
            case ast.Call(ast.Name("print" | "display")) | ast.JoinedStr() | ast.Assert():
                continue
            case ast.expr():
                yield node
        yield from _computed(node)


def _names(tree: ast.AST, context: Callable[[], ast.expr_context]) -> list[ast.Name]:
    return [n for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is context]


def _is_read(name: str, tree: ast.AST, after: ast.stmt | None = None) -> bool:
    end = (after.end_lineno or 0) if after else 0
    return any(node.id == name and node.lineno > end for node in _names(tree, ast.Load))

"""Mutation testing: small mechanical changes to a solution, which its cases must all reject."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.exercise import CodingExercise
from cflesson.checking.judge.case_set import PUBLIC_SEED, get_case_set
from cflesson.checking.runner.call import ask_in_process

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_PAIRS = [("isna", "notna"), ("sum", "mean"), ("any", "all"), ("max", "min"), ("head", "tail")]
_METHODS = dict(_PAIRS) | {b: a for a, b in _PAIRS} | {"nlargest": "nsmallest"}
_AXES: dict[object, Any] = {"columns": "index", "index": "columns", 1: 0}
_DROPPED = {"abs", "sqrt", "dropna", "fillna", "clip", "drop"}


def surviving_mutants(exercise: CodingExercise) -> list[str]:
    """The changed line of each mutant that is right on every public case."""
    return sorted({line for code, line in mutants(exercise.source) if _survives(exercise, code)})


def mutants(source: str) -> Iterator[tuple[str, str]]:
    """The source of each mutant of a function, with the line that differs."""
    tree = ast.parse(source)
    definition, lines = tree.body[0], ast.unparse(tree).splitlines()
    assert isinstance(definition, ast.FunctionDef)
    for node in (node for statement in definition.body for node in ast.walk(statement)):
        for variant in _variants(node):
            mutant = ast.unparse(copy.deepcopy(tree, {id(node): variant}))
            pairs = zip(mutant.splitlines(), lines, strict=False)
            yield mutant, next(new for new, old in pairs if new != old).strip()


def _survives(exercise: CodingExercise, source: str) -> bool:
    public, namespace = get_case_set(exercise, PUBLIC_SEED), {"np": np, "pd": pd}
    exec(source, namespace)
    outcomes = ask_in_process(namespace)(public.request).outcomes
    return len(outcomes) == len(public.cases) and all(
        public.ruling(case, one) is True and not one.changed for case, one in enumerate(outcomes)
    )


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    """What could stand in the place of `node`."""

    def changed(**fields: object) -> ast.AST:
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(op=other()) for other in _OPERATORS.get(type(op), []))
        case ast.Compare(ops=[comparison]):
            yield from (changed(ops=[other()]) for other in _OPERATORS.get(type(comparison), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.keyword(arg="axis", value=ast.Constant(value=axis)) if axis in _AXES:
            yield changed(value=ast.Constant(_AXES[axis]))
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(whole)):
            yield ast.Constant(whole + 1)
        case ast.Attribute(attr=name) if name in _METHODS:
            yield changed(attr=_METHODS[name])
        case ast.Call(func=ast.Attribute(attr=name, value=owner)) if name in _DROPPED:
            yield from node.args[:1] if ast.unparse(owner) in ("np", "math") else [owner]

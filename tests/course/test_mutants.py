"""Every small mechanical change to a solution is rejected, or is listed here as equivalent."""

import ast
import copy

import pytest

from cflesson.checking.exercise import CodingExercise
from cflesson.course.catalogue import installed_course

COURSE = installed_course()
CODING = [
    exercise for exercise in COURSE.exercises.values() if isinstance(exercise, CodingExercise)
]
OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
PAIRS = [("isna", "notna"), ("sum", "mean"), ("any", "all"), ("max", "min"), ("head", "tail")]
METHODS = dict(PAIRS) | {b: a for a, b in PAIRS} | {"nlargest": "nsmallest"}
AXES = {"columns": "index", "index": "columns"}
DROPPED = {"abs", "sqrt", "dropna", "fillna", "clip", "drop"}

# (exercise, a line of the mutant): why no input can tell it from the solution.
EQUIVALENT = {
    (
        "weighted_average",
        "top = sum((weight * value for weight, value in zip(weights, values, strict=False)))",
    ): "the two lists have the same length",
    ("item_based", "bottom = weights.sum()"): "every weight is positive",
    (
        "item_based",
        "weights = similarities[(similarities >= 0) & ratings.notna()]",
    ): "a weight of 0 adds nothing, and with no other weight 0 / 0 is NaN",
    ("rmse", "errors = predicted - actual"): "the mean skips NaN anyway",
}


def variants(node):
    """What could stand in the place of `node`."""

    def changed(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op]):
            yield from (changed(ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.keyword(arg="axis", value=ast.Constant(value=axis)):
            yield changed(value=ast.Constant(AXES[axis]))
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(whole)):
            yield ast.Constant(whole + 1)
        case ast.Attribute(attr=name) if name in METHODS:
            yield changed(attr=METHODS[name])
        case ast.Call(func=ast.Attribute(attr=name, value=owner)) if name in DROPPED:
            yield node.args[0] if ast.unparse(owner) == "np" else owner


def mutants(source):
    """Each mutant's source, with the line that differs."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for node in (node for statement in tree.body[0].body for node in ast.walk(statement)):
        for variant in variants(node):
            mutant = ast.unparse(copy.deepcopy(tree, {id(node): variant}))
            yield mutant, next(line for line in mutant.splitlines() if line not in lines).strip()


# Any predictor that is good enough is a right answer to the capstone, so many mutants are.
@pytest.mark.parametrize(
    "exercise", [e for e in CODING if e.id != "my_predictor"], ids=lambda exercise: exercise.id
)
def test_only_equivalent_mutants_survive(exercise, verdict_on):
    verdicts = [(line, verdict_on(exercise, mutant)) for mutant, line in mutants(exercise.source)]
    survivors = {line for line, verdict in verdicts if verdict.status == "correct"}
    assert survivors == {line for name, line in EQUIVALENT if name == exercise.id}

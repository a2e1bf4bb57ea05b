"""Slips within one expression: what the learner may have meant, and why it differs.

Each family takes an expression and yields (the source of another, a sentence of advice).
"""

import ast
import re
from collections.abc import Callable, Iterator
from copy import copy

Rewrites = Iterator[tuple[str, str]]
Family = Callable[[ast.expr], Rewrites]

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Div],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitAnd, ast.BitOr],
}
_COMPARISONS: list[list[type]] = [
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.In, ast.NotIn],
]
_HALVED = r"\*\* 1 / 2\b"
_PRECEDENCE = "Python does `**` first, then `*` and `/`, then `+` and `-`, each from the left."


def text(node: ast.AST) -> str:
    """The source of `node`, safe to put inside any other expression."""
    return f"({ast.unparse(node)})"


def altered(node: ast.expr, **fields: object) -> str:
    """The source of `node`, with these fields replaced."""
    changed = copy(node)
    vars(changed).update(fields)
    return text(changed)


def brackets(node: ast.expr) -> Rewrites:
    match node:
        case ast.Compare(left, [first, second], [ast.BinOp(one, joint, other), right]):
            sides = ast.Compare(left, [first], [one]), ast.Compare(other, [second], [right])
            yield text(ast.BinOp(sides[0], joint, sides[1])), "`&` and `|` go before comparisons."
        case ast.BinOp(ast.BinOp(a, before, b), middle, ast.BinOp(c, after, d)):
            product = ast.BinOp(a, before, ast.BinOp(b, middle, c))
            yield text(ast.BinOp(product, after, d)), _PRECEDENCE
        case ast.BinOp(ast.Call(args=[argument]) as call, operator, right):
            inside = ast.BinOp(argument, operator, right)
            yield altered(call, args=[inside]), "The bracket closes too soon."
    if not isinstance(node, ast.BinOp):
        return
    inner, tail = node, list[tuple[ast.operator, ast.expr]]()
    while isinstance(inner.left, ast.BinOp):
        tail.insert(0, (inner.op, inner.right))
        inner = inner.left
        grouped = inner.right
        for operator, operand in tail:
            grouped = ast.BinOp(grouped, operator, operand)
        yield text(ast.BinOp(inner.left, inner.op, grouped)), _PRECEDENCE
    if isinstance(right := node.right, ast.BinOp):
        yield altered(right, left=ast.BinOp(node.left, node.op, right.left)), _PRECEDENCE


def operators(node: ast.expr) -> Rewrites:
    match node:
        case ast.BinOp(left, ast.BitXor() | ast.Mult(), ast.Constant(2 | 0.5 as power)):
            yield f"{text(left)} ** {power}", "A power is written `**`."
        case ast.BinOp(op=ast.Div()) if re.search(_HALVED, text(node)):
            yield re.sub(_HALVED, "** 0.5", text(node)), _PRECEDENCE
    match node:
        case ast.BinOp(left, operator, right):
            for other in _OPERATORS.get(type(operator), []):
                if not (other is ast.Mult and ast.unparse(right) == "1"):
                    yield altered(node, op=other()), ""
            if isinstance(operator, ast.Add | ast.Sub) and ast.unparse(right) == "1":
                yield text(left), "It is out by one."
            if isinstance(operator, ast.Sub | ast.Div):
                yield altered(node, left=right, right=left), "It is the wrong way round."
            if method := {ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}.get(type(operator)):
                advice = "An operator lines a Series up with a table's columns, not its rows."
                yield f"{text(left)}.{method}({text(right)}, axis='index')", advice
        case ast.BoolOp(operator, values):
            both = isinstance(operator, ast.And)
            yield altered(node, op=ast.Or() if both else ast.And()), ""
            advice = "`and` and `or` pick one side whole. `&` and `|` work entry by entry."
            yield (" & " if both else " | ").join(map(text, values)), advice
            advice = "Tests run from the left. Make sure that a thing exists before you look at it."
            yield altered(node, values=values[::-1]), advice
        case ast.Compare(ops=[comparison]):
            for family in _COMPARISONS:
                if type(comparison) in family:
                    yield from ((altered(node, ops=[other()]), "") for other in family)


def constants(node: ast.expr) -> Rewrites:
    match node:
        case ast.Constant(bool(flag)):
            yield repr(not flag), ""
        case ast.Constant(int(whole) | float(whole)):
            near = [other for other in (whole + 1, whole - 1) if other >= 0 and whole % 1 == 0]
            yield from ((repr(other), "") for other in near)
            yield "0", ""
            yield "np.nan", ""
        case ast.Constant("user" | "item" | "columns" | "index" | "," as word):
            others = {"user": "item", "columns": "index", ",": "|"}
            yield repr((others | {b: a for a, b in others.items()})[word]), ""
        case ast.Constant(None):
            yield "np.nan", "None is not NaN."
        case ast.Attribute(attr="nan"):
            yield "0", ""


def extras(node: ast.expr) -> Rewrites:
    """A step that should not be there."""
    advice = "The extra step spoils a result that was right without it."
    match node:
        case ast.Attribute(owner, "values") | ast.Call(ast.Attribute(owner, "to_numpy" | "tolist")):
            yield text(owner), "Without their labels, values are paired by position."
        case ast.Call(ast.Attribute(ast.Name("pd"), "Series"), [values]):
            yield text(values), "A new Series is labelled 0, 1, 2, and lines up by those labels."
        case ast.Attribute(owner, "T") | ast.UnaryOp(operand=owner) | ast.Subscript(owner):
            yield text(owner), advice
        case ast.Call(func, args):
            owners = [func.value] if isinstance(func, ast.Attribute) else []
            yield from ((text(part), advice) for part in [*owners, *args[:2]])
        case ast.BinOp(left=left, right=right) | ast.BoolOp(values=[left, right]):
            yield from ((text(part), advice) for part in (left, right))


def other_variables(definition: ast.FunctionDef) -> Family:
    """One of the function's own variables, read where another was meant."""
    nodes = list(ast.walk(definition))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]

    def variables(node: ast.expr) -> Rewrites:
        if isinstance(node, ast.Name) and node.id in names:
            yield from ((name, "It is the wrong variable.") for name in dict.fromkeys(names))

    return variables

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
    advice = "That extra step is not needed, and it changes the result."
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


_NAME_FIELDS: dict[type, str] = {ast.Attribute: "attr", ast.Name: "id"}
_CONFUSED = {
    "sum count": "`sum` adds values up, and `count` counts all that are not NaN.",
    "sum mean median": "",
    "count mean": "",
    "isna notna": "",
    "isnull notnull": "",
    "min max": "",
    "head tail": "",
    "nlargest nsmallest": "",
    "idxmin idxmax argmin argmax": "`idx…` gives a label, and `arg…` a position.",
    "loc iloc": "`.loc` takes a label, and `.iloc` a position.",
    "index columns values": "",
    "union intersection": "",
    "sort_values sort_index": "",
    "log2 log log10": "",
    "len sum": "",
    "std mean": "",
}
_SKIPS_NAN = "pandas' summaries skip NaN; NumPy's plain ones do not."
_NAN = "NaN fails every comparison but `!=`, and is not None. Test for it with `pd.isna`."
_KEYWORDS = {
    "axis=1": "sum mean count any all dropna apply max min drop concat nanmean nansum",
    "axis=0": "sub mul div subtract multiply",
    "ascending=False": "sort_values",
    "reverse=True": "sorted sort",
    "key=lambda pair: pair[1]": "sorted sort max min",
    "start=1": "enumerate",
    "ddof=0": "std var cov",
    "ddof=1": "std var cov",
    "how='left'": "merge",
    "errors='ignore'": "drop",
}


def blanks(node: ast.expr) -> Rewrites:
    match node:
        case ast.Compare(left, [ast.In() | ast.NotIn()], [container]):
            advice = "`in` looks at a DataFrame's columns, and at a Series' labels, blank or not."
            for view in ".index", ".dropna()", ".values":
                yield altered(node, comparators=[ast.Name(text(container) + view)]), advice
        case ast.Compare(left, [operator], [right]):
            about_zero = isinstance(right, ast.Constant) and right.value == 0
            advice = (
                "Comparing with 0 does not find blanks: a value may be 0, or negative."
                if about_zero
                else _NAN
            )
            yield f"pd.isna({text(left)})", advice
            yield f"pd.notna({text(left)})", advice
            yield f"pd.isna({text(left)}) or {text(node)}", _NAN
            if isinstance(operator, ast.Eq):
                yield f"{text(left)} & {text(right)}", "`==` is True where both are False, too."
                yield f"pd.notna({text(left)}) & pd.notna({text(right)})", ""
        case ast.Call(ast.Attribute(values, "fillna"), [ast.Constant(0)]):
            yield text(values), "A blank is not a 0."
        case ast.Call(ast.Name("len"), [values]):
            yield f"{text(values)}.sum()", "`len` counts False as well as True."
            advice = "`len` counts rows, blank or not. `count` skips blanks; `size` counts cells."
            yield from ((f"{text(values)}.{what}", advice) for what in ("count()", "size"))
        case ast.Call(ast.Attribute(values, "count"), []):
            yield f"len({text(values)})", "`count` skips NaN, and `len` does not."
        case ast.Call(ast.Attribute(ast.Name("np"), "sum" | "mean" as name), [_, *_]):
            yield altered(node, func=ast.Name(f"np.nan{name}")), _SKIPS_NAN
        case ast.Call(ast.Attribute(values, "sum" | "mean" as name), args):
            yield altered(node, func=ast.Name(f"np.nan{name}"), args=[values, *args]), _SKIPS_NAN
        case ast.Attribute(values, "size"):
            yield f"len({text(values)})", "`size` counts cells: rows times columns."
        case ast.Call(ast.Name("sum"), [values]):
            yield f"np.nansum(list({text(values)}))", "One NaN turns Python's `sum` into NaN."


def truth_tests(test: ast.expr) -> Rewrites:
    """For a value that stands alone as a condition."""
    if isinstance(test, ast.Name | ast.Subscript):
        advice = "As a condition, 0 counts as false, and NaN counts as true."
        yield f"pd.notna({text(test)})", advice
        yield f"{text(test)} is not None", advice


def quantifiers(node: ast.expr) -> Rewrites:
    field = _NAME_FIELDS.get(type(node), "")
    if other := {"any": "all", "all": "any"}.get(getattr(node, field, "")):
        yield altered(node, **{field: other}), "`any` needs one entry to pass, and `all` every one."


def confusions(node: ast.expr) -> Rewrites:
    field = _NAME_FIELDS.get(type(node), "")
    for names, advice in _CONFUSED.items():
        if getattr(node, field, None) in names.split():
            yield from ((altered(node, **{field: name}), advice) for name in names.split())
    match node:
        case ast.Call(ast.Name("set"), [values]):
            advice = "`set` loops over what it is given: a Series' values, or a string's letters."
            yield f"set({text(values)}.index)", advice
            yield f"{{{text(values)}}}", advice
        case ast.Attribute(row, "item"):
            yield f"{text(row)}['item']", "`.item` is a method of pandas' own, so use brackets."
        case ast.Call(
            ast.Name("min" | "max"), [bound, ast.Call(ast.Name(), [other, value]) as inner]
        ):
            clipped = ast.Name(altered(inner, args=[bound, value]))
            yield altered(node, args=[other, clipped]), "`min` sets a ceiling, and `max` a floor."
        case ast.Call(ast.Attribute(owner, "discard" | "remove"), [member]):
            yield f"{text(owner)} - {{{text(member)}}}", "That method returns None."
        case ast.Call(ast.Attribute(ast.Call(ast.Attribute() as first) as call) as second):
            swapped = altered(node, func=ast.Attribute(first.value, second.attr))
            func = ast.Attribute(ast.Name(swapped), first.attr)
            yield altered(call, func=func), "The two steps are in the wrong order."


def arguments(node: ast.expr) -> Rewrites:
    if not isinstance(node, ast.Call):
        return
    name = getattr(node.func, "attr", getattr(node.func, "id", ""))
    for keyword, names in _KEYWORDS.items():
        if name in names.split():
            key, value = keyword.split("=")
            yield altered(node, keywords=[*node.keywords, ast.keyword(key, ast.Name(value))]), ""
    for unwanted in node.keywords:
        yield (
            altered(node, keywords=[other for other in node.keywords if other is not unwanted]),
            "",
        )
    if name == "get" and len(node.args) == 1:
        yield altered(node, args=[*node.args, ast.Constant(0)]), "Without a default, it gives None."
    if name == "range" and node.args:
        beyond = ast.Name(f"{text(node.args[-1])} + 1")
        yield altered(node, args=[*node.args[:-1], beyond]), "`range` stops short of its end."
    if len(node.args) == 2:
        yield altered(node, args=node.args[::-1]), "The arguments are the wrong way round."


Change = tuple[int, list[ast.stmt], ast.stmt, str]


def changes(block: list[ast.stmt], place: int) -> Iterator[Change]:
    """(how many statements from `place` to replace, with what, the one at fault, the advice)"""
    this, following = block[place], block[place + 1 : place + 2]
    yield from _in_loops(this, following)
    match this:
        case ast.If(test, body, [ast.If() as other]):
            advice = "This `elif` is skipped whenever the test above it holds. Make it an `if`."
            yield 1, [ast.If(test, body, []), other], other, advice
        case ast.Assign([ast.Subscript() as target], value):
            advice = "`=` throws away the total so far. Add to it with `+=`."
            yield 1, [ast.AugAssign(target, ast.Add(), value)], this, advice
        case ast.Break():
            yield 1, [ast.Continue()], this, "`break` ends the whole loop. Use `continue`."


def _in_loops(this: ast.stmt, following: list[ast.stmt]) -> Iterator[Change]:
    if isinstance(this, ast.For | ast.While):
        first, last = this.body[0], this.body[-1]
        after = "This line is inside the loop, and belongs after it. Look at its indentation."
        yield 1, [_looping(this, this.body[:-1]), last], last, after
        advice = "This line runs again on every pass of the loop. It belongs before the loop."
        yield 1, [first, _looping(this, this.body[1:])], first, advice
        for statement in following:
            advice = (
                "This line runs once, after the loop, and belongs inside. Look at its indentation."
            )
            yield 2, [_looping(this, [*this.body, statement])], statement, advice


def _looping(loop: ast.For | ast.While, body: list[ast.stmt]) -> ast.stmt:
    changed = copy(loop)
    changed.body = body or [ast.Pass()]
    return changed

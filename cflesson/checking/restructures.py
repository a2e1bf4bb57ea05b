"""Slips in how statements are arranged: indentation, order, `elif`, `=` for `+=`."""

import ast
from collections.abc import Iterator
from copy import copy
from itertools import takewhile

Change = tuple[int, list[ast.stmt], ast.stmt, str]


def needless_guards(block: list[ast.stmt], place: int) -> Iterator[Change]:
    match block[place]:
        case ast.If(body=[ast.Return()], orelse=[]) as guard:
            advice = (
                f"`{ast.unparse(guard.test)}` also holds for input that has a proper result, so "
                "you give up too soon. Test for just the case that the prompt names."
            )
            yield 1, [], guard, advice


def changes(block: list[ast.stmt], place: int) -> Iterator[Change]:
    """(how many statements from `place` to replace, with what, the one at fault, the advice)"""
    this, following = block[place], block[place + 1 : place + 2]
    yield from _in_loops(this, following)
    yield from _reset(block[place : place + 5])
    match this:
        case ast.If(test, body, [ast.If() as other]):
            advice = "This `elif` is skipped whenever the test above it holds. Make it an `if`."
            yield 1, [ast.If(test, body, []), other], other, advice
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            advice = "`=` throws away the total so far. Add to it with `+=`."
            yield 1, [ast.AugAssign(target, ast.Add(), value)], this, advice
        case ast.AugAssign(target, operator, value):
            advice = "This adds a signed value, and the signs cancel. Add its `abs`."
            size = ast.Call(ast.Name("abs", ast.Load()), [value], [])
            yield 1, [ast.AugAssign(target, operator, size)], this, advice
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name))) as call):
            advice = f"This makes a changed copy, and throws it away. Assign it: `{name} = …`."
            yield 1, [ast.Assign([ast.Name(name, ast.Store())], call)], this, advice
        case ast.Break():
            yield 1, [ast.Continue()], this, "`break` ends the whole loop. Use `continue`."
    if following:
        yield 2, [*following, this], this, "This step and the next are in the wrong order."
    yield 1, [], this, "This step is not wanted."


def _in_loops(this: ast.stmt, following: list[ast.stmt]) -> Iterator[Change]:
    if isinstance(this, ast.For | ast.While):
        first, last = this.body[0], this.body[-1]
        after = "This is inside the loop, and belongs after it. Look at its indentation."
        yield 1, [_looping(this, this.body[:-1]), last], last, after
        if isinstance(last, ast.If) and last.orelse:
            advice = "This gives up at the first entry that fails. It belongs after the loop."
            rest = _looping(this, [*this.body[:-1], ast.If(last.test, last.body, [])])
            yield 1, [rest, *last.orelse], last.orelse[0], advice
        advice = "This runs afresh on every pass of the loop. It belongs before the loop."
        yield 1, [first, _looping(this, this.body[1:])], first, advice
        for statement in following:
            advice = "This runs once, after the loop, and belongs inside. Look at its indentation."
            yield 2, [_looping(this, [*this.body, statement])], statement, advice


def _reset(block: list[ast.stmt]) -> Iterator[Change]:
    """Totals that are set before a loop, and belong at the top of it."""
    setup = list(takewhile(lambda statement: isinstance(statement, ast.Assign), block))
    advice = "This is set once, before the loop, and has to be set afresh on every pass."
    match block[len(setup) :]:
        case [ast.For() | ast.While() as loop, *_]:
            for count in range(1, len(setup) + 1):
                moved = [*setup[count:], _looping(loop, [*setup[:count], *loop.body])]
                yield len(setup) + 1, moved, setup[0], advice


def _looping(loop: ast.For | ast.While, body: list[ast.stmt]) -> ast.stmt:
    changed = copy(loop)
    changed.body = body or [ast.Pass()]
    return changed

"""Slips in how statements are arranged: indentation, `elif`, `=` for `+=`."""

import ast
from collections.abc import Iterator
from copy import copy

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

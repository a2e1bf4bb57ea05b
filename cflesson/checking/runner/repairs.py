"""Small changes to a learner's own code, to be tried in turn.

If one of them makes a wrong answer right, it has found the slip, whatever the style of the code.
This runs beside the learner's code, and does not know which change is the right one.
"""

import ast
import inspect
import linecache
import pickle
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile
from types import FunctionType
from typing import Any

import numpy as np
import pandas as pd

from cflesson.checking.exercise import Function
from cflesson.checking.protocol import Request
from cflesson.checking.runner import repair_rules
from cflesson.checking.runner.console import CappedOutput, non_interactive
from cflesson.checking.runner.pandas_3_rules import answer_warnings
from cflesson.checking.runner.repair_rules import Family, changes, extras, other_variables
from cflesson.checking.runner.tracing import NumberRecorder
from cflesson.checking.time_limit import Clock
from cflesson.checking.values import encode

_MAX_QUOTE_LENGTH = 100
_NOTE = "_cflesson_note_branch"
# These name a cause. `extras` and `other_variables` only point at one, so they are tried later.
_FAMILIES: list[Family] = [
    repair_rules.brackets,
    repair_rules.operators,
    repair_rules.blanks,
    repair_rules.arguments,
    repair_rules.confusions,
    repair_rules.constants,
]


@dataclass(frozen=True)
class Edit:
    """In `field` of the syntax node `owner`, put `new` in the place of `old`."""

    owner: ast.AST
    field: str
    old: object
    new: object

    def make(self) -> None:
        held = getattr(self.owner, self.field)
        within = isinstance(held, list) and held is not self.old
        value = [self.new if node is self.old else node for node in held] if within else self.new
        setattr(self.owner, self.field, value)


@dataclass(frozen=True)
class Repair:
    """Edits that go together. `at` is the code that the first of them changes."""

    edits: tuple[Edit, ...]
    at: ast.stmt | ast.expr
    advice: str
    family: str


class ParsedAnswer:
    """The syntax of an answer, and of the helpers in the notebook that it calls."""

    def __init__(self, name: str, namespace: dict[str, Any]) -> None:
        self.name, self.namespace = name, namespace
        self.definitions: dict[str, ast.FunctionDef] = {}
        self._read(name)
        self._made: list[Repair] = []
        self._to_come = self._repairs()

    def _read(self, name: str) -> None:
        function = self.namespace.get(name)
        own = isinstance(function, FunctionType) and function.__globals__ is self.namespace
        if name in self.definitions or not own or not (definition := _definition(function)):
            return
        self.definitions[name] = definition
        for node in ast.walk(definition):
            if isinstance(node, ast.Name):
                self._read(node.id)

    @property
    def methods(self) -> list[str]:
        """The attributes that the answer and its helpers name, such as `corr`."""
        nodes = (node for tree in self.definitions.values() for node in ast.walk(tree))
        return sorted({node.attr for node in nodes if isinstance(node, ast.Attribute)})

    def numbered(self, numbers: tuple[int, ...]) -> Repair | None:
        """These repairs made together, and described by the first; None past the last repair."""
        self._made += islice(self._to_come, max(0, max(numbers) + 1 - len(self._made)))
        if max(numbers) >= len(self._made):
            return None
        edits = tuple(edit for number in numbers for edit in self._made[number].edits)
        return replace(self._made[numbers[0]], edits=edits)

    def _repairs(self) -> Iterator[Repair]:
        """Every repair to try, the most telling first. The order is always the same."""
        definitions = list(self.definitions.values())
        places = _expressions(definitions)
        yield from _rewritten(places, repair_rules.quantifiers)
        yield from _rewritten(list(filter(_is_condition, places)), repair_rules.truth_tests)
        for family in _FAMILIES:
            yield from _rewritten(places, family)
        yield from _restructured(definitions)
        yield from _rewritten(places, extras)
        for definition in definitions:
            # Of a line and its copy, it is the copy that was not edited, so go from the end.
            places = sorted(_expressions([definition]), key=lambda place: -place[2].lineno)
            yield from _rewritten(places, other_variables(definition))

    def function_with(
        self, repair: Repair | None, recorder: NumberRecorder | None, branches: set[bool]
    ) -> Function:
        """The answer with `repair` made, in a copy of the notebook's variables.

        If the repair is in the test of an `if`, `branches` gains each way that the test goes.
        """

        def note(test: object) -> bool:
            branches.add(bool(test))
            return bool(test)

        namespace: dict[str, Any] = {"np": np, "pd": pd, _NOTE: note} | self.namespace
        definitions = list(self.definitions.values())
        with ExitStack() as undo:
            guard = self._guard(repair.at) if repair else None
            for edit in repair.edits if repair else ():
                undo.callback(setattr, edit.owner, edit.field, getattr(edit.owner, edit.field))
                edit.make()
            if guard:
                undo.callback(setattr, guard, "test", guard.test)
                noted = ast.Call(ast.Name(_NOTE, ast.Load()), [guard.test], [])
                guard.test = ast.fix_missing_locations(noted)
            if recorder:
                recorder.define(definitions, namespace)
            else:
                exec(compile(ast.Module([*definitions], []), "<repair>", "exec"), namespace)
        function: Function = namespace[self.name]
        return function

    def _guard(self, node: ast.AST) -> ast.If | ast.IfExp | None:
        """The `if` whose test holds `node`."""
        return next((guard for guard, inside in self._guards if node in inside), None)

    @cached_property
    def _guards(self) -> list[tuple[ast.If | ast.IfExp, set[ast.AST]]]:
        nodes = (node for tree in self.definitions.values() for node in ast.walk(tree))
        return [(n, set(ast.walk(n.test))) for n in nodes if isinstance(n, ast.If | ast.IfExp)]

    def line(self, node: ast.stmt | ast.expr) -> str:
        """The learner's line that holds `node`, with an expression underlined."""
        name = next(n for n, tree in self.definitions.items() if node in ast.walk(tree))
        file = self.namespace[name].__code__.co_filename
        shown, whole = numbered_line(file, node.lineno), linecache.getline(file, node.lineno)
        if isinstance(node, ast.stmt) or node.end_lineno != node.lineno or not whole.isascii():
            return shown
        margin = len(shown) - len(whole.rstrip()) + node.col_offset
        return f"{shown}\n{' ' * margin}{'^' * ((node.end_col_offset or 0) - node.col_offset)}"


def numbered_line(file: str, number: int) -> str:
    return f"line {number}: {linecache.getline(file, number).strip()}"


def _definition(function: Any) -> ast.FunctionDef | None:
    code = function.__code__
    try:
        lines = inspect.getblock(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :])
        tree = ast.parse(textwrap.dedent("".join(lines)))
    except SyntaxError:
        return None
    match ast.increment_lineno(tree, code.co_firstlineno - 1).body:
        case [ast.FunctionDef() as definition]:
            return definition
    return None


Place = tuple[ast.AST, str, ast.expr]


def _expressions(definitions: list[ast.FunctionDef]) -> list[Place]:
    """Each expression that is read, with the node and the field that hold it."""
    statements = (statement for definition in definitions for statement in definition.body)
    return [
        (owner, field, node)
        for statement in statements
        for owner in ast.walk(statement)
        for field, value in ast.iter_fields(owner)
        for node in (value if isinstance(value, list) else [value])
        if isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    ]


def _is_condition(place: Place) -> bool:
    owner, field, _ = place
    is_negated = isinstance(owner, ast.UnaryOp) and isinstance(owner.op, ast.Not)
    return field in ("test", "ifs") or isinstance(owner, ast.BoolOp) or is_negated


def _rewritten(places: list[Place], family: Family) -> Iterator[Repair]:
    """Each rewrite alone; then together those of like code, as a slip is often made twice."""
    alike = defaultdict(list)
    for owner, field, node in places:
        for order, (source, advice) in enumerate(family(node)):
            try:
                new = ast.parse(source, mode="eval").body
            except SyntaxError:
                continue  # A slice or a starred name cannot stand on its own.
            if ast.dump(new) != ast.dump(node):
                edit = Edit(owner, field, node, new)
                repair = Repair(
                    (edit,), node, f"{_change(owner, node, new)} {advice}".strip(), family.__name__
                )
                alike[order, advice, _outline(node)].append(repair)
                yield repair
    for first, *others in alike.values():
        if others:
            edits = tuple(repair.edits[0] for repair in (first, *others))
            yield replace(
                first, edits=edits, advice=f"{first.advice} The same comes again elsewhere."
            )


def _outline(node: ast.expr) -> str:
    """What kind of expression this is, whatever it is applied to."""
    match node:
        case ast.BinOp(_, operator, ast.Constant(value)):
            return f"{type(operator).__name__} {value!r}"
        case ast.BinOp(op=operator) | ast.Compare(ops=[operator]):
            return type(operator).__name__
        case ast.Call(func):
            return f"{_outline(func)}()"
        case ast.Attribute(attr=name):
            return f".{name}"
    return ast.unparse(node)


def _change(owner: ast.AST, old: ast.expr, new: ast.expr) -> str:
    before, after = ast.unparse(old), ast.unparse(new)
    if isinstance(owner, ast.Call) and owner.func is old:
        before, after = f"{before}(…)", f"{after}(…)"
    return f"Change `{_short(before)}` to `{_short(after)}`."


def _short(source: str) -> str:
    half = _MAX_QUOTE_LENGTH // 2
    return source if len(source) <= _MAX_QUOTE_LENGTH else f"{source[:half]}…{source[-half:]}"


def _restructured(definitions: list[ast.FunctionDef]) -> Iterator[Repair]:
    for owner in (node for definition in definitions for node in ast.walk(definition)):
        for field in "body", "orelse":
            if isinstance(block := getattr(owner, field, None), list):
                for place in range(len(block)):
                    for count, new, at, advice in changes(block, place):
                        value = [*block[:place], *new, *block[place + count :]] or [ast.Pass()]
                        ast.fix_missing_locations(ast.Module(value, []))
                        yield Repair((Edit(owner, field, block, value),), at, advice, "statements")


_SECONDS_A_REPAIR = 0.5  # A repair can turn a loop into an endless one.


class _TooSlow(BaseException):
    """One repair has had its time, though the request as a whole has not."""


def try_altered(
    parsed: ParsedAnswer, request: Request, reply: dict[str, Any], clock: Clock
) -> None:
    """Add to `reply` what each repair gives. One that is asked for alone is described too."""
    # Copying the arguments for each repair is quicker than unpickling them.
    calls = [pickle.loads(call) for call in request.calls]
    repairs = takewhile(bool, map(parsed.numbered, request.repairs)) if request.repairs else [None]
    with (
        answer_warnings("ignore"),
        non_interactive(parsed.namespace),
        redirect_stdout(CappedOutput()),
        redirect_stderr(CappedOutput()),
    ):
        for repair in repairs:
            branches: set[bool] = set()
            recorder = NumberRecorder() if request.trace == "numbers" else None
            reply["outcomes"] += _results(parsed, repair, calls, recorder, clock, branches)
            # A test that now always goes one way was switched off, and not mended.
            if repair and len(request.repairs) == 1 and len(branches) != 1:
                reply["findings"] = [[repair.family, repair.advice, parsed.line(repair.at)]]


def _results(
    parsed: ParsedAnswer,
    repair: Repair | None,
    calls: list[tuple[Any, ...]],
    recorder: NumberRecorder | None,
    clock: Clock,
    branches: set[bool],
) -> Iterator[dict[str, Any]]:
    """What the altered answer gives for each call, as far as the first that is too slow."""
    try:
        function = parsed.function_with(repair, recorder, branches)
        for arguments in calls:
            try:
                with clock.limit(_SECONDS_A_REPAIR, _TooSlow):
                    outcome = {"value": encode(function(*deepcopy(arguments)))}
            except (Exception, SystemExit) as error:
                outcome = {"raised": type(error).__name__}
            numbers = frozenset().union(*recorder.take().values()) if recorder else ()
            yield outcome | {"numbers": list(numbers)}
    except (Exception, _TooSlow) as error:
        yield {"raised": type(error).__name__}

"""Cut a cell into top-level statements, so that one that fails does not take the rest with it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from cflesson.checking.runner.stubs import defines_stub

# The magics that can change a notebook's variables or files. All others are skipped.
MAGICS = {"autoreload", "capture", "cd", "env", "file", "load_ext", "prun", "pwd", "reload_ext"}
MAGICS |= {"reset", "reset_selective", "run", "set_env", "time", "writefile", "xdel"}
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
# IPython reads the whole cell again for each, and pasted text may have hundreds of lines like them.
_MAX_MAGICS = 20
# These magics run their code in the notebook as usual, and only report on it.
_REPORTING_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<![%\w])%time[ \t]+")
_DISPLAY_MAGIC = re.compile(r"(?m)^%(?:precision|matplotlib)\b.*")
_SKIPPED_LINE = re.compile(rf"(?m)^(?:%(?!(?:{'|'.join(MAGICS)})\b)\w|![^=\n]).*(?<!\\)$")
# IPython reads a cell of one such line as a magic, though it has no percent sign.
_BARE_MAGIC = re.compile(rf"\A(\s*)((?:{'|'.join(MAGICS)}) +[^\s=].*\s*)\Z")
_ANY_NAME = {"*", "exec", "get_ipython", "globals", "locals", "vars"}
_EFFECTS = (ast.Call, ast.Await, ast.alias, ast.AugAssign, ast.Delete, ast.ClassDef)
# In code that cannot be parsed: a definition, an assignment, or a definition without its `def`.
_BINDING = re.compile(r"(?m)^[ \t]*(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*(?:=|\(.*:[ \t]*$)")

# A comma between digits, in a dict's value and not inside a call's or a list's brackets.
_DECIMAL_COMMA = re.compile(r"""["']\s*:[^(\[#]*\d,\d""")


@dataclass(frozen=True)
class Statement:
    """Code that starts at `line` of `cell`, with what can be told of it without running it.

    `blank` marks a stub, `shows` names the function whose result it only displays, and `declares`
    is true of a definition or an import. `imported` are the names that an import in it binds, and
    `checks` the exercises that it names to `cf.check`. It `has_effects` if it may change more than
    what it `binds`, and `binds_any` if it may set names that its text does not show. Code that is
    not Python has a `problem` at `quoted`.
    """

    cell: int
    line: int
    text: str
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    touches: frozenset[str] = frozenset()
    blank: bool = False
    shows: str = ""
    declares: bool = False
    imported: frozenset[str] = frozenset()
    checks: frozenset[str] = frozenset()
    has_effects: bool = False
    binds_any: bool = False
    problem: str = ""
    quoted: str = ""

    @property
    def opening(self) -> str:
        return self.text.strip().partition("\n")[0][:200]

    @property
    def place(self) -> str:
        """Its cell's number, which JupyterLab does not show, and some text to find it by."""
        return f"{self.cell} (at `{self.opening}`)"


@lru_cache(maxsize=256)  # Most cells are the same in everybody's notebook.
def statements(cell: int, source: str, answers: frozenset[str]) -> tuple[Statement, ...]:
    """The statements of a cell. A syntax error spoils only the definition that it is in."""
    source = re.sub(r"\r\n?", "\n", source)
    rewrites = (str, _without_reporting_magics, _transform_with_ipython, _without_skipped_lines)
    with warnings.catch_warnings(action="ignore"):
        for rewrite in rewrites:
            source = rewrite(source)
            with suppress(*_UNPARSABLE):
                return tuple(_parsed(cell, 1, source))
        return tuple(_parse_in_pieces(cell, source, answers))


def _without_reporting_magics(source: str) -> str:
    """`source` less the magics that only report, so a set-up cell needs no import of IPython."""
    if source.lstrip().startswith(("%%writefile", "%%file")):
        return source
    source = _REPORTING_MAGIC.sub(lambda magic: "\n" * magic[0].count("\n"), source)
    return _DISPLAY_MAGIC.sub("", source)


def _without_skipped_lines(source: str) -> str:
    """`source` as Python, for a cell with more than `_MAX_MAGICS` magics and shell commands."""
    return _transform_with_ipython(_SKIPPED_LINE.sub("", source))


def _transform_with_ipython(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    class Transformer(TransformerManager):
        def do_token_transforms(self, lines: list[str]) -> list[str]:
            for _ in range(_MAX_MAGICS):
                changed, lines = self.do_one_token_transform(lines)  # type: ignore[no-untyped-call]
                if not changed:
                    return lines
            raise ValueError("too many magics")

    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        python = Transformer().transform_cell(_BARE_MAGIC.sub(r"\1%\2", source))  # type: ignore[no-untyped-call]
    except (*_UNPARSABLE, RuntimeError):
        return source
    return "\n" * blank_lines + str(python)


def _parse_in_pieces(cell: int, source: str, answers: Collection[str]) -> Iterator[Statement]:
    starts = "|".join(["def ", "class ", "import ", "from ", *(rf"{name} *=" for name in answers)])
    line = 1
    for piece in re.split(rf"(?m)^(?={starts})", source):
        try:
            yield from _parsed(cell, line, piece)
        except _UNPARSABLE as error:
            yield _unparsable_statement(cell, line, piece, error)
        line += piece.count("\n")


def _unparsable_statement(cell: int, line: int, text: str, error: BaseException) -> Statement:
    lines = text.split("\n")
    offset = min(getattr(error, "lineno", None) or 1, len(lines)) - 1
    # Python's own message may name a line too, counted from the start of this piece.
    reason = re.sub(
        r"(?<=line )\d+", lambda n: str(int(n[0]) + line - 1), str(getattr(error, "msg", error))
    )
    if _DECIMAL_COMMA.search(lines[offset][:1000]):  # On pasted data, the search is quadratic.
        reason += ". Python wants a decimal point, not a comma: write 0.5 for a half"
    return Statement(
        cell,
        line,
        text,
        binds=frozenset(match[1] or match[2] for match in _BINDING.finditer(text)),
        problem=f"{type(error).__name__}: {reason}",
        quoted=f"line {line + offset}: {lines[offset].strip()[:200]}",
    )


def _parsed(cell: int, line: int, source: str) -> list[Statement]:
    nodes = ast.parse(source).body
    lines = [text.encode() for text in source.split("\n")]  # Columns are counted in bytes.
    found = []
    for node in nodes:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        own = lines[first - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        found.append(_analyse(cell, line + first - 1, b"\n".join(own).decode(), node))
    return found


def _analyse(cell: int, line: int, text: str, node: ast.stmt) -> Statement:
    parts = list(ast.walk(node))
    owners = [part.value for part in parts if isinstance(part, ast.Attribute | ast.Subscript)]
    defines = isinstance(node, _DEFINITIONS)
    stored = _names(parts, ast.Store) | {part.arg for part in parts if isinstance(part, ast.arg)}
    shared = {name for part in parts if isinstance(part, ast.Global) for name in part.names}
    binds = frozenset(_bound_names(node))
    reads = _names(parts, ast.Load) - (stored - shared if defines else frozenset())
    aliases = (name for part in parts if isinstance(part, ast.alias) for name in _bound_names(part))
    return Statement(
        cell,
        line,
        text,
        binds=binds,
        reads=reads,
        touches=frozenset() if defines else _names(owners, ast.Load),
        blank=defines_stub(node),
        shows=_displayed_function(node.value) if isinstance(node, ast.Expr) and not binds else "",
        declares=defines or isinstance(node, ast.Import | ast.ImportFrom),
        imported=frozenset() if defines else frozenset(aliases),
        checks=frozenset() if defines else frozenset(filter(None, map(_checked_exercise, parts))),
        has_effects=_has_effects(node),
        binds_any=bool(shared or _ANY_NAME & (binds | reads)),
    )


def _checked_exercise(node: ast.AST) -> str:
    """`name`, for `cf.check("name")`."""
    match node:
        case ast.Call(ast.Attribute(ast.Name("cf"), "check"), [ast.Constant(str(name))]):
            return name
    return ""


def _has_effects(node: ast.stmt) -> bool:
    run_now: list[ast.AST] = [node]
    match node:
        case ast.Expr(value) if _checked_exercise(value):
            return False
        case ast.Import([ast.alias("cflesson", "cf")]):  # Every check's cell starts with it.
            return False
        case ast.FunctionDef(decorator_list=[], args=arguments):
            run_now = [arguments]
        case ast.FunctionDef():
            return True
    return any(
        isinstance(part, _EFFECTS)
        or (isinstance(part, ast.Attribute | ast.Subscript) and isinstance(part.ctx, ast.Store))
        for tree in run_now
        for part in ast.walk(tree)
    )


def _names(nodes: Collection[ast.AST], use: type[ast.expr_context]) -> frozenset[str]:
    return frozenset(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, use))


def _bound_names(node: ast.AST) -> Iterator[str]:
    """The notebook's names that `node` gives a value to."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension | ast.BinOp):
        for child in ast.iter_child_nodes(node):
            yield from _bound_names(child)


def _displayed_function(node: ast.expr) -> str:
    """`f`, for such expressions as `f(x)`, `f(x).round(2)` and `print(f(x)[0])`."""
    match node:
        case ast.Call(func=ast.Name(id="print" | "display" | "round" | "sorted"), args=[inner, *_]):
            return _displayed_function(inner)
        case ast.BoolOp(values=[inner, *_]):
            return _displayed_function(inner)
        case ast.Call(func=ast.Name(id=name)):
            return name
        case ast.Call(func=inner) | ast.Attribute(value=inner) | ast.Subscript(value=inner):
            return _displayed_function(inner)
    return ""

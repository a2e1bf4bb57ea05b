"""What the exceptions that beginners meet in pandas mean."""

import ast
import re
import sys
from contextlib import suppress
from typing import Any

import pandas as pd

from cflesson.checking.exercise import CodingExercise
from cflesson.checking.protocol import Outcome

_ADVICE = {
    r"ValueError: The truth value": (
        "`if`, `and`, `or` and `not` want one True or False, and were given a whole column. "
        "Between columns use `&`, `|` and `~`, with brackets round each comparison."
    ),
    r"UnboundLocalError": "That variable is read before any line has given it a value.",
    r"AttributeError: .*(np\.NaN|attribute '(NaN|NAN|Nan)')": "It is written `np.nan`.",
    r"not in list|not found in axis": "You name something that is not there in this input.",
    r"ZeroDivisionError": "A denominator is zero here.",
    r"IndexError: .*(out of range|out-of-bounds|out of bounds)": (
        "You ask for a position past the end. There are fewer entries than that."
    ),
    r"IndexingError: Unalignable": (
        "The True/False Series that you select with has other labels than the thing you select "
        "from. Rows and columns may be mixed up, or one of the two has been filtered already."
    ),
    r"ValueError: (Can only compare identical|operands could not|shapes .* not al|matrices are)": (
        "The two sides have different lengths or labels, or the same labels in another order."
    ),
    r"ValueError: Index contains duplicate entries": (
        "`pivot` allows one row for each pair of labels, and this input has a pair twice."
    ),
    r"ValueError: (too many|not enough) values to unpack": (
        "The number of names on the left is not the number of values that arrive."
    ),
    r"TypeError: Invalid value .* for dtype '(int|bool)|incompatible with (int|bool)": (
        "This Series or table was started with whole numbers, so it cannot hold a fraction or NaN. "
        "Start it with `0.0`, or give it `dtype=float`."
    ),
    r"treating keys as positions": "Square brackets look for a label. For a position, use `.iloc`.",
    r"TypeError: Passing a set as an indexer": "Turn the set into a list first.",
    r"TypeError: .*'(method|builtin_function_or_method)'|AttributeError: 'function' object": (
        "A method is named but not called: it needs its brackets, as in `.sum()`."
    ),
    r"TypeError: .* object is not callable": (
        "Round brackets follow something that is not a function. `.size`, `.index` and `.shape` "
        "take none, `.loc` takes square ones, and a variable named `sum` hides the function."
    ),
    r"TypeError: .*(sequence by non-int|operand.*'list'|concatenate list)|: 'list' object has no": (
        "That is a plain list, which has neither the arithmetic nor the methods of an array. "
        "Loop over it, or turn it into an array with `np.array`."
    ),
    r"TypeError: .*'NoneType'|AttributeError: 'NoneType'": (
        "Something here is None. `get` gives None for a missing label, and so do `.sort()` and a "
        "helper with no `return`."
    ),
    r"TypeError: (DataFrame|Series)\.\w+\(\) takes .* positional arg": (
        'This method wants its arguments by name, as in `pivot(index="user", columns=…)`.'
    ),
    r"TypeError: .*(dtype 'str'|string dtype|convert string)": (
        "You are doing arithmetic on a column of names. Pick out the numeric column first."
    ),
    r"ValueError: could not convert string|TypeError: string indices|: 'str' object has no": (
        "You use a label where its values are wanted. A loop over a table gives its column labels."
    ),
    r"TypeError: .*(rand_|ror_|bitwise_)": (
        "`&` and `|` join True and False, not numbers, and are worked out before comparisons. Put "
        "brackets round each comparison."
    ),
    r"RecursionError": "Your function calls itself without end.",
    r"SystemExit": "Your function tries to end Python. Use `return` to leave a function.",
    r"EOFError": "Everything that the function needs arrives in its parameters.",
}


def advice(outcome: Outcome, exercise: CodingExercise, arguments: tuple[Any, ...]) -> str:
    """A sentence or two on the cause of the exception in `outcome`, or nothing."""
    text = f"{outcome.raised}: {outcome.message}"
    if undefined := re.match(r"NameError: name '(\w+)'", text):
        return _undefined(undefined[1], outcome, exercise)
    if text.startswith(f"TypeError: {exercise.id}() "):
        return f"Keep the parameters that the exercise gave it: `{', '.join(exercise.parameters)}`."
    if outcome.raised == "KeyError":
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            named = dict(zip(exercise.parameters, arguments, strict=True))
            return _missing_label(ast.literal_eval(outcome.message), outcome.line, named, text)
    return _general(text)


def _general(text: str) -> str:
    return next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, text)), "")


def _undefined(name: str, outcome: Outcome, exercise: CodingExercise) -> str:
    if name.lower() == "nan":
        return "It is written `np.nan`."
    if name in exercise.may_use:
        return f"This notebook does not define it. Here you may write `cf.{name}`."
    if name in sys.stdlib_module_names and f"{name}." in outcome.line:
        return f"Write `import {name}` first."
    if outcome.suggestion:
        return f"Did you mean `{outcome.suggestion}`?"
    if re.search(rf"\b{name}\(", outcome.line):
        return (
            "No function has that name here. If it is in another cell, run that cell. Notebooks "
            "share nothing, so a function from another notebook has to be copied into this one."
        )
    return "No parameter has that name, and no line that has run gives it a value."


def _missing_label(key: Any, line: str, arguments: dict[str, Any], text: str) -> str:
    """Say where the label that was not found really is, among the arguments."""
    tables = {name: one for name, one in arguments.items() if isinstance(one, pd.DataFrame)}
    series = {name: one for name, one in arguments.items() if isinstance(one, pd.Series)}
    rows = [name for name, one in (tables | series).items() if key in one.index]
    columns = [name for name, one in tables.items() if key in one.columns]
    if isinstance(key, int) and not rows:
        return "Square brackets and `.loc` look for a label. For a position, use `.iloc`."
    if not (rows or columns) and re.search(rf"[\"']{re.escape(str(key))}[\"']", line):
        return (
            f"Your code names {key!r}, and this input has no such label. The checker passes in "
            "other data, so take the labels from the parameters."
        )
    if not (rows or columns):
        given = [name for name, one in arguments.items() if isinstance(one, str) and one == key]
        return f"In this input, `{given[0]}` is not among the labels." if given else _general(text)
    pair = re.search(r"\.loc\[\s*(\w+)\s*,\s*(\w+)\s*\]", line)
    given = [str(arguments.get(name)) for name in pair.groups()] if pair else []
    if key in given and any(set(given) <= set(table.index) for table in tables.values()):
        return "`table.loc[a, b]` is row `a`, column `b`. For two rows, write `table.loc[[a, b]]`."
    if rows and rows[0] in tables and re.search(rf"\b{rows[0]}\[", line):
        return f"That is a row of `{rows[0]}`. `table[x]` is a column, and `table.loc[x]` a row."
    if columns and re.search(rf"\b{columns[0]}\.loc\[", line):
        return (
            f"That is a column of `{columns[0]}`. `table.loc[x]` is a row, and `table[x]` a column."
        )
    if columns and not rows and ".loc[" in line:
        return f"That is a column of `{columns[0]}`, and `.loc[x]` looks among the rows."
    return "That label is in the input, but not where this line looks for it."

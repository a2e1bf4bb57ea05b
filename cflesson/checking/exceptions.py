"""What the exceptions that beginners meet in pandas usually mean."""

import re

_ADVICE = {
    r"ValueError: The truth value": (
        "`if`, `and`, `or` and `not` want one True or False, and were given a whole column. "
        "Between columns use `&`, `|` and `~`, with brackets round each comparison."
    ),
    r"NameError|UnboundLocalError": (
        "That name has no value here. Check its spelling against your parameters; if it belongs "
        "to another cell, run that cell."
    ),
    r"not in list|not found in axis": (
        "You remove something that is not always there. Test for it first."
    ),
    r"KeyError: -?\d+$": (
        "Square brackets and `.loc` look for a label, and this is a position. "
        "Use the label, or `.iloc` for a position."
    ),
    r"KeyError": (
        "No row or column has that label where you looked. `table[x]` looks among the columns, "
        "`table.loc[x]` among the rows, and `series.get(x, default)` allows for a missing label."
    ),
    r"ZeroDivisionError": "A denominator is zero here. The prompt says what to return then.",
    r"IndexError: .*(out of range|out-of-bounds|out of bounds)": (
        "You ask for a position past the end. Is it a label, or are there fewer entries than that?"
    ),
    r"IndexingError: Unalignable": (
        "The True/False Series that you select with has other labels than the thing you select "
        "from. Rows and columns may be mixed up, or one of the two has been filtered already."
    ),
    r"ValueError: (Can only compare identical|operands could not|shapes .* not al|matrices are)": (
        "The two sides have different lengths or labels. Cut both down to the same labels first."
    ),
    r"TypeError: .*'(method|builtin_function_or_method)'|AttributeError: 'function' object": (
        "A method is named but not called: it needs its brackets, as in `.sum()`."
    ),
    r"TypeError: .* object is not callable": (
        "Round brackets follow something that is not a function. `.size`, `.index` and `.shape` "
        "take none, `.loc` takes square ones, and a variable named `sum` hides the function."
    ),
    r"TypeError: .*(sequence by non-int|operand.*'list'|concatenate list)|: 'list' object has no": (
        "That is a plain list, which does not do arithmetic entry by entry. "
        "Loop over it, or turn it into an array with `np.array`."
    ),
    r"TypeError: .*'NoneType'|AttributeError: 'NoneType'": (
        "Something here is None. `get` gives None for a missing label, and so do `.sort()` and a "
        "helper with no `return`."
    ),
    r"TypeError: .*positional argument": (
        "A function was called with the wrong number of arguments. If it is your answer, "
        "keep the parameters that the exercise gave it."
    ),
    r"TypeError: .*(dtype 'str'|string dtype|convert string)": (
        "You are doing arithmetic on a column of names. Pick out the numeric column first."
    ),
    r"ValueError: could not convert string|TypeError: string indices|: 'str' object has no": (
        "You use a name where its ratings are wanted. `matrix.loc[name]` is that person's row."
    ),
    r"TypeError: .*(rand_|ror_|bitwise_)": (
        "`&` and `|` are worked out before comparisons. Put brackets round each comparison."
    ),
    r"RecursionError": "Your function calls itself without end.",
    r"SystemExit": "Your function tries to end Python. Use `return` to leave a function.",
    r"EOFError": "Everything that the function needs arrives in its parameters.",
}


def advice(raised: str, message: str) -> str:
    """A sentence or two on the usual cause of this exception, or nothing."""
    text = f"{raised}: {message}"
    return next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, text)), "")

"""`ReadOptions`: the arguments that settle what a file leaves open, and their checks."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypedDict, get_args

from cflesson.display import escape_controls
from cflesson.io.errors import Option, ReadError, advice

PathLike = str | os.PathLike[str]
Layout = Literal["long", "wide", "transposed"]
Repeats = Literal["first", "last", "mean", "sum", "separate"]
ListOption = Literal["ignore", "keep", "blank"]
LONG_TABLE_ADVICE = advice(
    " If each line is one rating, say which column is which with {}, {} and {}.",
    *(Option(f"{role}_column") for role in ("user", "item", "rating")),
)


class ReadOptions(TypedDict, total=False):
    """The keyword options of `read_ratings`, which describes each."""

    layout: Layout
    user_column: str | int
    item_column: str | int
    rating_column: str | int
    header: int
    ignore: Sequence[str]
    keep: Sequence[str | float]
    blank: Sequence[str | float]
    repeats: Repeats
    lookalikes: Literal["merge", "keep"]
    sheet: str
    sep: str
    decimal: str
    date_format: str
    encoding: str


def check_options(options: ReadOptions) -> None:
    """Refuse a misspelt option, which would otherwise do nothing."""
    if unknown := [name for name in options if name not in ReadOptions.__annotations__]:
        raise TypeError(
            f"There is no option {unknown[0]!r}. "
            f"The options are: {', '.join(ReadOptions.__annotations__)}."
        )
    check_choice("layout", options.get("layout", "long"), get_args(Layout))
    check_choice("repeats", options.get("repeats", "last"), get_args(Repeats))
    check_choice("lookalikes", options.get("lookalikes", "keep"), ("merge", "keep"))
    check_choice("decimal", options.get("decimal", "."), (".", ","))


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ReadError(
            Option(name, str(value)), f" is not one of {', '.join(map(repr, choices))}."
        )


def option_list(options: ReadOptions, name: ListOption) -> list[str]:
    """An option's values as a list of texts: `blank=0` means the same as `blank=["0"]`."""
    given = options.get(name, ())
    return list(
        map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given])
    )


def extended_option(options: ReadOptions, name: ListOption, more: Iterable[str]) -> Option:
    """The option with `more` after what it has, so that following advice undoes no earlier one."""
    return Option(name, list(dict.fromkeys([*option_list(options, name), *more])))


def folded(label: str) -> str:
    """`label` as it is compared with a name in an option, which may be copied from a message."""
    return escape_controls(tidy(label)).casefold()


def folded_names(options: ReadOptions, name: ListOption) -> set[str]:
    return set(map(folded, option_list(options, name)))


def to_ignore(options: ReadOptions, present: Iterable[str], key: Callable[[str], str]) -> set[str]:
    """The `key` of each name to leave out, all of which must be among those `present`."""
    wanted = {key(tidy(name)): name for name in option_list(options, "ignore")}
    known = set(map(key, present)) if wanted else set()
    if missing := [name for spelt, name in wanted.items() if spelt not in known]:
        parts = re.split(r"\s*[,;]\s*", missing[0])
        raise ReadError(
            f"There is nothing called {missing[0]!r} to ignore. ",
            *advice(
                "Spell each name as the file does, and give several one by one, as in {}.",
                Option("ignore", parts if parts[1:] else ["Age", "Total"]),
            ),
        )
    return set(wanted)


def refuse_options(options: ReadOptions, idle: Iterable[str], kind: str) -> None:
    """Refuse the options that would do nothing to a file of this `kind`."""
    if given := [name for name in idle if name in options]:
        raise ReadError(f"It is read as {kind}, to which ", Option(given[0]), " does not apply.")


def tidy(text: str) -> str:
    """`text` without the differences that nobody can see: stray spaces, two ways to write é."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split())

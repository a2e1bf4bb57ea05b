"""The arguments that settle what a file leaves open."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypedDict, get_args

from cflesson.display import escape_controls
from cflesson.io.errors import Option, ReadError, advice
from cflesson.io.grid import tidy

PathLike = str | os.PathLike[str]
Layout = Literal["long", "wide", "transposed"]
Repeats = Literal["first", "last", "mean", "sum", "separate"]
Listing = Literal["ignore", "keep", "blank"]
IF_LONG = advice(
    " If each line is one rating, say which column is which with {}, {} and {}.",
    *(Option(f"{role}_column") for role in ("user", "item", "rating")),
)


class Options(TypedDict, total=False):
    """Described in `read_ratings`."""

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


def check(options: Options) -> None:
    """Refuse a misspelt option, which would otherwise do nothing."""
    if unknown := [name for name in options if name not in Options.__annotations__]:
        raise TypeError(
            f"There is no option {unknown[0]!r}. "
            f"The options are: {', '.join(Options.__annotations__)}."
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


def listed(options: Options, name: Listing) -> list[str]:
    """`ignore="Age"` means the same as `ignore=["Age"]`, and `blank=0` as `blank=["0"]`."""
    given = options.get(name, ())
    return list(
        map(str, given if isinstance(given, Iterable) and not isinstance(given, str) else [given])
    )


def adding(options: Options, name: Listing, more: Iterable[str]) -> Option:
    """The option with `more` after what it has, so that following advice undoes no earlier one."""
    return Option(name, list(dict.fromkeys([*listed(options, name), *more])))


def folded(label: str) -> str:
    """`label` as it is compared with a name in an option, which may be copied from a message."""
    return escape_controls(tidy(label)).casefold()


def named_in(options: Options, name: Listing) -> set[str]:
    return set(map(folded, listed(options, name)))


def to_ignore(options: Options, present: Iterable[str], key: Callable[[str], str]) -> set[str]:
    """The `key` of each name to leave out, all of which must be among those `present`."""
    wanted = {key(tidy(name)): name for name in listed(options, "ignore")}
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


def refuse(options: Options, idle: Iterable[str], kind: str) -> None:
    """Refuse the options that would do nothing to a file of this `kind`."""
    if given := [name for name in idle if name in options]:
        raise ReadError(f"It is read as {kind}, to which ", Option(given[0]), " does not apply.")

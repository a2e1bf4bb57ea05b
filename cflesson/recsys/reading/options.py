"""The arguments that settle what a file leaves open, and the error that asks for one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypedDict

from cflesson.recsys.options import one_of
from cflesson.recsys.reading.grid import tidy

PathLike = str | os.PathLike[str]
Layout = Literal["long", "wide", "transposed"]


class Options(TypedDict, total=False):
    """Described in `read_ratings`."""

    layout: Layout
    user_column: str | int
    item_column: str | int
    rating_column: str | int
    header: int
    ignore: Sequence[str]
    keep: Sequence[str]
    blank: Sequence[str]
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
    one_of("layout", options.get("layout", "long"), ("long", "wide", "transposed"))
    one_of("lookalikes", options.get("lookalikes", "keep"), ("merge", "keep"))
    one_of("decimal", options.get("decimal", "."), (".", ","))


def listed(given: Sequence[object] | str) -> list[str]:
    """`ignore="Age"` means the same as `ignore=["Age"]`, and `blank=0` as `blank=["0"]`."""
    return list(map(str, [given] if isinstance(given, str | int | float) else given))


def to_ignore(options: Options, present: Iterable[str], key: Callable[[str], str]) -> set[str]:
    """The `key` of each name to leave out, all of which must be among those `present`."""
    wanted = {key(tidy(name)): name for name in listed(options.get("ignore", ()))}
    known = set(map(key, present)) if wanted else set()
    if missing := [name for spelt, name in wanted.items() if spelt not in known]:
        parts = re.split(r"\s*[,;]\s*", missing[0])
        raise ValueError(
            f"There is nothing called {missing[0]!r} to ignore. Spell each name as the file does, "
            f"and give several one by one, as in ignore={parts if parts[1:] else ['Age', 'Total']}."
        )
    return set(wanted)


def refuse(options: Options, idle: Iterable[str], kind: str) -> None:
    """Refuse the options that would do nothing to a file of this `kind`."""
    if given := [name for name in idle if name in options]:
        raise ValueError(f"It is read as {kind}, to which {given[0]}= does not apply.")


@contextmanager
def naming(path: PathLike) -> Iterator[None]:
    """Put the file's name before the message, and leave this package's stack out of it."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from None

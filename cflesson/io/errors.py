"""`ReadError`, whose message names the options that settle it, for each interface to spell."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cflesson.display import escape_controls


@dataclass(frozen=True)
class Option:
    """An option that a message names, with the value to give it if that is known.

    Where the value is only an example, or is missing, `choices` may list the likely ones.
    """

    name: str
    value: str | int | list[str] | None = None
    choices: Sequence[str | int] = ()

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return f"{self.name}={json.dumps(self.value, ensure_ascii=False)}"
        return f"{self.name}={'' if self.value is None else self.value}"


class ReadError(ValueError):
    """Raised for a file that cannot be read as it is. Its arguments are texts and `Option`s."""

    def __str__(self) -> str:
        return self.message(str)

    def message(self, spell: Callable[[Option], str]) -> str:
        """The message, safe to print, with each option written by `spell`."""
        parts = (spell(part) if isinstance(part, Option) else part for part in self.args)
        return escape_controls("".join(parts))

    @property
    def remedies(self) -> list[list[Option]]:
        """The options that it names. Two values joined by "and" work only together."""
        found: list[list[Option]] = []
        for before, part in zip(("", *self.args), self.args, strict=False):
            if isinstance(part, Option):
                if before == " and " and part.value is not None:
                    found[-1].append(part)
                else:
                    found.append([part])
        return found


Advice = tuple[str | Option, ...]


def advice(template: str, *options: Option) -> Advice:
    """`template` with an option in place of each `{}`. Text from a file must not be in it."""
    first, *rest = template.split("{}")
    return first, *(part for pair in zip(options, rest, strict=True) for part in pair)


@contextmanager
def errors_naming(path: object) -> Iterator[None]:
    """Put the file's name before the message, and leave this package's stack out of it."""
    try:
        yield
    except ValueError as error:
        parts = error.args if isinstance(error, ReadError) else [str(error)]
        raise ReadError(f"{Path(str(path)).name}: ", *parts) from None


@contextmanager
def one_line_in_notebook() -> Iterator[None]:
    """Have IPython show a bad file or argument as its message alone, with no traceback."""
    try:
        yield
    except (ValueError, OSError, TypeError) as error:
        vars(error)["_render_traceback_"] = partial(list, [escape_controls(str(error))])
        raise

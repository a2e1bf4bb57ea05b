"""Stand-ins for `print`'s stream, `input` and `exit` while an answer runs."""

import builtins
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from cflesson.checking.protocol import MAX_TEXT_LENGTH


class CappedOutput(io.StringIO):
    """A text stream that keeps the start of what is printed, and drops the rest."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT_LENGTH - self.tell())])
        return len(text)


def refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to ask while an answer is being checked")


@contextmanager
def non_interactive(namespace: dict[str, Any]) -> Iterator[None]:
    """Keep `input()` from waiting, and IPython's `exit()` from ending the kernel."""
    exits = {name: namespace[name] for name in ("exit", "quit") if callable(namespace.get(name))}
    ask = builtins.input
    namespace.update(dict.fromkeys(exits, sys.exit))
    builtins.input = refuse_input
    try:
        yield
    finally:
        builtins.input = ask
        namespace.update(exits)

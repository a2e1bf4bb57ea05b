"""Pieces of the explorers' sentences that change with the numbers."""

from collections.abc import Sequence


def join_names(names: Sequence[object]) -> str:
    """The names as in "Alice, Brenda and Dana"."""
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def tie_note(count: int) -> str:
    """What to add to the mention of a winner who shares first place among `count`."""
    return f" (one of {count} that tie)" if count > 1 else ""


def truncate(label: object, most: int) -> str:
    """`label`, cut to `most` characters."""
    text = str(label)
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"

"""Pieces of the explorers' sentences that change with the numbers."""

from collections.abc import Sequence

from cflesson.display import number


def signed(value: float, places: int = 3) -> str:
    """A number with its sign, unless it is shown as 0."""
    return number(value, places, signed=number(value, places) != "0")


def listed(names: Sequence[object]) -> str:
    """The names as in "Alice, Brenda and Dana"."""
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def tie(count: int) -> str:
    """What to add to the mention of a winner who shares first place among `count`."""
    return f" (one of {count} that tie)" if count > 1 else ""

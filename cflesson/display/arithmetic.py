"""Arithmetic formatted as text, term by term, for worked solutions and explorers."""

from collections.abc import Iterable

from cflesson.display.rendering import number


def term(value: float) -> str:
    """A number, in brackets if it is negative."""
    text = number(value)
    return f"({text})" if text.startswith("−") else text


def total(values: Iterable[float]) -> str:
    return " + ".join(map(term, values))


def mean(values: Iterable[float]) -> str:
    listed = list(values)
    return f"({total(listed)}) / {len(listed)}"


def products(left: Iterable[float], right: Iterable[float]) -> str:
    return " + ".join(f"{term(a)} × {term(b)}" for a, b in zip(left, right, strict=True))


def squares(values: Iterable[float]) -> str:
    return " + ".join(f"{term(value)}²" for value in values)


def cosine(left: Iterable[float], right: Iterable[float], *whole: Iterable[float]) -> str:
    """The products of `left` and `right`, over the lengths of the `whole` rows."""
    lengths = " × ".join(f"√({squares(row)})" for row in whole)
    return f"({products(left, right)}) / ({lengths})"

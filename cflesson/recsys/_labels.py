"""User and item labels, and their positions in arrays.

Positions follow the sorted labels. So nothing depends on the order of the rows, and a tie that
goes to the lower position goes by label.
"""

import difflib
import re
from collections.abc import Hashable, Iterable
from functools import cached_property

import numpy as np
import pandas as pd

from cflesson.recsys.arrays import Ints

UNKNOWN = -1


class Labels:
    """The users, or the items, that a model knows."""

    def __init__(self, kind: str, index: pd.Index) -> None:
        self.kind = kind
        self.index = index

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, position: int) -> Hashable:
        return self._labels[position]

    def find(self, labels: Iterable[Hashable]) -> Ints:
        """The position of each label, or `UNKNOWN`."""
        if isinstance(labels, pd.Series):
            if labels.dtype == self.index.dtype and labels.dtype.kind in "iu":
                return self.index.get_indexer(pd.Index(labels)).astype(np.int64, copy=False)
            codes, distinct = labels.factorize(use_na_sentinel=False)
            return self.find(distinct.tolist()).take(codes)
        return np.array([self._position(label) for label in labels], dtype=np.int64)

    def require(self, labels: pd.Series) -> Ints:
        """The position of each label, all of which must be known."""
        positions = self.find(labels)
        if len(unknown := labels[positions == UNKNOWN]):
            label = unknown.iloc[0]
            raise ValueError(f"The ratings have no {self.kind} {quoted(label)}.{self.hint(label)}")
        return positions

    def hint(self, label: Hashable) -> str:
        """ " Did you mean …?", if `label` looks like a slip for a known name; otherwise nothing."""
        if not isinstance(label, str) or label in self._positions:
            return ""
        names = [name for name in self._labels if isinstance(name, str) and not name.isdigit()]
        # Words in any order and case come first, so "the matrix" finds "Matrix, The (1999)".
        words = _words(label)
        close = sorted((name for name in names if words and words <= _words(name)), key=len)
        close = close[:3] or difflib.get_close_matches(label, names, n=3)
        return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""

    def _position(self, label: Hashable) -> int:
        position = self._positions.get(label, UNKNOWN)
        if position == UNKNOWN and (twin := self._by_spelling.get(_spelling(label))) is not None:
            raise TypeError(
                f"There is no {self.kind} {quoted(label)} ({type(label).__name__}), but there is "
                f"{twin!r} ({type(twin).__name__}). Give ids the type they have in the ratings."
            )
        return position

    @cached_property
    def _labels(self) -> list[Hashable]:
        return self.index.tolist()

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {label: position for position, label in enumerate(self._labels)}

    @cached_property
    def _by_spelling(self) -> dict[str, Hashable]:
        return {_spelling(label): label for label in self._labels}


def encode(column: pd.Series) -> tuple[pd.Index, Ints]:
    """The distinct labels of `column` in order, and each row's position among them."""
    if isinstance(column.dtype, pd.CategoricalDtype):  # which would sort by category, not by label
        column = pd.Series(column.to_numpy(), column.index, name=column.name)
    positions, distinct = column.factorize(sort=True)
    labels = pd.Index(distinct, tupleize_cols=False)
    if (blank := positions < 0).any():
        raise ValueError(f"The rating in row {column.index[blank][0]} has no {column.name}.")
    if labels.dtype == object:
        refuse_twins(f"The {column.name} column", labels)
    return labels, positions.astype(np.int64, copy=False)


def quoted(label: object) -> str:
    """`label` as it would be typed: 7 or '7', never np.int64(7)."""
    return repr(label.item() if isinstance(label, np.generic) else label)


def refuse_twins(holder: str, labels: Iterable[Hashable]) -> None:
    """Refuse `labels` if they hold one id under two types, such as 7 and "7"."""
    seen: dict[str, Hashable] = {}
    for label in labels:
        if (twin := seen.setdefault(_spelling(label), label)) is not label and twin != label:
            raise ValueError(
                f"{holder} holds both {quoted(twin)} and {quoted(label)}. "
                "Give its ids one type, for example with .astype(str)."
            )


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold()))


def _spelling(label: Hashable) -> str:
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)

"""A file as a grid of text, each row knowing its line, before anything is made of the cells."""

import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cflesson.recsys.arrays import Ints

Texts = NDArray[np.object_]
HEAD = 100  # The table must start within this many rows that are not empty.


@dataclass(frozen=True)
class Grid:
    """`lines` and `columns` count from 1, as an editor or a spreadsheet shows them."""

    cells: Texts
    lines: Ints
    columns: Ints
    separator: str = ""

    @classmethod
    def of(cls, cells: Texts, lines: Ints, separator: str = "") -> Self:
        """The grid of `cells` without its empty rows and columns."""
        filled = cells != ""
        rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
        if (len(rows), len(columns)) != cells.shape:
            cells = cells[np.ix_(rows, columns)]
        return cls(cells, lines[rows], columns + 1, separator)

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, tidied."""
        return [[cell and tidy(cell) for cell in row] for row in self.cells[:HEAD]]

    def below(self, row: int) -> Self:
        """What comes after `row`."""
        return replace(self, cells=self.cells[row + 1 :], lines=self.lines[row + 1 :])


def tidy(text: str) -> str:
    """`text` without the differences that nobody can see: stray spaces, two ways to write é."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\ufeff", "").split())


def check_cells(rows: int, columns: int, most: int) -> None:
    if rows * columns > most:
        raise ValueError(
            f"It has {rows:,} rows of {columns:,} columns, which is past the limit of {most:,} "
            "cells. Take a part of it, or save it as CSV with a row for each rating."
        )

"""A1 addresses, spelled for a whole block at once.

Addresses are numpy arrays of strings, so a formula broadcasts over its block as the numbers do.
"""

import operator
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from string import ascii_uppercase
from typing import Any

import numpy as np

from sheetw2v.base.arrays import Array

LAST_COLUMN = 16_384
LAST_ROW = 1_048_576
_ROW_STRIDE = 1 << 15


@cache
def column_letters() -> Array:
    """Indexed by column number, counted from 1."""
    two = [first + second for first in ascii_uppercase for second in ascii_uppercase]
    three = [first + rest for first in ascii_uppercase for rest in two]
    return np.array(["", *ascii_uppercase, *two, *three][: LAST_COLUMN + 1], dtype=object)


def address(row: int, column: int) -> str:
    return f"{column_letters()[column]}{row}"


def cell_number(row: Any, column: Any) -> Any:
    """One number for a cell, or for each of an array of them, that sorts in reading order."""
    return row * _ROW_STRIDE + column


def cell_position(number: Any) -> tuple[Any, Any]:
    """The row and column of a `cell_number`."""
    return number // _ROW_STRIDE, number % _ROW_STRIDE


def fill(template: str, *parts: Any) -> Any:
    """Fill each {} with a string or an array of strings."""
    opening, *rest = template.split("{}")
    pieces = [part + after if after else part for part, after in zip(parts, rest, strict=True)]
    return reduce(operator.add, pieces, opening) if opening else reduce(operator.add, pieces)


@dataclass(frozen=True)
class Place:
    """Where an operand lies, as seen from the sheet of the formula that uses it."""

    rows: range
    columns: Array
    values: Array
    sheet: str = ""
    turned: bool = False  # drawn transposed; the properties speak of it as it is drawn

    @property
    def _prefix(self) -> str:
        return f"'{self.sheet}'!" if self.sheet else ""

    @cached_property
    def _letters(self) -> Array:
        letters: Array = column_letters()[self.columns][None, :]
        return letters

    @cached_property
    def _numbers(self) -> Array:
        return np.array([str(row) for row in self.rows], dtype=object)[:, None]

    @property
    def each(self) -> Any:
        """The matching cell."""
        return (self._prefix + self._letters) + self._numbers

    @property
    def down(self) -> Any:
        """The cell of a column vector that matches the formula's row."""
        return (self._prefix + "$" + self._letters) + self._numbers

    @property
    def across(self) -> Any:
        """The cell of a column vector that matches the formula's column."""
        return ((self._prefix + "$" + self._letters + "$") + self._numbers).T

    @property
    def heading(self) -> Any:
        """The cell of a row vector that matches the formula's column."""
        return self._prefix + self._letters + f"${self.rows[0]}"

    @property
    def only(self) -> str:
        """The cell of a single number."""
        return f"{self._prefix}${column_letters()[self.columns[0]]}${self.rows[0]}"

    @property
    def whole(self) -> str:
        """A range even for one cell, as ironcalc's SUMIF takes nothing else."""
        return f"{self.only}:${column_letters()[self.columns[-1]]}${self.rows[-1]}"

    @property
    def each_row(self) -> Any:
        first, last = column_letters()[self.columns[[0, -1]]]
        return self._prefix + first + self._numbers + f":{last}" + self._numbers

    @property
    def each_column(self) -> Any:
        """A range per column, stood on end to fill a column vector."""
        return (self._prefix + self._letters + f"{self.rows[0]}:" + self._letters + str(self.rows[-1])).T

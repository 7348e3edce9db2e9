"""The cells of one sheet. They are kept sparse: a large walkthrough is over 99% empty."""

import re
import unicodedata
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from sheetw2v.base.addresses import address, cell_number, cell_position
from sheetw2v.base.arrays import Array

NO_VALUE = "=?"  # stands for a formula that was saved without its result
_NUMBER = re.compile(r"[-+]?(?=[.,]?\d)\d{0,30}(?:[.,](\d*))?(?:[eE]([-+]?\d{1,2}))?", re.ASCII)
_TYPED_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "\u200b": None, "\u200e": None})
_ERROR = re.compile(r"#(N/A|NV|[^\W\d_]+(/0)?[!?])|Err:\d+|#{3,}")
_PAST_EVERY_CELL = 1 << 62


class Cell(NamedTuple):
    """Cells sort in reading order."""

    row: int
    column: int

    @property
    def address(self) -> str:
        return address(self.row, self.column)

    def down(self, rows: int = 1) -> "Cell":
        return Cell(self.row + rows, self.column)


@lru_cache(maxsize=1 << 16)
def normal(text: str) -> str:
    """A caption as it is compared: letter case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


@lru_cache(maxsize=1 << 16)
def _written_number(text: str) -> tuple[float, int] | None:
    """The number that a text spells, and how many decimals it has."""
    plain = (text if text.isascii() else normal(text.translate(_TYPED_SIGNS))).strip().removeprefix("'")
    if plain.startswith("(") and plain.endswith(")"):
        plain = f"-{plain[1:-1]}"
    if match := _NUMBER.fullmatch(plain):
        return float(plain.replace(",", ".")), max(0, len(match[1] or "") - int(match[2] or 0))
    return None


class Table:
    """Text that spells a number counts as both."""

    def __init__(self, name: str, numbers: dict[int, float], texts: dict[int, str]) -> None:
        """Both mappings are by `cell_number`."""
        self.name, self._texts, self._numbers = name, texts, numbers
        decimals = {}
        for key, text in texts.items():
            if written := _written_number(text):
                numbers[key], decimals[key] = written
        # The last entry saves each search a bounds check.
        keys = np.fromiter([*numbers, _PAST_EVERY_CELL], dtype=np.int64)
        order = np.argsort(keys, kind="stable")
        self._keys = keys[order]
        self._values = np.fromiter([*numbers.values(), np.nan], dtype=float)[order]
        self._values[np.isinf(self._values)] = np.nan
        self._decimals = np.full(len(keys), -1)
        self._decimals[np.searchsorted(self._keys, list(decimals))] = list(decimals.values())
        only_text = np.fromiter(texts.keys() - decimals.keys(), dtype=np.int64)
        self._filled = np.sort(np.concatenate((self._keys[:-1], only_text)))

    def text(self, cell: Cell) -> str:
        key = cell_number(*cell)
        if key in self._texts:
            return self._texts[key].strip()
        return f"{self._numbers[key]:.15g}" if key in self._numbers else ""

    def texts(self, rows: Array | int, columns: Array | int) -> list[str]:
        """Along a row or down a column."""
        keys = np.ravel(cell_number(rows, columns)).tolist()
        texts = map(self._texts.get, keys)
        return [
            self.text(Cell(*cell_position(key))) if text is None else text.strip()
            for key, text in zip(keys, texts, strict=True)
        ]

    def number(self, cell: Cell) -> float | None:
        return self._numbers.get(cell_number(*cell))

    def block(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """The numbers there, or NaN; and the decimals written, or -1 where a number was not text."""
        keys = cell_number(rows[:, None], columns)
        slots = np.searchsorted(self._keys, keys)
        slots[self._keys[slots] != keys] = -1
        return self._values[slots], self._decimals[slots]

    @cached_property
    def number_cells(self) -> tuple[Array, Array]:
        """The row and the column of every number, in reading order."""
        return cell_position(self._keys[:-1])

    @property
    def numbers(self) -> tuple[Array, Array]:
        """As `block` gives them, for each of `number_cells`."""
        return self._values[:-1], self._decimals[:-1]

    @cached_property
    def last_row(self) -> int:
        return int(cell_position(self._filled[-1])[0]) if len(self._filled) else 0

    def filled(self, first_row: int = 1, last_row: int | None = None) -> list[Cell]:
        """The cells that hold anything, in reading order."""
        last_row = self.last_row if last_row is None else last_row
        start, end = np.searchsorted(self._filled, (cell_number(first_row, 0), cell_number(last_row + 1, 0)))
        rows, columns = cell_position(self._filled[start:end])
        return list(map(Cell, rows.tolist(), columns.tolist()))

    def rest_of_row(self, cell: Cell) -> list[Cell]:
        """The filled cells to the right of this one."""
        return [other for other in self.filled(cell.row, cell.row) if other > cell]

    def filled_in_rows(self, rows: Array) -> Array:
        """How many cells of each row hold anything."""
        return self._count_in_rows(self._filled, rows)

    def numbers_in_rows(self, rows: Array) -> Array:
        return self._count_in_rows(self._keys, rows)

    @staticmethod
    def _count_in_rows(keys: Array, rows: Array) -> Array:
        counts: Array = np.searchsorted(keys, cell_number(rows + 1, 0)) - np.searchsorted(keys, cell_number(rows, 0))
        return counts

    def numbers_in_column(self, column: int) -> int:
        return int(self._column_counts[column]) if column < len(self._column_counts) else 0

    @cached_property
    def _column_counts(self) -> Array:
        return np.bincount(self.number_cells[1])

    def text_rows(self) -> dict[int, dict[int, str]]:
        """Every filled cell as text, by row and then by column."""
        rows: dict[int, dict[int, str]] = defaultdict(dict)
        for cell in self.filled():
            if text := self.text(cell):
                rows[cell.row][cell.column] = text
        return dict(rows)

    @cached_property
    def _keys_by_text(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for key, text in self._texts.items():
            if key not in self._numbers:
                index[normal(text)].append(key)
        return index

    def find(self, caption: str) -> list[Cell]:
        """The cells with this text, in its normal form, in reading order."""
        return sorted(Cell(*cell_position(key)) for key in self._keys_by_text.get(normal(caption), ()))

    def matching(self, pattern: str) -> dict[Cell, re.Match[str]]:
        """The cells whose whole normal text matches, in reading order."""
        fullmatch = re.compile(pattern).fullmatch
        matches = ((fullmatch(text), keys) for text, keys in self._keys_by_text.items())
        found = {Cell(*cell_position(key)): match for match, keys in matches if match for key in keys}
        return {cell: found[cell] for cell in sorted(found)}

    def fault(self, cell: Cell, errors_too: bool) -> str:
        """Why a cell that should hold a number cannot be read, with the remedy; "" if it is merely blank or text."""
        text = self.text(cell)
        if text.startswith("="):
            return "is a formula with no stored value; open the file in a spreadsheet program and save it again"
        if errors_too and _ERROR.fullmatch(text):
            return f"holds the error {text}; mend that cell and save again"
        return ""

"""The cells of one sheet. They are kept sparse: a large walkthrough is over 99% empty."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from sheetw2v.addresses import ROW_STRIDE, address
from sheetw2v.arrays import Array

NO_VALUE = "=?"  # stands for a formula that was saved without its result
_NUMBER = re.compile(r"[-+]?(?=[.,]?\d)\d{0,30}(?:[.,](\d*))?(?:[eE]([-+]?\d{1,2}))?", re.ASCII)
_TYPED_SIGNS = str.maketrans({"−": "-", "–": "-", "‐": "-", "\u200b": None, "\u200e": None})
_ERROR = re.compile(r"#(N/A|NV|[^\W\d_]+(/0)?[!?])|Err:\d+|#{3,}")


def normal(text: str) -> str:
    """A caption as it is compared: letter case and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def cell_address(key: int) -> str:
    return address(*divmod(key, ROW_STRIDE))


class Table:
    """Cells are found by key, row * ROW_STRIDE + column. Text that spells a number counts as both."""

    def __init__(self, name: str, numbers: dict[int, float], texts: dict[int, str]) -> None:
        self.name, self.texts = name, texts
        written = {}
        for key, text in texts.items():
            plain = (text if text.isascii() else normal(text.translate(_TYPED_SIGNS))).strip().removeprefix("'")
            if plain.startswith("(") and plain.endswith(")"):
                plain = f"-{plain[1:-1]}"
            if match := _NUMBER.fullmatch(plain):
                numbers[key] = float(plain.replace(",", "."))
                written[key] = max(0, len(match[1] or "") - int(match[2] or 0))
        self.numbers = numbers
        # A last entry past every cell saves each search a bounds check.
        keys = np.fromiter([*numbers, 1 << 62], dtype=np.int64)
        order = np.argsort(keys, kind="stable")
        self._keys = keys[order]
        self._values = np.fromiter([*numbers.values(), np.nan], dtype=float)[order]
        self._values[np.isinf(self._values)] = np.nan
        self._decimals = np.full(len(keys), -1)
        self._decimals[np.searchsorted(self._keys, list(written))] = list(written.values())

    def block(self, rows: Array, columns: Array) -> tuple[Array, Array]:
        """The numbers there, or NaN; and the decimals written, or -1 where a number was not text."""
        keys = np.add.outer(rows * ROW_STRIDE, columns)
        slots = np.searchsorted(self._keys, keys)
        slots[self._keys[slots] != keys] = -1
        return self._values[slots], self._decimals[slots]

    @cached_property
    def number_cells(self) -> tuple[Array, Array]:
        rows, columns = np.divmod(self._keys[:-1], ROW_STRIDE)
        return rows, columns

    @cached_property
    def captions(self) -> list[tuple[int, str]]:
        """Every text in reading order, in its normal form."""
        return sorted((key, normal(text)) for key, text in self.texts.items() if key not in self.numbers)

    def find(self, caption: str) -> list[int]:
        wanted = normal(caption)
        return [key for key, text in self.captions if text == wanted]

    def search(self, pattern: str) -> tuple[int, re.Match[str]] | None:
        """The first text whose normal form matches."""
        matches = re.compile(pattern).match
        return next(((key, match) for key, text in self.captions if (match := matches(text))), None)

    def text(self, key: int) -> str:
        return (
            self.texts[key].strip() if key in self.texts else f"{self.numbers[key]:.15g}" if key in self.numbers else ""
        )

    @cached_property
    def filled(self) -> list[int]:
        return sorted(self.texts.keys() | self.numbers.keys())

    @property
    def last_row(self) -> int:
        return self.filled[-1] // ROW_STRIDE

    def rest_of_row(self, key: int) -> Iterator[int]:
        """The filled cells to the right of this one."""
        end = (key // ROW_STRIDE + 1) * ROW_STRIDE
        return iter(self.filled[bisect_left(self.filled, key + 1) : bisect_left(self.filled, end)])

    def fault(self, key: int, errors_too: bool) -> str:
        """Why a cell that should hold a number cannot be read, with the remedy; "" if it is merely blank or text."""
        text = self.texts.get(key, "").strip()
        if text.startswith("="):
            return "is a formula with no stored value; open the file in a spreadsheet program and save it again"
        return f"holds the error {text}; mend that cell and save again" if errors_too and _ERROR.fullmatch(text) else ""

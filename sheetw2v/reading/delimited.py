"""Reads .csv and .tsv exports, with the addresses that their user sees."""

import csv
import io
import re
from itertools import pairwise

from sheetw2v.base.addresses import LAST_COLUMN, cell_number, column_letters
from sheetw2v.reading.table import Table

Rows = dict[int, dict[int, str]]
_FEWEST_LETTERS = 8


def delimited_table(text: str, delimiter: str, published: bool) -> Table:
    text = re.sub(r"\Asep=.\r?\n", "", text)  # a hint that Excel hides
    lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter or max("\t;,|", key=text.count))
    rows = {
        number: {column: cell for column, cell in enumerate(line[:LAST_COLUMN], 1) if cell and not cell.isspace()}
        for number, line in enumerate(lines, 1)
    }
    rows = {number: row for number, row in rows.items() if row}
    if published:
        rows = _as_displayed(rows)
    return Table(
        "", {}, {cell_number(number, column): cell for number, row in rows.items() for column, cell in row.items()}
    )


def _as_displayed(rows: Rows) -> Rows:
    """A published sheet's export carries its own column letters and row numbers."""
    columns = _lettered_columns(rows)
    gutter = min((min(row) for row in rows.values() if row[min(row)].strip().isdecimal()), default=0)
    numbered = [(int(row[gutter]), row) for row in rows.values() if re.fullmatch(r"\s*\d{1,7}\s*", row.get(gutter, ""))]
    numbers = [0, *(number for number, _ in numbered)]
    if len(numbered) > 0.7 * len(rows) and all(a < b for a, b in pairwise(numbers)):
        rows = {number: {column: cell for column, cell in row.items() if column != gutter} for number, row in numbered}
    if not columns:
        return rows
    last = max(columns)
    columns |= {last + extra: columns[last] + extra for extra in range(1, LAST_COLUMN - columns[last] + 1)}
    return {number: {columns[c]: cell for c, cell in row.items() if c in columns} for number, row in rows.items()}


def _lettered_columns(rows: Rows) -> dict[int, int]:
    letters = column_letters()[1:].tolist()
    for row in list(rows.values())[:20]:
        cells = [cell.strip().upper() for cell in row.values()]
        for first in (0, 1):  # from A, or from B where A is a margin
            if len(cells) >= _FEWEST_LETTERS and cells == letters[first : first + len(cells)]:
                return {column: number for number, column in enumerate(row, first + 1)}
    return {}

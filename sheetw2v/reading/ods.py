"""Reads .ods cells sparsely, for the reason given in xlsx.py."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, iterparse

from sheetw2v import limits
from sheetw2v.addresses import LAST_COLUMN, LAST_ROW, ROW_STRIDE
from sheetw2v.reading.table import NO_VALUE, Table

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)


def ods_tables(content: IO[bytes]) -> Iterator[Table]:
    numbers: dict[int, float] = {}
    texts: dict[int, str] = {}
    row_tag, table_tag, top, count = f"{_TABLE}table-row", f"{_TABLE}table", 1, 0
    for _, element in iterparse(content):
        if element.tag == row_tag:
            repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            for columns, value in _filled_cells(element):
                count += repeats * len(columns)
                if count > 2 * limits.WORKBOOK_CELLS or top + repeats > LAST_ROW + 1 or columns[-1] > LAST_COLUMN:
                    raise ValueError("more cells than a sheet holds")
                keys = [row * ROW_STRIDE + column for row in range(top, top + repeats) for column in columns]
                if isinstance(value, str):
                    texts.update(dict.fromkeys(keys, value))
                else:
                    numbers.update(dict.fromkeys(keys, value))
            top += repeats
            element.clear()
        elif element.tag == table_tag:
            yield Table(element.get(f"{_TABLE}name", ""), numbers, texts)
            numbers, texts, top = {}, {}, 1


def _filled_cells(row: Element) -> Iterator[tuple[range, float | str]]:
    left = 1
    for cell in row:
        columns = range(left, left + max(1, int(cell.get(f"{_TABLE}number-columns-repeated", 1))))
        left = columns.stop
        if number := cell.get(f"{_OFFICE}value"):
            yield columns, float(number)
        elif lines := cell.findall(f"{_TEXT}p"):
            for space in cell.iter(f"{_TEXT}s"):
                space.text = " "
            if text := "\n".join("".join(line.itertext()) for line in lines):
                yield columns, text
        elif cell.get(f"{_TABLE}formula") and not cell.get(f"{_OFFICE}value-type"):
            yield columns, NO_VALUE

"""The table of losses that a workbook stores beside its steps."""

from collections.abc import Iterable

from sheetw2v.reading import captions
from sheetw2v.reading.outline import Fact
from sheetw2v.reading.table import Cell, Table


def first_epoch_loss(tables: Iterable[Table]) -> Fact:
    for table in tables:
        for header in table.find(captions.EPOCH) if table.find(captions.LOSSES) else ():
            if table.number(header.down()) == 1:
                cell = Cell(header.row + 1, header.column + 1)
                return Fact(table.number(cell), cell)
    return Fact()

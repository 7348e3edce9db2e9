"""Sheets of a step in layouts that are not ours."""

import numpy as np
import openpyxl
from openpyxl.utils import get_column_letter


def scattered(path, blocks, seed=0, tabs=3, spacing=1, clutter=0):
    """Write (name, numbers) pairs in a shuffled order, on any tab and either way round.

    Gives a function from a name and a cell of its block to the address, which for a repeated name is the last one's.
    """
    rng, book = np.random.default_rng(seed), openpyxl.Workbook()
    sheets = [book.active, *(book.create_sheet(f"Tab {number}") for number in range(1, tabs))]
    free_row, places = dict.fromkeys(sheets, 2), {}
    noise = [("other", rng.uniform(-1, 1, (clutter // 10, 10)).round(3))] if clutter else []
    blocks = [*blocks, *noise]
    for number in rng.permutation(len(blocks)):
        _, block = blocks[number]
        block = np.array(block, dtype=float).reshape(len(np.atleast_1d(block)), -1)
        sheet, turned, left = sheets[rng.integers(tabs)], rng.random() < 0.5, int(rng.integers(2, 6))
        top = free_row[sheet] + 1
        sheet.cell(top - 1, left, "my numbers")
        for (row, column), value in np.ndenumerate(block.T if turned else block):
            sheet.cell(top + row, left + column * spacing, None if np.isnan(value) else value)
            sheet.cell(top + row, 1, row)
        free_row[sheet] = top + block.shape[int(turned)] + 1
        places[number] = sheet.title, top, left, turned
    book.save(path)
    last = {name: number for number, (name, _) in enumerate(blocks)}

    def address(name, row, column=0):
        title, top, left, turned = places[last[name]]
        row, column = (column, row) if turned else (row, column)
        tab = f"'{title}'" if " " in title else title
        return f"{tab}!{get_column_letter(left + column * spacing)}{top + row}"

    return address

"""A grid flattened into parallel arrays in reading order, which is all that a writer needs."""

from dataclasses import dataclass

import numpy as np

from sheetw2v.base.addresses import cell_number, cell_position
from sheetw2v.base.arrays import Array
from sheetw2v.grid.grid import Area, Grid

EDGES = {"left": 1, "right": 2, "top": 4, "bottom": 8}
_EDGE_SETS = 16


@dataclass(frozen=True)
class Cells:
    rows: Array
    columns: Array
    values: Array  # objects: a number, a string or None
    formulas: Array  # objects: "" for none
    looks: Array  # indexes into `palette`
    palette: list[tuple[str, int]]  # roles, and the sum of the EDGES that are framed
    merges: list[Area]


def flatten(grid: Grid) -> Cells:
    """A highlight that has a condition is left to the writer."""
    roles = {"": 0}

    def code(role: str) -> int:
        return roles.setdefault(role, len(roles))

    numbers = [np.array([cell_number(label.row, label.column) for label in grid.labels], dtype=int)]
    codes = [np.array([code(label.role) for label in grid.labels], dtype=int)]
    values = [np.array([label.text for label in grid.labels], dtype=object)]
    formulas = [np.full(len(grid.labels), "", dtype=object)]
    for block in grid.blocks:
        numbers.append(cell_number(np.arange(block.top, block.rows.stop)[:, None], block.columns).ravel())
        block_codes = np.full(block.values.shape, code(block.role))
        for highlight in block.highlights:
            if not highlight.condition:
                block_codes[highlight.cells] = code(f"{block.role} {highlight.role}")
        codes.append(block_codes.ravel())
        values.append(block.values.astype(object).ravel())
        written = block.formulas()
        formulas.append(np.full(block.values.size, "", dtype=object) if written is None else written.ravel())

    filled = np.concatenate(numbers)
    framed, edge_bits = _edges(grid.frames)
    every_cell, slots = _distinct(np.concatenate((filled, framed)))
    content = slots[: len(filled)]
    if np.bincount(content).max() > 1:
        row, column = cell_position(every_cell[np.bincount(content).argmax()])
        raise RuntimeError(f"the layout of {grid.name!r} puts two things in row {row}, column {column}")

    def spread(parts: list[Array], empty: object) -> Array:
        full = np.full(len(every_cell), empty, dtype=parts[0].dtype)
        full[content] = np.concatenate(parts)
        return full

    looks = spread(codes, 0) * _EDGE_SETS
    np.bitwise_or.at(looks, slots[len(filled) :], edge_bits)
    used = np.flatnonzero(np.bincount(looks))
    names = list(roles)
    rows, columns = cell_position(every_cell)
    return Cells(
        rows=rows,
        columns=columns,
        values=spread(values, None),
        formulas=spread(formulas, ""),
        looks=np.searchsorted(used, looks),
        palette=[(names[look // _EDGE_SETS], look % _EDGE_SETS) for look in used.tolist()],
        merges=[
            Area(label.row, label.column, label.row + label.depth - 1, label.column + label.span - 1)
            for label in grid.labels
            if label.span * label.depth > 1
        ],
    )


def _distinct(numbers: Array) -> tuple[Array, Array]:
    """As np.unique with its inverse, but with the sort that is quick on blocks already in order."""
    order = np.argsort(numbers, kind="stable")
    is_new = np.diff(numbers[order], prepend=-1) > 0
    slots = np.empty(len(numbers), dtype=int)
    slots[order] = is_new.cumsum() - 1
    return numbers[order][is_new], slots


def _edges(frames: list[Area]) -> tuple[Array, Array]:
    """The cells along the frames' sides, each with the bit of its side."""
    top, left, bottom, right = np.array(frames, dtype=int).reshape(-1, 4).T
    heights, widths = bottom - top + 1, right - left + 1
    first_rows, first_columns = top.repeat(heights), left.repeat(widths)
    rows, columns = first_rows + _count_up(heights), first_columns + _count_up(widths)
    sides = {
        "left": cell_number(rows, left.repeat(heights)),
        "right": cell_number(rows, right.repeat(heights)),
        "top": cell_number(top.repeat(widths), columns),
        "bottom": cell_number(bottom.repeat(widths), columns),
    }
    bits = [np.full(len(cells), EDGES[side]) for side, cells in sides.items()]
    return np.concatenate(list(sides.values())), np.concatenate(bits)


def _count_up(lengths: Array) -> Array:
    """From 0 up to each length in turn: [2, 3] gives [0, 1, 0, 1, 2]."""
    counted: Array = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    return counted

"""A grid flattened into parallel arrays in reading order, which is all that a writer needs."""

from dataclasses import dataclass

import numpy as np

from sheetw2v.addresses import ROW_STRIDE
from sheetw2v.arrays import Array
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
    roles = {"": 0}

    def code(role: str) -> int:
        return roles.setdefault(role, len(roles))

    keys = [np.array([label.row * ROW_STRIDE + label.column for label in grid.labels], dtype=int)]
    codes = [np.array([code(label.role) for label in grid.labels], dtype=int)]
    values = [np.array([label.text for label in grid.labels], dtype=object)]
    formulas = [np.full(len(grid.labels), "", dtype=object)]
    for block in grid.blocks:
        keys.append(np.add.outer(np.arange(block.top, block.rows.stop) * ROW_STRIDE, block.columns).ravel())
        block_codes = np.full(block.values.shape, code(block.role))
        for index, role in block.highlights:
            block_codes[index] = code(f"{block.role} {role}")
        codes.append(block_codes.ravel())
        values.append(block.values.astype(object).ravel())
        spelled = block.formulas()
        formulas.append(np.full(block.values.size, "", dtype=object) if spelled is None else spelled.ravel())

    content_keys = np.concatenate(keys)
    edge_keys, edge_bits = _edges(grid.frames)
    all_keys, slots = np.unique(np.concatenate((content_keys, edge_keys)), return_inverse=True)
    content = slots[: len(content_keys)]
    if np.bincount(content).max() > 1:
        raise RuntimeError(f"the layout of {grid.name!r} puts two things in one cell")

    def spread(parts: list[Array], empty: object) -> Array:
        full = np.full(len(all_keys), empty, dtype=parts[0].dtype)
        full[content] = np.concatenate(parts)
        return full

    looks = spread(codes, 0) * _EDGE_SETS
    np.bitwise_or.at(looks, slots[len(content_keys) :], edge_bits)
    used = np.flatnonzero(np.bincount(looks))
    names = list(roles)
    return Cells(
        rows=all_keys // ROW_STRIDE,
        columns=all_keys % ROW_STRIDE,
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


def _edges(frames: list[Area]) -> tuple[Array, Array]:
    sides = [np.empty(0, dtype=int)]
    for top, left, bottom, right in frames:
        rows, columns = np.arange(top, bottom + 1) * ROW_STRIDE, np.arange(left, right + 1)
        sides += [rows + left, rows + right, rows[0] + columns, rows[-1] + columns]
    bits = np.array([0, *list(EDGES.values()) * len(frames)])
    return np.concatenate(sides), bits.repeat([len(side) for side in sides])

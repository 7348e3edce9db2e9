"""A sheet as blocks, labels and frames. Rows and columns count from 1."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.addresses import Place
from sheetw2v.arrays import Array
from sheetw2v.engine.operations import Operation


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int


class Label(NamedTuple):
    row: int
    column: int
    text: str
    role: str = ""
    span: int = 1  # merged columns
    depth: int = 1  # merged rows


@dataclass(eq=False)
class Block:
    sheet: str
    top: int
    columns: Array  # need not be adjacent
    values: Array  # two-dimensional: numbers, or objects where there is text or None for an empty cell
    role: str = ""
    highlights: list[tuple[Any, str]] = field(default_factory=list)  # a numpy index, and the role added there
    stage: str = ""
    copy: int = 0  # 0 at a stage's home and counting up for its repeats; for one-hots, the window's number
    dimensions: int = 2  # of the stage's value: 0 for a number, 1 for a vector
    operation: Operation | None = None
    operands: tuple["Block", ...] = ()
    written_formulas: Array | None = None  # in place of the operation's; "" for none

    @property
    def key(self) -> tuple[str, int]:
        return self.stage, self.copy

    @property
    def rows(self) -> range:
        return range(self.top, self.top + len(self.values))

    @property
    def area(self) -> Area:
        return Area(self.top, int(self.columns[0]), self.rows[-1], int(self.columns[-1]))

    @property
    def runs(self) -> list[Array]:
        """The columns, in groups of adjacent ones."""
        return np.split(self.columns, np.flatnonzero(np.diff(self.columns) > 1) + 1)

    def head(self, rows: int) -> "Block":
        """The first rows, for use as an operand."""
        return replace(self, values=self.values[:rows])

    def seen_from(self, sheet: str) -> Place:
        return Place(self.rows, self.columns, self.values, "" if sheet == self.sheet else self.sheet)

    def formulas(self, sheet: str = "") -> Array | None:
        """Each cell's formula without its "=", as it would be written on `sheet` or on the block's own."""
        if self.written_formulas is not None or self.operation is None:
            return self.written_formulas
        spelled = self.operation.formula(*(operand.seen_from(sheet or self.sheet) for operand in self.operands))
        return np.broadcast_to(np.asarray(spelled, dtype=object), self.values.shape)


class Chart(NamedTuple):
    title: str
    x_title: str
    y_title: str
    area: Area
    points: Block  # two columns, x and y
    names: list[str] | None = None  # a name for each point; without them the points are joined by a line


@dataclass
class Grid:
    name: str
    blocks: list[Block] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    frames: list[Area] = field(default_factory=list)
    page_starts: list[int] = field(default_factory=list)  # rows above which a page may end
    colour_scales: list[Area] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)

    def label(self, row: int, column: int, text: str, role: str = "", span: int = 1, depth: int = 1) -> None:
        if text:
            self.labels.append(Label(row, column, text, role, span, depth))

    def put(self, top: int, left: int, values: Any, role: str = "") -> Block:
        """Add a block that is no stage. A flat list stands in one column, and its text stays text."""
        array = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
        array = array.reshape(len(array), -1)
        block = Block(self.name, top, np.arange(left, left + array.shape[1]), array, role)
        self.blocks.append(block)
        return block

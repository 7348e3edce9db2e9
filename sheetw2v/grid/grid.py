"""A sheet as blocks, labels and frames. Rows and columns count from 1."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.addresses import Place, address
from sheetw2v.base.arrays import Array
from sheetw2v.engine.operations import Operation
from sheetw2v.grid.scales import Scale


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    @property
    def reference(self) -> str:
        return f"{address(self.top, self.left)}:{address(self.bottom, self.right)}"


class Label(NamedTuple):
    row: int
    column: int
    text: str
    role: str = ""
    span: int = 1  # merged columns
    depth: int = 1  # merged rows


class Highlight(NamedTuple):
    """A role added to some cells of a block. A later one wins."""

    cells: Any  # a numpy index
    role: str
    condition: str = ""  # a formula for the block's first cell, by which the colour follows edits


@dataclass(eq=False)
class Block:
    sheet: str
    top: int
    columns: Array  # need not be adjacent
    values: Array  # as drawn: numbers, or objects where there is text or None for an empty cell
    role: str = ""
    highlights: list[Highlight] = field(default_factory=list)
    stage: str = ""
    is_repeat: bool = False  # the stage has its home elsewhere
    turned: bool = False  # drawn transposed
    operation: Operation | None = None
    operands: tuple["Block", ...] = ()
    written_formulas: Array | None = None  # in place of the operation's; "" for none

    @property
    def rows(self) -> range:
        return range(self.top, self.top + len(self.values))

    @property
    def area(self) -> Area:
        return Area(self.top, int(self.columns[0]), self.rows[-1], int(self.columns[-1]))

    @property
    def parts(self) -> list[Area]:
        """The area of each group of adjacent columns."""
        whole = self.area
        if whole.right - whole.left + 1 == len(self.columns):
            return [whole]
        runs = np.split(self.columns, np.flatnonzero(np.diff(self.columns) > 1) + 1)
        return [whole._replace(left=int(run[0]), right=int(run[-1])) for run in runs]

    @property
    def first_cell(self) -> str:
        return address(self.top, self.columns[0])

    @property
    def place(self) -> Place:
        """Where it lies for a formula on its own sheet."""
        return self.seen_from(self.sheet)

    def head(self, rows: int) -> "Block":
        """The first rows, for use as an operand."""
        return replace(self, values=self.values[:rows])

    def seen_from(self, sheet: str) -> Place:
        return Place(self.rows, self.columns, self.values, "" if sheet == self.sheet else self.sheet, self.turned)

    def formulas(self, sheet: str = "") -> Array | None:
        """Each cell's formula without its "=", as it would be written on `sheet` or on the block's own."""
        if self.written_formulas is not None or self.operation is None:
            return self.written_formulas
        places = (operand.seen_from(sheet or self.sheet) for operand in self.operands)
        formulas = np.asarray(self.operation.formula(*places), dtype=object)
        if self.turned:
            formulas = formulas.T
        return formulas if formulas.shape == self.values.shape else np.broadcast_to(formulas, self.values.shape)


class Shares(NamedTuple):
    """Of a chart's width and height, from its top left corner."""

    x: float
    y: float
    w: float
    h: float


PLOT = Shares(0.13, 0.09, 0.83, 0.78)  # where a chart with names has its plot
NAME_SIZE = 1.2  # of its names, in the theme's font sizes


class Chart(NamedTuple):
    """All series share one column of x values, since Google Sheets allows no more."""

    title: str
    x_title: str
    y_title: str
    area: Area
    x: Block
    y: Block  # a column for each series, empty where it has no point
    names: Block  # a row with each series' name
    marks: tuple[str, ...]  # how each series is drawn: "line", "dashes", "dots", "leaders", "name" or "bars"
    scales: tuple[Scale | None, Scale | None] = (None, None)  # of x and y; None leaves one to the program


class DropDown(NamedTuple):
    cells: list[Area]
    choices: str  # a range, or a quoted list
    complaint: str  # shown for any other entry


class Link(NamedTuple):
    row: int
    column: int
    target: Area  # on the same sheet


@dataclass
class Grid:
    name: str
    blocks: list[Block] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    frames: list[Area] = field(default_factory=list)
    page_starts: list[int] = field(default_factory=list)  # rows above which a page may end
    roomy_rows: list[int] = field(default_factory=list)  # taller, to set off what follows
    colour_scales: list[Area] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    drop_downs: list[DropDown] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    frozen_rows: int = 0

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

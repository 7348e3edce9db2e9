"""The layout rule: sections run down the sheet, and the blocks of an equation run across by their sizes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sheetw2v.arrays import Array, as_block
from sheetw2v.engine.model import Stage
from sheetw2v.engine.operations import COPY
from sheetw2v.grid.grid import Area, Block, Grid

LEFT = 2  # column A is a margin
_NARROWEST_SECTION = 13  # its last column
_WIDEST_EQUATION = 45  # a wrapping equation goes on below past this column
_NOTE_COLUMNS = 13
_OPERATOR_DEPTH = 4  # an operator stays in sight beside a tall block


@dataclass
class Item:
    """A stage to draw, or with `values` a table that only labels one."""

    stage: str
    captions: str  # a line of the string per row
    role: str = "value"
    shape: str = ""  # "rows" or "columns" for a vector's orientation, "matrix", or "" for no annotation
    highlights: list[tuple[Any, str]] = field(default_factory=list)
    values: Any = None


def listing(caption: str, values: Any, highlights: Sequence[tuple[Any, str]] = (), role: str = "") -> Item:
    return Item("", caption, role, highlights=list(highlights), values=values)


class Flow:
    def __init__(self, name: str, values: dict[str, Array] | None = None) -> None:
        self.grid = Grid(name)
        self.values = values or {}
        self.row = 1
        self.homes: dict[str, Block] = {}
        self._right = 0
        self._notes: list[tuple[int, int, str, str]] = []
        self._copies: dict[str, int] = {}
        self._neighbours: list[dict[str, Block]] = [{}]

    def reach(self, column: int) -> None:
        self._right = max(self._right, column)

    @contextmanager
    def section(self, title: str, role: str = "subheading") -> Iterator[None]:
        """Frames all that is drawn inside, and leaves an empty row below."""
        top, self._right = self.row, _NARROWEST_SECTION
        self.grid.page_starts.append(top)
        self.grid.label(top, LEFT, title, role)
        self.row += 1
        yield
        for row, column, text, note_role in self._notes:
            self.grid.label(row, column, text, note_role, span=min(_NOTE_COLUMNS, self._right - column + 1))
        self._notes.clear()
        self.grid.frames.append(Area(top, LEFT, self.row - 1, self._right))
        self.row += 1

    def note(self, row: int, column: int, *lines: str, role: str = "note") -> None:
        """Wrapped text, which gets its width once the section's is known."""
        self._notes.append((row, column, "\n".join(lines), role))

    def line(self, *lines: str, role: str = "note") -> None:
        self.note(self.row, LEFT + (role == "note"), *lines, role=role)
        self.row += 1

    def subheading(self, title: str, *note: str) -> None:
        self.grid.label(self.row, LEFT, title, "subheading")
        self.note(self.row, LEFT + 3, *note)
        self.row += 1

    def begin_equation(self) -> None:
        self._neighbours.append({})

    def place(self, item: Item, top: int, columns: Array) -> Block:
        """Draw an item with its captions from row `top`. A vector spread over several columns fills each."""
        captions = item.captions.split("\n")
        if item.stage:
            value = self.values[item.stage]
            values = np.broadcast_to(as_block(value), (len(as_block(value)), len(columns)))
            block = Block(self.grid.name, top + len(captions), columns, values, item.role, stage=item.stage)
            block.dimensions = value.ndim if values.size == value.size else 2
            self._register(block)
        else:
            block = self.grid.put(top + len(captions), int(columns[0]), item.values, item.role)
        block.highlights = item.highlights
        for run in block.runs:
            left, right = int(run[0]), int(run[-1])
            for row, caption in enumerate(captions, top):
                self.grid.label(row, left, caption, "caption left" if right > left else "caption")
            if item.stage:
                self.grid.frames.append(Area(block.top, left, block.rows[-1], right))
        if item.shape:
            height, width = block.values.shape
            shape = f"1 x {height}" if item.shape == "rows" else f"{height} x {width}"
            self.grid.label(block.rows.stop, int(columns[0]), shape, "shape")
        self.reach(int(columns[-1]) + 1)
        return block

    def _register(self, block: Block) -> None:
        self.grid.blocks.append(block)
        home = self.homes.setdefault(block.stage, block)
        if home is not block:
            block.operation, block.operands = COPY, (home,)
            # A repeat of one-hots is numbered apart from the windows' own.
            step = -1 if block.stage in ("target", "context") else 1
            block.copy = self._copies[block.stage] = self._copies.get(block.stage, 0) + step
        self._neighbours[-1][block.stage] = block

    def equation(self, *items: Item | str, left: int = LEFT + 1, wraps: bool = False) -> list[Block]:
        """Draw blocks side by side. A string is an operator, or if empty a gap."""
        self.begin_equation()
        blocks: list[Block] = []
        pending: list[Item | str] = []
        column = left
        for item in items:
            width = self._width(item)
            if wraps and width > 1 and column > left and column + width > _WIDEST_EQUATION:
                blocks += self._draw_row(pending, left)
                pending, column = [], left
            pending.append(item)
            column += width
        return blocks + self._draw_row(pending, left)

    def _width(self, item: Item | str) -> int:
        if isinstance(item, str):
            return 1
        return int(as_block(self.values[item.stage] if item.stage else np.array(item.values[:1], object)).shape[1])

    def _draw_row(self, items: list[Item | str], column: int) -> list[Block]:
        blocks, operators = [], []
        for item in items:
            width = self._width(item)
            if isinstance(item, str):
                operators.append((column, item))
            else:
                blocks.append(self.place(item, self.row, np.arange(column, column + width)))
            column += width
        last = max(column for column, text in [(0, "-"), *operators] if text)
        operands = [block for block in blocks if block.columns[0] <= last + 1] or blocks
        depth = min(_OPERATOR_DEPTH, (min(len(block.values) for block in operands) - 1) // 2)
        for column, text in operators:
            role = "caption" if text.startswith("np.") else ""
            self.grid.label(max(block.top for block in operands) + depth, column, text, role)
        self.reach(last + 1)
        self.row = max(block.rows.stop for block in blocks) + 1
        return blocks

    def stage_blocks(self) -> list[Block]:
        """In order of computation, each home before its repeats."""
        order = {name: rank for rank, name in enumerate(self.values)} | {"context": 0}
        return sorted((block for block in self.grid.blocks if block.stage), key=lambda block: order[block.stage])

    def connect(self, stages: dict[str, Stage]) -> None:
        """Give each home its operation, on the copies that stand beside it where there are any."""
        for neighbours in self._neighbours:
            for name, block in neighbours.items():
                if block is self.homes[name] and stages[name].operation:
                    block.operation = stages[name].operation
                    block.operands = tuple(neighbours.get(o) or self.homes[o] for o in stages[name].operands)

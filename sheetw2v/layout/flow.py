"""Draws a step's frames as equations, whose blocks run across the sheet by their sizes.

Whatever is drawn here gets its words, and beneath it its shape and its stage's name. The reader goes by those two.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import Axis, public_name
from sheetw2v.engine.operations import COPY
from sheetw2v.grid.grid import Area, Block, Highlight
from sheetw2v.layout import captions
from sheetw2v.layout.page import LAST_COLUMN, LEFT, Page

_OPERATOR_DEPTH = 4  # an operator stays in sight beside a tall block
_WORDS_WITHIN = 2  # columns between a block and its words; the original has that many before W1
_FOOT_ROWS = 2


@dataclass(frozen=True)
class Show:
    """A stage to draw."""

    stage: str
    caption: str  # a line of the string per row
    role: str = "value"
    lying: bool = False  # the original gives the forward pass's vectors the shape 1 x n
    turned: bool = False  # drawn transposed
    column: int | None = None  # only this column, where a block's columns stand apart
    worked_again: bool = False  # a repeat with the stage's own formula


@dataclass(frozen=True)
class Words:
    """The labels along an axis, as a column. One is added by itself wherever a block would lack it."""

    axis: Axis
    caption: str = ""
    column: int | None = None  # colours only the word of this column of the predicted one-hots


@dataclass(frozen=True)
class Listing:
    """A column that is no stage."""

    caption: str
    values: Any
    role: str = "word"
    highlights: Sequence[Highlight] = ()


class Wrap:
    """Where an equation goes on below, if it is too wide for one line."""


Item = Show | Words | Listing | str  # a string is an operator, or if empty a gap


class WordList(NamedTuple):
    block: Block
    axis: Axis
    beside: str  # the stage that it labels
    part: slice = slice(None)  # of the axis
    column: int | None = None  # as in Words


class Flow(Page):
    def __init__(self, step: RecordedStep, spare_foot_rows: int = 0) -> None:
        super().__init__(f"Step {step.number}")
        self.step = step
        self.homes: dict[str, Block] = {}  # where each stage is first drawn
        self.word_lists: list[WordList] = []
        self._foot_rows = _FOOT_ROWS + spare_foot_rows
        self._nearby: dict[str, Block] = {}  # each stage's latest block in this section
        self._to_work_out: list[tuple[Block, dict[str, Block]]] = []

    @contextmanager
    def section(self, title: str, link: str = "", role: str = "heading", gap: int = 1) -> Iterator[None]:
        self._nearby = {}
        with super().section(title, link, role, gap):
            yield

    def equation(self, *items: Item | Wrap, left: int = LEFT + 1, aligned: bool = False) -> list[Block]:
        """Draw items side by side, and return a block for each but the strings.

        If it wraps and is `aligned`, the last blocks of its lines stand one below the other.
        """
        lines: list[list[Item]] = [[]]
        for item in items:
            if isinstance(item, Wrap):
                lines.append([])
            else:
                lines[-1].append(item)
        whole = self._with_words([item for line in lines for item in line])
        if left + sum(map(self._width, whole)) - 1 <= LAST_COLUMN:
            return self._draw_line(whole, left)
        lines = [self._with_words(line) for line in lines]
        leads = [sum(map(self._width, line[:-1])) for line in lines]
        blocks = []
        for line, lead in zip(lines, leads, strict=True):
            blocks += self._draw_line(line, left + max(leads) - lead if aligned else left)
        return blocks

    def stage_blocks(self) -> list[Block]:
        """In order of computation, each home before its repeats."""
        order = {name: rank for rank, name in enumerate(self.step.stages)}
        return sorted((block for block in self.grid.blocks if block.stage), key=lambda block: order[block.stage])

    def connect(self) -> None:
        """Give each stage its formulas, on the nearest blocks of its operands."""
        for block, nearby in self._to_work_out:
            stage = self.step.stages[block.stage]
            block.operation = stage.operation
            block.operands = tuple(nearby.get(name) or self.homes[name] for name in stage.operands)

    def _values(self, item: Show) -> Array:
        values = self.step.frames[item.stage].to_numpy()
        return values.T if item.turned else values

    def _axes(self, item: Show) -> tuple[Axis | None, Axis | None]:
        """Those of its rows and of its columns as drawn, where they have words."""
        axes = [None if axis is Axis.DIMENSIONS else axis for axis in self.step.stages[item.stage].axes]
        rows, columns = [*axes, None, None][:2]
        return (columns, rows) if item.turned else (rows, columns)

    def _width(self, item: Item) -> int:
        if isinstance(item, Show) and item.column is None:
            return int(self.step.frames[item.stage].shape[0 if item.turned else 1])
        return 1

    def _with_words(self, items: list[Item]) -> list[Item]:
        complete: list[Item] = []
        for index, item in enumerate(items):
            axis = self._axes(item)[0] if isinstance(item, Show) else None
            if axis and not (self._finds_words(complete[::-1], axis) or self._finds_words(items[index + 1 :], axis)):
                complete.append(Words(axis))
            complete.append(item)
        return complete

    def _finds_words(self, neighbours: list[Item], axis: Axis) -> bool:
        between = 0
        for item in neighbours:
            if isinstance(item, Words) and item.axis is axis:
                return True
            between += self._width(item)
            if between > _WORDS_WITHIN:
                break
        return False

    def _captions(self, item: Item) -> list[str]:
        """A line for each row above the block. The words of its columns take the last."""
        if isinstance(item, str):
            return []
        if isinstance(item, Words):
            return [item.caption or self._caption_of(item.axis)]
        lines = item.caption.split("\n")
        return [*lines, ""] if isinstance(item, Show) and self._axes(item)[1] else lines

    def _caption_of(self, axis: Axis) -> str:
        if axis is Axis.QUESTIONS and self.step.variant.outputs is Axis.WORDS:
            return "Pair's word"
        return "Inner node" if axis in (Axis.QUESTIONS, Axis.NODES) else captions.TOKEN

    def _draw_line(self, items: list[Item], left: int) -> list[Block]:
        top = self.row + max(len(self._captions(item)) for item in items)
        columns = (left + np.cumsum([0, *map(self._width, items)])).tolist()
        apart: dict[str, Block] = {}
        drawn: dict[int, Block] = {}
        for index, (item, column) in enumerate(zip(items, columns, strict=False)):
            lines = self._captions(item)
            for row, line in enumerate(lines, top - len(lines)):
                self.grid.label(row, column, line, "caption left" if self._width(item) > 1 else "caption")
            if isinstance(item, Show):
                drawn[index] = self._draw_stage(item, top, column, apart)
            elif isinstance(item, Words):
                drawn[index] = self.grid.put(top, column, self.step.axes[item.axis].tolist(), "word")
                beside = self._stage_beside(items, index)
                self.word_lists.append(WordList(drawn[index], item.axis, beside, column=item.column))
            elif isinstance(item, Listing):
                drawn[index] = self.grid.put(top, column, item.values, item.role)
                drawn[index].highlights = list(item.highlights)

        for index, block in drawn.items():
            item = items[index]
            if isinstance(item, Show) and (item.worked_again or not block.is_repeat):
                self._to_work_out.append((block, dict(self._nearby)))
        self._draw_operators(items, columns, drawn, top)
        self.reach_past(columns[-1] - 1)
        self.row = max(block.rows.stop for block in drawn.values()) + self._foot_rows
        return list(drawn.values())

    def _draw_operators(self, items: list[Item], columns: list[int], drawn: dict[int, Block], top: int) -> None:
        """All at one height, halfway down the shortest block beside any of them."""
        operators = {index: item for index, item in enumerate(items) if isinstance(item, str) and item}
        heights = [len(block.values) for index, block in drawn.items() if {index - 1, index + 1} & operators.keys()]
        for index, text in operators.items():
            self.grid.label(top + min(_OPERATOR_DEPTH, (min(heights) - 1) // 2), columns[index], text, "caption")

    @staticmethod
    def _stage_beside(items: list[Item], index: int) -> str:
        nearest_first = [*items[index + 1 : index + 2], *items[:index][::-1], *items[index + 2 :]]
        return next((item.stage for item in nearest_first if isinstance(item, Show)), "")

    def _draw_stage(self, item: Show, top: int, left: int, apart: dict[str, Block]) -> Block:
        values, part = self._values(item), slice(None)
        if item.column is not None and values.shape[1] > 1:
            part = slice(item.column, item.column + 1)
        values = values[:, part]
        height, width = values.shape
        if column_axis := self._axes(item)[1]:
            header = self.grid.put(top - 1, left, [self.step.axes[column_axis].tolist()[part]], "word")
            self.word_lists.append(WordList(header, column_axis, item.stage, part))
        self.grid.frames.append(Area(top, left, top + height - 1, left + width - 1))
        align = " left" if width > 1 else ""
        self.grid.label(top + height, left, f"1 x {height}" if item.lying else f"{height} x {width}", "shape" + align)
        self.grid.label(top + height + 1, left, public_name(item.stage) + (".T" if item.turned else ""), "name" + align)

        if block := apart.get(item.stage):
            block.columns, block.values = np.append(block.columns, left), np.hstack((block.values, values))
            return block
        block = Block(self.grid.name, top, np.arange(left, left + width), values, item.role, stage=item.stage)
        block.turned = item.turned
        home = self.homes.setdefault(item.stage, block)
        if home is not block:
            block.is_repeat, block.operation, block.operands = True, COPY, (home,)
        if item.column is not None:
            apart[item.stage] = block
        self.grid.blocks.append(block)
        self._nearby[item.stage] = block
        return block

"""A file as the walkthroughs that it holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sheetw2v.base import limits
from sheetw2v.base.addresses import column_letters
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import PathLike
from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Axis, Stage, Variant, all_stages, output_columns, public_name
from sheetw2v.errors import InputError
from sheetw2v.reading import captions
from sheetw2v.reading.blocks import BlockId, Found, identified, one_hot_blocks, spot_block
from sheetw2v.reading.extent import SurplusError
from sheetw2v.reading.formats import read_tables
from sheetw2v.reading.outline import Fact, Outline, read_outline
from sheetw2v.reading.precision import half_units, keeps_hidden_digits, usual_decimals
from sheetw2v.reading.spots import Spot, captioned_spots, named_spots, stage_captions
from sheetw2v.reading.table import Cell, Table

_MOST_QUESTIONS = 2 * limits.WINDOW * (limits.NEGATIVES + 1)


@dataclass(frozen=True)
class Sheet:
    path: PathLike
    table: Table
    outline: Outline
    axes: Axes
    questions: Fact  # how many columns of W2 a logistic head consults
    blocks: dict[BlockId, Found]  # in order of computation, each home before its repeats
    unknown_blocks: list[Cell]  # the shapes of blocks that could not be told

    @property
    def step(self) -> int:
        return int(self.outline.step.value or 1)

    @property
    def variant(self) -> Variant:
        return self.outline.variant

    @property
    def stages(self) -> dict[str, Stage]:
        return all_stages(self.variant)

    @cached_property
    def homes(self) -> dict[str, Found]:
        return {block.stage: block for block in self.blocks.values() if block.id.is_home}

    @cached_property
    def frames(self) -> dict[str, pd.DataFrame]:
        """Each stage on the sheet, labelled as the engine labels it. A cell without a number is NaN."""
        return {name: self.axes.frame(self.stages[name], block.values) for name, block in self.homes.items()}

    def addresses(self, stage: str) -> pd.DataFrame:
        """Where each number of a stage's frame stands."""
        block = self.homes[stage]
        drawn = column_letters()[block.columns] + block.rows.astype(str).astype(object)[:, None]
        return self.axes.frame(self.stages[stage], block.as_drawn(drawn))

    def precision(self, stage: str) -> pd.DataFrame:
        """How far from each number of a stage's frame its true value may lie."""
        return self.axes.frame(self.stages[stage], self.hidden_digits(self.homes[stage]))

    @cached_property
    def is_exact(self) -> bool:
        return keeps_hidden_digits(self.blocks.values())

    def half_units(self, block: Found) -> Array:
        """Half of the last digit that is shown."""
        return half_units(block, usual_decimals(block, self.stages[block.stage], self.variant), self.is_exact)

    def hidden_digits(self, block: Found) -> Array:
        return np.zeros(block.values.shape) if self.is_exact else self.half_units(block)

    def operand(self, block: Found, name: str) -> BlockId:
        """The copy of an operand that a reader would use: beside the block, or else above it, or else its home."""
        copies = [other for other in self.blocks.values() if other.stage == name and other.section == block.section]
        beside = [other for other in copies if other.rows[0] <= block.rows[-1] and block.rows[0] <= other.rows[-1]]
        if beside:
            return min(beside, key=lambda other: abs(other.columns[0] - block.columns[0])).id
        above = [other for other in copies if other.rows[0] < block.rows[0]]
        return above[-1].id if above else BlockId(name)

    def word_at(self, block: Found, row: int, column: int) -> str | None:
        """The word or tree node that a cell belongs to, if any."""
        for axis, position in zip(self.stages[block.stage].axes, (row, column), strict=False):
            if axis is not Axis.DIMENSIONS and position < len(self.axes[axis]):
                return str(self.axes[axis][position])
        return None

    def refuse_faults(self, block: Found, errors_too: bool = True) -> None:
        """Stop at a formula without its value and, unless told not to, at an error value."""
        for row, column in np.argwhere(np.isnan(block.values)).tolist():
            cell = block.cell(row, column)
            if fault := self.table.fault(cell, errors_too):
                raise InputError(f"{self.path}: {cell.address}{_of_sheet(self.table)} {fault}")


def read_sheets(path: PathLike, data: bytes | None = None) -> dict[int, Sheet]:
    """The file's walkthroughs by step number. Given `data`, the path only names the file."""
    if sheets := sheets_among(read_tables(path, published=True, data=data), path):
        return sheets
    raise InputError(f"{no_walkthrough(path)}; give a sheet made by sheetw2v or exported from the original")


def no_walkthrough(path: PathLike) -> str:
    return (
        f"{path} is not a word2vec walkthrough: no sheet has {captions.WINDOWS!r} with a numbered "
        f"{captions.TOKEN!r} list"
    )


def sheets_among(tables: Iterable[Table], path: PathLike) -> dict[int, Sheet]:
    """The tables that are walkthroughs, if any, by step number."""
    sheets: dict[int, Sheet] = {}
    for table in tables:
        if outline := read_outline(table):
            sheet = _sheet(path, table, outline)
            if twin := sheets.get(sheet.step):
                raise InputError(
                    f"{path} has two sheets of step {sheet.step}, {twin.table.name!r} and {table.name!r}; "
                    "delete one of them"
                )
            sheets[sheet.step] = sheet
    return dict(sorted(sheets.items()))


def _of_sheet(table: Table) -> str:
    return f" of sheet {table.name!r}" if table.name else ""


def _sheet(path: PathLike, table: Table, outline: Outline) -> Sheet:
    if outline.words[-1].cell and outline.words[-1].cell.row == table.last_row:
        raise InputError(f"{path} ends inside its first list of words; export more rows")
    one_hots = list(one_hot_blocks(table, outline))
    window = _own_window(table, outline, one_hots)
    if outline.names_its_stages:
        spots = list(named_spots(table, outline))
        questions = next((Fact(spot.height, spot.shape_cell) for spot in spots if spot.stage == "picks"), Fact())
    else:
        questions = _questions_under_caption(table, outline)
        spots = list(captioned_spots(table, outline, _lengths(outline, len(window) - 1, questions)))
    if (questions.value or 0) > _MOST_QUESTIONS:
        questions = Fact()

    spots = [spot for spot in spots if spot.height * spot.width <= limits.WORKBOOK_CELLS]
    blocks = identified(table, [_block(path, table, outline, spot) for spot in spots])
    picks = next((block.values[:, 0] for block in blocks if block.stage == "picks"), np.zeros(questions.value or 0))
    axes = _axes(outline, window, picks)
    known = all_stages(outline.variant)
    misfits = [block for block in blocks if not _fits(block, known[block.stage], axes)]
    usable = [*one_hots, *(block for block in blocks if block not in misfits and not block.cut_off.all())]
    order = {name: rank for rank, name in enumerate(known)} | {"context": 0}
    usable.sort(key=lambda block: order[block.stage])
    unknown = outline.shapes.keys() - {spot.shape_cell for spot in spots}
    unknown |= {Cell(int(block.rows[-1]) + 1, int(block.columns[0])) for block in misfits}
    return Sheet(path, table, outline, axes, questions, {block.id: block for block in usable}, sorted(unknown))


def _block(path: PathLike, table: Table, outline: Outline, spot: Spot) -> Found:
    try:
        return spot_block(table, outline, spot)
    except SurplusError as error:
        suspects = " or ".join(cell.address for cell in error.suspects[:4])
        raise InputError(
            f"{path}: {public_name(spot.stage)}{_of_sheet(table)} has more than its {spot.height:,} rows of numbers; "
            f"clear the one that was inserted, at {suspects}"
        ) from None


def _own_window(table: Table, outline: Outline, one_hots: list[Found]) -> list[str]:
    """The target and then the context words, or "?" for each where the window table is gone."""
    if words := outline.windows.get(outline.window.value or min(outline.windows, default=0)):
        return [word.value for word in words]
    widths = [len(block.columns) for block in one_hots if block.id == BlockId("context")]
    return ["?"] * (1 + max(1, *widths, len(table.matching(captions.CONTEXT_COLUMN))))


def _questions_under_caption(table: Table, outline: Outline) -> Fact:
    for caption, stage in stage_captions(table, outline).items():
        for cell, (height, _) in outline.shapes.items():
            if stage == "owners" and cell.column == caption.column and cell > caption:
                return Fact(height, cell)
    return Fact()


def _lengths(outline: Outline, context: int, questions: Fact) -> dict[Axis, int]:
    """Of the axes that the sheet tells."""
    words = len(outline.words)
    lengths = {
        Axis.WORDS: words,
        Axis.NODES: words - 1,
        Axis.TARGET: 1,
        Axis.CONTEXT: context,
        Axis.DIMENSIONS: outline.vector_size.value,
        Axis.QUESTIONS: questions.value,
    }
    return {axis: length for axis, length in lengths.items() if length}


def _axes(outline: Outline, window: list[str], picks: Array) -> Axes:
    words = [word.value for word in outline.words]
    last_column = output_columns(outline.variant.objective, len(words)) - 1
    picks = np.nan_to_num(picks).clip(0, last_column).astype(int)
    return Axes(outline.variant, words, outline.vector_size.value or 1, window, picks.tolist())


def _fits(block: Found, stage: Stage, axes: Axes) -> bool:
    """The error repeats y_pred once for each predicted word."""
    height, width = axes.shape(stage)
    if block.id.is_repeat and block.stage == "y_pred" and block.values.shape[1] > 1:
        width = len(axes[Axis.CONTEXT])
    return block.values.shape == (height, width)

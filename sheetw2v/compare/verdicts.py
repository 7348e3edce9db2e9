"""Gives each cell of two walkthroughs its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sheetw2v.base import original
from sheetw2v.base.arrays import Array
from sheetw2v.compare.digits import decimals_of
from sheetw2v.compare.recompute import NOISE, Known, reached, recompute
from sheetw2v.engine.model import CARRIED_OVER, Axis
from sheetw2v.reading.blocks import BlockId, Found
from sheetw2v.reading.sheets import Sheet

VERDICTS = ("equal", "rounding", "erratum", "different", "follows", "missing")
EQUAL, ROUNDING, ERRATUM, DIFFERENT, FOLLOWS, MISSING = range(len(VERDICTS))
CUT_OFF = len(VERDICTS)  # no verdict: an export ends above the cell
_MOST_UNSEEN = 0.05
_TOO_FEW_TO_SPREAD = 3
Trouble = dict[BlockId, Array]  # the gaps that a difference, an erratum or a missing cell has caused


@dataclass(frozen=True)
class Compared:
    sheet: Sheet
    id: BlockId
    ours: Found
    theirs: Found
    verdicts: Array
    gaps: Array  # NaN where a side has no number

    @property
    def step(self) -> int:
        return self.sheet.step


@dataclass(frozen=True)
class _View:
    """One side's block, beside what that side's earlier numbers make of it."""

    found: Found
    expected: Known
    shown: Array  # half of the last digit
    hidden: Array  # how far the true values may lie from those shown

    @property
    def values(self) -> Array:
        return self.found.values

    @property
    def blank(self) -> Array:
        blank: Array = np.isnan(self.values)
        return blank

    @property
    def slips(self) -> Array:
        return ~self.expected.allows(self.values, self.hidden)


class _Side:
    """A sheet, and what is known of its blocks so far."""

    def __init__(self, sheet: Sheet, previous: "_Side | None", trouble: Trouble) -> None:
        self.sheet, self.trouble = sheet, trouble
        self.known: dict[BlockId, Known] = {}
        self._previous = previous if previous and previous.sheet.step == sheet.step - 1 else None

    def expect(self, block_id: BlockId, shape: tuple[int, ...]) -> tuple[Known, Array]:
        """What the block should hold, and which of its cells earlier trouble reaches."""
        if block_id.is_repeat:
            return self._copy_of(BlockId(block_id.stage), shape)
        if self._previous and block_id.stage in CARRIED_OVER:
            return self._previous._copy_of(BlockId(CARRIED_OVER[block_id.stage]), shape)
        stage, block = self.sheet.stages[block_id.stage], self.sheet.blocks.get(block_id)
        if stage.operation is None:
            return Known.nothing(shape), np.zeros(shape, dtype=bool)
        sources = {name: self.sheet.operand(block, name) if block else BlockId(name) for name in stage.operands}
        known = {name: self.known[source] for name, source in sources.items() if source in self.known}
        nudges = {name: self.trouble[source] for name, source in sources.items() if source in self.trouble}
        expected = recompute(stage, known, self.sheet.axes)
        if expected.values.shape != shape:
            return Known.nothing(shape), np.zeros(shape, dtype=bool)
        return expected, reached(stage, known, nudges, self.sheet.axes)

    def _copy_of(self, source: BlockId, shape: tuple[int, ...]) -> tuple[Known, Array]:
        if source not in self.known or self.known[source].values.shape not in (shape, (shape[0], 1)):
            return Known.nothing(shape), np.zeros(shape, dtype=bool)
        values, slack, gaps = (np.broadcast_to(part, shape) for part in (*self.known[source], self.trouble[source]))
        return Known(values, slack), gaps > 0

    def view(self, block: Found, expected: Known) -> _View:
        shown = self.sheet.half_units(block)
        if self.sheet.is_exact and shown.any():
            before = self.known.get(BlockId(block.stage.removesuffix("_new"))) if block.stage.endswith("_new") else None
            shown = _unseen(block.values, before.values if before else 0, float(shown.max()))
        return _View(block, expected, shown, self.sheet.hidden_digits(block))

    def learn(self, block_id: BlockId, own: _View, other: _View) -> None:
        """A spreadsheet takes a blank for zero and an export leaves it out, so either is allowed."""
        stand_in = np.nan_to_num(other.values)
        self.known[block_id] = Known(
            np.where(own.blank, stand_in, own.values), np.where(own.blank, np.abs(stand_in), own.hidden)
        )


def _unseen(values: Array, before: Array | float, usual: float) -> Array:
    """How large a gap may pass for none in a live sheet. `before` is what updated weights started from.

    Three decimals show nothing of a probability among thousands. So the gap must also be small beside the spread of
    the block's numbers, or be a typed number's rounding and small beside their size.
    """
    with np.errstate(all="ignore"):
        amounts = values - before
    amounts = amounts[np.abs(amounts) > NOISE]
    if not amounts.size:
        return np.full(values.shape, usual)
    size = _middle(np.abs(amounts))
    spread = _middle(np.abs(amounts - _middle(amounts))) if amounts.size > _TOO_FEW_TO_SPREAD else size
    if _MOST_UNSEEN * spread >= usual:
        return np.full(values.shape, usual)
    typed = np.minimum(0.5 * 10.0 ** -decimals_of(values), _MOST_UNSEEN * size)
    unseen: Array = typed.clip(_MOST_UNSEEN * spread, usual)
    return unseen


def _middle(numbers: Array) -> float:
    return float(np.partition(numbers, len(numbers) // 2)[len(numbers) // 2])


def counterpart(sheet: Sheet, block: Found) -> Found | None:
    """The sheet's block for another sheet's. Formats differ in their repeats, so a home may stand in for one."""
    if block.id in sheet.blocks:
        return sheet.blocks[block.id]
    home = sheet.homes.get(block.stage) if block.id.is_repeat else None
    return home if home and home.values.shape == block.values.shape else None


def compare(pairs: Sequence[tuple[Sheet, Sheet]]) -> Iterator[Compared]:
    """Judge every block that both sides have, in order of computation."""
    ours: _Side | None = None
    theirs: _Side | None = None
    for our_sheet, their_sheet in pairs:
        trouble: Trouble = {}
        ours, theirs = _Side(our_sheet, ours, trouble), _Side(their_sheet, theirs, trouble)
        for block_id in _in_order(our_sheet, their_sheet):
            if compared := _compare_block(block_id, ours, theirs):
                yield compared


def _in_order(ours: Sheet, theirs: Sheet) -> list[BlockId]:
    """Also the stages that neither sheet draws, since later ones are worked out through them."""
    rank = {name: rank for rank, name in enumerate(ours.stages)} | {"context": 0}
    every_block = dict.fromkeys([*ours.blocks, *theirs.blocks, *map(BlockId, ours.stages)])
    return sorted(every_block, key=lambda block_id: (rank.get(block_id.stage, len(rank)), block_id.is_repeat))


def _compare_block(block_id: BlockId, ours: _Side, theirs: _Side) -> Compared | None:
    if block_id.stage not in ours.sheet.stages or block_id.stage not in theirs.sheet.stages:
        return None
    drawn = ours.sheet.blocks.get(block_id) or theirs.sheet.blocks.get(block_id)
    shape = drawn.values.shape if drawn else ours.sheet.axes.shape(ours.sheet.stages[block_id.stage])
    (our_expected, ours_reached), (their_expected, theirs_reached) = (
        side.expect(block_id, shape) for side in (ours, theirs)
    )
    affected = ours_reached | theirs_reached
    our_block = drawn and counterpart(ours.sheet, drawn)
    their_block = drawn and counterpart(theirs.sheet, drawn)
    if not our_block or not their_block or _is_faithful_extra(block_id, ours, theirs, our_expected, their_expected):
        ours.known[block_id], theirs.known[block_id] = our_expected, their_expected
        ours.trouble[block_id] = np.where(affected, _gaps(our_expected.values, their_expected.values), 0)
        return None

    mine, other = ours.view(our_block, our_expected), theirs.view(their_block, their_expected)
    gaps = _gaps(mine.values, other.values)
    verdicts = _verdicts(mine, other, affected, _errata(ours.sheet, block_id, mine, other))
    ours.learn(block_id, mine, other)
    theirs.learn(block_id, other, mine)
    troubled = (verdicts > ROUNDING) | (affected & (gaps > NOISE))
    ours.trouble[block_id] = np.where(troubled, np.nan_to_num(gaps, nan=1), 0)
    return Compared(ours.sheet, block_id, our_block, their_block, verdicts, gaps)


def _is_faithful_extra(block_id: BlockId, ours: _Side, theirs: _Side, *expected: Known) -> bool:
    """A repeat that only one side draws adds nothing, unless it departs from its own home."""
    drawn = [
        (side, wanted) for side, wanted in zip((ours, theirs), expected, strict=True) if block_id in side.sheet.blocks
    ]
    return len(drawn) == 1 and not any(
        side.view(side.sheet.blocks[block_id], wanted).slips.any() for side, wanted in drawn
    )


def _verdicts(mine: _View, other: _View, affected: Array, errata: Array) -> Array:
    # What rests on a mistyped id cannot be worked out again.
    slips = (mine.slips | other.slips) & ~(affected & np.isnan(mine.expected.values + other.expected.values))
    # In a sheet without formulas, the cells after a slip keep their right values.
    room = mine.expected.slack + other.expected.slack + mine.shown + other.shown
    kept_right = affected & (_gaps(mine.values, other.values) <= room)
    conditions = {
        CUT_OFF: mine.found.cut_off | other.found.cut_off,
        MISSING: mine.blank | other.blank,
        EQUAL: Known(mine.values, np.maximum(mine.shown, other.shown)).allows(other.values),
        ERRATUM: errata,
        DIFFERENT: slips & ~kept_right,
        FOLLOWS: affected & ~slips,
    }
    return np.select(list(conditions.values()), list(conditions), ROUNDING)


def _gaps(ours: Array, theirs: Array) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        gaps: Array = np.abs(ours - theirs)
    return gaps


def _errata(sheet: Sheet, block_id: BlockId, mine: _View, other: _View) -> Array:
    """The original's mistakes, where one side has the wrong value and the other has made no slip of its own."""
    errata = np.zeros(mine.values.shape, dtype=bool)
    for mistake in original.ERRATA:
        if BlockId(*mistake.block) != block_id or not np.less(mistake.cell, errata.shape).all():
            continue
        if sheet.step != 1 or [word.lower() for word in sheet.axes[Axis.WORDS]] != original.WORDS:
            break
        for wrong, right in ((mine, other), (other, mine)):
            is_mended = (
                abs(right.values[mistake.cell] - mistake.right) <= mistake.within or not right.slips[mistake.cell]
            )
            if abs(wrong.values[mistake.cell] - mistake.wrong) <= mistake.within and is_mended:
                errata[mistake.cell] = True
    return errata

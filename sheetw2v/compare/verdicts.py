"""Gives each cell of two walkthroughs its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sheetw2v import original
from sheetw2v.arrays import Array
from sheetw2v.compare.precision import half_units, keeps_hidden_digits
from sheetw2v.compare.recompute import NOISE, Known, reached, recompute
from sheetw2v.grid.grid import Block
from sheetw2v.reading.locate import Found
from sheetw2v.reading.sheets import Sheet

VERDICTS = ("equal", "rounding", "erratum", "different", "follows", "missing")
EQUAL, ROUNDING, ERRATUM, DIFFERENT, FOLLOWS, MISSING = range(len(VERDICTS))
CUT_OFF = len(VERDICTS)  # no verdict: an export ends above the cell


@dataclass(frozen=True)
class Compared:
    sheet: Sheet
    block: Block
    ours: Found
    theirs: Found
    verdicts: Array
    gaps: Array  # NaN where a side has no number

    @property
    def step(self) -> int:
        return self.sheet.scene.record.number


def compare(pairs: Sequence[tuple[Sheet, Sheet]]) -> Iterator[Compared]:
    """Judge every block that both sides have, in order of computation."""
    known: tuple[dict[Block, Known], ...] = ({}, {})
    trouble: dict[Block, Array] = {}  # the gaps that a difference, an erratum or a missing cell has caused
    for pair in pairs:
        exact = [keeps_hidden_digits(sheet) for sheet in pair]
        for block in pair[0].blocks:
            expected = [recompute(block, side) for side in known]
            affected = reached(block, known[0], trouble) | reached(block, known[1], trouble)
            if not all(block.key in sheet.found for sheet in pair):
                known[0][block], known[1][block] = expected
                trouble[block] = np.where(affected, _gaps(*(side.values for side in expected)), 0)
                continue
            found = [sheet.found[block.key] for sheet in pair]
            shown = [half_units(block, *side) for side in zip(found, exact, strict=True)]
            hidden = [units * (not is_exact) for units, is_exact in zip(shown, exact, strict=True)]
            slips = [~expected[side].allows(found[side].values, hidden[side]) for side in (0, 1)]
            gaps = _gaps(found[0].values, found[1].values)
            # In a sheet without formulas, the cells after a slip keep their right values.
            kept_right = affected & (gaps <= expected[0].slack + expected[1].slack + shown[0] + shown[1])
            blank = [np.isnan(side.values) for side in found]
            verdicts = np.select(
                [
                    (found[0].cut_off | found[1].cut_off)[:, None],
                    blank[0] | blank[1],
                    Known(found[0].values, np.maximum(*shown)).allows(found[1].values),
                    _errata(pair[0], block, found, slips),
                    (slips[0] | slips[1]) & ~kept_right,
                    affected & ~slips[0] & ~slips[1],
                ],
                [CUT_OFF, MISSING, EQUAL, ERRATUM, DIFFERENT, FOLLOWS],
                ROUNDING,
            )
            for side in (0, 1):
                pair[side].refuse_faults(found[side])
                # A spreadsheet takes a blank for zero and an export leaves it out, so either is allowed.
                stand_in = np.nan_to_num(found[1 - side].values)
                known[side][block] = Known(
                    np.where(blank[side], stand_in, found[side].values),
                    np.where(blank[side], np.abs(stand_in), hidden[side]),
                )
            troubled = (verdicts > ROUNDING) | (affected & (gaps > NOISE))
            trouble[block] = np.where(troubled, np.nan_to_num(gaps, nan=1), 0)
            yield Compared(pair[0], block, found[0], found[1], verdicts, gaps)


def _gaps(ours: Array, theirs: Array) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        gaps: Array = np.abs(ours - theirs)
    return gaps


def _errata(sheet: Sheet, block: Block, found: list[Found], slips: list[Array]) -> Array:
    """The original's mistakes, where one side has the wrong value and the other has made no slip of its own."""
    errata = np.zeros(block.values.shape, dtype=bool)
    if sheet.scene.record.number != 1 or [word.lower() for word in sheet.scene.words] != original.WORDS:
        return errata
    for key, cell, wrong, right, within in original.ERRATA:
        if key == block.key and np.less(cell, errata.shape).all():
            values = [side.values[cell] for side in found]
            errata[cell] = any(
                abs(values[side] - wrong) <= within
                and (abs(values[1 - side] - right) <= within or not slips[1 - side][cell])
                for side in (0, 1)
            )
    return errata

"""What two walkthroughs cannot be compared on, so that "agree" never stands for more than was seen."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import numpy as np

from sheetw2v.compare.records import MAIN_STAGES, Record
from sheetw2v.compare.setup import shows_whole_text
from sheetw2v.compare.sources import Source
from sheetw2v.compare.verdicts import counterpart
from sheetw2v.engine.model import public_name
from sheetw2v.reading.blocks import Found
from sheetw2v.reading.sheets import Sheet

_NEVER_ZERO = ("y_pred", "noise", "dW2", "EI")  # with the full softmax


def not_compared(ours: Source, theirs: Source) -> list[str]:
    parts = [*_one_sided(ours, theirs), *_one_sided(theirs, ours)]
    for source in (ours, theirs):
        sheet = next(iter(source.sheets.values()))
        if not shows_whole_text(sheet.outline):
            parts.append(f"the words after the windows that {source.name} draws, since it has no text fingerprint")
        if vanished := _vanished(sheet):
            parts.append(f"most of {', '.join(vanished)}, which {source.name} shows with too few decimals")
    return parts


def _one_sided(source: Source, other: Source) -> Iterator[str]:
    parts, windows = numbered("step ", (step for step in source.sheets if step not in other.sheets)), []
    for step, sheet in source.sheets.items():
        for block in sheet.blocks.values() if step in other.sheets else ():
            there = counterpart(other.sheets[step], block)
            if there is None and block.id.section == "one_hot":
                windows.append(block.id.number)
            elif there is None:
                parts.append(_block_name(block))
            elif there.cut_off.sum() > block.cut_off.sum():
                parts.append(f"the end of {_block_name(block)}")
    if parts := parts + numbered("one_hot #", windows):
        yield f"{', '.join(dict.fromkeys(parts))} (only in {source.name})"
    for sheet in source.sheets.values():
        for cell in sheet.unknown_blocks:
            yield f"the block above {cell.address} in {source.name}, whose caption, name or shape has changed"


def numbered(opening: str, numbers: Iterable[int]) -> list[str]:
    """As in "step 1", "step 2" and "step 5 to 9"."""
    parts = []
    for _, pairs in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        parts += [f"{opening}{run[0]} to {run[-1]}"] if len(run) > 2 else [f"{opening}{number}" for number in run]
    return parts


def _block_name(block: Found) -> str:
    if block.id.section == "one_hot":
        return f"one_hot #{block.id.number}"
    if block.section == "effect":
        return "what the step did"
    return f"{public_name(block.stage)} (repeat)" if block.id.is_repeat else public_name(block.stage)


def _vanished(sheet: Sheet) -> list[str]:
    """The stages that a sheet saved as displayed has rounded to zero."""
    names = _NEVER_ZERO if sheet.variant.objective == "softmax" else _NEVER_ZERO[:2]
    blocks = () if sheet.is_exact else (sheet.homes[name] for name in names if name in sheet.homes)
    return [block.stage for block in blocks if np.mean(block.values == 0) > 0.5]


def lost_block(ours: Sheet, theirs: Sheet) -> Record | None:
    """A block that one side has, and that can no longer be told on the other although the sheet goes on below it."""
    has_same_repeats = ours.outline.names_its_stages and theirs.outline.names_its_stages
    for sheet, other in ((ours, theirs), (theirs, ours)):
        unknown = [cell for cell in sheet.unknown_blocks if cell.row < sheet.table.last_row]
        sections = {sheet.outline.section_at(cell.row) for cell in unknown}
        lowest_shared = max((block.rows[0] for key, block in other.blocks.items() if key in sheet.blocks), default=0)
        for block in other.blocks.values():
            is_due = block.stage in MAIN_STAGES and (block.id.is_home or has_same_repeats)
            is_skipped = is_due and block.rows[-1] < lowest_shared
            if block.id not in sheet.blocks and (is_skipped or block.section in sections):
                stage, address = public_name(block.stage), block.address(0, 0)
                record = Record(ours.step, stage, None, None, address, None, None, "missing")
                return record if sheet is ours else record.swapped()
    for sheet in (ours, theirs):  # both sides may have lost the same one
        for cell in sheet.unknown_blocks:
            if cell.row < sheet.table.last_row and sheet.table.number(cell.down(-1)) is not None:
                record = Record(ours.step, "an unknown block", None, cell.down(-1).address, None, None, None, "missing")
                return record if sheet is ours else record.swapped()
    return None

"""Compares two files and reports on it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sheetw2v.base import original
from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import WORKBOOK, Outputs
from sheetw2v.compare.annotate import Marks, annotated, summary_sheet
from sheetw2v.compare.setup import Mismatch, mismatches
from sheetw2v.compare.verdicts import (
    CUT_OFF,
    DIFFERENT,
    EQUAL,
    FOLLOWS,
    MISSING,
    VERDICTS,
    Compared,
    compare,
    counterpart,
)
from sheetw2v.engine.model import public_name
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import load_theme
from sheetw2v.reading.blocks import BlockId, Found
from sheetw2v.reading.sheets import Sheet, read_sheets
from sheetw2v.writers.xlsx import workbook_bytes

_FIELDS = ("step", "stage", "word", "cell", "other_cell", "value", "other_value", "verdict")
_MEANINGS = {
    "equal": "equal: the same at the precision shown",
    "rounding": "rounding: hidden digits of its inputs explain the gap",
    "erratum": "erratum: a known mistake of the original",
    "different": "different: trouble starts here",
    "follows": "follows: right, given an earlier difference",
    "missing": "missing: one side has no number",
}


class Diff:
    """The outcome of `diff`. Print it for the report.

    `agree` is true when every compared cell is equal, rounding or erratum. `first_difference` is None or a dict
    like a row of `cells`. `counts` is by verdict. `notes` say how corpus or settings differ, and `not_compared`
    lists what only one side has.
    """

    def __init__(self, sheet: PathLike, other: PathLike) -> None:
        self._paths = sheet, other
        ours, theirs = read_sheets(sheet), read_sheets(other)
        self._pairs = [(ours[step], theirs[step]) for step in ours if step in theirs]
        for side in chain.from_iterable(self._pairs):
            for block in side.blocks.values():
                side.refuse_faults(block)
        self.not_compared = [*self._one_sided(sheet, ours, theirs), *self._one_sided(other, theirs, ours)]
        first = next(iter(ours.values())), next(iter(theirs.values()))
        setups = (mismatches(mine, others) for mine, others in self._pairs or [first])
        self._mismatches = next(filter(None, setups), [])
        self._compared = [] if self._mismatches else list(compare(self._pairs))
        if not self._mismatches and all(np.isnan(part.gaps).all() for part in self._compared):
            raise InputError(f"{sheet} and {other} share no numbers; give two sheets that show the same part of a step")
        self.notes = [_describe(mismatch) for mismatch in self._mismatches]
        self._settings = self._changed_settings()
        totals = sum((self._tally(part) for part in self._compared), Counter[str]())
        self.counts = {verdict: totals[verdict] for verdict in VERDICTS}
        self.first_difference = self._first_difference()
        self.agree = self.first_difference is None

    def _one_sided(self, path: PathLike, mine: dict[int, Sheet], others: dict[int, Sheet]) -> Iterator[str]:
        parts = [f"step {step}" for step in mine if step not in others]
        for step in filter(others.__contains__, mine):
            for block in mine[step].blocks.values():
                there = counterpart(others[step], block)
                if there is None:
                    parts.append(_block_name(block))
                elif there.cut_off.sum() > block.cut_off.sum():
                    parts.append(f"the end of {_block_name(block)}")
        if parts:
            yield f"{', '.join(dict.fromkeys(parts))} (only in {_file_name(path)})"
        for sheet in mine.values():
            for cell in sheet.unknown_blocks:
                yield f"the block above {cell.address} in {_file_name(path)}, whose caption, name or shape has changed"

    def _changed_settings(self) -> list[Compared]:
        """Givens that differ as a setting does. What follows from them is counted but not listed."""
        changed: list[Compared] = []
        for part in self._compared:
            if not part.id.is_home or part.step != self._compared[0].step:
                continue
            differing = part.verdicts == DIFFERENT
            if part.id.stage == "learning_rate" and differing.any():
                changed.insert(0, part)
                rates = (f"{found.values[0, 0]:g} at {found.address(0, 0)}" for found in (part.ours, part.theirs))
                self.notes.append(f"The settings differ: --learning-rate is {' against '.join(rates)}.")
            elif part.id.stage in ("W1", "W2") and differing.sum() > max(1, 0.75 * differing.size):
                changed.append(part)
                self.notes.append(f"The settings differ: {part.id.stage} starts from another --seed or --weights.")
        return changed

    @staticmethod
    def _tally(part: Compared) -> Counter[str]:
        return Counter(dict(zip(VERDICTS, np.bincount(part.verdicts.ravel()).tolist(), strict=False)))

    def _first_difference(self) -> dict[str, Any] | None:
        for stage, _, ours, theirs in self._mismatches:
            cells = [fact.cell.address if fact.cell else None for fact in (ours, theirs)]
            return dict(zip(_FIELDS, (None, stage, None, *cells, ours.value, theirs.value, "different"), strict=True))
        for verdicts in ((DIFFERENT, MISSING), (FOLLOWS,)):
            for part in (*self._settings, *self._compared):
                for row, column in np.argwhere(np.isin(part.verdicts, verdicts))[:1].tolist():
                    return _record(part, row, column)
        return None

    @cached_property
    def _records(self) -> list[dict[str, Any]]:
        unlisted = (EQUAL, CUT_OFF, FOLLOWS) if self._settings else (EQUAL, CUT_OFF)
        return [
            _record(part, row, column)
            for part in self._compared
            for row, column in np.argwhere(~np.isin(part.verdicts, unlisted)).tolist()
        ]

    @property
    def cells(self) -> pd.DataFrame:
        """A row for every cell that is not equal, in order of computation."""
        return pd.DataFrame(self._records, columns=list(_FIELDS))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ("agree", "first_difference", "counts", "notes", "not_compared")
        return {name: getattr(self, name) for name in names} | {"cells": self._records}

    def _stage_table(self) -> list[list[Any]]:
        table: list[list[Any]] = [["stage", *VERDICTS, "largest gap"]]
        for (step, stage), group in groupby(self._compared, lambda part: (part.step, public_name(part.id.stage))):
            parts = list(group)
            counts = sum(map(self._tally, parts), Counter[str]())
            gap = max(np.nan_to_num(part.gaps).max() for part in parts)
            name = f"step {step} {stage}" if len(self._pairs) > 1 else stage
            table.append([name, *(counts[verdict] for verdict in VERDICTS), f"{gap:.5f}"])
        return table

    def _conclusion(self) -> list[str]:
        lines = [] if self._mismatches else [f"Not compared: {part}." for part in self.not_compared]
        if self.counts["erratum"]:
            cells = (f"{r['cell']}" for r in self._records if r["verdict"] == "erratum")
            lines.append(f"Known mistakes of the original: {', '.join(cells)}.")
        if not (first := self.first_difference):
            return [*lines, "The sheets agree."]
        if self._mismatches:
            return ["The sheets differ, so their numbers were not compared."]
        word = f" for {first['word']!r}" if first["word"] else ""
        sides = [
            f"{first[cell]} is {_spelled(first[value])} in {_file_name(path)}"
            for cell, value, path in zip(("cell", "other_cell"), ("value", "other_value"), self._paths, strict=True)
        ]
        return [*lines, f"First difference: step {first['step']}, {first['stage']}{word}: {', '.join(sides)}."]

    def __str__(self) -> str:
        table = self._stage_table() if self._compared else []
        width = max((len(row[0]) for row in table), default=0)
        rows = [row[0].ljust(width) + "".join(f"{cell:>11}" for cell in row[1:-1]) + f"{row[-1]:>13}" for row in table]
        return "\n".join([*self.notes, *rows, *self._conclusion()])

    __repr__ = __str__

    def to_excel(self, path: PathLike, *, force: bool = False) -> None:
        """Write the first file's sheets coloured by verdict, with the other side's value in brackets."""
        outputs = Outputs(force, self._paths)
        outputs.reserve(path, WORKBOOK)
        roles = np.array([*VERDICTS, ""], dtype=object)
        marks: dict[int, dict[BlockId, Marks]] = defaultdict(dict)
        for part in self._compared:
            beside = np.where(part.verdicts == EQUAL, np.nan, part.theirs.values)
            marks[part.step].setdefault(part.ours.id, Marks(roles[part.verdicts], beside))
        title = "{} against {}, whose values are in brackets.".format(*map(_file_name, self._paths))
        grids = [annotated(sheet, marks[sheet.step], 5) for sheet, _ in self._pairs if self._compared]
        grids.append(
            summary_sheet("Summary", [title, *self.notes, *self._conclusion()], _MEANINGS, self._stage_table())
        )
        outputs.save({Path(path): workbook_bytes(grids, load_theme())})


def diff(sheet: PathLike, other: PathLike | None = None) -> Diff:
    """Compare a walkthrough with another, by default Derek Chia's original: `diff("lecture.xlsx").agree`.

    Args:
        sheet: An .xlsx, .xls or .ods workbook, or a text export of one sheet.
        other: The same, to compare it with.
    """
    return Diff(sheet, original.SHEET if other is None else other)


def _file_name(path: PathLike) -> str:
    return "the original" if path == original.SHEET else str(path)


def _spelled(value: float | None) -> str:
    return "empty or text" if value is None else f"{value:.6g}"


def _block_name(block: Found) -> str:
    if block.id.section == "one_hot":
        return f"one_hot #{block.id.number}"
    if block.section == "effect":
        return "what the step did"
    return f"{public_name(block.stage)} (repeat)" if block.id.is_repeat else public_name(block.stage)


def _describe(mismatch: Mismatch) -> str:
    sides = (f"{fact.value!r}" + (f" at {fact.cell.address}" if fact.cell else "") for fact in mismatch[2:])
    opening = "The corpus differs" if mismatch.stage == "corpus" else "The settings differ"
    return f"{opening}: {mismatch.subject} is {' against '.join(sides)}."


def _record(part: Compared, row: int, column: int) -> dict[str, Any]:
    values = [float(found.values[row, column]) for found in (part.ours, part.theirs)]
    fields = (
        part.step,
        public_name(part.id.stage),
        part.sheet.word_at(part.ours, row, column),
        part.ours.address(row, column),
        part.theirs.address(row, column),
        *(None if np.isnan(value) else value for value in values),
        VERDICTS[part.verdicts[row, column]],
    )
    return dict(zip(_FIELDS, fields, strict=True))

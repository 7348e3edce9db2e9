"""Compares two files and reports on it."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sheetw2v import original
from sheetw2v.compare.annotate import Marks, annotated, summary_sheet
from sheetw2v.compare.setup import Mismatch, mismatches
from sheetw2v.compare.verdicts import CUT_OFF, DIFFERENT, EQUAL, FOLLOWS, MISSING, VERDICTS, Compared, compare
from sheetw2v.errors import InputError
from sheetw2v.files import PathLike, check_output, save
from sheetw2v.grid.grid import Block
from sheetw2v.grid.theme import load_theme
from sheetw2v.layout.axes import stage_name
from sheetw2v.reading.sheets import Sheet, read_sheets
from sheetw2v.reading.table import cell_address
from sheetw2v.writers.xlsx import workbook_bytes

if TYPE_CHECKING:
    import pandas as pd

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
        self.not_compared = list(self._one_sided(ours, theirs))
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

    def _one_sided(self, ours: dict[int, Sheet], theirs: dict[int, Sheet]) -> Iterator[str]:
        for path, mine, others in ((self._paths[0], ours, theirs), (self._paths[1], theirs, ours)):
            parts = [f"step {step}" for step in mine if step not in others]
            for step in filter(others.__contains__, mine):
                for block in mine[step].blocks:
                    here, there = mine[step].found.get(block.key), others[step].found.get(block.key)
                    if here and (not there or there.cut_off.sum() > here.cut_off.sum()):
                        parts.append("the end of " * bool(there) + _block_name(block))
            if parts:
                yield f"{', '.join(dict.fromkeys(parts))} (only in {_file_name(path)})"

    def _changed_settings(self) -> list[Compared]:
        """Givens that differ as a setting does. What follows from them is counted but not listed."""
        changed: list[Compared] = []
        for part in self._compared:
            if part.block.copy or part.step != self._compared[0].step:
                continue
            differing = part.verdicts == DIFFERENT
            if part.block.stage == "learning_rate" and differing.any():
                changed.insert(0, part)
                rates = (f"{found.values[0, 0]:g} at {found.address(0, 0)}" for found in (part.ours, part.theirs))
                self.notes.append(f"The settings differ: --learning-rate is {' against '.join(rates)}.")
            elif part.block.stage in ("W1", "W2") and differing.sum() > max(1, 0.75 * differing.size):
                changed.append(part)
                self.notes.append(f"The settings differ: {part.block.stage} starts from another --seed or --weights.")
        return changed

    @staticmethod
    def _tally(part: Compared) -> Counter[str]:
        return Counter(dict(zip(VERDICTS, np.bincount(part.verdicts.ravel()).tolist(), strict=False)))

    def _first_difference(self) -> dict[str, Any] | None:
        for stage, _, ours, theirs in self._mismatches:
            cells = [cell_address(fact.key) if fact.key else None for fact in (ours, theirs)]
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
    def cells(self) -> "pd.DataFrame":
        """A row for every cell that is not equal, in order of computation."""
        import pandas as pd  # here, as the command needs no frames and the import is slow

        return pd.DataFrame(self._records, columns=list(_FIELDS))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ("agree", "first_difference", "counts", "notes", "not_compared")
        return {name: getattr(self, name) for name in names} | {"cells": self._records}

    def _stage_table(self) -> list[list[Any]]:
        table: list[list[Any]] = [["stage", *VERDICTS, "largest gap"]]
        for (step, stage), group in groupby(self._compared, lambda part: (part.step, stage_name(part.block.stage))):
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
        check_output(path, force, self._paths)
        roles = np.array([*VERDICTS, ""], dtype=object)
        marks = {
            part.block: Marks(roles[part.verdicts], np.where(part.verdicts == EQUAL, np.nan, part.theirs.values))
            for part in self._compared
        }
        title = "{} against {}, whose values are in brackets.".format(*map(_file_name, self._paths))
        grids = [annotated(sheet, marks, 5) for sheet, _ in self._pairs if marks]
        grids.append(
            summary_sheet("Summary", [title, *self.notes, *self._conclusion()], _MEANINGS, self._stage_table())
        )
        save({Path(path): workbook_bytes(grids, load_theme())})


def diff(sheet: PathLike, other: PathLike | None = None) -> Diff:
    """Compare a walkthrough with another, by default Derek Chia's original: `diff("lecture.xlsx").agree`."""
    return Diff(sheet, original.SHEET if other is None else other)


def _file_name(path: PathLike) -> str:
    return "the original" if path == original.SHEET else str(path)


def _spelled(value: float | None) -> str:
    return "empty or text" if value is None else f"{value:.6g}"


def _block_name(block: Block) -> str:
    if stage_name(block.stage) == "one_hot" and block.copy > 0:
        return f"one_hot #{block.copy}"
    return stage_name(block.stage) + " (repeat)" * bool(block.copy)


def _describe(mismatch: Mismatch) -> str:
    sides = (f"{fact.value!r}" + (f" at {cell_address(fact.key)}" if fact.key else "") for fact in mismatch[2:])
    opening = "The corpus differs" if mismatch.stage == "corpus" else "The settings differ"
    return f"{opening}: {mismatch.subject} is {' against '.join(sides)}."


def _record(part: Compared, row: int, column: int) -> dict[str, Any]:
    values = [float(found.values[row, column]) for found in (part.ours, part.theirs)]
    fields = (
        part.step,
        stage_name(part.block.stage),
        part.sheet.word_at(part.block.stage, row, column),
        part.ours.address(row, column),
        part.theirs.address(row, column),
        *(None if np.isnan(value) else value for value in values),
        VERDICTS[part.verdicts[row, column]],
    )
    return dict(zip(_FIELDS, fields, strict=True))

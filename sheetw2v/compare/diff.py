"""`diff`: compares a walkthrough with another, with saved arrays, or with a sheet in any layout."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from sheetw2v.base import original
from sheetw2v.base.collector import collector_paused
from sheetw2v.base.files import PathLike
from sheetw2v.base.saving import WORKBOOK, Outputs
from sheetw2v.compare.annotate import summary_sheet
from sheetw2v.compare.any_layout import compare_layout
from sheetw2v.compare.comparison import Comparison
from sheetw2v.compare.own_work import how_to_start
from sheetw2v.compare.records import Record
from sheetw2v.compare.saved_arrays import compare_arrays
from sheetw2v.compare.sources import Source, read_sources
from sheetw2v.compare.walkthroughs import compare_walkthroughs
from sheetw2v.errors import InputError
from sheetw2v.grid.theme import load_theme
from sheetw2v.reading.sheets import no_walkthrough
from sheetw2v.writers.xlsx import workbook_bytes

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

    Attributes:
        agree: Whether every compared cell is equal, rounding or erratum, and no main stage is lost.
        first_difference: None, or a dict like a row of `cells`.
        cause: A sentence with the mend, if a known mistake or convention reproduces the first difference; or None.
        counts: Cells by verdict.
        found: For a sheet in another layout, where each stage stands on it.
        notes: How corpus or settings differ, further differences, and hints.
        not_compared: What only one side has.
    """

    def __init__(self, sheet: PathLike, other: PathLike) -> None:
        self._paths = sheet, other
        with collector_paused():
            self._comparison = comparison = _compare(*read_sources(self._paths))
        self.agree = comparison.first is None
        self.first_difference: dict[str, Any] | None = comparison.first._asdict() if comparison.first else None
        self.cause = comparison.cause
        self.counts = comparison.counts
        self.found = comparison.found
        self.notes = [*comparison.notes, *comparison.remarks]
        self.not_compared = comparison.not_compared

    @cached_property
    def _records(self) -> list[Record]:
        return self._comparison.list_cells()

    @property
    def cells(self) -> pd.DataFrame:
        """A row for every cell that is not equal, in order of computation."""
        return pd.DataFrame(self._records, columns=list(Record._fields))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        names = ("agree", "first_difference", "cause", "counts", "found", "notes", "not_compared")
        return {name: getattr(self, name) for name in names} | {"cells": [cell._asdict() for cell in self._records]}

    def __str__(self) -> str:
        return str(self._comparison)

    __repr__ = __str__

    def to_excel(self, path: PathLike, *, force: bool = False) -> None:
        """Write the first file's sheets coloured by verdict, with the other side's value in brackets.

        Args:
            path: A name that ends in .xlsx.
            force: Replace a file that anything else wrote or saved again. Otherwise it is kept.
        """
        outputs = Outputs(force, self._paths)
        outputs.reserve(path, WORKBOOK)
        comparison = self._comparison
        drawn, other = reversed(comparison.names) if comparison.draws_second else comparison.names
        lines = [f"{drawn} against {other}, whose values are in brackets.", *comparison.notes, *comparison.conclusion()]
        summary = summary_sheet("Summary", lines, _MEANINGS, comparison.stage_table())
        outputs.save({Path(path): workbook_bytes([*comparison.draw(), summary], load_theme())})


def diff(sheet: PathLike, other: PathLike | None = None) -> Diff:
    """Compare two files, of which at least one is a walkthrough: `diff("lecture.xlsx").agree`.

    Args:
        sheet: An .xlsx, .xls or .ods workbook or a text export of one sheet, in our layout or any other. Or an .npz
            with arrays under the stages' names.
        other: The same, to compare it with. By default, Derek Chia's original sheet.
    """
    return Diff(sheet, original.SHEET if other is None else other)


def _compare(first: Source, second: Source) -> Comparison:
    if first.sheets and second.sheets:
        return compare_walkthroughs(first, second)
    if not first.sheets and not second.sheets:
        raise InputError(f"{no_walkthrough(second.path)}, and neither is {first.path}; {how_to_start(first)}")
    own, walkthrough = (second, first) if first.sheets else (first, second)
    compare = compare_layout if own.arrays is None else compare_arrays
    return compare(own, walkthrough, own is first)

"""What comparing two files comes to, whatever kinds they are, and how it is put in words."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.records import Record, spelled
from sheetw2v.compare.verdicts import VERDICTS
from sheetw2v.grid.grid import Grid

NOT_FOUND = "not found"


class Tally(NamedTuple):
    """One block's cells."""

    step: int
    stage: str
    counts: Array  # in the order of VERDICTS
    largest_gap: float
    place: str = ""  # where it was found, on a sheet without our captions

    @classmethod
    def of(cls, step: int, stage: str, verdicts: Array, gaps: Array, place: str = "") -> "Tally":
        counts = np.bincount(verdicts.ravel(), minlength=len(VERDICTS))[: len(VERDICTS)]
        return cls(step, stage, counts, float(gaps[~np.isnan(gaps)].max(initial=0)), place)


@dataclass
class Comparison:
    names: tuple[str, str]  # of the two files
    first: Record | None = None
    tallies: list[Tally] = field(default_factory=list)
    cause: str | None = None
    notes: list[str] = field(default_factory=list)  # said first
    remarks: list[str] = field(default_factory=list)  # said after the first difference
    not_compared: list[str] = field(default_factory=list)
    agreement: str = "The sheets agree."
    list_cells: Callable[[], list[Record]] = list  # there may be millions, so only on request
    draw: Callable[[], list[Grid]] = list  # the first file, coloured by verdict
    draws_second: bool = False  # in its place, since arrays have no sheet

    @property
    def found(self) -> list[dict[str, Any]]:
        return [
            {"step": tally.step, "stage": tally.stage, "cells": tally.place}
            for tally in self.tallies
            if tally.place and tally.place != NOT_FOUND
        ]

    @property
    def counts(self) -> dict[str, int]:
        totals = sum((tally.counts for tally in self.tallies), np.zeros(len(VERDICTS), dtype=int))
        return dict(zip(VERDICTS, totals.tolist(), strict=True))

    def swapped(self) -> "Comparison":
        """As seen from the other side."""
        return replace(
            self,
            names=(self.names[1], self.names[0]),
            first=self.first and self.first.swapped(),
            list_cells=lambda: [record.swapped() for record in self.list_cells()],
        )

    def stage_table(self) -> list[list[Any]]:
        """A header, and a row for each stage."""
        has_steps = len({tally.step for tally in self.tallies}) > 1
        has_places = any(tally.place for tally in self.tallies)
        table: list[list[Any]] = [["stage", *VERDICTS, "largest gap", "found at"]]
        for (step, stage), group in groupby(self.tallies, lambda tally: (tally.step, tally.stage)):
            tallies = list(group)
            counts = np.sum([tally.counts for tally in tallies], axis=0).tolist()
            gap = max(tally.largest_gap for tally in tallies)
            name = f"step {step} {stage}" if has_steps else stage
            table.append([name, *counts, f"{gap:.5f}" if gap < 1e5 else f"{gap:.2g}", tallies[0].place])
        return table if has_places else [row[:-1] for row in table]

    def conclusion(self) -> list[str]:
        if self.first and not self.tallies:
            return ["The sheets differ, so their numbers were not compared."]
        lines = [f"Not compared: {part}." for part in self.not_compared]
        if self.counts["erratum"]:
            cells = (f"{record.cell}" for record in self.list_cells() if record.verdict == "erratum")
            lines.append(f"Known mistakes of the original: {', '.join(cells)}.")
        if self.first is None:
            return [*lines, *self.remarks, self.agreement]
        lines.append(f"First difference: {self.described(self.first)}.")
        if self.cause:
            lines.append(f"The cause is {self.cause}.")
        return [*lines, *self.remarks]

    def described(self, record: Record) -> str:
        subject = record.stage if record.step is None else f"step {record.step}, {record.stage}"
        if record.cell is None or record.other_cell is None:
            lacking, other = self.names if record.cell is None else reversed(self.names)
            return f"{subject}, which is at {record.cell or record.other_cell} in {other}, was not found in {lacking}"
        word = f" for {record.word!r}" if record.word else ""
        sides = zip(
            (record.cell, record.other_cell), spelled(record.value, record.other_value), self.names, strict=True
        )
        return f"{subject}{word}: " + ", ".join(f"{cell} is {value} in {name}" for cell, value, name in sides)

    def __str__(self) -> str:
        table = self.stage_table() if self.tallies else []
        width = max((len(row[0]) for row in table), default=0)
        rows = []
        for stage, *cells in table:
            counts, (gap, *place) = cells[: len(VERDICTS)], cells[len(VERDICTS) :]
            numbers = "".join(f"{count:>{10 if place else 11}}" for count in counts)
            rows.append(f"{stage:<{width}}{numbers}{gap:>13}  {''.join(place)}".rstrip())
        return "\n".join([*self.notes, *rows, *self.conclusion()])

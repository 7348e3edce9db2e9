"""Somebody's own work beside a walkthrough's steps: what saved arrays and other layouts share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.annotate import Marks, annotated, roles_of
from sheetw2v.compare.comparison import Comparison, Tally
from sheetw2v.compare.examine import Examination, Examined, examine
from sheetw2v.compare.left_out import numbered
from sheetw2v.compare.number_index import Match, Place
from sheetw2v.compare.records import Record, indexed, number_or_none
from sheetw2v.compare.reference import Reference
from sheetw2v.compare.sources import Source
from sheetw2v.compare.verdicts import DIFFERENT, EQUAL, MISSING, VERDICTS
from sheetw2v.compare.work import Work
from sheetw2v.engine.model import public_name
from sheetw2v.grid.grid import Grid
from sheetw2v.reading.blocks import BlockId


@dataclass(frozen=True)
class OwnStep:
    """One step of the walkthrough, and how the work fared against it."""

    reference: Reference
    work: Work
    outcome: Examination
    matches: Mapping[str, list[Match]]  # none for arrays

    @classmethod
    def of(cls, reference: Reference, work: Work, matches: Mapping[str, list[Match]]) -> "OwnStep":
        return cls(reference, work, examine(work, reference.right, reference.given_slack), matches)

    @property
    def number(self) -> int:
        return self.reference.sheet.step

    def verdicts(self, stage: Examined) -> Array:
        blanks = [match.missing for match in self.matches.get(stage.name, ())]
        return np.where(np.hstack(blanks), MISSING, stage.verdicts) if blanks else stage.verdicts

    def address(self, name: str, row: int, column: int) -> str:
        """In the work."""
        if (matches := self.matches.get(name)) is None:
            return indexed(self.reference.right.stages[name], row, column)
        return matches[0].place.address(row, column) if len(matches) == 1 else matches[column].place.address(row, 0)

    def records(self, is_listed: Callable[[Array], Array]) -> Iterator[Record]:
        """With the work as the first side."""
        sheet = self.reference.sheet
        for stage in self.outcome.stages:
            home, verdicts, name = sheet.homes[stage.name], self.verdicts(stage), public_name(stage.name)
            if stage.values is None:
                shapes = self.work[stage.name].values.shape, self.reference.right.value(stage.name).shape
                where = "its shape", f"the shape at {home.address(0, 0)}"
                if is_listed(verdicts).any():
                    yield Record(self.number, name, None, *where, *shapes, VERDICTS[stage.verdict])
                continue
            for row, column in np.argwhere(is_listed(verdicts)).tolist():
                verdict = verdicts[row, column]
                yield Record(
                    step=self.number,
                    stage=name,
                    word=sheet.word_at(home, row, column),
                    cell=self.address(stage.name, row, column),
                    other_cell=home.address(row, column),
                    value=None if verdict == MISSING else number_or_none(stage.values[row, column]),
                    other_value=number_or_none(home.values[row, column]),
                    verdict=VERDICTS[verdict],
                )

    def first_wrong(self) -> Record | None:
        return next(self.records(lambda verdicts: (verdicts == DIFFERENT) | (verdicts == MISSING)), None)

    def tally(self, stage: Examined) -> Tally:
        place = _spanned([match.place for match in self.matches.get(stage.name, ())])
        return Tally.of(
            self.number, public_name(stage.name), self.verdicts(stage), np.array([stage.largest_gap]), place
        )


def how_to_start(own: Source) -> str:
    saving = "" if own.arrays else 'save W1 and W2 with np.savez("weights.npz", W1=W1, W2=W2) and '
    return (
        f"to make a walkthrough from your own weights, {saving}run: sheetw2v corpus.txt "
        f"--weights {own.path if own.arrays else 'weights.npz'} --vocabulary words.txt -o walkthrough.xlsx"
    )


def comparison_of(steps: list[OwnStep], own: Source, walkthrough: Source) -> Comparison:
    """With the work as the first side."""
    comparison = Comparison((own.name, walkthrough.name))
    comparison.tallies = [step.tally(stage) for step in steps for stage in step.outcome.stages]
    comparison.list_cells = lambda: [cell for step in steps for cell in step.records(lambda marks: marks != EQUAL)]
    if others := numbered("step ", walkthrough.sheets.keys() - {step.number for step in steps}):
        comparison.not_compared.append(f"{', '.join(others)} (only in {walkthrough.name})")
    comparison.remarks = list(steps[0].outcome.notes)
    for step in steps:
        if first := step.first_wrong():
            comparison.first, comparison.cause, comparison.remarks = first, step.outcome.cause, list(step.outcome.notes)
            if step.outcome.findings and not step.outcome.cause:
                comparison.remarks.insert(0, "No known cause reproduces these numbers.")
        if departure := _walkthroughs_own_slip(step):
            comparison.remarks.append(
                f"{departure.other_cell} in {walkthrough.name} does not follow from its weights, "
                "so the comparison is with the step worked out again."
            )
            comparison.first = comparison.first or departure
        if comparison.first:
            break
    if comparison.first and walkthrough.is_original:
        comparison.remarks.append("With one file, the other side is Derek Chia's original; or name a second file.")
    return comparison


def _walkthroughs_own_slip(step: OwnStep) -> Record | None:
    if not step.work or not (departed := step.reference.first_departure(list(step.work)[-1])):
        return None
    name, row, column, right_value = departed
    sheet = step.reference.sheet
    home = sheet.homes[name]
    cell = step.address(name, row, column) if name in step.work else f"the right {name}"
    values = right_value, float(home.values[row, column])
    return Record(
        step.number, name, sheet.word_at(home, row, column), cell, home.address(row, column), *values, "different"
    )


def _spanned(places: list[Place]) -> str:
    """The parts of a stage, as one range if they stand side by side."""
    if len(places) > 1 and all(place.table is places[0].table for place in places):
        rows, columns = (
            range(min(line[0] for line in lines), max(line[-1] for line in lines) + 1)
            for lines in ([place.rows for place in places], [place.columns for place in places])
        )
        if len(rows) * len(columns) == sum(len(place.rows) * len(place.columns) for place in places):
            return str(Place(places[0].table, rows, columns, places[0].turned))
    return ", ".join(map(str, places))


def coloured_walkthrough(steps: list[OwnStep]) -> list[Grid]:
    grids = []
    for step in steps:
        marks = {}
        for stage in step.outcome.stages:
            verdicts = step.verdicts(stage)
            shown = np.nan if stage.values is None else stage.values
            beside = np.where((verdicts == EQUAL) | (verdicts == MISSING), np.nan, shown)
            marks[BlockId(stage.name)] = Marks(roles_of(verdicts), beside)
        grids.append(annotated(step.reference.sheet, marks, decimals=5))
    return grids

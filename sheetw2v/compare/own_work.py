"""Compares a walkthrough with somebody's own work: saved arrays, or a sheet in any layout."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.annotate import Marks, annotated, annotated_tabs, roles_of
from sheetw2v.compare.comparison import NOT_FOUND, Comparison, Tally
from sheetw2v.compare.examine import Examination, Examined, examine
from sheetw2v.compare.left_out import numbered
from sheetw2v.compare.number_index import Match, NumberIndex, Place
from sheetw2v.compare.placing import Placing
from sheetw2v.compare.records import MAIN_STAGES, Record, indexed, number_or_none
from sheetw2v.compare.reference import Reference
from sheetw2v.compare.sources import Source
from sheetw2v.compare.verdicts import DIFFERENT, EQUAL, MISSING, VERDICTS
from sheetw2v.compare.work import Work, checkable, work_from
from sheetw2v.engine.model import public_name
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Grid
from sheetw2v.reading.blocks import BlockId
from sheetw2v.reading.npz import arrays_among
from sheetw2v.reading.sheets import no_walkthrough
from sheetw2v.reading.table import NO_VALUE

_HOW_TO_SAVE = 'save arrays under the stages\' names, as in np.savez("mine.npz", h=h, u=u)'
_STEPS_TRIED = 3
_ONLY_IN_ITS_STEP = {"u", "y_pred", "EI", "dW2", "dW1"}  # the weights, and so h, are also those of a neighbouring step


@dataclass(frozen=True)
class _Step:
    """One step of the walkthrough, and how the work fared against it."""

    reference: Reference
    work: Work
    outcome: Examination
    matches: Mapping[str, list[Match]]  # none for arrays

    @classmethod
    def of(cls, reference: Reference, work: Work, matches: Mapping[str, list[Match]]) -> "_Step":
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


def compare_arrays(own: Source, walkthrough: Source, own_is_first: bool) -> Comparison:
    assert own.arrays is not None
    variant = next(iter(walkthrough.sheets.values())).variant
    arrays, others = arrays_among(own.path, own.arrays, checkable(variant), _HOW_TO_SAVE)
    step = _nearest_step(own, walkthrough, arrays)
    work = step.work
    comparison = _comparison([step], own, walkthrough)
    if unread := [*(name for name in arrays if name not in work), *others]:
        comparison.not_compared.insert(0, f"{', '.join(unread)} (only in {own.name})")
    comparison.agreement = f"The arrays agree with step {step.number}: {', '.join(work)}."
    comparison.draw, comparison.draws_second = partial(_coloured_walkthrough, [step]), own_is_first
    return comparison if own_is_first else comparison.swapped()


def _nearest_step(own: Source, walkthrough: Source, arrays: Mapping[str, Array]) -> _Step:
    """Among the few that come closest, the first that agrees or whose difference has a known cause."""
    fits, problems = [], []
    for sheet in walkthrough.sheets.values():
        reference = Reference(sheet)
        try:
            work = work_from({name: arrays[name] for name in reference.names if name in arrays}, reference.right)
        except InputError as problem:
            problems.append(f"{own.path}: {problem}")
            continue
        if work:
            fits.append((_distance(reference, work), reference, work))
    if not fits:
        names = ", ".join(name for name in MAIN_STAGES if name in reference.names) or "no numbers"
        problems.append(
            f"{own.path} and {walkthrough.name} share no stage: the walkthrough has {names}; " + _HOW_TO_SAVE
        )
        raise InputError(problems[0])
    steps = []
    for _, reference, work in sorted(fits, key=lambda fit: fit[0])[:_STEPS_TRIED]:
        steps.append(_Step.of(reference, work, {}))
        if steps[-1].outcome.cause or not steps[-1].outcome.findings:
            return steps[-1]
    return steps[0]


def _distance(reference: Reference, work: Work) -> tuple[int, float]:
    """The earlier a stage goes wrong, the further away; and then by its gap."""
    trial = reference.trial(work)
    for place, name in enumerate(work):
        if not (judged := trial.judge(name)).is_sound:
            with np.errstate(all="ignore"):
                gap = np.abs(judged.reading.values - judged.expected.values).mean() if judged.reading else np.inf
            return -place, float(np.nan_to_num(gap, nan=np.inf))
    return -len(work), 0


def compare_layout(own: Source, walkthrough: Source, own_is_first: bool) -> Comparison:
    steps, absent = [], []
    for reference, placing in _placings(own, walkthrough):
        work = placing.work
        steps.append(_Step.of(reference, work, placing.stages))
        absent += [(steps[-1], name, placing.is_vouched_for(name)) for name in reference.names if name not in work]
    lost = [(step, name, is_vouched) for step, name, is_vouched in absent if name in MAIN_STAGES]
    if lost and any(table.find(NO_VALUE) for table in own.tables):
        raise InputError(
            f"{own.path} has formulas with no stored value; open the file in a spreadsheet program and save it again"
        )
    if not any(step.work.keys() & set(MAIN_STAGES) for step in steps):
        raise InputError(
            f"{no_walkthrough(own.path)}. Nor does it hold the weights or any other stage of {walkthrough.name}; "
            + how_to_start(own)
        )

    comparison = _comparison(steps, own, walkthrough)
    _add_lost_stages(comparison, lost)
    if any(name in ("W1", "W2") for _, name, _ in lost):
        comparison.remarks.append(f"The starting weights of {walkthrough.name} are not all there; {how_to_start(own)}")
    if minor := [public_name(name) for _, name, _ in absent if name not in MAIN_STAGES]:
        comparison.not_compared.insert(0, f"{', '.join(dict.fromkeys(minor))} (not found in {own.name})")
    comparison.agreement = "Every stage that was found agrees." if minor else comparison.agreement
    comparison.draw = partial(_coloured_tabs if own_is_first else _coloured_walkthrough, steps)
    return comparison if own_is_first else comparison.swapped()


def _placings(own: Source, walkthrough: Source) -> list[tuple[Reference, Placing]]:
    """For each step that the sheet shows, or else for the one of which it shows most."""
    index = NumberIndex(own.tables)
    every = [(reference := Reference(sheet), Placing(index, reference)) for sheet in walkthrough.sheets.values()]
    shown = [pair for pair in every if pair[1].stages.keys() & _ONLY_IN_ITS_STEP]
    shown = shown or [max(every, key=lambda pair: len(pair[1].stages))]
    for _, placing in shown:
        placing.place_the_rest([other for _, other in shown if other is not placing])
    return shown


def _add_lost_stages(comparison: Comparison, lost: list[tuple[_Step, str, bool]]) -> None:
    """A main stage that is nowhere may be absent or wrong throughout. Neither agrees."""
    rank = {name: place for step, _, _ in lost[:1] for place, name in enumerate(step.reference.right.stages)}

    def order(entry: Record | Tally) -> tuple[int, int]:
        return entry.step or 0, rank.get(entry.stage, 0)

    records, suspects = [], [comparison.first] if comparison.first else []
    for step, name, is_vouched in lost:
        home = step.reference.sheet.homes[name]
        records.append(Record(step.number, name, None, None, home.address(0, 0), None, None, "missing"))
        comparison.tallies.append(
            Tally.of(step.number, name, np.full(home.values.shape, MISSING), np.zeros(1), NOT_FOUND)
        )
        if not is_vouched:  # otherwise it is only not shown, and wrong cells matter more
            suspects.append(records[-1])
    if not records:
        return
    comparison.tallies.sort(key=order)
    listed, wrong = comparison.list_cells, comparison.first
    comparison.list_cells = lambda: sorted([*listed(), *records], key=order)
    comparison.first = min(suspects or records, key=order)
    if not wrong:
        comparison.remarks = []
    elif comparison.first is not wrong:
        cause = f" The cause is {comparison.cause}." if comparison.cause else ""
        comparison.remarks.insert(0, f"First wrong cell: {comparison.described(wrong)}.{cause}")
        comparison.cause = None


def _comparison(steps: list[_Step], own: Source, walkthrough: Source) -> Comparison:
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


def _walkthroughs_own_slip(step: _Step) -> Record | None:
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


def _coloured_walkthrough(steps: list[_Step]) -> list[Grid]:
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


def _coloured_tabs(steps: list[_Step]) -> list[Grid]:
    marks = []
    for step in steps:
        for stage in step.outcome.stages:
            verdicts, matches = step.verdicts(stage), step.matches[stage.name]
            beside = np.where(verdicts == EQUAL, np.nan, as_block(stage.right))
            parts = zip(np.hsplit(roles_of(verdicts), len(matches)), np.hsplit(beside, len(matches)), strict=True)
            marks += [(match.place, Marks(*part)) for match, part in zip(matches, parts, strict=True)]
    return annotated_tabs(marks, decimals=5)

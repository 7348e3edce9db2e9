"""Compares a walkthrough with a sheet that has none of our captions."""

from functools import partial

import numpy as np

from sheetw2v.base.arrays import as_block
from sheetw2v.compare.annotate import Marks, annotated_tabs, roles_of
from sheetw2v.compare.comparison import NOT_FOUND, Comparison, Tally
from sheetw2v.compare.number_index import NumberIndex
from sheetw2v.compare.own_work import OwnStep, coloured_walkthrough, comparison_of, how_to_start
from sheetw2v.compare.placing import Placing
from sheetw2v.compare.records import MAIN_STAGES, Record
from sheetw2v.compare.reference import Reference
from sheetw2v.compare.sources import Source
from sheetw2v.compare.verdicts import EQUAL, MISSING
from sheetw2v.engine.model import public_name
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Grid
from sheetw2v.reading.sheets import no_walkthrough
from sheetw2v.reading.table import NO_VALUE

_ONLY_IN_ITS_STEP = {"u", "y_pred", "EI", "dW2", "dW1"}  # the weights, and so h, are also those of a neighbouring step


def compare_layout(own: Source, walkthrough: Source, own_is_first: bool) -> Comparison:
    steps, absent = [], []
    for reference, placing in _placings(own, walkthrough):
        work = placing.work
        steps.append(OwnStep.of(reference, work, placing.stages))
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

    comparison = comparison_of(steps, own, walkthrough)
    _add_lost_stages(comparison, lost)
    if any(name in ("W1", "W2") for _, name, _ in lost):
        comparison.remarks.append(f"The starting weights of {walkthrough.name} are not all there; {how_to_start(own)}")
    if minor := [public_name(name) for _, name, _ in absent if name not in MAIN_STAGES]:
        comparison.not_compared.insert(0, f"{', '.join(dict.fromkeys(minor))} (not found in {own.name})")
    comparison.agreement = "Every stage that was found agrees." if minor else comparison.agreement
    comparison.draw = partial(_coloured_tabs if own_is_first else coloured_walkthrough, steps)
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


def _add_lost_stages(comparison: Comparison, lost: list[tuple[OwnStep, str, bool]]) -> None:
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


def _coloured_tabs(steps: list[OwnStep]) -> list[Grid]:
    marks = []
    for step in steps:
        for stage in step.outcome.stages:
            verdicts, matches = step.verdicts(stage), step.matches[stage.name]
            beside = np.where(verdicts == EQUAL, np.nan, as_block(stage.right))
            parts = zip(np.hsplit(roles_of(verdicts), len(matches)), np.hsplit(beside, len(matches)), strict=True)
            marks += [(match.place, Marks(*part)) for match, part in zip(matches, parts, strict=True)]
    return annotated_tabs(marks, decimals=5)

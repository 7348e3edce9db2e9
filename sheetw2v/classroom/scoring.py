"""Marks one sheet against its key, with follow-through credit."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.routes import classic_mistakes, honest_routes
from sheetw2v.classroom.task import HALF_UNIT, as_shown, is_rounded, withheld, working_cells
from sheetw2v.compare.recompute import Known, follow, reached, recompute
from sheetw2v.engine.model import Stage, stages
from sheetw2v.engine.operations import DESCEND
from sheetw2v.errors import InputError
from sheetw2v.reading.blocks import BlockId, Found
from sheetw2v.reading.sheets import Sheet

_NUDGE = 1e-3  # any small number will show what depends on a cell


@dataclass
class Answer:
    """One asked stage. The masks are false outside `cells`."""

    stage: str
    found: Found
    right_values: Array
    cells: Array
    credit: Array
    carried: Array  # earned credit by following from an earlier slip
    diagnosis: str = ""

    @property
    def score(self) -> int:
        return int(self.credit.sum())

    @property
    def out_of(self) -> int:
        return int(self.cells.sum())

    @property
    def lost(self) -> Array:
        lost: Array = self.cells & ~self.credit
        return lost


@dataclass
class Script:
    """A marked sheet."""

    key: Key
    sheet: Sheet
    answers: list[Answer]
    changed_givens: dict[BlockId, Array]  # the key's number where a given was changed, and NaN elsewhere
    remarks: list[str] = field(default_factory=list)  # for the lecturer

    @property
    def score(self) -> int:
        return sum(answer.score for answer in self.answers)

    @property
    def out_of(self) -> int:
        return sum(answer.out_of for answer in self.answers)

    @property
    def attempted(self) -> int:
        return sum(int((answer.cells & ~np.isnan(answer.found.values)).sum()) for answer in self.answers)

    @property
    def first_mistake(self) -> dict[str, Any] | None:
        for answer in self.answers:
            for row, column in np.argwhere(answer.lost)[:1].tolist():
                return {"stage": answer.stage, "cell": answer.found.address(row, column)}
        return None

    @property
    def changed_cells(self) -> list[str]:
        return [
            self.sheet.blocks[block_id].address(*cell)
            for block_id, givens in self.changed_givens.items()
            for cell in np.argwhere(~np.isnan(givens))
        ]


class _Marker:
    def __init__(self, key: Key, sheet: Sheet) -> None:
        self._key, self._sheet = key, sheet
        self._axes, self._variant = key.sheet.axes, key.sheet.variant
        self._values = {name: block.values for name, block in key.sheet.homes.items()}
        self._right = as_shown(self._variant, self._values)
        self._own = dict(self._right)  # the student's numbers, with blanks worked out from what is there
        self._honest = dict(self._right)  # the right numbers, with all the rounding that honest work can gather
        self._wrong: dict[str, Array] = {}
        self._void: dict[str, Array] = {}  # blanks, and zeros that earned nothing
        self._no_work: set[str] = set()  # filled with one number throughout, or worked from such a stage alone

    def mark(self) -> Script:
        hidden = withheld(self._variant, self._key.asked)
        script = Script(self._key, self._sheet, [], self._changed_givens(hidden))
        for stage in stages(self._variant).values():
            if stage.name in hidden and (answer := self._work_through(stage)):
                script.answers.append(answer)
        for answer in script.answers:
            answer.diagnosis = self._diagnose(answer)
        return script

    def _changed_givens(self, hidden: set[str]) -> dict[BlockId, Array]:
        changes = {}
        for block in self._sheet.blocks.values():
            if block.id.section == "one_hot":
                in_key = self._key.sheet.blocks.get(block.id)
                right = Known.within(in_key.values) if in_key and in_key.values.shape == block.values.shape else None
            else:
                right = self._right.get(block.stage)
            if right is None:
                continue
            changed = ~right.allows(block.values)
            if block.stage in hidden:
                changed &= ~working_cells(self._sheet.stages[block.stage], self._axes, self._values)
            if changed.any():
                changes[block.id] = np.where(changed, right.values, np.nan)
        return changes

    def _work_through(self, stage: Stage) -> Answer | None:
        name, axes = stage.name, self._axes
        rounding = HALF_UNIT if is_rounded(stage, self._variant) else 0
        expected, honest = recompute(stage, self._own, axes), recompute(stage, self._honest, axes)
        self._own[name] = Known(expected.values, expected.slack + rounding)
        self._honest[name] = Known(honest.values, honest.slack + rounding)
        # Asked of the right values, where no wrong zero can hide a dependence.
        after_slip, after_void = (reached(stage, self._right, nudges, axes) for nudges in (self._wrong, self._void))
        self._wrong[name], self._void[name] = after_slip * _NUDGE, after_void * _NUDGE
        no_work = bool(self._no_work.intersection(stage.operands))
        if name not in self._key.asked:
            if no_work:
                self._no_work.add(name)
            return None

        found, cells = self._answers_in(name), working_cells(stage, axes, self._values)
        typed, right_values = found.values, self._values[name]
        routes = [expected, *(follow(route, stage, self._own, axes) for route in honest_routes(name, self._variant))]
        follows = np.any([route.allows(typed, HALF_UNIT) & np.isfinite(route.slack) for route in routes], axis=0)
        # A slip may be one of copying, with the right number used from there on.
        right = self._right[name].allows(typed) | (after_slip & self._honest[name].allows(typed))
        # An update's counterpart of a zero is the weight copied unchanged.
        idle = typed == (self._values[stage.operands[0]] if stage.operation is DESCEND else 0)
        credit = cells & (right | (follows & (not no_work))) & ~(idle & after_void)
        carried = credit & after_slip & ~right

        filled = cells & ~np.isnan(typed)
        own = self._own[name]
        self._own[name] = Known(
            np.where(filled, typed, np.where(cells, own.values, right_values)),
            np.where(filled, HALF_UNIT, np.where(cells, own.slack, 0)),
        )
        void = cells & ~credit & (np.nan_to_num(typed) == 0)
        self._wrong[name], self._void[name] = (cells & (~credit | after_slip)) * _NUDGE, void * _NUDGE
        if ((filled & ~credit).sum() > 1 and np.ptp(typed[filled]) == 0) or (no_work and not filled.any()):
            self._no_work.add(name)
        return Answer(name, found, right_values, cells, credit, carried)

    def _answers_in(self, name: str) -> Found:
        found, in_key = self._sheet.homes.get(name), self._key.sheet.homes[name]
        if found is None or found.section != in_key.section:
            raise InputError(
                f"{self._sheet.path} has lost the caption, shape or name of {name}; put it back as in the hand-out"
            )
        self._sheet.refuse_faults(found, errors_too=False)
        return found

    def _diagnose(self, answer: Answer) -> str:
        stage, typed = stages(self._variant)[answer.stage], answer.found.values
        filled = answer.cells & ~np.isnan(typed)
        expected = recompute(stage, self._own, self._axes)
        # Only a cell that departs from the right method can show which wrong one was used.
        if stage.name in self._no_work or expected.allows(typed, HALF_UNIT)[answer.lost & filled].all():
            return ""
        if Known(-expected.values, expected.slack).allows(typed, HALF_UNIT)[answer.lost & filled].all():
            return "a flipped sign"
        for mistake, route in classic_mistakes(stage.name, self._axes):
            if follow(route, stage, self._own, self._axes).allows(typed, HALF_UNIT)[filled].all():
                return mistake
        return ""


def score(key: Key, sheet: Sheet) -> Script:
    return _Marker(key, sheet).mark()

"""Marks one sheet against its key, with follow-through credit."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sheetw2v.arrays import Array
from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.routes import classic_mistakes, honest_routes
from sheetw2v.classroom.task import HALF_UNIT, as_shown, is_rounded, withheld, working_cells
from sheetw2v.compare.recompute import Known, reached, recompute
from sheetw2v.engine.operations import DESCEND
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Block
from sheetw2v.reading.locate import Found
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
    changed_givens: dict[tuple[str, int], Array] = field(default_factory=dict)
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
            self.sheet.found[key].address(*cell)
            for key, mask in self.changed_givens.items()
            for cell in np.argwhere(mask)
        ]


class _Marker:
    def __init__(self, key: Key, sheet: Sheet) -> None:
        self._key, self._sheet = key, sheet
        self._homes = key.sheet.layout.homes
        self._right = as_shown({block: key.sheet.found[block.key].values for block in key.sheet.blocks})
        self._values = {stage: self._right[block].values for stage, block in self._homes.items()}
        self._own = dict(self._right)  # the student's numbers, with blanks worked out from what is there
        self._honest = dict(self._right)  # the right numbers, with all the rounding that honest work can gather
        self._wrong: dict[Block, Array] = {}
        self._void: dict[Block, Array] = {}  # blanks, and zeros that earned nothing
        self._no_work: set[Block] = set()  # filled with one number throughout, or worked from such a block alone

    def mark(self) -> Script:
        script = Script(self._key, self._sheet, [])
        blocks = self._key.sheet.blocks
        hidden = withheld(blocks, self._key.asked)
        for block in blocks:
            given = ~working_cells(block.stage, self._values) if block in hidden else np.array(True)
            if (found := self._sheet.found.get(block.key)) is not None:
                changed = given & ~self._right[block].allows(found.values)
                if changed.any():
                    script.changed_givens[block.key] = changed
            if block in hidden and (answer := self._work_through(block)):
                script.answers.append(answer)
        for answer in script.answers:
            answer.diagnosis = self._diagnose(answer)
        return script

    def _work_through(self, block: Block) -> Answer | None:
        rounding = HALF_UNIT * is_rounded(block)
        expected, honest = recompute(block, self._own), recompute(block, self._honest)
        self._own[block] = Known(expected.values, expected.slack + rounding)
        self._honest[block] = Known(honest.values, honest.slack + rounding)
        # Asked of the right values, where no wrong zero can hide a dependence.
        after_slip, after_void = (reached(block, self._right, nudges) for nudges in (self._wrong, self._void))
        self._wrong[block], self._void[block] = after_slip * _NUDGE, after_void * _NUDGE
        no_work = bool(self._no_work.intersection(block.operands))
        if block.copy or block.stage not in self._key.asked:
            self._no_work |= {block} if no_work else set()
            return None

        found, cells = self._answers_in(block), working_cells(block.stage, self._values)
        typed, right_values = found.values, self._right[block].values
        routes = [
            expected,
            *(r.follow(block, self._homes, self._own) for r in honest_routes(block.stage, self._key.sheet.scene)),
        ]
        follows = np.any([route.allows(typed, HALF_UNIT) & np.isfinite(route.slack) for route in routes], axis=0)
        # A slip may be one of copying, with the right number used from there on.
        right = self._right[block].allows(typed) | (after_slip & self._honest[block].allows(typed))
        # An update's counterpart of a zero is the weight copied unchanged.
        idle = typed == (self._right[block.operands[0]].values if block.operation is DESCEND else 0)
        credit = cells & (right | (follows & (not no_work))) & ~(idle & after_void)
        carried = credit & after_slip & ~right

        filled = cells & ~np.isnan(typed)
        own = self._own[block]
        self._own[block] = Known(
            np.where(filled, typed, np.where(cells, own.values, right_values)),
            np.where(filled, HALF_UNIT, np.where(cells, own.slack, 0)),
        )
        void = cells & ~credit & (np.nan_to_num(typed) == 0)
        self._wrong[block], self._void[block] = (cells & (~credit | after_slip)) * _NUDGE, void * _NUDGE
        if ((filled & ~credit).sum() > 1 and np.ptp(typed[filled]) == 0) or (no_work and not filled.any()):
            self._no_work.add(block)
        return Answer(block.stage, found, right_values, cells, credit, carried)

    def _answers_in(self, block: Block) -> Found:
        if (found := self._sheet.found.get(block.key)) is None:
            raise InputError(
                f"{self._sheet.path} has lost the caption above {block.stage}; put it back as in the hand-out"
            )
        self._sheet.refuse_faults(found, errors_too=False)
        return found

    def _diagnose(self, answer: Answer) -> str:
        block, typed = self._homes[answer.stage], answer.found.values
        filled = answer.cells & ~np.isnan(typed)
        expected = recompute(block, self._own)
        # Only a cell that departs from the right method can show which wrong one was used.
        if block in self._no_work or expected.allows(typed, HALF_UNIT)[answer.lost & filled].all():
            return ""
        if Known(-expected.values, expected.slack).allows(typed, HALF_UNIT)[answer.lost & filled].all():
            return "a flipped sign"
        for route in classic_mistakes(block.stage, self._key.sheet.scene):
            if route.follow(block, self._homes, self._own).allows(typed, HALF_UNIT)[filled].all():
                return route.name
        return ""


def score(key: Key, sheet: Sheet) -> Script:
    return _Marker(key, sheet).mark()

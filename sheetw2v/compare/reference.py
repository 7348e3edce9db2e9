"""A walkthrough as the step that somebody's own work is held against."""

from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base import limits, original
from sheetw2v.base.arrays import Array
from sheetw2v.compare.digits import SINGLE
from sheetw2v.compare.methods import Method, fixed
from sheetw2v.compare.trial import Terms, Trial
from sheetw2v.compare.work import Entry, Work, checkable, with_rounding
from sheetw2v.engine.frames import natural_form
from sheetw2v.engine.model import Axis, Kind, stages
from sheetw2v.reading.sheets import Sheet


class Departed(NamedTuple):
    """A cell of the walkthrough that does not follow from its weights."""

    stage: str
    row: int
    column: int
    right_value: float


class Reference:
    """The stages are worked out again from the sheet's givens, since a saved display has lost their digits."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        step, homes = stages(sheet.variant), sheet.homes
        for name in step.keys() & homes.keys():
            sheet.refuse_faults(homes[name])
        whole = [name for name in step if name in homes and not np.isnan(homes[name].values).any()]
        givens = [name for name, stage in step.items() if stage.operation is None]
        self.right = Method(sheet.axes, {name: _given(sheet, name) for name in givens})
        self.given_slack: dict[str, Array] = {
            name: sheet.hidden_digits(homes[name]) for name in whole if step[name].kind is Kind.GIVEN
        }
        # A hand-out's blanks stay unknown, and so does whatever rests on a given that the sheet lacks.
        lacking = self.right.departing({name: fixed(None) for name in givens if name not in (*whole, "columns")})
        self.names = [
            name
            for name in checkable(sheet.variant)
            if name in whole and not lacking.changes(name) and np.isfinite(self.right.value(name)).all()
        ]

    def trial(self, work: Work) -> Trial:
        return Trial(self.right, Terms(work, self.given_slack, SINGLE))

    def first_departure(self, last: str) -> Departed | None:
        """Among the stages up to this one."""
        sheet = self.sheet
        blocks = [sheet.homes[name] for name in self.names[: self.names.index(last) + 1]]
        work: Work = {
            block.stage: Entry(block.values, sheet.hidden_digits(block), is_upright=True)
            for block in blocks
            if sheet.stages[block.stage].operation
        }
        trial = self.trial(with_rounding(work, self.right) if sheet.is_exact else work)
        for name in trial.unsound():
            judged = trial.judge(name)
            for row, column in np.argwhere(judged.slips).tolist():
                if not self._is_erratum(name, row, column):
                    return Departed(name, row, column, float(judged.expected.values[row, column]))
        return None

    def _is_erratum(self, stage: str, row: int, column: int) -> bool:
        is_original = [word.lower() for word in self.sheet.axes[Axis.WORDS]] == original.WORDS
        value = self.sheet.homes[stage].values[row, column]
        return is_original and any(
            (known.block[0], known.cell) == (stage, (row, column)) and abs(value - known.wrong) <= known.within
            for known in original.ERRATA
        )


def _given(sheet: Sheet, name: str) -> Any:
    """With zeros for what the sheet lacks, and ids that are safe to look up."""
    stage, columns = sheet.stages[name], len(sheet.axes[sheet.variant.outputs])
    if name == "columns":
        return np.arange(columns)
    block = np.nan_to_num(sheet.homes[name].values) if name in sheet.homes else np.zeros(sheet.axes.shape(stage))
    if name in ("picks", "owners", "counts"):
        block = block.clip(0, columns - 1 if name == "picks" else limits.TEXT_BYTES).astype(int)
    return natural_form(block, stage)

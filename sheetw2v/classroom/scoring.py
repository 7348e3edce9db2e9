"""Goes through a student's answers stage by stage, and applies the rules to each."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.rounding import DECIMALS, FEWEST_DECIMALS, as_shown, has_at_most, stands_for, unit
from sheetw2v.classroom.routes import SHORTENINGS, loss_routes
from sheetw2v.classroom.rules import Attempt, has_one_number
from sheetw2v.classroom.task import Task, is_rounded
from sheetw2v.compare.recompute import Known, reached, recompute
from sheetw2v.engine.model import Stage
from sheetw2v.engine.operations import DESCEND

Numbers = Mapping[str, Array]  # by stage
_NUDGE = 1e-3  # any small number will show what depends on a cell


class Judged(NamedTuple):
    attempts: dict[str, Attempt]  # of the asked stages
    own: dict[str, Known]  # the student's numbers, with blanks worked out from what is there
    decimals: int  # to which most of the work was done


class _Trail(NamedTuple):
    """What a stage passes on to those that are worked from it."""

    slips: Array
    voids: Array
    copies: Array
    is_one_number: bool


def judge(task: Task, right: Numbers, typed: Numbers, copied: Numbers | None = None) -> Judged:
    """`copied` is true for each cell that holds a classmate's answer."""
    return _Judge(task, right, typed, copied or {}).run()


class _Judge:
    def __init__(self, task: Task, right: Numbers, typed: Numbers, copied: Numbers) -> None:
        self._task, self._right, self._typed, self._copied = task, right, typed, copied
        self._decimals = self._decimals_in(task.asked, DECIMALS)
        self._exact = as_shown(task.variant, right, 0)
        self._own = as_shown(task.variant, right, unit(self._decimals))
        # The student's numbers again, with the stages that they do not show rounded, and cut off.
        self._shortened = {shorten: dict(self._exact) for shorten in SHORTENINGS}
        self._trails: dict[str, _Trail] = {}

    def run(self) -> Judged:
        attempts = {}
        for name, stage in self._task.stages.items():
            if name not in self._task.hidden:
                continue
            expected = self._work_out(stage, self._own)
            self._trails[name] = self._inherited(stage)
            routes = [expected, *(Known(values, expected.slack) for values in self._from_shortened(stage))]
            if name in self._task.asked:
                decimals = self._decimals_in([name], self._decimals)
                attempts[name] = self._attempt(stage, routes, decimals)
                self._pass_on(name, attempts[name], decimals)
        return Judged(attempts, self._own, self._decimals)

    def _work_out(self, stage: Stage, known: dict[str, Known]) -> Known:
        """The stage goes into `known` with a rounding of its own."""
        result = recompute(stage, known, self._task.axes)
        rounding = unit(self._decimals) if is_rounded(stage, self._task.variant) else 0
        known[stage.name] = Known(result.values, result.slack + rounding)
        return result

    @cached_property
    def _honest(self) -> dict[str, Known]:
        """The right numbers, with all the rounding that can gather on the way to each."""
        known = as_shown(self._task.variant, self._right, unit(self._decimals))
        hidden = (stage for stage in self._task.stages.values() if stage.name in self._task.hidden)
        return {stage.name: self._work_out(stage, known) for stage in hidden}

    def _from_shortened(self, stage: Stage) -> list[Array]:
        """Nothing for an asked stage whose operands are all on the sheet."""
        unseen = self._task.hidden.difference(self._task.asked)
        if stage.name not in unseen and unseen.isdisjoint(stage.operands):
            return []
        results = []
        for shorten, known in self._shortened.items():
            results.append(recompute(stage, known, self._task.axes).values)
            is_shortened = is_rounded(stage, self._task.variant) and stage.name in unseen
            with np.errstate(all="ignore"):
                known[stage.name] = Known.within(shorten(results[-1], self._decimals) if is_shortened else results[-1])
        return results

    def _idle(self, name: str) -> Array:
        """An update's counterpart of a zero is the weight copied unchanged."""
        stage = self._task.stages[name]
        idle: Array = self._typed[name] == (self._right[stage.operands[0]] if stage.operation is DESCEND else 0)
        return idle

    def _decimals_in(self, names: list[str], otherwise: int) -> int:
        """Three or four, by most of the answers that could have had more than three."""
        is_short: list[bool] = []
        for name in names:
            telling = self._task.cells[name] & ~np.isnan(self._typed[name]) & ~self._idle(name)
            telling &= ~has_at_most(self._right[name], FEWEST_DECIMALS)
            is_short += has_at_most(self._typed[name][telling], FEWEST_DECIMALS).tolist()
        if not is_short:
            return otherwise
        return FEWEST_DECIMALS if 2 * sum(is_short) > len(is_short) else DECIMALS

    def _inherited(self, stage: Stage) -> _Trail:
        trails = {name: self._trails[name] for name in stage.operands if name in self._trails}

        def depending_on(cells: Numbers) -> Array:
            # Asked of the right values, where no wrong zero can hide a dependence.
            return reached(stage, self._exact, {name: mask * _NUDGE for name, mask in cells.items()}, self._task.axes)

        inherited = _Trail(
            slips=depending_on({name: trail.slips for name, trail in trails.items()}),
            voids=depending_on({name: trail.voids for name, trail in trails.items()}),
            copies=depending_on({name: trail.copies for name, trail in trails.items()}),
            is_one_number=any(trail.is_one_number for trail in trails.values()),
        )
        if stage.name == "loss" and (y_pred := self._trails.get("y_pred")):  # it may be worked from either
            return inherited._replace(
                copies=inherited.copies | y_pred.copies.any(),
                is_one_number=inherited.is_one_number or y_pred.is_one_number,
            )
        return inherited

    def _attempt(self, stage: Stage, routes: list[Known], decimals: int) -> Attempt:
        typed, idle, inherited = self._typed[stage.name], self._idle(stage.name), self._trails[stage.name]
        # A number shows its own precision, but a zero or an unchanged weight has that of those around it.
        units = np.where(has_at_most(typed, FEWEST_DECIMALS), unit(FEWEST_DECIMALS), unit(DECIMALS))
        units[idle] = unit(decimals)
        if stage.name == "loss":
            routes = loss_routes(routes, self._own, self._task.axes, self._decimals, self._task.asked)
        return Attempt(
            cells=self._task.cells[stage.name],
            typed=typed,
            meant=stands_for(typed, units),
            decimals=decimals,
            idle=idle,
            is_update=stage.operation is DESCEND,
            in_key=self._right[stage.name],
            from_right_cells=self._honest[stage.name] if inherited.slips.any() else self._exact[stage.name],
            from_own_cells=routes,
            after_slip=inherited.slips,
            after_void=inherited.voids,
            after_one_number=inherited.is_one_number,
            from_classmate=inherited.copies | self._copied.get(stage.name, False),
        )

    def _pass_on(self, name: str, attempt: Attempt, decimals: int) -> None:
        cells, filled, worked_out = attempt.cells, attempt.filled, self._own[name]
        self._own[name] = Known(
            np.where(filled, attempt.typed, np.where(cells, worked_out.values, attempt.in_key)),
            np.where(filled, unit(decimals), np.where(cells, worked_out.slack, 0)),
        )
        for known in self._shortened.values():
            known[name] = Known.within(self._own[name].values)
        lost = cells & ~attempt.credit
        self._trails[name] = _Trail(
            slips=lost | (cells & attempt.after_slip),
            voids=lost & (np.nan_to_num(attempt.typed) == 0),
            copies=lost & attempt.from_classmate,
            is_one_number=has_one_number(attempt) or (attempt.after_one_number and not filled.any()),
        )

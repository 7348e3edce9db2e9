"""The formulas by which a practice sheet says whether each block follows from the student's earlier ones."""

from collections.abc import Mapping

import numpy as np

from sheetw2v.base.addresses import Place, fill
from sheetw2v.base.arrays import Array
from sheetw2v.classroom.rounding import DECIMALS, MOST_DRIFT, as_shown, unit
from sheetw2v.classroom.routes import loss_routes
from sheetw2v.compare.recompute import recompute
from sheetw2v.engine.frames import active_cells
from sheetw2v.grid.grid import Block, Grid
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.page import LEFT

CHECK_SHEET = "Check"
_STATUS_ROW = 2  # below a block, after its shape and its name


def cells_to_work(flow: Flow, block: Block) -> Array:
    """Nobody should have to copy out the rows and columns that a step leaves alone."""
    step = flow.step
    picks = step.value("picks") if "picks" in step.frames else None
    cells = active_cells(step.stages[block.stage], step.axes, step.value("w_t"), picks)
    return np.broadcast_to(cells.T if block.turned else cells, block.values.shape)


def all_filled(blocks: list[Block]) -> str:
    return f"COUNT({','.join(map(_ranges, blocks))})={sum(block.values.size for block in blocks)}"


def _ranges(block: Block) -> str:
    return ",".join(Place(block.rows, np.array([part.left, part.right]), block.values).whole for part in block.parts)


class SelfCheck:
    def __init__(self, flow: Flow, asked: list[str], hidden: set[str]) -> None:
        """Adds a status beneath each asked block, which must still have its formulas."""
        self._flow = flow
        self._formulas = {name: flow.homes[name].formulas(CHECK_SHEET) for name in asked}
        for block in (flow.homes[name] for name in asked):
            status = flow.grid.put(block.rows.stop + _STATUS_ROW, block.area.left, ["not done"], "caption current")
            ready = all_filled([block, *(operand for operand in block.operands if operand.stage in hidden)])
            failures = ",".join(f"'{CHECK_SHEET}'!{part.reference}" for part in block.parts)
            formula = f'IF({ready},IF(SUM({failures})=0,"right","wrong"),"not done")'
            status.written_formulas = np.array([[formula]], dtype=object)

    def grid(self, values: Mapping[str, Array]) -> Grid:
        """The sheet that tests each cell against the student's own earlier ones. It stores no answer."""
        grid = Grid(CHECK_SHEET)
        title = "The self-check's working: 1 marks a cell that is empty or does not follow."
        grid.label(1, LEFT, title, "note", span=10)
        for name, formulas in self._formulas.items():
            block = self._flow.homes[name]
            answer, cells = block.seen_from(CHECK_SHEET).each, cells_to_work(self._flow, block)
            test = f"IF(ISNUMBER({{}}),IFERROR(IF(ABS({{}}-({{}}))>{self._tolerance(name, values):.6f},1,0),1),1)"
            tests = Block(CHECK_SHEET, block.top, block.columns, cells * 1.0, "whole")
            tests.written_formulas = np.where(cells, fill(test, answer, answer, formulas), "")
            grid.blocks.append(tests)
            grid.label(block.top - 1, block.area.left, name, "caption")
        return grid

    def _tolerance(self, name: str, values: Mapping[str, Array]) -> float:
        """A last digit of the answer's own, and what one in each number that it is worked from can add."""
        step = self._flow.step
        known = as_shown(step.variant, values, unit(DECIMALS))
        drift = min(recompute(step.stages[name], known, step.axes).slack.max(), MOST_DRIFT)
        if name == "loss":
            routes = loss_routes([known[name]], known, step.axes, DECIMALS, list(self._formulas))
            losses = np.array([route.values for route in routes])
            drift += np.abs(losses[np.isfinite(losses)] - values[name]).max(initial=0)
        return float(unit(DECIMALS) + drift)

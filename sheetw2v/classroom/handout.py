"""Turns a step's walkthrough into an answer key and a hand-out at the same addresses."""

import numpy as np

from sheetw2v.base.addresses import Place, fill
from sheetw2v.base.arrays import Array
from sheetw2v.classroom.routes import honest_routes
from sheetw2v.classroom.task import DECIMALS, HALF_UNIT, as_shown, is_by_hand, is_rounded, withheld, working_cells
from sheetw2v.compare.recompute import follow, recompute
from sheetw2v.grid.grid import Block, Grid, Highlight
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.page import LEFT
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.walkthrough import Purpose, walkthrough

_LEEWAY = 1.2  # the tolerance comes from the right values, and a student's may be larger
_STATUS_ROW = 2  # below a block, after its shape and its name


def key(scene: Scene, student: str, asked: list[str]) -> list[Grid]:
    return [_exercise_sheet(scene, student, asked, captions.KEY).grid]


def handout(scene: Scene, student: str, asked: list[str], self_check: bool) -> list[Grid]:
    flow = _exercise_sheet(scene, student, asked, "Exercise")
    working_too = not self_check  # a self-check reads the working, so there it is given or fills itself in
    hidden = withheld(scene.step.variant, asked, working_too)
    for block in flow.grid.blocks:
        if block.stage not in hidden:
            block.operation = None  # givens are plain numbers
    grids = [flow.grid, _self_check(flow, asked, hidden)] if self_check else [flow.grid]
    for block in flow.stage_blocks():
        if block.stage not in hidden:
            continue
        cells = _cells_to_work(flow, block)
        if not block.is_repeat and is_by_hand(scene.step.stages[block.stage], asked, working_too):
            block.operation = None
            block.values = np.where(cells, np.array(None), block.values)
        else:
            block.written_formulas = np.where(cells, _once_ready(block, hidden), "")
            block.values = np.where(cells, np.array("", dtype=object), block.values)
    return grids


def _cells_to_work(flow: Flow, block: Block) -> Array:
    step = flow.step
    givens = {name: step.value(name) for name in ("w_t", "picks") if name in step.frames}
    cells = working_cells(step.stages[block.stage], step.axes, givens)
    return np.broadcast_to(cells.T if block.turned else cells, block.values.shape)


def _exercise_sheet(scene: Scene, student: str, asked: list[str], title: str) -> Flow:
    def instructions(flow: Flow) -> None:
        with flow.section(title):
            for caption, text in ((captions.STUDENT, student), (captions.ASKED, ", ".join(asked))):
                flow.grid.label(flow.row, LEFT, caption, "subheading")
                flow.note(flow.row, LEFT + 3, text, role="paragraph")
                flow.row += 1
            givens = "Leave the given numbers as they are."
            if scene.step.number > 1:
                givens += " The starting weights are rounded."
            flow.line(
                f"Fill in the shaded cells with numbers or formulas. Keep {DECIMALS} decimals at every stage.",
                "Empty cells without shading are optional working, or fill themselves in from your answers.",
                givens,
                role="paragraph",
            )

    flow, _ = walkthrough(scene, Purpose(preface=instructions))
    for block in flow.stage_blocks():
        if block.stage in asked or is_rounded(scene.step.stages[block.stage], scene.step.variant):
            block.role = "whole" if "whole" in block.role else "worked"  # no fill, so that the shading stands out
            block.highlights = []  # they could give an answer away
        if block.stage in asked and not block.is_repeat:
            block.highlights = [Highlight(_cells_to_work(flow, block), "answer")]
    return flow


def _ranges(block: Block) -> str:
    return ",".join(Place(block.rows, np.array([part.left, part.right]), block.values).whole for part in block.parts)


def _all_filled(blocks: list[Block]) -> str:
    return f"COUNT({','.join(map(_ranges, blocks))})={sum(block.values.size for block in blocks)}"


def _once_ready(block: Block, hidden: set[str]) -> Array:
    """The block's formulas, which show nothing until the student's numbers that they need are there."""
    formulas = block.formulas()
    if block.is_repeat:
        ready = fill("ISNUMBER({})", formulas)
    else:
        ready = _all_filled([operand for operand in block.operands if operand.stage in hidden])
    return np.asarray(fill('IF({},{},"")', ready, formulas))


def _self_check(flow: Flow, asked: list[str], hidden: set[str]) -> Grid:
    """Adds a status beneath each asked block.

    Returns the sheet that tests each cell against the student's own earlier ones. It stores no answer.
    """
    step, grid = flow.step, Grid("Check")
    grid.label(1, LEFT, "The self-check's working: 1 marks a cell that is empty or does not follow.", "note", span=10)
    known = as_shown(step.variant, {name: frame.to_numpy() for name, frame in step.frames.items()})
    for name in asked:
        block, stage = flow.homes[name], step.stages[name]
        others = (follow(route, stage, known, step.axes) for route in honest_routes(name, step.variant))
        slack = max(route.slack.max() for route in (recompute(stage, known, step.axes), *others))
        answer = block.seen_from(grid.name).each
        template = f"IF(ISNUMBER({{}}),IFERROR(IF(ABS({{}}-({{}}))>{_LEEWAY * (HALF_UNIT + slack):.6f},1,0),1),1)"
        cells = _cells_to_work(flow, block)
        tests = Block(grid.name, block.top, block.columns, cells * 1.0, "whole")
        tests.written_formulas = np.where(cells, fill(template, answer, answer, block.formulas(grid.name)), "")
        grid.blocks.append(tests)
        grid.label(block.top - 1, block.area.left, name, "caption")

        status = flow.grid.put(block.rows.stop + _STATUS_ROW, block.area.left, ["not done"], "caption current")
        ready = _all_filled([block, *(operand for operand in block.operands if operand.stage in hidden)])
        failures = ",".join(f"'{grid.name}'!{part.reference}" for part in tests.parts)
        formula = f'IF({ready},IF(SUM({failures})=0,"right","wrong"),"not done")'
        status.written_formulas = np.array([[formula]], dtype=object)
    return grid

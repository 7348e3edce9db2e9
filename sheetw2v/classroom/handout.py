"""Turns a step's walkthrough into an answer key and a hand-out at the same addresses."""

import numpy as np

from sheetw2v.addresses import Place, spell
from sheetw2v.arrays import Array
from sheetw2v.classroom.routes import honest_routes
from sheetw2v.classroom.task import DECIMALS, HALF_UNIT, as_shown, is_by_hand, is_rounded, withheld, working_cells
from sheetw2v.compare.recompute import recompute
from sheetw2v.engine.operations import COPY
from sheetw2v.grid.grid import Block, Grid
from sheetw2v.layout import captions
from sheetw2v.layout.flow import LEFT, Flow
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.walkthrough import walkthrough

_LEEWAY = 1.2  # the tolerance comes from the right values, and a student's may be larger


def key(scene: Scene, student: str, asked: list[str]) -> list[Grid]:
    return [_exercise_sheet(scene, student, asked, captions.KEY).grid]


def handout(scene: Scene, student: str, asked: list[str], self_check: bool) -> list[Grid]:
    flow = _exercise_sheet(scene, student, asked, "Exercise")
    blocks = flow.stage_blocks()
    working_too = not self_check  # a self-check reads the working, so there it is given or fills itself in
    hidden = withheld(blocks, asked, working_too)
    grids = [flow.grid, _self_check(flow, scene, asked, hidden)] if self_check else [flow.grid]
    for block in blocks:
        formulas = np.full(block.values.shape, "", dtype=object)  # givens are plain numbers
        if block in hidden:
            cells = working_cells(block.stage, flow.values)
            by_hand = is_by_hand(block, asked, working_too)
            if not by_hand:
                formulas = np.where(cells, _once_ready(block, hidden), formulas)
            block.values = np.where(cells, np.array(None if by_hand else "", dtype=object), block.values)
        block.written_formulas = formulas
    return grids


def _exercise_sheet(scene: Scene, student: str, asked: list[str], title: str) -> Flow:
    def instructions(flow: Flow) -> None:
        with flow.section(title, "heading"):
            for caption, text in ((captions.STUDENT, student), (captions.ASKED, ", ".join(asked))):
                flow.grid.label(flow.row, LEFT, caption, "subheading")
                flow.note(flow.row, LEFT + 3, text, role="paragraph")
                flow.row += 1
            flow.line(
                f"Fill in the shaded cells with numbers or formulas. Keep {DECIMALS} decimals at every stage.",
                "Empty cells without shading are optional working, or fill themselves in from your answers.",
                "Leave the given numbers as they are."
                + " The starting weights are rounded." * (scene.record.number > 1),
                role="paragraph",
            )

    flow = walkthrough(scene, preface=instructions)
    for block in flow.stage_blocks():
        if block.stage in asked or is_rounded(flow.homes[block.stage]):
            block.role = "whole" if "whole" in block.role else "worked"  # no fill, so that the shading stands out
        if block.stage in asked and not block.copy:
            # In place of any highlight, which could give an answer away.
            block.highlights = [(working_cells(block.stage, flow.values), "answer")]
        elif block.stage in asked:
            block.highlights = []
    return flow


def _ranges(block: Block, sheet: str = "") -> str:
    return ",".join(Place(block.rows, run, block.values, sheet).whole for run in block.runs)


def _all_filled(blocks: list[Block]) -> str:
    return f"COUNT({','.join(map(_ranges, blocks))})={sum(block.values.size for block in blocks)}"


def _once_ready(block: Block, hidden: set[Block]) -> Array:
    """The block's formulas, which show nothing until the student's numbers that they need are there."""
    formulas = block.formulas()
    if block.operation is COPY:
        ready = spell("ISNUMBER({})", formulas)
    else:
        ready = _all_filled([operand for operand in block.operands if operand in hidden])
    return np.asarray(spell('IF({},{},"")', ready, formulas))


def _self_check(flow: Flow, scene: Scene, asked: list[str], hidden: set[Block]) -> Grid:
    """Adds a status beside each asked block, and returns the sheet that tests each cell against the student's own
    earlier ones. It stores no answer."""
    grid = Grid("Check")
    grid.label(1, LEFT, "The self-check's working: 1 marks a cell that is empty or does not follow.", "note", span=10)
    known = as_shown({block: block.values for block in flow.stage_blocks()})
    for stage in asked:
        block = flow.homes[stage]
        routes = [
            recompute(block, known),
            *(route.follow(block, flow.homes, known) for route in honest_routes(stage, scene)),
        ]
        tolerance = f"{_LEEWAY * (HALF_UNIT + max(route.slack.max() for route in routes)):.6f}"
        answer = block.seen_from(grid.name).each
        template = f"IF(ISNUMBER({{}}),IFERROR(IF(ABS({{}}-({{}}))>{tolerance},1,0),1),1)"
        cells = working_cells(stage, flow.values)
        tests = Block(grid.name, block.top, block.columns, cells * 1.0, "whole")
        tests.written_formulas = np.where(cells, spell(template, answer, answer, block.formulas(grid.name)), "")
        grid.blocks.append(tests)
        grid.label(block.top - 1, int(block.columns[0]), stage, "caption")

        status = flow.grid.put(block.rows.stop, block.area.right + 1, ["not done"], "caption current")
        ready = _all_filled([block, *(operand for operand in block.operands if operand in hidden)])
        formula = f'IF({ready},IF(SUM({_ranges(tests, grid.name)})=0,"right","wrong"),"not done")'
        status.written_formulas = np.array([[formula]], dtype=object)
    return grid

"""Turns a step's walkthrough into an answer key and a hand-out at the same addresses."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sheetw2v.base.addresses import address, fill
from sheetw2v.base.arrays import Array
from sheetw2v.classroom.personalising import Master, Values
from sheetw2v.classroom.records import RECORD_CAPTION, KeyRecord
from sheetw2v.classroom.roster import Student
from sheetw2v.classroom.rounding import DECIMALS
from sheetw2v.classroom.self_check import SelfCheck, all_filled, cells_to_work
from sheetw2v.classroom.task import is_by_hand, is_rounded, withheld
from sheetw2v.grid.grid import Block, Highlight
from sheetw2v.grid.theme import Theme
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.page import LEFT
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.walkthrough import Purpose, walkthrough
from sheetw2v.writers.xlsx import workbook_bytes

_BESIDE = LEFT + 3  # the column for what a caption announces
_TO_COME = " "  # keeps a text's cell


class Request(NamedTuple):
    """What the lecturer asked for."""

    asked: list[str]
    marks: Mapping[str, float]
    is_practice: bool
    is_shared: bool  # there is no roster, so students type their names
    first_step: int


class Sheets:
    """A class's hand-out and key. They are laid out once, as only the name and the numbers differ by student."""

    def __init__(self, scene: Scene, request: Request, theme: Theme) -> None:
        self._scene, self._request, self._theme = scene, request, theme
        self._asked, self._marks = request.asked, request.marks
        self._name_cell = ""
        key, handout = self._lay_out(captions.KEY), self._lay_out("Exercise")
        key.grid.label(key.row + 1, LEFT, RECORD_CAPTION, "aside left")
        key.grid.label(key.row + 1, _BESIDE, _TO_COME, "aside left")
        self._key = Master(key.grid, scene.step.stages, {}, [self._name_cell, address(key.row + 1, _BESIDE)], theme)

        working_too = not request.is_practice  # a self-check reads the working, so there it is given or fills itself in
        hidden = withheld(scene.step.variant, request.asked, working_too)
        self._check = SelfCheck(handout, request.asked, hidden) if request.is_practice else None
        blanks = self._withhold(handout, hidden, working_too)
        self._handout = Master(handout.grid, scene.step.stages, blanks, [self._name_cell], theme)

    def handout(self, student: Student, values: Values) -> bytes:
        if self._check:  # its formulas differ too
            grids = [self._handout.grid(values, [self._name(student)]), self._check.grid(values)]
            return workbook_bytes(grids, self._theme)
        return self._handout.workbook(values, [self._name(student)])

    def key(self, student: Student, values: Values) -> bytes:
        record = KeyRecord(student, self._marks, self._request.is_practice)
        return self._key.workbook(values, [self._name(student), record.text()])

    def _name(self, student: Student) -> str:
        return _TO_COME if self._request.is_shared else student.name

    def _lay_out(self, title: str) -> Flow:
        flow, _ = walkthrough(
            self._scene, Purpose(preface=lambda flow: self._preface(flow, title), first_step=self._request.first_step)
        )
        step = self._scene.step
        for block in flow.stage_blocks():
            if block.stage in self._asked or is_rounded(step.stages[block.stage], step.variant):
                block.role = "whole" if "whole" in block.role else "worked"  # no fill, so that the shading stands out
                block.highlights = []  # they could give an answer away
            if block.stage in self._asked and not block.is_repeat:
                block.highlights = [Highlight(cells_to_work(flow, block), "answer")]
        return flow

    def _preface(self, flow: Flow, title: str) -> None:
        with flow.section(title):
            self._name_cell = address(flow.row, _BESIDE)
            for caption, text, role in (
                (captions.STUDENT, _TO_COME, "paragraph editable" if self._request.is_shared else "paragraph"),
                (captions.ASKED, ", ".join(self._asked), "paragraph"),
            ):
                flow.grid.label(flow.row, LEFT, caption, "subheading")
                flow.note(flow.row, _BESIDE, text, role=role)
                flow.row += 1
            flow.line(*self._instructions(), role="paragraph")

    def _instructions(self) -> list[str]:
        lines = [
            f"Fill in the shaded cells with numbers or formulas. Keep {DECIMALS} decimals at every stage.",
            "Empty cells without shading are optional working, or fill themselves in from your answers.",
            "Leave the given numbers as they are.",
        ]
        if self._request.is_shared:
            lines[0] = f"Type your name above. {lines[0]}"
        if self._scene.step.number > self._request.first_step:
            lines[2] += " The starting weights are rounded."
        if self._marks:
            worth = ", ".join(f"{name} {marks:g}" for name, marks in self._marks.items())
            others = "; one for each other shaded cell" if len(self._marks) < len(self._asked) else ""
            lines.append(f"Marks for a whole stage: {worth}{others}.")
        return lines

    def _withhold(self, flow: Flow, hidden: set[str], working_too: bool) -> dict[Block, Array]:
        """Returns the cells that now show no number."""
        for block in flow.grid.blocks:
            if block.stage not in hidden:
                block.operation = None  # givens are plain numbers
        blanks = {block: cells_to_work(flow, block) for block in flow.stage_blocks() if block.stage in hidden}
        for block, cells in blanks.items():
            if not block.is_repeat and is_by_hand(flow.step.stages[block.stage], self._asked, working_too):
                block.operation = None
                block.values = np.where(cells, np.array(None), block.values)
            else:
                block.written_formulas = np.where(cells, _once_ready(block, hidden), "")
                block.values = np.where(cells, np.array("", dtype=object), block.values)
        return blanks


def _once_ready(block: Block, hidden: set[str]) -> Array:
    """The block's formulas, which show nothing until the student's numbers that they need are there."""
    formulas = block.formulas()
    if block.is_repeat:
        ready = fill("ISNUMBER({})", formulas)
    else:
        ready = all_filled([operand for operand in block.operands if operand.stage in hidden])
    return np.asarray(fill('IF({},{},"")', ready, formulas))

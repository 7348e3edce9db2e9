"""Turns a step's walkthrough into an answer key and a hand-out at the same addresses."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sheetw2v.base.addresses import fill
from sheetw2v.base.arrays import Array
from sheetw2v.classroom.records import RECORD_CAPTION, KeyRecord
from sheetw2v.classroom.rounding import DECIMALS
from sheetw2v.classroom.self_check import SelfCheck, all_filled, cells_to_work
from sheetw2v.classroom.task import is_by_hand, is_rounded, withheld
from sheetw2v.grid.grid import Block, Grid, Highlight, Label
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.page import LEFT
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.walkthrough import Purpose, walkthrough

Values = Mapping[str, Array]  # by stage, as `Task.solve` gives them
_BESIDE = LEFT + 3  # the column for what a caption announces
_NO_NAME = " "  # keeps the cell, to be typed in


class Sheets:
    """A class's hand-out and key. They are laid out once, as only the name and the numbers differ by student."""

    def __init__(
        self,
        scene: Scene,
        asked: list[str],
        marks: Mapping[str, float],
        self_check: bool,
        is_shared: bool,
        first_step: int = 1,
    ) -> None:
        self._first_step = first_step
        self._scene, self._asked, self._marks, self._is_shared = scene, asked, marks, is_shared
        self._key, self._handout = self._lay_out(captions.KEY), self._lay_out("Exercise")
        working_too = not self_check  # a self-check reads the working, so there it is given or fills itself in
        self._hidden = withheld(scene.step.variant, asked, working_too)
        self._check = SelfCheck(self._handout, asked, self._hidden) if self_check else None
        self._blanks: dict[Block, Array] = {}  # the hand-out's cells that show no number
        self._withhold(working_too)
        self._personal = {"W1", "W2"}
        for stage in scene.step.stages.values():
            if self._personal.intersection(stage.operands):
                self._personal.add(stage.name)
        for block in self._key.grid.blocks:
            block.written_formulas = block.formulas()

    def handout(self, name: str, values: Values) -> list[Grid]:
        grid = self._filled_in(self._handout, name, values)
        return [grid, self._check.grid(values)] if self._check else [grid]

    def key(self, record: KeyRecord, values: Values) -> list[Grid]:
        grid = self._filled_in(self._key, record.student.name, values)
        grid.label(self._key.row + 1, LEFT, RECORD_CAPTION, "aside left")
        grid.label(self._key.row + 1, _BESIDE, record.text(), "aside left")
        return [grid]

    def _filled_in(self, flow: Flow, name: str, values: Values) -> Grid:
        def renewed(block: Block) -> Block:
            if block.stage not in self._personal:
                return block
            numbers = values[block.stage] + 0.0  # which turns -0.0 into 0.0
            numbers = np.broadcast_to(numbers.T if block.turned else numbers, block.values.shape)
            if block in self._blanks:
                numbers = np.where(self._blanks[block], block.values, numbers)
            return replace(block, values=numbers)

        def named(label: Label) -> Label:
            is_place = label.text == _NO_NAME and label.column == _BESIDE
            return label._replace(text=name) if is_place and not self._is_shared else label

        return replace(
            flow.grid, blocks=list(map(renewed, flow.grid.blocks)), labels=list(map(named, flow.grid.labels))
        )

    def _lay_out(self, title: str) -> Flow:
        flow, _ = walkthrough(
            self._scene, Purpose(preface=lambda flow: self._preface(flow, title), first_step=self._first_step)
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
            for caption, text, role in (
                (captions.STUDENT, _NO_NAME, "paragraph editable" if self._is_shared else "paragraph"),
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
        if self._is_shared:
            lines[0] = f"Type your name above. {lines[0]}"
        if self._scene.step.number > self._first_step:
            lines[2] += " The starting weights are rounded."
        if self._marks:
            worth = ", ".join(f"{name} {marks:g}" for name, marks in self._marks.items())
            others = "; one for each other shaded cell" if len(self._marks) < len(self._asked) else ""
            lines.append(f"Marks for a whole stage: {worth}{others}.")
        return lines

    def _withhold(self, working_too: bool) -> None:
        flow = self._handout
        for block in flow.grid.blocks:
            if block.stage not in self._hidden:
                block.operation = None  # givens are plain numbers
        for block in flow.stage_blocks():
            if block.stage not in self._hidden:
                continue
            cells = self._blanks[block] = cells_to_work(flow, block)
            if not block.is_repeat and is_by_hand(flow.step.stages[block.stage], self._asked, working_too):
                block.operation = None
                block.values = np.where(cells, np.array(None), block.values)
            else:
                block.written_formulas = np.where(cells, _once_ready(block, self._hidden), "")
                block.values = np.where(cells, np.array("", dtype=object), block.values)


def _once_ready(block: Block, hidden: set[str]) -> Array:
    """The block's formulas, which show nothing until the student's numbers that they need are there."""
    formulas = block.formulas()
    if block.is_repeat:
        ready = fill("ISNUMBER({})", formulas)
    else:
        ready = all_filled([operand for operand in block.operands if operand.stage in hidden])
    return np.asarray(fill('IF({},{},"")', ready, formulas))

"""A file as the walkthroughs that it holds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sheetw2v.addresses import ROW_STRIDE
from sheetw2v.errors import InputError
from sheetw2v.files import PathLike
from sheetw2v.grid.grid import Block
from sheetw2v.layout import captions
from sheetw2v.layout.axes import axes
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.walkthrough import walkthrough
from sheetw2v.reading.formats import read_tables
from sheetw2v.reading.locate import Anchors, Found, locate, match_captions
from sheetw2v.reading.outline import Outline, blank_scene, read_outline
from sheetw2v.reading.table import Table, cell_address


@dataclass(frozen=True)
class Sheet:
    path: PathLike
    table: Table
    outline: Outline
    scene: Scene  # of the sheet's shapes only
    layout: Flow  # what a sheet of those shapes holds
    anchors: Anchors
    found: dict[tuple[str, int], Found]

    @cached_property
    def blocks(self) -> list[Block]:
        return self.layout.stage_blocks()

    @cached_property
    def _labels(self) -> dict[str, tuple[list[Any], list[Any]]]:
        values = dict(self.scene.record.values)
        if picks := self.found.get(("picks", 0)):
            values["picks"] = np.nan_to_num(picks.values[:, 0]).clip(0, len(values["columns"]) - 1).astype(int)
        for row, word in enumerate(self.outline.windows.get(self.scene.record.window, ())):
            name = "context" if row else "target"
            if word.value in self.scene.words:
                values[name] = values[name].copy()
                values[name][self.scene.words.index(word.value), max(0, row - 1)] = 1
        scene = replace(self.scene, record=replace(self.scene.record, values=values))
        return {stage: axes(scene, stage) for stage in values}

    def word_at(self, stage: str, row: int, column: int) -> str | None:
        """The word or tree node that a cell belongs to, if any."""
        rows, columns = self._labels[stage]
        label = rows[row] if isinstance(rows[row], str) else columns[column]
        return None if self.scene.record.values[stage].ndim == 0 or stage in ("h", "EH") else str(label)

    def refuse_faults(self, found: Found, errors_too: bool = True) -> None:
        """Stop at a formula without its value and, unless told not to, at an error value."""
        for row, column in np.argwhere(np.isnan(found.values)).tolist():
            if fault := self.table.fault(key := found.key(row, column), errors_too):
                where = f" of sheet {self.table.name!r}" if self.table.name else ""
                raise InputError(f"{self.path}: {cell_address(key)}{where} {fault}")


def read_sheets(path: PathLike) -> dict[int, Sheet]:
    """The file's walkthroughs by step number."""
    sheets: dict[int, Sheet] = {}
    for table in read_tables(path, published=True):
        outline = read_outline(table)
        if outline is None:
            continue
        if twin := sheets.get(step := outline.step.value or 1):
            raise InputError(
                f"{path} has two sheets of step {step}, {twin.table.name!r} and {table.name!r}; delete one of them"
            )
        if outline.words[-1].key // ROW_STRIDE == table.last_row:
            raise InputError(f"{path} ends inside its first list of words; export more rows")
        scene = blank_scene(outline, table)
        previous = sheets.get(scene.record.number - 1)
        chained = previous and all(
            previous.scene.record.values[name].shape == scene.record.values[name].shape for name in ("W1", "W2")
        )
        layout = walkthrough(scene, previous.layout if previous and chained else None)
        anchors = match_captions(layout.grid, table, set(scene.words))
        found = locate(layout.grid, table, anchors)
        if outline.questions.value is None:  # the sheet ends before it says how long these are
            found = {key: block for key, block in found.items() if key[0] not in ("owners", "picks", "labels")}
        sheets[scene.record.number] = Sheet(path, table, outline, scene, layout, anchors, found)
    if not sheets:
        raise InputError(
            f"{path} is not a word2vec walkthrough: no sheet has {captions.WINDOWS!r} with a numbered "
            f"{captions.TOKEN!r} list; give a sheet made by sheetw2v or exported from the original"
        )
    return dict(sorted(sheets.items()))

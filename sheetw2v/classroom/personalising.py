"""One sheet's layout, filled with each student's own numbers and texts."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sheetw2v.base.addresses import address
from sheetw2v.base.arrays import Array
from sheetw2v.engine.model import Stage
from sheetw2v.grid.grid import Block, Grid
from sheetw2v.grid.theme import Theme
from sheetw2v.writers.xlsx import workbook_bytes
from sheetw2v.writers.xlsx_stencil import Stencil

Values = Mapping[str, Array]  # by stage, as `Task.solve` gives them


class Master:
    def __init__(
        self,
        grid: Grid,
        stages: Mapping[str, Stage],
        blanks: Mapping[Block, Array],
        text_cells: list[str],
        theme: Theme,
    ) -> None:
        """`blanks` are the cells that must show no number, and `text_cells` the addresses of the personal labels."""
        personal = {"W1", "W2"}
        for stage in stages.values():
            if personal.intersection(stage.operands):
                personal.add(stage.name)
        self._shown = {
            block: ~blanks[block] if block in blanks else np.ones(block.values.shape, dtype=bool)
            for block in grid.blocks
            if block.stage in personal
        }
        self._grid, self._text_cells, self._theme = grid, text_cells, theme
        self._stencils: dict[tuple[int, ...], Stencil] = {}

    def grid(self, values: Values, texts: list[str]) -> Grid:
        """A label that gets no text stays as it is."""
        blocks = [
            replace(block, values=np.where(self._shown[block], _numbers(block, values), block.values))
            if block in self._shown
            else block
            for block in self._grid.blocks
        ]
        own = dict(zip(self._text_cells, texts, strict=False))
        labels = [
            label._replace(text=own.get(address(label.row, label.column), label.text)) for label in self._grid.labels
        ]
        return replace(self._grid, blocks=blocks, labels=labels)

    def workbook(self, values: Values, texts: list[str]) -> bytes:
        numbers = [_numbers(block, values)[shown] for block, shown in self._shown.items()]
        # Columns are as wide as their numbers need, so only sheets with as many digits are alike.
        digits = tuple(len(str(int(np.abs(part).max(initial=0)))) for part in numbers)
        if digits not in self._stencils:
            sample = workbook_bytes([self.grid(values, [])], self._theme)
            self._stencils[digits] = Stencil(sample, [*self._number_cells(), *self._text_cells])
        return self._stencils[digits].filled([*np.concatenate(numbers).tolist(), *texts])

    def _number_cells(self) -> list[str]:
        return [
            address(block.top + row, block.columns[column])
            for block, shown in self._shown.items()
            for row, column in np.argwhere(shown).tolist()
        ]


def _numbers(block: Block, values: Values) -> Array:
    numbers = values[block.stage] + 0.0  # which turns -0.0 into 0.0
    return np.broadcast_to(numbers.T if block.turned else numbers, block.values.shape)

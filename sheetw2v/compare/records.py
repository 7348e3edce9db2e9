"""One cell that differs, as `check` and `diff` report it."""

import math
from typing import Any, NamedTuple

from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Axis, Stage

# Every way of working a step has these. A sheet may do without the others.
MAIN_STAGES = ("W1", "h", "W2", "u", "y_pred", "EI", "dW2", "EH", "dW1", "W1_new", "W2_new")


class Record(NamedTuple):
    """The fields are the keys of `--json`."""

    step: int | None
    stage: str
    word: str | None
    cell: str | None
    other_cell: str | None
    value: Any
    other_value: Any
    verdict: str

    def swapped(self) -> "Record":
        """As seen from the other side."""
        return self._replace(cell=self.other_cell, other_cell=self.cell, value=self.other_value, other_value=self.value)


def number_or_none(value: float) -> float | None:
    """JSON has no NaN and no infinity."""
    return float(value) if math.isfinite(value) else None


def word_at(stage: Stage, axes: Axes, row: int, column: int) -> str | None:
    """The word or tree node that a cell belongs to, if any."""
    for axis, position in zip(stage.axes, (row, column), strict=False):
        if axis is not Axis.DIMENSIONS and position < len(axes[axis]):
            return str(axes[axis][position])
    return None


def indexed(stage: Stage, row: int, column: int) -> str:
    """As in W1[2, 0], h[3] or loss."""
    places = ", ".join(map(str, (row, column)[: len(stage.axes)]))
    return f"{stage.name}[{places}]" if places else stage.name


def spelled(value: Any, other: Any) -> tuple[str, str]:
    """Two values for a sentence. Numbers get as many digits as it takes to tell them apart."""
    for digits in range(6, 18):
        first, second = (_spelled(one, digits) for one in (value, other))
        if first != second:
            break
    return first, second


def _spelled(value: Any, digits: int) -> str:
    if value is None:
        return "empty or text"
    return f"{value:z.{digits}g}" if isinstance(value, float) else repr(value)

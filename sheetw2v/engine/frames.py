"""A step as labelled DataFrames: what the engine records, the layout draws and the reader gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.engine.model import Axis, Stage, Variant, all_stages


class Axes:
    """The labels along each axis of one step."""

    def __init__(
        self, variant: Variant, words: Sequence[str], size: int, window: Sequence[str], picks: Sequence[int] = ()
    ) -> None:
        """`window` is the target and then the context words. `picks` are the columns of W2 that are asked about."""
        self.variant = variant
        labels: dict[Axis, Sequence[Any]] = {
            Axis.WORDS: words,
            Axis.NODES: node_names(len(words)) if variant.outputs is Axis.NODES else [],
            Axis.TARGET: window[:1],
            Axis.CONTEXT: window[1:],
        }
        labels[Axis.QUESTIONS] = [labels[variant.outputs][pick] for pick in picks]
        self._indexes: dict[Axis, pd.Index] = {axis: pd.Index(list(names)) for axis, names in labels.items()}
        self._indexes[Axis.DIMENSIONS] = pd.RangeIndex(size)

    def __getitem__(self, axis: Axis) -> pd.Index:
        return self._indexes[axis]

    def shape(self, stage: Stage) -> tuple[int, int]:
        """As on a sheet: a vector stands in one column, and a number in one cell."""
        lengths = [len(self[axis]) for axis in stage.axes] + [1, 1]
        return lengths[0], lengths[1]

    def frame(self, stage: Stage, value: Any) -> pd.DataFrame:
        """Where a stage has no axis, the label is its name."""
        labels = [self[axis] for axis in stage.axes]
        labels += [_lone_label(stage.name)] * (2 - len(labels))
        return pd.DataFrame(as_block(value), labels[0], labels[1], copy=False)


@cache
def _lone_label(name: str) -> pd.Index:
    """Making an index costs more than making its frame."""
    return pd.Index([name])


def node_names(vocabulary: int) -> list[str]:
    return [f"node {node}" for node in range(vocabulary - 1)]


def natural_form(block: Array, stage: Stage) -> Any:
    """A stage's two-dimensional block as the number, vector or matrix that operations take.

    A vector that a sheet repeats side by side stays a matrix.
    """
    if len(stage.axes) == 2 or block.shape[1] > 1:
        return block
    return block[:, 0] if stage.axes else block[0, 0]


@dataclass(frozen=True)
class RecordedStep:
    """Every stage of one step, with those that show its effect. All three numbers count from 1."""

    number: int
    epoch: int
    window: int
    axes: Axes
    frames: Mapping[str, pd.DataFrame]  # by stage name, in order of computation

    @property
    def variant(self) -> Variant:
        return self.axes.variant

    @property
    def stages(self) -> dict[str, Stage]:
        return all_stages(self.variant)

    def value(self, name: str) -> Any:
        """A stage without its labels: a number, a vector or a matrix."""
        return natural_form(self.frames[name].to_numpy(), self.stages[name])


def active_cells(stage: Stage, axes: Axes, w_t: Array, picks: Array | None) -> Array:
    """False for the rows and columns of a stage that the step leaves alone. `picks` is None with the full softmax."""
    cells = np.ones(axes.shape(stage), dtype=bool)
    if stage.name in ("dW1", "W1_new"):
        cells &= as_block(w_t) != 0
    elif stage.name in ("EI", "dW2", "W2_new") and picks is not None:
        picked = np.isin(np.arange(len(axes[axes.variant.outputs])), picks)
        cells &= as_block(picked) if stage.name == "EI" else picked
    return cells

"""The algorithm behind both diff and marking: work a stage out again from a sheet's own earlier values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.addresses import LAST_COLUMN
from sheetw2v.arrays import Array, as_block
from sheetw2v.engine.operations import Operation
from sheetw2v.grid.grid import Block

NOISE = 1e-9  # what floating point and a 15-digit save may add, relative to a number or to 1


class Known(NamedTuple):
    """A block's numbers, and how far from each its true value may lie. NaN where unknown."""

    values: Array
    slack: Array

    def allows(self, values: Array, own_slack: Array | float = 0) -> Array:
        with np.errstate(invalid="ignore", over="ignore"):
            room = self.slack + own_slack + NOISE * np.maximum(1, np.abs(values))
            allowed: Array = np.abs(values - self.values) <= room
        return allowed


def unknown(block: Block) -> Known:
    return Known(np.full(block.values.shape, np.nan), np.zeros(block.values.shape))


def recompute(block: Block, known: dict[Block, Known]) -> Known:
    if block.operation is None or not all(operand in known for operand in block.operands):
        return unknown(block)
    return evaluate(block.operation, block.operands, known, block)


def evaluate(operation: Operation, operands: Sequence[Block], known: dict[Block, Known], result: Block) -> Known:
    """The operation's value, and how far it moves when each operand in turn is nudged by its slack."""
    inputs = [known[operand] for operand in operands]
    for index in operation.id_operands:
        ids = inputs[index].values
        if not (ids == ids.round().clip(0, LAST_COLUMN)).all():
            return unknown(result)

    def run(arrays: list[Array]) -> Array:
        arguments = [_natural(array, operand) for array, operand in zip(arrays, operands, strict=True)]
        for index in operation.id_operands:
            arguments[index] = arguments[index].astype(int)
        return np.broadcast_to(as_block(operation.value(*arguments)), result.values.shape)

    with np.errstate(all="ignore"):
        arrays = [entry.values for entry in inputs]
        try:
            values = baseline = run(arrays)
        except (IndexError, ValueError):  # a mistyped id points at nothing
            return unknown(result)
        slack = np.zeros(values.shape)
        nudged = [index for index, entry in enumerate(inputs) if entry.slack.any()]
        if nudged and operation.mixes_signs:  # without signs, no two errors cancel
            arrays = [np.abs(array) for array in arrays]
            baseline = run(arrays)
        for index in nudged:
            if index in operation.id_operands:
                slack += np.inf
            else:
                slack += np.abs(
                    run([*arrays[:index], arrays[index] + inputs[index].slack, *arrays[index + 1 :]]) - baseline
                )
    return Known(values, np.where(np.isnan(slack), np.inf, slack))


def reached(block: Block, known: dict[Block, Known], nudges: dict[Block, Array]) -> Array:
    """Which cells depend on the operand cells that have a nudge."""
    if not any(operand in nudges and nudges[operand].any() for operand in block.operands):
        return np.zeros(block.values.shape, dtype=bool)
    nudged = {operand: Known(known[operand].values, nudges[operand]) for operand in block.operands if operand in nudges}
    result = recompute(block, nudged)
    moved: Array = (result.slack > 0) | np.isnan(result.values)
    return moved


def _natural(array: Array, block: Block) -> Any:
    return (array[0, 0], array[:, 0], array)[block.dimensions]

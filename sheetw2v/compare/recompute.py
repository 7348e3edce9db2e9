"""The step behind both diff and marking: work a stage out again from somebody's own earlier values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.addresses import LAST_COLUMN
from sheetw2v.base.arrays import Array, as_block
from sheetw2v.engine import operations as op
from sheetw2v.engine.frames import Axes, natural_form
from sheetw2v.engine.model import Stage, Variant, all_stages

NOISE = 1e-9  # what floating point and a 15-digit save may add, relative to a number or to 1


class Known(NamedTuple):
    """A stage's numbers as a block, and how far from each its true value may lie. NaN where unknown."""

    values: Array
    slack: Array

    @classmethod
    def within(cls, values: Array, slack: float = 0) -> "Known":
        return cls(values, np.full(values.shape, slack))

    @classmethod
    def nothing(cls, shape: tuple[int, ...]) -> "Known":
        return cls.within(np.full(shape, np.nan))

    def allows(self, values: Array, own_slack: Array | float = 0) -> Array:
        with np.errstate(invalid="ignore", over="ignore"):
            room = self.slack + own_slack + NOISE * np.maximum(1, np.abs(values))
            allowed: Array = np.abs(values - self.values) <= room
        return allowed


class Route(NamedTuple):
    """A way to arrive at a stage from others."""

    value: Callable[..., Any]
    operands: tuple[str, ...]
    mixes_signs: bool = False  # as in Operation
    id_operands: tuple[int, ...] = ()


def own_route(stage: Stage) -> Route | None:
    """The stage's own operation. None for a given."""
    if (operation := stage.operation) is None:
        return None
    return Route(operation.value, stage.operands, operation.mixes_signs, operation.id_operands)


def other_routes(stage: str, variant: Variant) -> Iterator[Route]:
    """Ways that are as right as the stage's own, but start from other stages."""
    if stage == "loss" and variant.objective == "softmax":
        yield Route(lambda y, hot: -np.log(y[hot.argmax(axis=0)]).sum(), ("y_pred", variant.predicted))
    elif stage == "loss":
        yield Route(lambda y, labels: -np.log(op.BRANCH_TAKEN.value(y, labels)).sum(), ("y_pred", "labels"))
    elif stage == "EH" and variant.objective != "softmax":
        yield Route(op.MATRIX_DOT_VECTOR.value, ("W2_picked", "diffs"), mixes_signs=True)


def recompute(stage: Stage, known: Mapping[str, Known], axes: Axes) -> Known:
    """By the stage's own operation. `known` is by stage name."""
    route = own_route(stage)
    return follow(route, stage, known, axes) if route else Known.nothing(axes.shape(stage))


def follow(route: Route, stage: Stage, known: Mapping[str, Known], axes: Axes) -> Known:
    """The route's value, and how far it moves when each operand in turn is nudged by its slack."""
    shape = axes.shape(stage)
    if not all(name in known for name in route.operands):
        return Known.nothing(shape)
    inputs = [known[name] for name in route.operands]
    if not all(_are_ids(inputs[index].values) for index in route.id_operands):
        return Known.nothing(shape)
    operand_stages = [all_stages(axes.variant)[name] for name in route.operands]

    def run(blocks: Sequence[Array]) -> Array:
        arguments = [natural_form(block, operand) for block, operand in zip(blocks, operand_stages, strict=True)]
        for index in route.id_operands:
            arguments[index] = arguments[index].astype(int)
        result = as_block(route.value(*arguments))
        return result if result.shape == shape else np.broadcast_to(result, shape)

    with np.errstate(all="ignore"):
        try:
            values = run([entry.values for entry in inputs])
        except (IndexError, ValueError):  # a mistyped id points at nothing
            return Known.nothing(shape)
        slack = _spread(route, inputs, values, run)
    return Known(values, np.where(np.isnan(slack), np.inf, slack))


def _are_ids(values: Array) -> bool:
    return bool((values == values.round().clip(0, LAST_COLUMN)).all())


def _spread(route: Route, inputs: list[Known], values: Array, run: Callable[[Sequence[Array]], Array]) -> Array:
    blocks = [entry.values for entry in inputs]
    uncertain = [index for index, entry in enumerate(inputs) if entry.slack.any()]
    if set(uncertain) & set(route.id_operands):
        return np.full(values.shape, np.inf)
    if uncertain and route.mixes_signs:  # without signs, no two errors cancel
        blocks = [np.abs(block) for block in blocks]
        values = run(blocks)
    slack = np.zeros(values.shape)
    for index in uncertain:
        nudged = list(blocks)
        nudged[index] = blocks[index] + inputs[index].slack
        slack += np.abs(run(nudged) - values)
    return slack


def reached(stage: Stage, known: Mapping[str, Known], nudges: Mapping[str, Array], axes: Axes) -> Array:
    """Which cells of a stage depend on the operand cells that have a nudge."""
    if not any(name in nudges and nudges[name].any() for name in stage.operands):
        return np.zeros(axes.shape(stage), dtype=bool)
    nudged = {
        name: Known(known[name].values, nudges.get(name, np.zeros(known[name].values.shape)))
        for name in stage.operands
        if name in known
    }
    result = recompute(stage, nudged, axes)
    moved: Array = (result.slack > 0) | np.isnan(result.values)
    return moved

"""Somebody's stages, from whatever Python holds them, as plain numbers that we can compare."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.digits import SINGLE, half_units
from sheetw2v.compare.methods import Method
from sheetw2v.compare.recompute import Known
from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Axis, Kind, Stage, Variant, stages
from sheetw2v.errors import InputError

_USUAL_HALF_UNIT = 5e-4
_BOOKKEEPING = ("owners", "columns")
_FROM_A_TENSOR = ("detach", "cpu", "to_dense", "numpy")
_OF_THE_WINDOW = {Axis.CONTEXT, Axis.QUESTIONS}  # axes that a mistake can shorten
_AXIS_NAMES = {
    Axis.WORDS: "words",
    Axis.DIMENSIONS: "dimensions",
    Axis.NODES: "tree nodes",
    Axis.TARGET: "target",
    Axis.CONTEXT: "context words",
    Axis.QUESTIONS: "scores",
}


class Reading(NamedTuple):
    """One way to take a stage's numbers, as a block."""

    values: Array
    half_units: Array
    turned: bool = False  # only of a square matrix, whose shape leaves it open


@dataclass(frozen=True)
class Entry:
    """One stage as it was handed in."""

    values: Array  # of any shape
    half_units: Array  # half of each number's last digit
    is_upright: bool = False  # labels or the caller settle which way round it is

    def readings(self, stage: Stage, shape: tuple[int, int]) -> Iterator[Reading]:
        """Each way in which the numbers make a block of this shape."""
        arrays = [np.squeeze(array) for array in (self.values, self.half_units)]
        given, is_matrix = arrays[0].shape, 1 not in shape
        if is_matrix and given in (shape, shape[::-1], (shape[0] * shape[1],)):
            if given != shape[::-1] or given == shape:
                yield Reading(arrays[0].reshape(shape), arrays[1].reshape(shape))
            if given != shape or (given == shape[::-1] and not self.is_upright):
                yield Reading(arrays[0].reshape(shape[::-1]).T, arrays[1].reshape(shape[::-1]).T, given == shape)
        elif not is_matrix and arrays[0].size == shape[0] * shape[1]:
            # Scores may come with a row or a column for each predicted word.
            if len(given) < 2 or stage.axes == (Axis.QUESTIONS,):
                yield Reading(arrays[0].reshape(shape), arrays[1].reshape(shape))
            if len(given) == 2 and stage.axes == (Axis.QUESTIONS,):
                yield Reading(arrays[0].T.reshape(shape), arrays[1].T.reshape(shape))
        elif not is_matrix and len(given) == 2:
            for values, halves in (arrays, [array.T for array in arrays]):  # a vector may be repeated for each word
                if len(values) == shape[0] * shape[1] and np.allclose(values, values[:, :1], 1e-6, 1e-9, True):
                    yield Reading(values[:, 0].reshape(shape), halves[:, 0].reshape(shape))


Work = Mapping[str, Entry]  # by stage name, in order of computation


def checkable(variant: Variant) -> list[str]:
    """A working stage, such as exp(u - max), is our own way to another, and a right program need not have it."""
    return [
        name for name, stage in stages(variant).items() if stage.kind is not Kind.WORKING and name not in _BOOKKEEPING
    ]


def is_rounded(stage: Stage, variant: Variant) -> bool:
    """False for what nobody rounds: ids, one-hots and the learning rate."""
    is_one_hot = stage.name == "w_t" and variant.model == "skipgram"
    return not (stage.kind is Kind.ID or is_one_hot or stage.name == "learning_rate")


def work_from(given: Mapping[str, Any], right: Method) -> Work:
    """`given` has arrays, lists, frames or tensors under the stages' names."""
    entries = {}
    for stage in right.stages.values():
        if stage.name in given:
            values, is_upright = _labelled(stage, given[stage.name], right.axes)
            entries[stage.name] = Entry(values, np.zeros(values.shape), is_upright)
            _refuse_misfit(stage, entries[stage.name], right.axes)
    return with_rounding(entries, right)


def with_rounding(entries: Work, right: Method) -> Work:
    """The entries, with the rounding that their digits show."""
    halves: dict[str, Array | None] = {}
    seen = []
    for name, entry in entries.items():
        if is_rounded(right.stages[name], right.variant):
            halves[name] = half = None if _is_not_updated(name, entry, right) else half_units(entry.values)
            if half is not None and half.any() and not _holds(entry, name, right):
                seen.append(float(half.max()))
    work = dict(entries)
    for name, half in halves.items():
        # Zeros, or the old weights, may be all that rounding left. Only the other stages can tell.
        usual = min(seen, default=0 if name.endswith("_new") else _USUAL_HALF_UNIT)
        if right.stages[name].kind is Kind.GIVEN and half is not None and half.max() > max(seen, default=0):
            half, usual = None, 0  # weights with fewer decimals than any result were chosen so
        work[name] = replace(work[name], half_units=np.full(work[name].values.shape, usual) if half is None else half)
    return work


def _holds(entry: Entry, name: str, right: Method) -> bool:
    """Whether these are a stage's very numbers, which may be short without any rounding."""
    block = as_block(right.value(name))
    readings = entry.readings(right.stages[name], (block.shape[0], block.shape[1]))
    return any(Known(block, SINGLE * np.abs(block)).allows(reading.values).all() for reading in readings)


def _is_not_updated(name: str, entry: Entry, right: Method) -> bool:
    return name.endswith("_new") and _holds(entry, name.removesuffix("_new"), right)


def numbers_in(name: str, value: Any) -> Array:
    if "float16" in str(getattr(value, "dtype", "")):
        raise InputError(f"{name} is in half precision, which is too coarse to show one step; compute it in float32")
    try:
        array = np.asarray(_without_tensors(value))
        if array.size and array.dtype.kind != "c" and value is not None:
            return array.astype(float)
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"{name} must hold real numbers, in rows of one length; give an array, a list, a DataFrame or a tensor"
    )


def _without_tensors(value: Any) -> Any:
    if isinstance(value, list | tuple) and value and not isinstance(value[0], float | int):
        return [_without_tensors(part) for part in value]
    if hasattr(value, "detach"):
        for method in _FROM_A_TENSOR:
            value = getattr(value, method)() if hasattr(value, method) else value
    return value


def _labelled(stage: Stage, value: Any, axes: Axes) -> tuple[Array, bool]:
    """The numbers, with rows and columns that have words put in the step's order; and whether labels settled it."""
    if not isinstance(value, pd.Series | pd.DataFrame):
        return numbers_in(stage.name, value), False
    frame = pd.DataFrame(value)
    wanted = [axes[axis] for axis in stage.axes]
    is_row = len(stage.axes) == 1 and len(frame) == 1 < frame.shape[1]
    if is_row or (len(stage.axes) == 2 and _fit(frame.T, wanted) > _fit(frame, wanted)):
        frame = frame.T
    is_upright = len(stage.axes) == 2 and _fit(frame, wanted) > _fit(frame.T, wanted)
    for side, (axis, labels) in enumerate(zip(stage.axes, wanted, strict=True)):
        frame = frame.take(_order(stage, axis, frame.axes[side], labels), axis="columns" if side else "index")
    return numbers_in(stage.name, frame), is_upright


def _fit(frame: pd.DataFrame, wanted: list[pd.Index]) -> int:
    """How many of a frame's words are on the axis where they belong."""
    return sum(len(set(_words(own)) & set(_words(labels))) for own, labels in zip(frame.axes, wanted, strict=True))


def _words(labels: pd.Index) -> list[str]:
    return [label for label in labels.tolist() if isinstance(label, str)]


def _order(stage: Stage, axis: Axis, own: pd.Index, wanted: pd.Index) -> Array:
    """Where each wanted label stands. Labels that are none of the step's words, such as "d1", are passed over."""
    words, wanted_words = _words(own), _words(wanted)
    if words and sorted(words) == sorted(wanted_words) and len(words) == len(own):
        places: Array = np.argsort(words, kind="stable")[np.argsort(np.argsort(wanted_words, kind="stable"))]
        return places
    lacking = [word for word in wanted_words if word not in own]
    if axis in (Axis.WORDS, Axis.NODES) and 0 < len(lacking) < len(wanted_words):
        raise InputError(f"{stage.name} has no label {lacking[0]!r}; label it with this step's words, or give an array")
    return np.arange(len(own))


def _refuse_misfit(stage: Stage, entry: Entry, axes: Axes) -> None:
    """Another window can give another shape, and that is a difference. Other sizes leave nothing to compare."""
    shape, given = axes.shape(stage), np.squeeze(entry.values).shape
    if any(entry.readings(stage, shape)):
        return
    if _OF_THE_WINDOW.intersection(stage.axes) and len(given) <= 2 and (len(stage.axes) == 1 or shape[0] in given):
        return
    sides = " by ".join(f"{len(axes[axis]):,} {_AXIS_NAMES[axis]}" for axis in stage.axes) or "one number"
    remedy = "start from your own vocabulary and weights, or give the whole stage" if stage.axes else "give their sum"
    raise InputError(f"{stage.name} has shape {entry.values.shape}, and in this step it is {sides}; {remedy}")

"""The workbook's cells and formulas, as data for the page. templates/page/lesson.js describes the same records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.addresses import fill
from sheetw2v.base.arrays import Array
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import AFTER, Axis, Kind
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.engine.weights import LARGEST
from sheetw2v.errors import InputError
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.phrases import Cell
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.workbook import chain, check_size

Record = dict[str, Any]
_OWN_AXES = (Axis.TARGET, Axis.CONTEXT, Axis.QUESTIONS)  # the others are the same in every step
_LOSSES = ("loss", "loss_terms")


def step_sheets(run: TrainingRun, numbers: list[int]) -> list[Flow]:
    """The sheets that the workbook of these steps has, or none where it would be too large to make."""
    try:
        check_size(run.corpus, run.settings, len(numbers), limits.WORKBOOK_CELLS)
    except InputError:
        return []
    return chain(run, numbers)[0]


def cell_data(sheets: Sequence[Flow], drawn: Iterable[Cell], ruler: Ruler) -> Record:
    """Every cell if the page can be edited. Otherwise only those that are drawn, each with its stored value."""
    count = sum(frame.size for sheet in sheets for frame in sheet.step.frames.values())
    is_editable = 0 < count <= limits.PAGE_CELLS
    kept: dict[tuple[int, str], set[Cell]] = defaultdict(set)
    for cell in drawn:
        kept[cell.step, cell.stage].add(cell)

    def stages(sheet: Flow) -> Record:
        number = sheet.step.number
        return {name: _stage(sheet, name, None if is_editable else kept[number, name]) for name in sheet.step.stages}

    steps = [
        {
            "number": sheet.step.number,
            "sheet": sheet.grid.name,
            "labels": _labels(sheet.step, _OWN_AXES, ruler),
            "stages": stages(sheet),
            "areas": _areas(sheet),
        }
        for sheet in sheets
    ]
    shared = [axis for axis in Axis if axis not in _OWN_AXES]
    return {
        "steps": steps,
        "labels": _labels(sheets[0].step, shared, ruler) if sheets else {},
        "refusal": "" if is_editable else _refusal(count),
        "largest": LARGEST,
    }


def _refusal(count: int) -> str:
    size = f"{count:,} numbers" if count else "more numbers than a workbook holds"
    return (
        f"This page cannot be edited: its steps have {size}, and the limit is {limits.PAGE_CELLS:,}. "
        "Use a shorter --step range, a lower --max-vocab or a smaller --vector-size."
    )


def _labels(step: RecordedStep, axes: Iterable[Axis], ruler: Ruler) -> Record:
    labels = {axis: [ruler.word(str(label)) for label in step.axes[axis]] for axis in axes}
    if Axis.QUESTIONS in labels:
        labels[Axis.QUESTIONS] = _told_apart(labels[Axis.QUESTIONS])
    return {axis.name: names for axis, names in labels.items()}


def _told_apart(names: list[str]) -> list[str]:
    """A step may ask about one word or node several times. From the second time on, its name says which."""
    times: Counter[str] = Counter()
    distinct = []
    for name in names:
        times[name] += 1
        distinct.append(name if times[name] == 1 else f"{name} #{times[name]}")
    return distinct


def _areas(sheet: Flow) -> list[Record]:
    """Where each stage stands. A formula may refer to any of its repeats."""
    return [
        {
            "stage": block.stage,
            **area._asdict(),
            "skipped": int(np.searchsorted(block.columns, area.left)),
            "turned": block.turned,
        }
        for block in sheet.stage_blocks()
        for area in block.parts
    ]


def _stage(sheet: Flow, name: str, kept: set[Cell] | None) -> Record:
    stage, home, values = sheet.step.stages[name], sheet.homes[name], sheet.step.frames[name].to_numpy()
    record: Record = {
        "axes": [axis.name for axis in stage.axes],
        "shape": values.shape,
        "given": stage.kind is Kind.GIVEN,
    }
    if kept is not None and not kept:
        return record
    # A one-hot's formula compares words, which cannot be changed here.
    formulas = None if stage.kind is Kind.ID else home.formulas()
    if formulas is not None:
        record["formulas"] = _by_place(formulas.T if home.turned else formulas, kept)
    if formulas is None or kept is not None:
        record["values"] = _by_place(values, kept)
    if name.removesuffix(AFTER) in _LOSSES and (readings := _loss_reading(sheet, name)) is not None:
        record["readings"] = _by_place(readings, kept)
    return record


def _by_place(block: Array, kept: set[Cell] | None) -> list[Any] | dict[int, Any]:
    """Places count along the rows."""
    if kept is None:
        return list(block.ravel().tolist())
    return {cell.row * block.shape[1] + cell.column: block.item(cell.row, cell.column) for cell in sorted(kept)}


def _loss_reading(sheet: Flow, name: str) -> Array | None:
    """A loss is shown as it is taught, from probabilities. Its own formula avoids them, as they may underflow."""
    variant = sheet.step.variant
    chances = sheet.homes["y_pred" + AFTER if name.endswith(AFTER) else "y_pred"].place.each
    if variant.objective == "softmax":
        true_words = sheet.step.value(variant.predicted).argmax(axis=0)
        return np.array([["".join(fill("-LN({})", chances[true_words, 0]))]], dtype=object)
    if name.startswith("loss_terms"):
        return np.asarray(fill("-LN(IF({}=1,{},1-{}))", sheet.homes["labels"].place.each, chances, chances))
    return None

"""Colours that depend on the step's words. Each has a mask, and a formula for a sheet whose words can be changed."""

from collections.abc import Iterator

import numpy as np

from sheetw2v.base.addresses import address
from sheetw2v.engine.frames import active_cells
from sheetw2v.engine.model import WINDOW_AXES, Axis
from sheetw2v.grid.grid import Block, Highlight
from sheetw2v.layout.choices import WordCells
from sheetw2v.layout.flow import Flow, WordList
from sheetw2v.layout.logistic_sections import QuestionTable

_MEANINGS = {
    "editable": "Yours to change",
    "target": "Target word",
    "context": "Context word",
    "negative": "Negative sample",
    "on_path": "Node on a path",
    "hidden": "Hidden layer h",
    "diffs": "diffs: one prediction's error",
    "EI": "EI: the summed error",
    "dW2": "dW2: gradient of W2",
    "EH": "EH: error passed back to h",
    "dW1": "dW1: gradient of W1",
    "changed": "Changed by this step",
    "answer": "For you to fill in",
    "current": "This step's window",
}
_INPUT_STAGES = ("w_t", "W1", "dW1", "W1_new")


def legend(flow: Flow, is_exercise: bool) -> dict[str, str]:
    unused = {"editable", "hidden", "diffs", "EI", "dW2", "EH", "dW1", "changed"} if is_exercise else {"answer"}
    if flow.step.variant.objective != "negative":
        unused.add("negative")
    if flow.step.variant.objective != "hierarchical":
        unused.add("on_path")
    return {role: meaning for role, meaning in _MEANINGS.items() if role not in unused}


def colour(flow: Flow, cells: WordCells, follow_choices: bool) -> None:
    coloured = [(block, list(_stage_colours(flow, block))) for block in flow.stage_blocks()]
    coloured += [(words.block, list(_word_colours(flow, words, cells))) for words in flow.word_lists]
    for block, highlights in coloured:
        block.highlights += highlights if follow_choices else [each._replace(condition="") for each in highlights]


def _stage_colours(flow: Flow, block: Block) -> Iterator[Highlight]:
    step, first = flow.step, block.first_cell
    picks = step.value("picks") if "picks" in step.frames else None
    if block.stage in WINDOW_AXES:
        yield Highlight(block.values == 1, block.stage, f"{first}=1")
    elif block.stage == "w_t":
        yield Highlight(block.values != 0, step.variant.inputs, f"{first}<>0")
    elif block is flow.homes["W1"]:
        yield Highlight(step.value("w_t") != 0, "hidden", f"${flow.homes['w_t'].first_cell}<>0")
    elif block is flow.homes["W2"] and picks is not None:
        is_picked = f"COUNTIF({flow.homes['picks'].place.whole},COLUMN({first})-COLUMN({block.place.only}))>0"
        yield Highlight(np.s_[:, picks], "band", is_picked)
    elif block.stage in ("W1_new", "W2_new"):
        changed = active_cells(step.stages[block.stage], step.axes, step.value("w_t"), picks)
        yield Highlight(changed, "changed", f"{first}<>{block.operands[0].first_cell}")


def _word_colours(flow: Flow, words: WordList, cells: WordCells) -> Iterator[Highlight]:
    step, block = flow.step, words.block
    if words.axis in (Axis.TARGET, Axis.CONTEXT):
        yield Highlight(slice(None), "target" if words.axis is Axis.TARGET else "context")
    elif words.axis is Axis.WORDS and words.column is not None:
        one_hots = flow.homes[step.variant.predicted]
        is_true_word = f"${address(one_hots.top, one_hots.columns[words.column])}=1"
        yield Highlight(one_hots.values[:, words.column] == 1, step.variant.predicted, is_true_word)
    elif words.axis is Axis.WORDS:
        yield from _vocabulary_colours(flow, words, cells)
    elif step.variant.objective == "negative":
        label = f"${flow.homes['labels'].first_cell}"
        yield Highlight(step.value("labels") == 0, "negative", f"{label}=0")
        yield Highlight(step.value("labels") == 1, step.variant.predicted, f"{label}=1")
    else:
        yield Highlight(np.isin(block.values, step.axes[Axis.QUESTIONS].tolist()), "on_path")


def _vocabulary_colours(flow: Flow, words: WordList, cells: WordCells) -> Iterator[Highlight]:
    """A word with two parts to play takes the colour of the one that matters to the block beside it."""
    variant, block = flow.step.variant, words.block
    inputs, predicted = (_chosen_words(flow, block, side, cells) for side in (variant.inputs, variant.predicted))
    drawn = [_drawn_words(flow, block, cells.questions)] if cells.questions and variant.objective == "negative" else []
    yield from (*drawn, predicted, inputs) if words.beside in _INPUT_STAGES else (inputs, *drawn, predicted)


def _chosen_words(flow: Flow, block: Block, side: str, cells: WordCells) -> Highlight:
    is_chosen = f"SUMPRODUCT(EXACT({cells.chosen[side].place.whole},{block.first_cell})*1)>0"
    return Highlight(flow.homes[side].values.any(axis=1).reshape(block.values.shape), side, is_chosen)


def _drawn_words(flow: Flow, block: Block, questions: QuestionTable) -> Highlight:
    drawn = np.zeros(block.values.size, dtype=bool)
    drawn[flow.step.value("picks")[flow.step.value("labels") == 0]] = True
    matches = f"EXACT({questions.asked_about.place.whole},{block.first_cell})"
    is_drawn = f"SUMPRODUCT({matches}*({flow.homes['labels'].place.whole}=0))>0"
    return Highlight(drawn.reshape(block.values.shape), "negative", is_drawn)

"""The sheet for one step, section by section."""

from collections.abc import Callable, Sequence

import numpy as np

from sheetw2v.engine.model import stages
from sheetw2v.engine.operations import COPY
from sheetw2v.grid.grid import Grid
from sheetw2v.layout import captions, logistic_sections, softmax_sections
from sheetw2v.layout.flow import LEFT, Flow, Item
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.text_sections import (
    corpus_section,
    one_hot_section,
    window_section,
    word_columns,
    word_highlights,
)

CREDIT = 'Made with sheetw2v, after Derek Chia\'s Google Sheet "Word2Vec Implementation" (2018).'
_CARRIED_OVER = {"W1": "W1_new", "W2": "W2_new", "learning_rate": "learning_rate"}


def chain(scenes: Sequence[Scene]) -> list[Grid]:
    """A sheet per step. Where two steps are consecutive, the later starts from the cells of the earlier."""
    flows: dict[int, Flow] = {}
    for scene in scenes:
        flows[scene.record.number] = walkthrough(scene, flows.get(scene.record.number - 1))
    return [flow.grid for flow in flows.values()]


def walkthrough(scene: Scene, previous: Flow | None = None, preface: Callable[[Flow], None] | None = None) -> Flow:
    """A `preface` goes on top and makes the sheet an exercise, in which no given is there to be changed."""
    flow = Flow(f"Step {scene.record.number}", scene.record.values)
    flow.grid.label(1, LEFT, CREDIT, "aside left")
    flow.row = 2
    if preface:
        preface(flow)
    given = "" if previous or preface else "editable"
    unused = {"editable", "hidden", "diffs", "EI", "dW2", "EH", "dW1"} if preface else {"answer"}
    unused |= set() if scene.objective == "negative" else {"negative"}
    legend = {role: meaning for role, meaning in captions.COLOURS.items() if role not in unused}
    head = softmax_sections if scene.objective == "softmax" else logistic_sections

    corpus_section(flow, scene)
    window_section(flow, scene, {} if previous else legend)
    one_hot_section(flow, scene)
    with flow.section(captions.ARCHITECTURE[scene.model], "heading"):
        _parameters(flow, scene, previous)
        _hidden_layer(flow, scene, given)
        if head is logistic_sections:
            logistic_sections.questions(flow, scene)
        h = Item("h", "Hidden Layer - h", "value hidden", "rows")
        head.prediction(flow, scene, h, Item("W2", "Weight 2 - W2", f"value {given}", "matrix"))
    head.error_section(flow, scene)
    _backpropagation(flow, scene)
    _update(flow, scene, given)

    # LibreOffice prints no further than the last column with content, which would cut off the widest frame.
    flow.grid.label(1, max(frame.right for frame in flow.grid.frames), " ")

    flow.connect(stages(scene.model, scene.objective))
    if previous:
        for name, source in _CARRIED_OVER.items():
            flow.homes[name].operation, flow.homes[name].operands = COPY, (previous.homes[source],)
    return flow


def _parameters(flow: Flow, scene: Scene, previous: Flow | None) -> None:
    record, grid, top, column = scene.record, flow.grid, flow.row, LEFT + 4
    grid.label(top, LEFT, f"{captions.FORWARD}{record.window}", "subheading")
    origin = ""
    if previous:
        origin = f" Its starting weights are formulas on the updated weights of sheet '{previous.grid.name}'."
    elif record.number > 1:
        before = "step 1" if record.number == 2 else f"steps 1 to {record.number - 1}"
        origin = f" Its starting weights are the stored result of {before}."
    flow.note(top, column, f"Step {record.number} of training: epoch {record.epoch}, window #{record.window}.{origin}")
    grid.label(top + 1, LEFT, captions.VECTOR_SIZE, "subheading")
    grid.put(top + 1, column, np.array([len(record.values["h"])]), "whole caption")
    grid.label(top + 2, LEFT, "Random initialisation (Range)", "subheading")
    grid.label(top + 2, column, scene.weight_range, "caption")
    flow.row += 4


def _hidden_layer(flow: Flow, scene: Scene, given: str) -> None:
    highlights = word_highlights(scene, 0)
    flow.subheading(
        "Calculate Hidden Layer",
        "h = np.dot(w_t, W1).  The one-hot picks out the target's row of W1, which is that word's embedding."
        if scene.model == "skipgram"
        else "h = np.dot(w_t, W1).  w_t is the mean of the C context one-hots, so h is the mean of their embeddings, "
        "the rows of W1.",
    )
    flow.equation(
        *word_columns(scene, highlights),
        Item("w_t", "Input - w_t", _input_role(scene), "rows", highlights),
        "np.dot",
        Item("W1", "Weight 1 - W1", f"value {given}", "matrix", [(highlights[0][0], "hidden")]),
        "=",
        Item("h", "Hidden Layer - h", "value hidden", "rows"),
        left=LEFT,
    )
    flow.row += 1


def _input_role(scene: Scene) -> str:
    return "whole" if scene.model == "skipgram" else "sparse"


def _backpropagation(flow: Flow, scene: Scene) -> None:
    number = "value" if scene.objective == "softmax" else "sparse"
    EI = Item("EI", "EI\nSum of Diff", f"{number} EI", "columns")
    with flow.section(f"Backpropagation for #{scene.record.window}"):
        flow.note(
            flow.row - 1, LEFT + 3, "Delta for W2 = np.outer(h, EI).  How the loss changes with each weight of W2."
        )
        flow.equation(
            Item("h", "Hidden Layer", "value hidden", "columns"),
            "np.outer",
            EI,
            "=",
            Item("dW2", "Delta for W2", f"{number} dW2", "matrix"),
        )
        flow.line("EH = np.dot(W2, EI).  The error passes back to h through W2 as it was before the update.")
        flow.equation(
            Item("W2", "Weight (W2)", shape="matrix"),
            "np.dot",
            EI,
            "=",
            Item("EH", "np.dot(W2, EI)", "value EH", "columns"),
        )
        flow.line(
            "Delta for W1 = np.outer(w_t, EH).  "
            + (
                "Only the target's row took part, so only that row gets the error."
                if scene.model == "skipgram"
                else "Each context word's row gets its share, 1/C, of the error."
            )
        )
        flow.equation(
            Item("w_t", "\nw_t", _input_role(scene), "columns", word_highlights(scene, 0)),
            "np.outer",
            Item("EH", "\nnp.dot(W2, EI)", "value EH", "columns"),
            "=",
            Item("dW1", "Delta for W1\nnp.outer(w_t, np.dot(W2, EI))", "sparse dW1", "matrix"),
        )
        flow.row += 1


def _update(flow: Flow, scene: Scene, given: str) -> None:
    with flow.section(f"Updated weights after backpropagation for #{scene.record.window}"):
        for name, rate_role, meaning in (
            ("W1", given, "Each weight takes a small step against its gradient. The rows of W1 are the embeddings."),
            ("W2", "", "The next step starts from both updated matrices."),
        ):
            flow.line(f"{name} = {name} - learning rate x Delta for {name}.  {meaning}")
            flow.equation(
                Item(name, f"Weight ({name})", "precise", "matrix"),
                "-",
                Item("learning_rate", "Learning Rate", rate_role),
                "x",
                Item(f"d{name}", f"Delta for {name}", f"precise d{name}", "matrix"),
                "=",
                Item(f"{name}_new", f"Updated Weight ({name})", "precise", "matrix"),
                wraps=True,
            )

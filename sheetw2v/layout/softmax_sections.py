"""Prediction and error with the full softmax."""

from dataclasses import replace

from sheetw2v.base import original
from sheetw2v.engine.model import AFTER, WINDOW_AXES, Axis
from sheetw2v.layout.flow import Flow, Item, Show, Words, Wrap
from sheetw2v.layout.notes import note, notes
from sheetw2v.layout.page import LEFT

_TITLE = "Calculate y_pred"
_WORDS = Words(Axis.WORDS)


def _working(suffix: str = "") -> list[Show]:
    return [
        Show("u_max" + suffix, "max(u)"),
        Show("exp" + suffix, "exp(u - max)", lying=True),
        Show("exp_sum" + suffix, "Sum of exp"),
    ]


def prediction(flow: Flow, h: Show, W2: Show, mirror: bool) -> None:
    """With `mirror`, a step of the original's words and size keeps the original's addresses."""
    u, y_pred = Show("u", "Output Layer", lying=True), Show("y_pred", "Softmax - y_pred", lying=True)
    words, size = flow.step.axes[Axis.WORDS].tolist(), len(flow.step.axes[Axis.DIMENSIONS])
    if not (mirror and words == original.WORDS and size == original.VECTOR_SIZE):
        flow.subheading(_TITLE, *notes(flow, "u", "y_pred"))
        flow.equation(h, "np.dot", W2, Wrap(), "=", _WORDS, u, *_working(), y_pred, _WORDS)
        return
    # The original has no row to spare for the title, and no column between u and y_pred for the working.
    flow.grid.label(flow.row, LEFT, _TITLE, "subheading")
    flow.grid.label(flow.row, LEFT + 5, note(flow, "u"), "note", span=11)
    working: list[Item] = [
        Words(Axis.WORDS),
        replace(u, caption="u"),
        *_working(),
        replace(y_pred, caption="exp / sum", worked_again=True),
        Words(Axis.WORDS),
    ]
    blocks = flow.equation(h, "np.dot", W2, "=", u, _WORDS, y_pred, "", *working)
    first = blocks[-len(working)]
    flow.grid.label(first.top - 2, first.area.left, note(flow, "y_pred"), "note", span=len(working))


def error(flow: Flow) -> None:
    truth = flow.step.variant.predicted
    flow.note_beside_heading(
        *notes(flow, "diffs", "EI", "loss"),
        "Its formula writes ln(y_pred) as u - max - ln(sum), which still works when y_pred is too small to store.",
    )
    groups: list[Item] = []
    for column in range(len(flow.step.axes[WINDOW_AXES[truth]])):
        groups += [
            Show("y_pred", "y_pred\nSoftmax", column=column),
            Show(truth, f"w_c = {column + 1}" if truth == "context" else "Target", "whole", column=column),
            Words(Axis.WORDS, column=column),
            Show("diffs", "Diff", "value diffs", column=column),
            "",
        ]
    flow.equation(*groups, Show("EI", "EI\nSum of Diff", "value EI"), _WORDS, "", Show("loss", "Loss"))


def prediction_again(flow: Flow, h: Show) -> None:
    u, y_pred = Show("u" + AFTER, "Scores", lying=True), Show("y_pred" + AFTER, "Probabilities", lying=True)
    flow.equation(h, "", _WORDS, u, *_working(AFTER), y_pred, _WORDS)

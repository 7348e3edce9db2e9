"""Prediction and error with the full softmax."""

import numpy as np

from sheetw2v.engine.model import sides
from sheetw2v.layout import captions
from sheetw2v.layout.flow import LEFT, Flow, Item, listing
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.text_sections import word_highlights

_GROUP_COLUMNS = 5  # y_pred, the one-hot, the words, the diff and a gap


def prediction(flow: Flow, scene: Scene, h: Item, W2: Item) -> None:
    flow.subheading(
        "Calculate y_pred",
        "u = np.dot(h, W2).  Each word has a column in W2, and its score u says how well that column agrees with h.",
        "y_pred = exp(u - max) / sum.  Softmax turns the scores into probabilities. "
        "Taking off the largest score changes no result and keeps exp from overflowing.",
    )
    flow.equation(
        h,
        "np.dot",
        W2,
        "=",
        Item("u", "Output Layer", shape="rows"),
        "",
        Item("y_pred", "Softmax - y_pred", shape="rows"),
        "",
        listing(captions.TOKEN, scene.words, word_highlights(scene, 1)),
        "",
        Item("u_max", "max(u)"),
        "",
        Item("exp", "exp(u - max)", shape="rows"),
        "",
        Item("exp_sum", "Sum of exp"),
    )


def error_section(flow: Flow, scene: Scene) -> None:
    truth = sides(scene.model)[1]
    one_hots = flow.values[truth]
    with flow.section(f"Error For #{scene.record.window}"):
        flow.note(
            flow.row - 1,
            LEFT + 3,
            "Diff = y_pred - one-hot.  How far each probability is from the word that is really there.",
            "EI = sum of the Diffs.  One error for the whole window, so there is one update.",
            f"Loss = -sum of ln(y_pred) at the {truth} word{'s' * (truth == 'context')}.  Training makes it smaller.",
            "Its formula writes ln(y_pred) as u - max - ln(sum), which still works when y_pred is too small to store.",
        )
        flow.begin_equation()
        top, lefts = flow.row, LEFT + 1 + _GROUP_COLUMNS * np.arange(one_hots.shape[1])
        flow.place(Item("y_pred", "y_pred\nSoftmax"), top, lefts)
        flow.place(Item(truth, "\n", "whole"), top, lefts + 1)
        for number, left in enumerate(lefts.tolist(), 1):
            flow.grid.label(top, left + 1, f"w_c = {number}" if truth == "context" else "Target", "caption")
            words = listing(f"\n{captions.TOKEN}", scene.words, [(one_hots[:, number - 1] == 1, truth)])
            flow.place(words, top, np.array([left + 2]))
        flow.place(Item("diffs", "\nDiff", "value diffs"), top, lefts + 3)
        EI = flow.place(Item("EI", "EI\nSum of Diff", "value EI"), top, lefts[-1:] + _GROUP_COLUMNS)
        flow.place(Item("loss", "\nLoss"), top, EI.columns + 2)
        flow.row = EI.rows.stop + 1

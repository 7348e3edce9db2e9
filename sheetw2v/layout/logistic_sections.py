"""Prediction and error for negative sampling and hierarchical softmax, which differ in their questions."""

from dataclasses import dataclass, replace

import numpy as np

from sheetw2v.engine.model import AFTER, WINDOW_AXES, Axis
from sheetw2v.grid.grid import Block
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow, Item, Listing, Show, Words, Wrap
from sheetw2v.layout.notes import notes
from sheetw2v.layout.page import LEFT
from sheetw2v.layout.tree import tree


@dataclass(frozen=True)
class QuestionTable:
    predicted: Block  # the word that each question is for
    asked_about: Block  # the word or node whose column of W2 it consults


def questions(flow: Flow) -> QuestionTable:
    """Which columns of W2 this step consults, and the right answer for each."""
    step = flow.step
    flow.grid.page_starts.append(flow.row)
    if step.variant.objective == "negative":
        _noise(flow)
    else:
        tree(flow)
    flow.grid.page_starts.append(flow.row)
    flow.subheading("Draws" if step.variant.objective == "negative" else "Paths", *notes(flow, "picks"))
    side = step.variant.predicted
    predicted = step.axes[WINDOW_AXES[side]][step.value("owners") - 1].tolist()
    predicted_words, _, asked_about, *_ = flow.equation(
        Listing("For", predicted, f"word {side}"),
        Show("owners", "Prediction #", "whole"),
        "",
        Words(Axis.QUESTIONS),
        Show("picks", "Column of W2", "whole"),
        "",
        Show("labels", "Label", "whole"),
    )
    return QuestionTable(predicted_words, asked_about)


def _noise(flow: Flow) -> None:
    flow.subheading(captions.QUESTIONS["negative"], *notes(flow, "noise"))
    flow.equation(
        Listing(captions.NUMBER, np.arange(len(flow.step.axes[Axis.WORDS])), "whole"),
        Show("counts", "Count", "whole"),
        "",
        Show("powered", "Count^0.75"),
        "/",
        Show("powered_sum", "Sum"),
        "=",
        Show("noise", "P(w)"),
        left=LEFT,
    )


def _scores(h: Show, suffix: str = "") -> list[Item | Wrap]:
    """The looked-up columns lie on their sides, so that each lines up with its word, score and probability."""
    return [
        Show("W2_picked" + suffix, "Columns of W2, one to a row", turned=True),
        "np.dot",
        replace(h, lying=False),
        Wrap(),
        "=",
        Show("u" + suffix, "Scores" if suffix else "Output Layer"),
        "",
        Show("y_pred" + suffix, "Probabilities" if suffix else "Sigmoid - y_pred"),
    ]


def prediction(flow: Flow, h: Show, W2: Show) -> None:
    flow.grid.page_starts.append(flow.row)
    flow.subheading("Look up W2", *notes(flow, "W2_picked"), "Those columns are grey. They count from 0.")
    flow.equation(W2)
    flow.subheading("Calculate y_pred", *notes(flow, "u", "y_pred"))
    flow.equation(*_scores(h), left=LEFT)


def error(flow: Flow) -> None:
    flow.note_beside_heading(
        *notes(flow, "diffs", "loss"),
        "The formula for -ln(p) starts from u, so that it still works when p is too small to store.",
    )
    flow.equation(
        Show("y_pred", "y_pred"),
        "-",
        Show("labels", "Label", "whole"),
        "=",
        Show("diffs", "Diff", "value diffs"),
        "",
        Show("loss_terms", "-ln(p)"),
        "",
        Show("loss", "Loss"),
        left=LEFT,
    )
    if flow.step.variant.objective == "hierarchical":
        flow.line(*notes(flow, "path"))
        flow.equation(Show("branch", "Decision p"), "", "", Show("path", "P(word)"), left=LEFT)
    flow.grid.page_starts.append(flow.row)
    flow.line(*notes(flow, "EI"))
    flow.equation(Show("columns", "Column", "whole"), "", Show("EI", "EI", "sparse EI"), left=LEFT)


def prediction_again(flow: Flow, h: Show) -> None:
    flow.equation(*_scores(h, AFTER), "", Show("loss_terms" + AFTER, "-ln(p)"), left=LEFT)
    if flow.step.variant.objective == "hierarchical":
        flow.equation(Show("branch" + AFTER, "Decision p"), "", "", Show("path" + AFTER, "P(word)"), left=LEFT)

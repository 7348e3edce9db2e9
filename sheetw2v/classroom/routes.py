"""Other ways to arrive at a stage: honest ones that earn credit, and classic mistakes that get named."""

from collections.abc import Iterator

import numpy as np

from sheetw2v.compare.recompute import Route
from sheetw2v.engine import operations as op
from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Axis, Variant


def honest_routes(stage: str, variant: Variant) -> Iterator[Route]:
    """The sheet takes the loss from the scores, but its note teaches -ln of the probabilities."""
    if stage == "loss" and variant.objective == "softmax":
        yield Route(lambda y, hot: -np.log(y[hot.argmax(axis=0)]).sum(), ("y_pred", variant.predicted))
    elif stage == "loss":
        yield Route(lambda y, labels: -np.log(op.BRANCH_TAKEN.value(y, labels)).sum(), ("y_pred", "labels"))


def classic_mistakes(stage: str, axes: Axes) -> Iterator[tuple[str, Route]]:
    """Apart from a stage whose every sign is flipped, which needs no route."""
    context = len(axes[Axis.CONTEXT])
    if stage in ("W1_new", "W2_new"):
        operands = (stage[:2], "learning_rate", f"d{stage[:2]}")
        name = "a flipped sign: the update is subtracted, not added"
        yield name, Route(lambda W, rate, d: op.DESCEND.value(W, -rate, d), operands)
        yield "the learning rate left out", Route(lambda W, rate, d: op.DESCEND.value(W, 1, d), operands)
    name = "the updated W2 used for W1's gradient: use W2 from before the update"
    if stage == "EH":
        yield name, Route(op.MATRIX_DOT_VECTOR.value, ("W2_new", "EI"), mixes_signs=True)
    if stage == "dW1":
        yield name, Route(lambda w_t, W2, EI: op.OUTER.value(w_t, W2 @ EI), ("w_t", "W2_new", "EI"), mixes_signs=True)
    if stage == "EI" and axes.variant == Variant("skipgram", "softmax"):
        name = "a missing factor C: y_pred counts once for each context word"
        yield name, Route(lambda y, hot: y - hot.sum(axis=1), ("y_pred", "context"))
    if axes.variant.model == "cbow":
        name = "a missing factor C: divide by the number of context words"
        if stage == "h":
            yield name, Route(lambda w_t, W1: context * (w_t @ W1), ("w_t", "W1"), mixes_signs=True)
        if stage == "dW1":
            yield name, Route(lambda w_t, EH: op.OUTER.value(context * w_t, EH), ("w_t", "EH"))

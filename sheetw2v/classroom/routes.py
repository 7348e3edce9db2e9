"""Other ways to arrive at a stage: honest ones that earn credit, and classic mistakes that get named."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.compare.recompute import Known, evaluate
from sheetw2v.engine import operations as op
from sheetw2v.engine.model import sides
from sheetw2v.grid.grid import Block
from sheetw2v.layout.scene import Scene


class Route(NamedTuple):
    name: str
    value: Callable[..., Any]
    operands: tuple[str, ...]
    mixes_signs: bool = False

    def follow(self, block: Block, homes: dict[str, Block], known: dict[Block, Known]) -> Known:
        operation = op.Operation(self.value, op.COPY.formula, self.mixes_signs)  # never drawn
        return evaluate(operation, [homes[name] for name in self.operands], known, block)


def honest_routes(stage: str, scene: Scene) -> Iterator[Route]:
    """The sheet takes the loss from the scores, but its note teaches -ln of the probabilities."""
    if stage == "loss" and scene.objective == "softmax":
        truth = sides(scene.model)[1]
        yield Route("", lambda y, hot: -np.log(y[hot.argmax(axis=0)]).sum(), ("y_pred", truth))
    elif stage == "loss":
        yield Route("", lambda y, labels: -np.log(op.BRANCH_TAKEN.value(y, labels)).sum(), ("y_pred", "labels"))


def classic_mistakes(stage: str, scene: Scene) -> Iterator[Route]:
    """Apart from a stage whose every sign is flipped, which needs no route."""
    context = scene.record.values["context"].shape[1]
    if stage in ("W1_new", "W2_new"):
        operands = (stage[:2], "learning_rate", f"d{stage[:2]}")
        yield Route(
            "a flipped sign: the update is subtracted, not added",
            lambda W, rate, d: op.DESCEND.value(W, -rate, d),
            operands,
        )
        yield Route("the learning rate left out", lambda W, rate, d: op.DESCEND.value(W, 1, d), operands)
    updated = "the updated W2 used for W1's gradient: use W2 from before the update"
    if stage == "EH":
        yield Route(updated, op.MATRIX_DOT_VECTOR.value, ("W2_new", "EI"), mixes_signs=True)
    if stage == "dW1":
        yield Route(
            updated, lambda w_t, W2, EI: op.OUTER.value(w_t, W2 @ EI), ("w_t", "W2_new", "EI"), mixes_signs=True
        )
    if stage == "EI" and (scene.model, scene.objective) == ("skipgram", "softmax"):
        name = "a missing factor C: y_pred counts once for each context word"
        yield Route(name, lambda y, hot: y - hot.sum(axis=1), ("y_pred", "context"))
    if scene.model == "cbow":
        name = "a missing factor C: divide by the number of context words"
        if stage == "h":
            yield Route(name, lambda w_t, W1: context * (w_t @ W1), ("w_t", "W1"), mixes_signs=True)
        if stage == "dW1":
            yield Route(name, lambda w_t, EH: op.OUTER.value(context * w_t, EH), ("w_t", "EH"))

"""The honest ways to arrive at a stage, where they differ by more than a tolerance could allow.

A logarithm magnifies the rounding of a small probability, and cutting off adds up along a sum. One tolerance for all
that would pass real errors, so each way of rounding is a route of its own.
"""

from collections.abc import Callable, Mapping

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.classroom.rounding import cut_off, unit
from sheetw2v.compare.recompute import Known, recompute
from sheetw2v.engine import operations as op
from sheetw2v.engine.frames import Axes
from sheetw2v.engine.model import Variant, stages

Shortening = Callable[[Array, int], Array]
SHORTENINGS: tuple[Shortening, ...] = (np.round, cut_off)


def loss_routes(
    from_scores: list[Known], known: Mapping[str, Known], axes: Axes, decimals: int, asked: list[str]
) -> list[Known]:
    """The sheet takes the loss from the scores, but its note teaches -ln of the probabilities."""
    variant, own = axes.variant, known["y_pred"].values
    unrounded = recompute(stages(variant)["y_pred"], known, axes).values
    losses = set()
    with np.errstate(all="ignore"):
        habits = [shorten for shorten in SHORTENINGS if (shorten(unrounded, decimals) == own).all()] or SHORTENINGS
        for shorten in habits:
            for y_pred in (own, unrounded, shorten(own, decimals), shorten(unrounded, decimals)):
                terms = -np.log(_of_the_truth(y_pred, known, variant))
                losses |= {terms.sum(), shorten(terms, decimals).sum()}
        # Unless the sheet shows the probabilities, or a sigmoid's scores, they may be off in their last digit.
        are_known = "y_pred" in asked or (variant.objective != "softmax" and "u" in asked)
        slack = 0 if are_known else np.abs(unit(decimals) / _of_the_truth(own, known, variant)).sum()
    routes = [Known.within(as_block(loss), slack) for loss in losses]
    if variant.objective != "softmax":  # the scores give the same terms as the unrounded probabilities
        return [Known.within(from_scores[0].values), *routes]
    # The logarithm of the sum is rounded too, and then counts once for each predicted word.
    slack = known[variant.predicted].values.shape[1] * unit(decimals)
    return [*(Known.within(route.values, slack) for route in from_scores), *routes]


def _of_the_truth(y_pred: Array, known: Mapping[str, Known], variant: Variant) -> Array:
    if variant.objective == "softmax":
        return np.asarray(y_pred[known[variant.predicted].values.argmax(axis=0)])
    return np.asarray(op.BRANCH_TAKEN.value(y_pred, known["labels"].values))

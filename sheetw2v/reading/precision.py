"""How many digits a sheet's numbers really have."""

from collections.abc import Iterable

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.model import Kind, Stage, Variant
from sheetw2v.reading.blocks import Found

_FULL = 11  # nobody displays this many decimals
_USUAL_DECIMALS, _UPDATE_DECIMALS = 3, 5


def is_fractional(stage: Stage, variant: Variant) -> bool:
    """False for what is always shown in full: ids, one-hots and the learning rate."""
    is_one_hot = stage.name == "w_t" and variant.model == "skipgram"
    return not (stage.kind is Kind.ID or is_one_hot or stage.name == "learning_rate")


def usual_decimals(block: Found, stage: Stage, variant: Variant) -> int | None:
    """As the original shows the block."""
    if not is_fractional(stage, variant):
        return None
    return _UPDATE_DECIMALS if block.section == "update" else _USUAL_DECIMALS


def keeps_hidden_digits(blocks: Iterable[Found]) -> bool:
    """True of a live workbook, whose numbers are all exact; false of a sheet saved as displayed."""
    with np.errstate(over="ignore", invalid="ignore"):
        return any((np.abs(block.values.round(_FULL) - block.values) > 1e-14).mean() > 0.5 for block in blocks)


def half_units(block: Found, usual: int | None, exact: bool) -> Array:
    """Half of the last digit shown, for each cell."""
    if usual is None or exact:
        return np.full(block.values.shape, 0.5 * 10.0**-usual if usual else 0)
    with np.errstate(over="ignore", invalid="ignore"):
        needed = 3 + sum(block.values.round(digits) != block.values for digits in range(3, _FULL))
    decimals = np.where(block.decimals < 0, needed, block.decimals)
    # Trailing zeros may have been dropped, so no cell has fewer decimals than most of its block.
    fractions = decimals[block.values % 1 > 0]
    units: Array = 0.5 * 10.0 ** -np.maximum(decimals, np.ceil(np.median(fractions)) if fractions.size else usual)
    return units

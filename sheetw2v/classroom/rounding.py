"""How far rounding can take a number from its true value."""

from collections.abc import Mapping

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.task import is_rounded
from sheetw2v.compare.recompute import Known
from sheetw2v.engine.model import Variant, stages

DECIMALS = 4  # what a hand-out asks for: at the usual learning rate, three hide most of an update
FEWEST_DECIMALS = 3
MOST_DRIFT = 0.004  # allowed for earlier roundings. Twice this and a last digit stay below an error of 0.01.


def unit(decimals: int) -> float:
    return 10.0**-decimals


def has_at_most(values: Array, decimals: int) -> Array:
    with np.errstate(over="ignore", invalid="ignore"):
        fits: Array = np.abs(values.round(decimals) - values) < 1e-11
    return fits


def cut_off(values: Array, decimals: int) -> Array:
    cut: Array = np.trunc((values * 10**decimals).round(7)) / 10**decimals
    return cut


def is_shortened_alike(typed: Array, values: Array, decimals: int) -> bool:
    """Whether these are the values all rounded, or all cut off."""
    with np.errstate(over="ignore", invalid="ignore"):
        is_cut_off = Known.within(cut_off(values, decimals)).allows(typed).all()
    return bool(is_cut_off or Known.within(values, unit(decimals) / 2).allows(typed).all())


def stands_for(typed: Array, units: Array | float) -> Known:
    """The numbers that give these when rounded or cut off: half a unit towards zero, and a whole one away from it."""
    return Known(typed + np.sign(typed) * units / 4, np.where(typed == 0, 1, 0.75) * units)


def agrees(meant: Known, expected: Known) -> Array:
    """Whether what was typed can be a rounding of what is expected."""
    return Known(expected.values, np.minimum(expected.slack, MOST_DRIFT)).allows(meant.values, meant.slack)


def as_shown(variant: Variant, values: Mapping[str, Array], slack: float) -> dict[str, Known]:
    """The right values, with this slack on those that a student meets rounded."""
    return {
        name: Known.within(values[name], slack if is_rounded(stage, variant) else 0)
        for name, stage in stages(variant).items()
    }

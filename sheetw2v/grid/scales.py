"""A chart's axis with round ends, since a spreadsheet program counts its ticks from the lower one."""

import math
from typing import NamedTuple

_MOST_STEPS = 10


class Scale(NamedTuple):
    low: float
    high: float
    step: float

    @property
    def number_format(self) -> str:
        """With fixed decimals, or a tick that misses zero by a rounding error is written out in full."""
        decimals = -math.floor(math.log10(self.step))
        return "0." + "0" * decimals if decimals > 0 else "#,##0"


def round_scale(low: float, high: float, least_step: float = 0) -> Scale:
    rough = max((high - low) / _MOST_STEPS, least_step) or 1
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
    first = math.floor(low / step)
    last = max(first + 1, math.ceil(high / step))
    return Scale(*(float(f"{steps * step:.12g}") for steps in (first, last, 1)))

"""How many digits a sheet's numbers really have."""

import numpy as np

from sheetw2v.arrays import Array
from sheetw2v.grid.grid import Block
from sheetw2v.reading.locate import Found
from sheetw2v.reading.sheets import Sheet

_SHOWN_DECIMALS = {"value": 3, "sparse": 3, "precise": 5}
_FULL = 11  # nobody displays this many decimals


def keeps_hidden_digits(sheet: Sheet) -> bool:
    """True of a live workbook, whose numbers are all exact; false of a sheet saved as displayed."""
    with np.errstate(over="ignore", invalid="ignore"):
        return any(
            (np.abs(found.values.round(_FULL) - found.values) > 1e-14).mean() > 0.5 for found in sheet.found.values()
        )


def half_units(block: Block, found: Found, exact: bool) -> Array:
    """Half of the last digit shown, for each cell. Ids, counts and the learning rate are shown in full."""
    usual = next((_SHOWN_DECIMALS[role] for role in block.role.split() if role in _SHOWN_DECIMALS), None)
    if usual is None or exact:
        return np.full(found.values.shape, 0.5 * 10.0**-usual if usual else 0)
    with np.errstate(over="ignore", invalid="ignore"):
        needed = 3 + sum(found.values.round(digits) != found.values for digits in range(3, _FULL))
    decimals = np.where(found.decimals < 0, needed, found.decimals)
    # Trailing zeros may have been dropped, so no cell has fewer decimals than most of its block.
    fractions = decimals[found.values % 1 > 0]
    units: Array = 0.5 * 10.0 ** -np.maximum(decimals, np.ceil(np.median(fractions)) if fractions.size else usual)
    return units

"""How far numbers were rounded, judging by the numbers alone."""

import numpy as np

from sheetw2v.base.arrays import Array

SINGLE = float(np.finfo(np.float32).eps)
_MOST_DECIMALS = 10  # with more, the rounding is lost in floating point's own
FULL = _MOST_DECIMALS + 1
_MOST_DIGITS = 9
_SAMPLE = 64  # numbers that are tried first, to spare a pass over a large matrix for each count of decimals


def is_single(values: Array) -> bool:
    """Whether float32 holds these exactly, as it does after `tolist` or `item`."""
    with np.errstate(over="ignore"):
        return np.array_equal(values.astype(np.float32), values, equal_nan=True)


def decimals_of(values: Array) -> Array:
    """How many decimals each number has, up to FULL."""
    decimals = np.full(values.shape, FULL)
    with np.errstate(over="ignore", invalid="ignore"):
        room = 1e-14 * np.abs(values)
        for count in reversed(range(FULL)):
            is_round = np.abs(values.round(count) - values) <= room
            if not is_round.any():
                break
            decimals[is_round] = count
    return decimals


def half_units(values: Array) -> Array | None:
    """Half of each number's last digit, or zero if nothing was rounded. None if whole numbers leave that open."""
    is_finite = np.isfinite(values)
    numbers = values[is_finite & (values != 0)]
    if (numbers == numbers.round()).all():
        return None
    error = SINGLE if is_single(numbers) else 1e-14
    halves = np.zeros(values.shape)
    if (decimals := _fewest_decimals(numbers, error, _MOST_DECIMALS)) is not None:
        halves += 0.5 * 10.0**-decimals
    # Numbers printed as 1.234e-05 have a fixed count of digits, not of decimals.
    if (digits := _fewest_decimals(numbers / _magnitudes(numbers), error, _MOST_DIGITS)) and digits != decimals:
        halves = np.maximum(halves, 0.5 * 10.0**-digits * _magnitudes(np.where(is_finite, values, 0)))
    return halves


def _magnitudes(values: Array) -> Array:
    """The power of ten of each number's first digit, or zero."""
    with np.errstate(divide="ignore"):
        magnitudes: Array = 10.0 ** np.floor(np.log10(np.abs(values)))
    return magnitudes


def _fewest_decimals(numbers: Array, error: float, most: int) -> int | None:
    def fit(some: Array, decimals: Array | int) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = np.outer(10.0**decimals, some)
            return np.asarray((np.abs(scaled.round() - scaled) <= error * np.abs(scaled)).all(axis=1))

    likely = np.flatnonzero(fit(numbers[:_SAMPLE], np.arange(most + 1))).tolist()
    return next((count for count in likely if len(numbers) <= _SAMPLE or fit(numbers, count).item()), None)

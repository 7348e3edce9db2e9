"""How seldom a key drawn at random would fit a student's answers, in digits: 3 is one time in 1,000."""

import math
from collections.abc import Mapping

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.rules import Attempt
from sheetw2v.classroom.task import Task

SAMPLE = 200  # keys, by which chances are measured; so no cell counts as rarer than one in as many
UPDATE_REACH = 0.04  # updated weights stay this near their key's, whatever slips were made
_FROM_W1, _FROM_W2 = ("h", "W1_new"), ("u", "EH", "dW1", "W2_new")
_NOISE = 1e-4  # of a sample that is stored in single precision


class Chance:
    """`sample` has for each asked stage a row for each of SAMPLE keys, and `weights` is a pool of their weights."""

    def __init__(self, task: Task, sample: Mapping[str, Array], weights: Array) -> None:
        self._task, self._sample = task, sample
        shares = np.unique(weights, return_counts=True)[1] / weights.size
        self._digits_in_a_weight = -math.log10((shares**2).sum())

    def digits(self, attempts: Mapping[str, Attempt], fitting: Mapping[str, Array]) -> float:
        """For these cells to fit. Only the strongest stage on W1 and the strongest other one count.

        A wrong row or column that is used throughout is one coincidence, however many stages it reaches. Nor can it
        be rarer than the weights in it.
        """
        in_W1, in_W2 = (self._digits_in_a_weight * int(self._task.cells[name].sum()) for name in ("W1_new", "W2_new"))
        on_W1, on_others = [0.0], [0.0]
        for name, cells in fitting.items():
            digits = self._in_stage(name, attempts[name], cells)
            if name in _FROM_W1:
                on_W1.append(digits)
            else:
                on_others.append(min(digits, in_W2) if name in _FROM_W2 else digits)
        return min(max(on_W1) + max(on_others), in_W1 + in_W2)

    def _in_stage(self, name: str, attempt: Attempt, fitting: Array) -> float:
        tried = attempt.filled if attempt.is_update else attempt.filled & _fullest_line(fitting)
        fitting = fitting & tried
        sample = self._sample[name][:, fitting[attempt.cells]]
        reach = UPDATE_REACH if attempt.is_update else 2 * attempt.meant.slack[fitting]
        digits = -np.log10(_chances(sample, attempt.typed[fitting], reach))
        # A cell that repeats another, or completes a sum, tells nothing new.
        free = len(digits) if attempt.is_update else np.linalg.matrix_rank(sample - sample[0], tol=_NOISE)
        ways_to_pick = math.comb(int(tried.sum()), len(digits))
        return max(0, float(digits.mean() * free) - math.log10(ways_to_pick))


def _fullest_line(cells: Array) -> Array:
    """A row or a column. The others of a gradient are only multiples of it."""
    line, in_rows, in_columns = np.zeros_like(cells), cells.sum(axis=1), cells.sum(axis=0)
    if in_rows.max() > in_columns.max():
        line[in_rows.argmax()] = True
    else:
        line[:, in_columns.argmax()] = True
    return line


def _chances(sample: Array, typed: Array, reach: Array | float) -> Array:
    """For each cell, how often two keys agree there; or how often one has this very number, if that is more."""
    in_pairs = np.mean([np.abs(sample - np.roll(sample, turn, axis=0)) < reach for turn in range(1, 20)], axis=(0, 1))
    others = (np.abs(sample - typed) < reach).sum(axis=0) - 2  # the suspect and the student may be in the sample
    chances: Array = np.maximum(in_pairs, np.maximum(others, 1) / len(sample))
    return chances

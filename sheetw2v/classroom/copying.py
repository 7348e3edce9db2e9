"""Finds answers that were worked out from a classmate's weights."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.rounding import DECIMALS, MOST_DRIFT
from sheetw2v.classroom.rules import Attempt
from sheetw2v.classroom.scoring import Judged, judge

LEAST_DIGITS = 10  # that must agree; fewer do so by chance in a large class
_FEWEST_CELLS = 4  # no cell counts for more than three digits
_SUSPECTS = 3  # the nearest keys, which get a full look
_UPDATE_REACH = 0.04  # a classmate's updated weights stay this near their key's, whatever slips they made


class Copy(NamedTuple):
    source: Key
    cells: dict[str, Array]  # by stage


class Classmates:
    """The keys of one task."""

    def __init__(self, keys: Sequence[Key]) -> None:
        self._keys, self._task = keys, keys[0].task

    @cached_property
    def _answers(self) -> dict[str, Array]:
        """For each asked stage, a row for each key with its asked cells."""
        cells = {name: self._task.cells[name] for name in self._task.asked}
        answers = {name: np.empty((len(self._keys), mask.sum()), np.float32) for name, mask in cells.items()}
        for row, key in enumerate(self._keys):
            right = self._task.solve(key.weights)
            for name, mask in cells.items():
                answers[name][row] = right[name][mask]
        return answers

    def copies_in(self, work: Judged) -> list[Copy]:
        """A copied answer is wrong by the student's own key, and earns its mark by a classmate's."""
        wrong = {name: attempt.filled & ~attempt.credit for name, attempt in work.attempts.items()}
        if sum(mask.sum() for mask in wrong.values()) < _FEWEST_CELLS:
            return []
        typed = {name: attempt.typed for name, attempt in work.attempts.items()}
        copies = []
        for key in self._suspects(work, wrong):
            as_theirs = judge(self._task, self._task.solve(key.weights), typed).attempts
            cells = {name: wrong[name] & as_theirs[name].credit for name in wrong}
            if sum(_digits(work.attempts[name], cells[name], work.decimals) for name in cells) >= LEAST_DIGITS:
                copies.append(Copy(key, cells))
                wrong = {name: wrong[name] & ~cells[name] for name in wrong}
        return copies

    def _suspects(self, work: Judged, wrong: dict[str, Array]) -> list[Key]:
        near = np.zeros(len(self._keys), dtype=int)
        for name, attempt in work.attempts.items():
            if wrong[name].any():
                theirs = self._answers[name][:, wrong[name][attempt.cells]]
                reach = _UPDATE_REACH if attempt.is_update else MOST_DRIFT
                matches = (np.abs(theirs - attempt.typed[wrong[name]]) < reach).sum(axis=1)
                near += np.where(_is_most_of(attempt, matches), matches, 0)
        nearest = np.argsort(-near, kind="stable")[:_SUSPECTS]
        return [self._keys[row] for row in nearest if near[row] >= _FEWEST_CELLS]


def _is_most_of(attempt: Attempt, count: Array) -> Array:
    most: Array = 2 * count > attempt.filled.sum()
    return most


def _digits(attempt: Attempt, cells: Array, decimals: int) -> int:
    """How many digits agree, in a stage where most cells do. A number that recurs counts once."""
    if not _is_most_of(attempt, cells.sum()):
        return 0
    if attempt.is_update:  # only the weight's first digit tells students apart
        return int(cells.sum())
    numbers = {f"{abs(number):.{DECIMALS}f}" for number in attempt.typed[cells].tolist()}
    # The last digit lies within the tolerance, and so tells nothing.
    return sum(min(3, len(number[: decimals - DECIMALS - 1].replace(".", "").strip("0"))) for number in numbers)

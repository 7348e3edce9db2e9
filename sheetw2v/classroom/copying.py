"""Finds answers that were worked out from a classmate's weights."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.chance import SAMPLE, UPDATE_REACH, Chance
from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.rounding import MOST_DRIFT
from sheetw2v.classroom.rules import Attempt, follows, right
from sheetw2v.classroom.scoring import Judged, judge

ODDS = 100_000  # against a sheet's fitting any classmate's key so well by chance
_FEWEST_CELLS = 3  # fewer never reach those odds
_SUSPECTS = 3  # the nearest keys, which get a full look


class Copy(NamedTuple):
    source: Key
    cells: dict[str, Array]  # by stage; wrong by the student's own key, and right by the source's
    alike: dict[str, Array]  # those, and the source's numbers that follow from them


class Classmates:
    """The keys of one task."""

    def __init__(self, keys: Sequence[Key]) -> None:
        self._keys, self._task = keys, keys[0].task

    def _solved(self, weights: Sequence[Array]) -> dict[str, Array]:
        """For each asked stage, a row for each set of weights with its asked cells."""
        cells = {name: self._task.cells[name] for name in self._task.asked}
        answers = {name: np.empty((len(weights), mask.sum()), np.float32) for name, mask in cells.items()}
        for row, own in enumerate(weights):
            values = self._task.solve(own)
            for name, mask in cells.items():
                answers[name][row] = values[name][mask]
        return answers

    @cached_property
    def _answers(self) -> dict[str, Array]:
        return self._solved([key.weights for key in self._keys])

    @cached_property
    def _chance(self) -> Chance:
        """A small class is topped up with keys drawn from its own weights."""
        pool, rng = np.array([key.weights for key in self._keys[:SAMPLE]]), np.random.default_rng(0)
        drawn = self._solved([rng.choice(pool.ravel(), pool.shape[1]) for _ in range(SAMPLE - len(pool))])
        sample = {name: np.vstack([answers[:SAMPLE], drawn[name]]) for name, answers in self._answers.items()}
        return Chance(self._task, sample, pool)

    def copies_in(self, work: Judged) -> list[Copy]:
        """A copied answer is wrong by the student's own key, and earns its mark by a classmate's."""
        wrong = {name: attempt.filled & ~attempt.credit for name, attempt in work.attempts.items()}
        if len(self._keys) == 1 or sum(mask.sum() for mask in wrong.values()) < _FEWEST_CELLS:
            return []
        typed = {name: attempt.typed for name, attempt in work.attempts.items()}
        copies = []
        for key in self._suspects(work, wrong):
            as_theirs = judge(self._task, self._task.solve(key.weights), typed).attempts
            cells = {name: wrong[name] & as_theirs[name].credit for name in wrong}
            if self._is_beyond_chance(work.attempts, _evidence(work.attempts, as_theirs, cells)):
                copies.append(Copy(key, cells, {name: cells[name] | _is_alike(as_theirs[name]) for name in cells}))
                wrong = {name: wrong[name] & ~cells[name] for name in wrong}
        return copies

    def _suspects(self, work: Judged, wrong: dict[str, Array]) -> list[Key]:
        near = np.zeros(len(self._keys), dtype=int)
        for name, attempt in work.attempts.items():
            if wrong[name].any():
                theirs = self._answers[name][:, wrong[name][attempt.cells]]
                reach = UPDATE_REACH if attempt.is_update else MOST_DRIFT
                matches = (np.abs(theirs - attempt.typed[wrong[name]]) < reach).sum(axis=1)
                near += np.where(2 * matches > wrong[name].sum(), matches, 0)
        nearest = np.argsort(-near, kind="stable")[:_SUSPECTS]
        return [self._keys[row] for row in nearest if near[row] >= _FEWEST_CELLS]

    def _is_beyond_chance(self, attempts: Mapping[str, Attempt], evidence: Mapping[str, Array]) -> bool:
        return bool(evidence) and self._chance.digits(attempts, evidence) >= math.log10(ODDS * (len(self._keys) - 1))


def _evidence(
    as_own: Mapping[str, Attempt], as_theirs: Mapping[str, Attempt], cells: Mapping[str, Array]
) -> dict[str, Array]:
    """The stages where most answers fit the classmate's key, without those that merely follow from earlier ones."""
    evidence = {}
    for name, theirs in as_theirs.items():
        only_theirs = cells[name] & (right(theirs) | follows(theirs)) & ~as_own[name].earning
        in_both = theirs.filled & right(theirs) & right(as_own[name])
        if only_theirs.any() and 2 * (only_theirs | in_both).sum() > theirs.filled.sum():
            evidence[name] = only_theirs | in_both
    return evidence


def _is_alike(as_theirs: Attempt) -> Array:
    alike: Array = as_theirs.credit & (np.abs(as_theirs.typed - as_theirs.in_key) < MOST_DRIFT)
    return alike

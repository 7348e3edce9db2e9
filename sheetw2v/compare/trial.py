"""Holds somebody's stages against one method, allowing for rounding.

People who round go on in one of two ways: from the hidden digits, as a program does, or from the digits shown, as
on paper. A stage is sound if it follows in either way.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.methods import Method
from sheetw2v.compare.recompute import NOISE, Known, Route, follow, other_routes
from sheetw2v.compare.work import Reading, Work, is_rounded
from sheetw2v.engine.model import Kind

_OPERATION_ERROR = 2  # in units of floating point's precision
_LAST_ERROR = 4  # the same, of a stage's largest number, for a program that takes another way to it
# Roundings mostly cancel. Their worst case, summed over thousands of words, would excuse any mistake.
_MOST_CARRIED = 20  # half units of a stage's last digit
_MOST_NOISE = 1000  # units of floating point's precision


class Judged(NamedTuple):
    """One stage, beside what the method makes of the earlier ones."""

    reading: Reading | None  # None if it has another shape
    expected: Known
    slips: Array
    follows_shown: bool = False  # it is sound only as worked from rounded numbers

    @property
    def is_sound(self) -> bool:
        return not self.slips.any()


class Terms(NamedTuple):
    """What all the trials of one piece of work share."""

    work: Work
    given_slack: Mapping[str, Array]  # for the givens of a sheet that was saved as displayed
    precision: float  # of the floating point that the work may have been done in


class Trial:
    """Each stage is worked out from the work's own earlier stages, or only from those that are `carried`."""

    def __init__(self, method: Method, terms: Terms, carried: Collection[str] | None = None) -> None:
        self.method, self.terms = method, terms
        self._carried = terms.work.keys() if carried is None else carried
        self._judged: dict[str, Judged] = {}
        self._from_hidden: dict[str, Known] = {}
        self._from_shown: dict[str, Known] = {}
        self._parent: Trial | None = None

    def departing(self, routes: Mapping[str, Route]) -> "Trial":
        trial = Trial(self.method.departing(routes), self.terms)
        trial._parent = self
        return trial

    def unsound(self) -> list[str]:
        return [name for name in self.terms.work if not self.judge(name).is_sound]

    def judge(self, name: str) -> Judged:
        if self._parent and not self.method.changes(name):
            return self._parent.judge(name)
        if name not in self._judged:
            self._judged[name] = self._best_reading(name)
        return self._judged[name]

    def expected(self, name: str) -> Known:
        """What a stage should be, going by the work's earlier ones."""
        return self._worked_out(name, self.method.route(name), self._hidden)

    def expected_from_shown(self, name: str) -> Known:
        return self._worked_out(name, self.method.route(name), self._shown)

    def _best_reading(self, name: str) -> Judged:
        stage, method = self.method.stages[name], self.method
        usual = self.expected(name)
        readings = list(self.terms.work[name].readings(stage, method.axes.shape(stage)))
        if not readings:
            return Judged(None, usual, np.ones(usual.values.shape, dtype=bool))
        best = min((Judged(reading, usual, self._slips(reading, usual)) for reading in readings), key=_badness)
        for judged in () if best.is_sound else self._other_ways(name, readings):
            if judged.is_sound:
                return judged
            if judged.reading is best.reading and judged.slips.sum() < best.slips.sum():
                best = best._replace(slips=judged.slips)
        return best

    def _other_ways(self, name: str, readings: list[Reading]) -> Iterator[Judged]:
        """By another right route, and then from rounded numbers."""
        method = self.method
        routes = [] if name in method.routes else list(other_routes(name, method.variant))
        for route in routes:
            expected = self._worked_out(name, route, self._hidden)
            yield from (Judged(reading, expected, self._slips(reading, expected)) for reading in readings)
        for expected in self._from_rounded(name, [method.route(name), *routes]):
            for reading in readings:
                slips = self._slips(reading, self._capped(expected, reading))
                yield Judged(reading, expected, slips, follows_shown=True)

    def _from_rounded(self, name: str, routes: list[Route | None]) -> Iterator[Known]:
        if any(entry.half_units.any() for entry in self.terms.work.values()):
            yield from (self._worked_out(name, route, self._shown) for route in routes)
        if self._with_finer_weights and name not in self._with_finer_weights.terms.given_slack:
            yield self._with_finer_weights.expected(name)

    @cached_property
    def _with_finer_weights(self) -> "Trial | None":
        """A step that was set up from printed weights lacks the hidden digits that the work went on from."""
        work = self.terms.work
        slack = {name: work[name].half_units for name in ("W1", "W2") if name in work and work[name].half_units.any()}
        return Trial(self.method, self.terms._replace(given_slack=slack), carried=()) if slack else None

    def _slips(self, reading: Reading, expected: Known) -> Array:
        values = reading.values
        noise = _LAST_ERROR * self.terms.precision * _largest(expected.values)
        expected = Known(expected.values, np.where(np.isfinite(expected.slack), expected.slack, 0) + noise)
        slips: Array = ~expected.allows(values, reading.half_units) | ~np.isfinite(values)
        if slips.any() and reading.half_units.any() and np.isfinite(values).all():
            # Digits may have been cut off, not rounded.
            middle = values + np.sign(expected.values) * reading.half_units
            is_cut = expected.allows(middle, reading.half_units)
            is_next = Known.within(expected.values).allows(middle + np.sign(middle) * reading.half_units)
            if (is_cut & ~(is_next & slips)).all():
                return np.zeros_like(slips)
        return slips

    def _capped(self, expected: Known, reading: Reading) -> Known:
        noise = _MOST_NOISE * self.terms.precision * max(1, _largest(expected.values))
        return Known(expected.values, np.minimum(expected.slack, _MOST_CARRIED * reading.half_units + noise))

    def _worked_out(self, name: str, route: Route | None, operand: Callable[[str], Known]) -> Known:
        stage = self.method.stages[name]
        if route is None or not route.operands:
            worked = Known.within(as_block(self.method.value(name)))
            if (slack := self.terms.given_slack.get(name)) is not None:
                worked = Known(worked.values, np.broadcast_to(slack.max(), worked.values.shape))
        else:
            worked = follow(route, stage, {name: operand(name) for name in route.operands}, self.method.axes)
        if not is_rounded(stage, self.method.variant):
            return worked
        return Known(worked.values, worked.slack + self._noise(worked.values))

    def _noise(self, values: Array) -> Array:
        noise: Array = _OPERATION_ERROR * self.terms.precision * np.abs(values)
        return noise

    def _own(self, name: str) -> tuple[Judged, Reading] | None:
        if name in self._carried and (reading := (judged := self.judge(name)).reading):
            return judged, reading
        return None

    def _hidden(self, name: str) -> Known:
        """A stage as it goes on into later ones, if only its display was rounded."""
        if self._parent and not self.method.changes(name):
            return self._parent._hidden(name)
        if name not in self._from_hidden:
            if (own := self._own(name)) is None:
                known = self.expected(name)
            else:
                judged, reading = own
                noise = self._noise(reading.values)
                if not is_rounded(self.method.stages[name], self.method.variant):
                    known = Known.within(reading.values)
                elif not judged.is_sound:
                    known = Known(reading.values, reading.half_units + noise)
                elif not reading.half_units.any():
                    known = Known(reading.values, noise)
                else:
                    known = self.expected(name) if judged.follows_shown else judged.expected
            self._from_hidden[name] = known
        return self._from_hidden[name]

    def _shown(self, name: str) -> Known:
        """A stage as it goes on into later ones, if the rounded numbers were used."""
        if self._parent and not self.method.changes(name):
            return self._parent._shown(name)
        if name not in self._from_shown:
            if (own := self._own(name)) is None:
                known = self._maybe_rounded(name, self.expected_from_shown(name))
            else:
                (values, half_units, _), hidden = own[1], self._hidden(name)
                with np.errstate(invalid="ignore"):
                    slack = np.abs(values - hidden.values) + hidden.slack
                # Weights may have digits that even the step does not know of.
                known = Known(values, slack if self.method.route(name) else slack + half_units)
            self._from_shown[name] = known
        return self._from_shown[name]

    def _maybe_rounded(self, name: str, worked: Known) -> Known:
        """A stage that was not handed in may have been rounded like those that were."""
        stage = self.method.stages[name]
        halves = [entry.half_units.max() for entry in self.terms.work.values()]
        if stage.kind is Kind.GIVEN or not is_rounded(stage, self.method.variant) or not any(halves):
            return worked
        half = min(half for half in halves if half)
        with np.errstate(all="ignore"):
            units = worked.values / (2 * half)
            is_round = np.abs(units - units.round()) * half < NOISE
        return Known(worked.values, worked.slack + np.where(is_round, 0, half))


def _largest(values: Array) -> float:
    return float(np.abs(values[np.isfinite(values)]).max(initial=0))


def _badness(judged: Judged) -> tuple[bool, float]:
    """Of two ways to read a stage, the nearer is meant. A stage that is wrong throughout is taken as it stands."""
    assert judged.reading
    with np.errstate(all="ignore"):
        gap = float(np.nan_to_num(np.abs(judged.reading.values - judged.expected.values)).mean())
    return not judged.is_sound, 3 * gap if judged.reading.turned else gap

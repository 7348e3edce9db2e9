"""Looks through the mistakes and conventions for those that reproduce somebody's numbers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.conventions import scalings
from sheetw2v.compare.methods import Cause, Departure, Method, fixed
from sheetw2v.compare.mistakes import OtherWindow, departures, second_departures
from sheetw2v.compare.trial import Judged, Trial
from sheetw2v.engine.frames import natural_form
from sheetw2v.engine.model import Kind

_NEAR = 0.05  # of the right method's gap: a departure that is no nearer is not worth a trial
_MOST_FINDINGS = 4


class Finding(NamedTuple):
    """A stage that does not follow from those before it."""

    stage: str
    judged: Judged
    causes: tuple[Cause, ...] = ()  # which together reproduce it
    rivals: tuple[Cause, ...] = ()  # other causes that give the same numbers
    departs_at: tuple[str, ...] = ()  # the stages that the causes change


class _Explanation(NamedTuple):
    departures: tuple[Departure, ...]
    trial: Trial
    unsound: set[str]


def findings(trial: Trial, excused: set[str], other_windows: Sequence[OtherWindow] = ()) -> list[Finding]:
    """In order of computation. A stage that an earlier finding's cause explains has none of its own."""
    found: list[Finding] = []
    passed = set(excused)
    while name := next((name for name in trial.unsound() if name not in passed), None):
        passed.add(name)
        explanations = _explanations(trial, name, other_windows) if len(found) < _MOST_FINDINGS else []
        if not explanations:
            found.append(Finding(name, trial.judge(name)))
            continue
        best = min(explanations, key=lambda explanation: len(explanation.unsound))
        causes = tuple(departure.cause for departure in best.departures)
        rivals = {
            other.departures[-1].cause.name: other.departures[-1].cause
            for other in explanations
            if other.unsound == best.unsound and other.departures[-1].cause.name != causes[-1].name
        }
        changed = tuple(stage for departure in best.departures for stage in departure.routes)
        found.append(Finding(name, trial.judge(name), causes, tuple(rivals.values()), changed))
        trial = best.trial
    return found


def _explanations(trial: Trial, name: str, other_windows: Sequence[OtherWindow]) -> list[_Explanation]:
    """One departure if any will do, and otherwise a convention with a second one."""
    theirs = _their_values(trial)
    # What went wrong earlier, for no known reason, is taken as it stands.
    order = list(trial.terms.work)
    earlier = [stage for stage in trial.unsound() if stage in theirs and order.index(stage) < order.index(name)]
    amounts = {stage: fixed(theirs[stage]) for stage in earlier if trial.method.stages[stage].kind is not Kind.ID}
    method = trial.method.departing(amounts)

    found = list(_tried(trial, method, name, (), departures(method, theirs, other_windows)))
    for convention in () if found or earlier else scalings(method):
        with_it = method.departing(convention.routes)
        if with_it.changes(name) and not _breaks(trial, trial.departing(convention.routes), order[: order.index(name)]):
            found += _tried(trial, with_it, name, (convention,), second_departures(with_it))
    return found


def _their_values(trial: Trial) -> dict[str, Array]:
    readings = {name: trial.judge(name).reading for name in trial.terms.work}
    return {name: natural_form(own.values, trial.method.stages[name]) for name, own in readings.items() if own}


def _breaks(before: Trial, after: Trial, names: Iterable[str]) -> bool:
    return any(before.judge(name).is_sound and not after.judge(name).is_sound for name in names)


def _tried(
    trial: Trial, method: Method, name: str, first: tuple[Departure, ...], candidates: Iterable[Departure]
) -> Iterator[_Explanation]:
    """The candidates under which the stage is sound, and so is every stage that was."""
    room, settled = _room(trial, name), set()
    for departure in candidates:
        if departure.cause.name in settled or not _is_near(method.departing(departure.routes), trial, name, room):
            continue
        taken = (*first, departure)
        tried = trial.departing({stage: route for part in taken for stage, route in part.routes.items()})
        if tried.judge(name).is_sound and not _breaks(trial, tried, trial.terms.work):
            yield _Explanation(taken, tried, set(tried.unsound()))
            if not tried.unsound():
                settled.add(departure.cause.name)


def _room(trial: Trial, name: str) -> float:
    judged = trial.judge(name)
    with np.errstate(all="ignore"):
        slack = np.nan_to_num(judged.expected.slack, posinf=0).max()
        gap = np.abs(judged.reading.values - judged.expected.values).max() if judged.reading else 1
    return float(2 * (slack + trial.terms.work[name].half_units.max()) + _NEAR * gap)


def _is_near(method: Method, trial: Trial, name: str, room: float) -> bool:
    if not method.changes(name):
        return False
    block = as_block(method.value(name))
    readings = trial.terms.work[name].readings(method.stages[name], (block.shape[0], block.shape[1]))
    with np.errstate(all="ignore"):
        return any(np.abs(reading.values - block).max() <= room for reading in readings)

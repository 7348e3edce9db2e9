"""Compares a walkthrough with arrays that were saved under the stages' names."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.comparison import Comparison
from sheetw2v.compare.own_work import OwnStep, coloured_walkthrough, comparison_of
from sheetw2v.compare.records import MAIN_STAGES
from sheetw2v.compare.reference import Reference
from sheetw2v.compare.sources import Source
from sheetw2v.compare.work import Work, checkable, work_from
from sheetw2v.errors import InputError
from sheetw2v.reading.npz import arrays_among

_HOW_TO_SAVE = 'save arrays under the stages\' names, as in np.savez("mine.npz", h=h, u=u)'
_STEPS_TRIED = 3


def compare_arrays(own: Source, walkthrough: Source, own_is_first: bool) -> Comparison:
    assert own.arrays is not None
    variant = next(iter(walkthrough.sheets.values())).variant
    arrays, others = arrays_among(own.path, own.arrays, checkable(variant), _HOW_TO_SAVE)
    step = _nearest_step(own, walkthrough, arrays)
    work = step.work
    comparison = comparison_of([step], own, walkthrough)
    if unread := [*(name for name in arrays if name not in work), *others]:
        comparison.not_compared.insert(0, f"{', '.join(unread)} (only in {own.name})")
    comparison.agreement = f"The arrays agree with step {step.number}: {', '.join(work)}."
    comparison.draw, comparison.draws_second = partial(coloured_walkthrough, [step]), own_is_first
    return comparison if own_is_first else comparison.swapped()


def _nearest_step(own: Source, walkthrough: Source, arrays: Mapping[str, Array]) -> OwnStep:
    """Among the few that come closest, the first that agrees or whose difference has a known cause."""
    fits, problems = [], []
    for sheet in walkthrough.sheets.values():
        reference = Reference(sheet)
        try:
            work = work_from({name: arrays[name] for name in reference.names if name in arrays}, reference.right)
        except InputError as problem:
            problems.append(f"{own.path}: {problem}")
            continue
        if work:
            fits.append((_distance(reference, work), reference, work))
    if not fits:
        names = ", ".join(name for name in MAIN_STAGES if name in reference.names) or "no numbers"
        problems.append(
            f"{own.path} and {walkthrough.name} share no stage: the walkthrough has {names}; " + _HOW_TO_SAVE
        )
        raise InputError(problems[0])
    steps = []
    for _, reference, work in sorted(fits, key=lambda fit: fit[0])[:_STEPS_TRIED]:
        steps.append(OwnStep.of(reference, work, {}))
        if steps[-1].outcome.cause or not steps[-1].outcome.findings:
            return steps[-1]
    return steps[0]


def _distance(reference: Reference, work: Work) -> tuple[int, float]:
    """The earlier a stage goes wrong, the further away; and then by its gap."""
    trial = reference.trial(work)
    for place, name in enumerate(work):
        if not (judged := trial.judge(name)).is_sound:
            with np.errstate(all="ignore"):
                gap = np.abs(judged.reading.values - judged.expected.values).mean() if judged.reading else np.inf
            return -place, float(np.nan_to_num(gap, nan=np.inf))
    return -len(work), 0

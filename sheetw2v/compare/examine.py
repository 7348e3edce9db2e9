"""Gives each of somebody's stages its verdicts, and finds the causes. Arrays and foreign sheets both come here."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.digits import SINGLE, is_single
from sheetw2v.compare.hints import hints
from sheetw2v.compare.methods import Cause, Method
from sheetw2v.compare.mistakes import OtherWindow
from sheetw2v.compare.recompute import Known
from sheetw2v.compare.search import Finding, findings
from sheetw2v.compare.trial import Terms, Trial
from sheetw2v.compare.verdicts import DIFFERENT, EQUAL, FOLLOWS, ROUNDING
from sheetw2v.compare.work import Work

_NO_GAP = 1e-6
_DOUBLE = float(np.finfo(float).eps)


class Examined(NamedTuple):
    """One stage. The arrays are blocks, the way round that the engine has them."""

    name: str
    values: Array | None  # None if it has another shape
    right: Array
    verdicts: Array
    turned: bool = False

    @property
    def verdict(self) -> int:
        return DIFFERENT if (self.verdicts == DIFFERENT).any() else int(self.verdicts.max())

    @property
    def largest_gap(self) -> float:
        with np.errstate(all="ignore"):
            return np.nan if self.values is None else float(np.abs(self.values - self.right).max())


class Examination(NamedTuple):
    stages: list[Examined]
    findings: list[Finding]
    notes: list[str]

    @property
    def cause(self) -> str | None:
        """Of the first difference."""
        return _spelled(self.findings[0].causes) if self.findings and self.findings[0].causes else None

    @property
    def is_convention(self) -> bool:
        """Whether conventions explain every difference."""
        return bool(self.findings) and all(
            finding.causes and all(cause.is_convention for cause in finding.causes) for finding in self.findings
        )


def examine(
    work: Work, right: Method, given_slack: Mapping[str, Array] | None = None, others: Sequence[OtherWindow] = ()
) -> Examination:
    """Any program may use float32 somewhere, so a gap of that size counts only if a known cause reproduces it."""
    terms = Terms(work, given_slack or {}, SINGLE)
    outcome = _examined(right, terms, others)
    is_finer = any(not entry.half_units.any() and not is_single(entry.values) for entry in work.values())
    if is_finer and not outcome.cause:
        finer = _examined(right, terms._replace(precision=_DOUBLE), others, unless_earlier=outcome.findings)
        if finer.cause:
            return finer
    return outcome


def _examined(
    right: Method, terms: Terms, others: Sequence[OtherWindow], unless_earlier: Sequence[Finding] = ()
) -> Examination:
    trial = against_right = Trial(right, terms)
    found: list[Finding] = []
    if (unsound := trial.unsound()) and not (unless_earlier and unless_earlier[0].stage == unsound[0]):
        order = list(terms.work)
        against_right = Trial(right, terms, carried=order[: order.index(unsound[0])])
        # A stage may be right although an earlier one is not, if it never used that one.
        found = findings(trial, {name for name in unsound if against_right.judge(name).is_sound}, others)
    slips = {finding.stage: finding.judged.slips for finding in found}
    stages = [_stage(name, against_right, slips.get(name)) for name in terms.work]
    if found and (transposed := _transposed_first(found[0], stages, trial)):
        found[0] = transposed
        stages = [_as_it_stands(stage) if stage.name == transposed.stage else stage for stage in stages]
        stages = [_following(stage) if stage.name == unsound[0] else stage for stage in stages]
    return Examination(stages, found, list(dict.fromkeys(_notes(stages, found, terms.work, right))))


def _stage(name: str, against_right: Trial, slips: Array | None) -> Examined:
    judged = against_right.judge(name)
    right = as_block(against_right.method.value(name))
    verdicts = np.where(judged.slips, FOLLOWS, EQUAL)
    if judged.follows_shown and judged.reading:
        verdicts[~Known.within(right).allows(judged.reading.values, judged.reading.half_units)] = ROUNDING
    if slips is not None:
        verdicts[slips if slips.shape == verdicts.shape and (slips & judged.slips).any() else judged.slips] = DIFFERENT
    if judged.reading is None:
        return Examined(name, None, right, verdicts)
    return Examined(name, judged.reading.values, right, verdicts, judged.reading.turned)


def _transposed_first(finding: Finding, stages: list[Examined], trial: Trial) -> Finding | None:
    """A square gradient that was read the other way round turns out to be the mistake, once the update shows it."""
    for stage in stages:
        if stage.turned and stage.name in finding.departs_at and finding.stage == f"{stage.name[1:]}_new":
            return finding._replace(stage=stage.name, judged=trial.judge(stage.name))
    return None


def _as_it_stands(stage: Examined) -> Examined:
    assert stage.values is not None
    verdicts = np.where(stage.values == stage.values.T, EQUAL, DIFFERENT)
    return stage._replace(values=stage.values.T, verdicts=verdicts, turned=False)


def _following(stage: Examined) -> Examined:
    return stage._replace(verdicts=np.where(stage.verdicts == DIFFERENT, FOLLOWS, stage.verdicts))


def _spelled(causes: Sequence[Cause]) -> str:
    """A mistake comes before the convention that goes with it."""
    return "; and ".join(map(str, reversed(causes)))


def _notes(stages: list[Examined], found: list[Finding], work: Work, right: Method) -> Iterator[str]:
    named = {cause.name for cause in found[0].causes} if found else set()
    for finding in found:
        if not finding.causes:
            if finding is not found[0]:
                yield f"{finding.stage} has a difference of its own, which no known cause reproduces."
            yield from hints(finding, work, right)
        elif finding is not found[0] and not named.issuperset(cause.name for cause in finding.causes):
            yield f"{finding.stage} has a difference of its own. Its cause is {_spelled(finding.causes)}."
            named.update(cause.name for cause in finding.causes)
        if finding is found[0] and finding.rivals:
            yield f"The same numbers would come from {' or from '.join(cause.name for cause in finding.rivals[:3])}."
    if turned := [stage.name for stage in stages if stage.turned]:
        yield f"Square, and read as transposed: {', '.join(turned)}."
    gaps = [] if found else [stage.largest_gap for stage in stages if work[stage.name].half_units.any()]
    if max(gaps, default=0) > _NO_GAP:
        yield f"Your numbers are rounded, and up to {max(gaps):.1g} from ours. So small a slip would not show."

"""What can still be said of a difference that no known cause reproduces."""

from collections.abc import Iterator

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.methods import Method
from sheetw2v.compare.recompute import Known
from sheetw2v.compare.records import MAIN_STAGES
from sheetw2v.compare.search import Finding
from sheetw2v.compare.work import Reading, Work

_SAME_START = "To start from your own, give train or the command your `weights` and `vocabulary`."
_FEWEST_FOR_A_RATIO = 3  # any one number is a multiple of any other


def hints(finding: Finding, work: Work, right: Method) -> Iterator[str]:
    name, reading = finding.stage, finding.judged.reading
    if reading is None:
        yield f"Your {name} is for another number of context words or draws. Check the window and the negatives."
    elif not np.isfinite(reading.values).all():
        yield f"Your {name} has NaN or infinity. Take max(u) off u before exp, and take no logarithm of zero."
    elif name in ("W1", "W2"):
        yield f"Your {name} is not the one that this step starts from. {_SAME_START}"
    elif ratio := _ratio(name, reading, finding.judged.expected, right):
        yield ratio
    elif _starts_elsewhere(name, finding, work):
        yield f"Your {name} looks as if it came from other starting weights, or from another step. {_SAME_START}"
    elif right.variant.objective == "negative" and (draws := _other_draws(name, reading, work, right)):
        yield draws
    elif before := _not_given_before(name, work, right):
        yield f"To narrow it down, add earlier stages: {', '.join(before)}."


def _ratio(name: str, reading: Reading, expected: Known, right: Method) -> str:
    start = right.value(name.removesuffix("_new")) if name.endswith("_new") else 0
    theirs, ours = reading.values - start, expected.values - start
    if np.count_nonzero(ours) < _FEWEST_FOR_A_RATIO:
        return ""
    with np.errstate(all="ignore"):
        times = (theirs * ours).sum() / (ours * ours).sum()
        fits = Known(start + times * ours, (1 + abs(times)) * expected.slack).allows(reading.values, reading.half_units)
    if not fits.all():
        return ""
    if name.endswith("_new"):
        rate = times * right.value("learning_rate")
        return f"Your update is {times:.4g} times this step's, as a learning rate of {rate:.4g} would make it."
    return f"Your {name} is {times:.4g} times this step's throughout."


def _starts_elsewhere(name: str, finding: Finding, work: Work) -> bool:
    """A step moves only a few rows of W1, and h is no more than those rows."""
    slips: Array = finding.judged.slips
    return "W1" not in work and name in ("h", "W1_new") and bool(slips.any(axis=1).all())


def _other_draws(name: str, reading: Reading, work: Work, right: Method) -> str:
    picks = right.value("picks")
    drawn = ", ".join(right.word(pick) for pick in picks[right.value("labels") == 0][:20])
    advice = f"This step draws {drawn}; to use your own draws, give train or the command your `negatives`."
    if name == "picks":
        return advice
    if "picks" not in work and name in ("W2_picked", "u", "y_pred", "diffs"):
        wrong = ~Known.within(as_block(right.value(name)), 1e-5).allows(reading.values, reading.half_units)
        of_positives = np.atleast_2d(wrong if name == "W2_picked" else wrong.T)[:, right.value("labels") == 1]
        return "" if of_positives.any() else f"Only the negatives differ. {advice}"
    for stage, start in (("W2_new", right.value("W2")), ("dW2", 0), ("EI", 0)):
        for own in (
            work[stage].readings(right.stages[stage], right.axes.shape(right.stages[stage])) if stage in work else ()
        ):
            moved = np.abs(own.values - start) > own.half_units + 1e-6
            if set(np.flatnonzero(moved.any(axis=1 if stage == "EI" else 0))) != set(picks):
                return f"Your {stage} changes other words than this step does. {advice}"
    return ""


def _not_given_before(name: str, work: Work, right: Method) -> list[str]:
    """The main stages between this one and the last that was handed in."""
    order = list(right.stages)
    before = [stage for stage in order[: order.index(name)] if stage in MAIN_STAGES and not stage.startswith("W")]
    last_given = max((place for place, stage in enumerate(before) if stage in work), default=-1)
    return before[last_given + 1 :]

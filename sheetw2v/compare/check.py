"""`Step.check`: somebody's own arrays against one step of a run."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from sheetw2v.compare.examine import Examination, Examined, examine
from sheetw2v.compare.methods import Cause, Method
from sheetw2v.compare.mistakes import OtherWindow
from sheetw2v.compare.records import Record, indexed, word_at
from sheetw2v.compare.report import Report, StageLine
from sheetw2v.compare.verdicts import DIFFERENT, ROUNDING, VERDICTS
from sheetw2v.compare.work import Work, checkable, work_from
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import stages
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.errors import InputError

_PAST_THE_SENTENCE = Cause("a window that crosses a sentence's end", "make the windows of each sentence apart")


def check_step(
    step: Mapping[str, pd.DataFrame], run: TrainingRun, recorded: RecordedStep, given: Mapping[str, Any]
) -> Report:
    names = list(dict.fromkeys([*step, *checkable(recorded.variant)]))
    if not given:
        raise InputError("check needs at least one stage, as in step.check(W1_new=W1, W2_new=W2)")
    for name in given:
        if name not in names:
            close = get_close_matches(name.lower(), [name.lower() for name in names], 1)
            guess = [f"do you mean {other}? " for other in names if [other.lower()] == close]
            raise InputError(f"this step has no stage {name!r}; {''.join(guess)}it has {', '.join(step)}")

    right = Method(recorded.axes, {name: recorded.value(name) for name in stages(recorded.variant)})
    work = work_from(given, right)
    outcome = examine(work, right, others=list(_other_windows(run, recorded.window - 1)))
    of_the_text = [
        _text_stage(name, given[name], step[name], recorded.number)
        for name in step
        if name in given and name not in right.stages
    ]
    lines = [line for line, _ in of_the_text] + [_line(stage) for stage in outcome.stages]
    if first := next((record for _, record in of_the_text if record), None):
        return Report(recorded.number, lines, first, None, False, outcome.notes)
    first = _first_difference(outcome, work, right, recorded.number)
    return Report(recorded.number, lines, first, outcome.cause, outcome.is_convention, outcome.notes)


def _other_windows(run: TrainingRun, window: int) -> Iterator[OtherWindow]:
    corpus, reach = run.corpus, run.settings.window
    _, middle, _ = corpus.windows[window].tolist()
    across = [*corpus.ids[max(0, middle - reach) : middle].tolist(), *corpus.ids[middle + 1 : middle + reach + 1]]
    yield OtherWindow(_PAST_THE_SENTENCE, int(corpus.ids[middle]), across)
    for other, which in ((window + 1, "next"), (window - 1, "previous")):
        if 0 <= other < len(corpus.windows):
            (target,), context = corpus.target_and_context(other)
            mend = f"these numbers are for the {which} window, around {corpus.words[target]!r}; steps count from 1"
            yield OtherWindow(Cause("the wrong word as target", mend), int(target), context.tolist())


def _line(stage: Examined) -> StageLine:
    differing = int((stage.verdicts > ROUNDING).sum())
    return StageLine(stage.name, VERDICTS[stage.verdict], differing, stage.verdicts.size, stage.largest_gap)


def _first_difference(outcome: Examination, work: Work, right: Method, step: int) -> Record | None:
    for stage in outcome.stages:
        if stage.verdict != DIFFERENT:
            continue
        if stage.values is None:
            shapes = work[stage.name].values.shape, right.value(stage.name).shape
            return Record(step, stage.name, None, "its shape", None, *shapes, "different")
        row, column = np.argwhere(stage.verdicts == DIFFERENT)[0].tolist()
        word = word_at(right.stages[stage.name], right.axes, row, column)
        values = float(stage.values[row, column]), float(stage.right[row, column])
        return Record(
            step, stage.name, word, indexed(right.stages[stage.name], row, column), None, *values, "different"
        )
    return None


def _text_stage(name: str, value: Any, right: pd.DataFrame, step: int) -> tuple[StageLine, Record | None]:
    """The corpus, the windows and their one-hots are words and whole numbers, which are the same or not."""
    theirs = np.array(value.tolist() if hasattr(value, "tolist") else value, dtype=object)
    forms = [right, right.T]
    if name == "corpus" and theirs.ndim == 1 and theirs.size:
        theirs, forms = theirs[:, None], [right[["word" if isinstance(theirs[0], str) else "id"]]]
    ours = next((form.to_numpy(dtype=object) for form in forms if form.shape == theirs.shape), None)
    if ours is None:
        record = Record(step, name, None, "its shape", None, theirs.shape, forms[0].shape, "different")
        return StageLine(name, "different", right.size, right.size, np.nan), record
    wrong = np.argwhere((theirs != ours) & ~(pd.isna(theirs) & pd.isna(ours))).tolist()
    line = StageLine(name, "different" if wrong else "equal", len(wrong), ours.size, np.nan)
    if not wrong:
        return line, None
    row, column = wrong[0]
    values = theirs[row, column], ours[row, column]
    return line, Record(step, name, None, f"{name}[{row}, {column}]", None, *values, "different")

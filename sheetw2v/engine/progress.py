"""Trains, with a progress bar when that takes long and somebody is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sheetw2v.base.progress import progress
from sheetw2v.engine.training import Trainer

_STEPS_AT_ONCE = 500
_LONG_RUN = 2_000


@contextmanager
def training_bar(trainer: Trainer, total: int) -> Iterator[Callable[[int], float]]:
    """Gives a function that takes some of the `total` steps and returns their summed loss."""
    with progress("Training", total, "step", is_long=total >= _LONG_RUN) as report:

        def take(steps: int) -> float:
            loss = 0.0
            for done in range(0, steps, _STEPS_AT_ONCE):
                batch = min(_STEPS_AT_ONCE, steps - done)
                loss += trainer.advance(batch)
                report(batch)
            return loss

        yield take
    trainer.check_weights()


def advance(trainer: Trainer, steps: int) -> float:
    """Take some steps and return their summed loss."""
    with training_bar(trainer, steps) as take:
        return take(steps)

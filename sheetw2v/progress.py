"""Trains, with a progress bar when that takes long and somebody is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sheetw2v.engine.training import Trainer

_STEPS_AT_ONCE = 500
_LONG_RUN = 2_000
_QUIET_SECONDS = 0.5


@contextmanager
def _bar(steps: int) -> Iterator[Callable[[int], object]]:
    if steps < _LONG_RUN or not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from tqdm import tqdm  # here, to keep it out of every short run's start-up

    with tqdm(total=steps, desc="Training", unit="step", delay=_QUIET_SECONDS, leave=False) as bar:
        yield bar.update


def advance(trainer: Trainer, steps: int, rounds: int = 1) -> list[float]:
    """Take `steps` steps, `rounds` times over, and return each round's loss."""
    losses = [0.0] * rounds
    with _bar(steps * rounds) as report:
        for round_number in range(rounds):
            for done in range(0, steps, _STEPS_AT_ONCE):
                batch = min(_STEPS_AT_ONCE, steps - done)
                losses[round_number] += trainer.advance(batch)
                report(batch)
            trainer.check_loss(losses[0], losses[round_number])
    trainer.check_weights()
    return losses

"""Trains, with a progress bar when that takes long and somebody is watching."""

from sheetw2v.base.progress import progress
from sheetw2v.engine.training import Trainer

_STEPS_AT_ONCE = 500
_LONG_RUN = 2_000


def advance(trainer: Trainer, steps: int, rounds: int = 1) -> list[float]:
    """Take `steps` steps, `rounds` times over, and return each round's loss."""
    losses = [0.0] * rounds
    with progress("Training", steps * rounds, "step", is_long=steps * rounds >= _LONG_RUN) as report:
        for round_number in range(rounds):
            for done in range(0, steps, _STEPS_AT_ONCE):
                batch = min(_STEPS_AT_ONCE, steps - done)
                losses[round_number] += trainer.advance(batch)
                report(batch)
            trainer.check_loss(losses[0], losses[round_number])
    trainer.check_weights()
    return losses

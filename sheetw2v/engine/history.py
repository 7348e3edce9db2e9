"""Trains a whole run, and keeps a bounded record of the way."""

from dataclasses import dataclass

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.progress import training_bar
from sheetw2v.engine.replay import Replay
from sheetw2v.engine.weights import Weights

MOST_SNAPSHOTS = 60  # after the one of the start
_STEPS_WORTH_A_CHECKPOINT = 2_000  # fewer are taken again in the blink of an eye


@dataclass(frozen=True)
class History:
    first_epoch: int  # of the losses: the first whole one, unless the run has only a part of one
    losses: Array  # summed over each epoch
    weights: Weights  # at the end
    steps: list[int]  # how many had been done at each snapshot
    vectors: Array  # of the watched words at each snapshot


def train_through(replay: Replay, windows: int, epochs: int, watched: Array) -> History:
    """Take every step of the run. `watched` are the ids of the words whose vectors are followed."""
    trainer = replay.new_trainer()
    first, last = trainer.steps_done, windows * epochs
    # A part of an epoch has a lower loss than the whole ones after it, and would look like a step backwards.
    unscored = min(-first % windows, max(0, last - windows - first))
    snapshots = _snapshot_steps(first + unscored, last, windows)
    milestone_count = min(replay.room, (last - first) // _STEPS_WORTH_A_CHECKPOINT)
    milestones = set(np.linspace(first + unscored, last, milestone_count + 2, dtype=int)[1:-1].tolist())
    ends = range(((first + unscored) // windows + 1) * windows, last + 1, windows)

    steps, vectors, checkpoints = [first], [trainer.vectors_of(watched)], []
    losses, stops = np.zeros(len(ends)), sorted(snapshots | milestones, reverse=True)
    with training_bar(trainer, last - first) as advance:
        advance(unscored)
        for epoch, end in enumerate(ends):
            while stops and stops[-1] <= end:
                losses[epoch] += advance(stops.pop() - trainer.steps_done)
                if trainer.steps_done in snapshots:
                    steps.append(trainer.steps_done)
                    vectors.append(trainer.vectors_of(watched))
                if trainer.steps_done in milestones:
                    checkpoints.append(trainer.checkpoint())
            losses[epoch] += advance(end - trainer.steps_done)
            trainer.check_loss(losses[0], losses[epoch])
    replay.milestones = checkpoints
    return History(ends[0] // windows, losses, trainer.weights, steps, np.array(vectors))


def _snapshot_steps(first: int, last: int, windows: int) -> set[int]:
    """Closer together early on, where the vectors move fastest, and at the ends of epochs if there are enough."""
    steps = first + np.ceil(np.linspace(0, 1, MOST_SNAPSHOTS + 1)[1:] ** 2 * (last - first)).astype(int)
    if last - first >= windows * MOST_SNAPSHOTS // 2:
        steps += -steps % windows
    return set(steps.tolist())

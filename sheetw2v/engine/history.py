"""Trains a whole run, and keeps a bounded record of the way."""

from dataclasses import dataclass

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.progress import training_bar
from sheetw2v.engine.training import Trainer
from sheetw2v.engine.weights import Weights

MOST_SNAPSHOTS = 60  # after the one of the start


@dataclass(frozen=True)
class History:
    losses: Array  # summed over each epoch
    weights: Weights  # at the end
    steps: list[int]  # how many had been done at each snapshot
    vectors: Array  # of the watched words at each snapshot


def train_through(trainer: Trainer, windows: int, epochs: int, watched: Array) -> History:
    """Take every step that is left of the run. `watched` are the ids of the words whose vectors are followed."""
    first, last = trainer.steps_done, windows * epochs
    snapshots = _snapshot_steps(first, last, windows)
    steps, vectors = [first], [trainer.vectors_of(watched)]
    losses = np.zeros(epochs - first // windows)
    with training_bar(trainer, last - first) as advance:
        for epoch, end in enumerate(range((first // windows + 1) * windows, last + 1, windows)):
            while snapshots and snapshots[0] <= end:
                losses[epoch] += advance(snapshots.pop(0) - trainer.steps_done)
                steps.append(trainer.steps_done)
                vectors.append(trainer.vectors_of(watched))
            losses[epoch] += advance(end - trainer.steps_done)
            trainer.check_loss(losses[0], losses[epoch])
    return History(losses, trainer.weights, steps, np.array(vectors))


def _snapshot_steps(first: int, last: int, windows: int) -> list[int]:
    """Closer together early on, where the vectors move fastest, and at the ends of epochs if there are enough."""
    steps = first + np.ceil(np.linspace(0, 1, MOST_SNAPSHOTS + 1)[1:] ** 2 * (last - first)).astype(int)
    if last - first >= windows * MOST_SNAPSHOTS // 2:
        steps += -steps % windows
    return sorted(set(steps.tolist()))

"""Runs the model's stages window after window, and records a step when asked."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.feed import FED, Fed, Feed
from sheetw2v.engine.frames import Axes, RecordedStep
from sheetw2v.engine.lazy import Deferred
from sheetw2v.engine.model import Variant, all_stages, stages
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.weights import LARGEST, Weights
from sheetw2v.errors import InputError

_RUNAWAY = 10  # times the first epoch's loss
_WIDE_MATRIX = 8_000  # entries, from which the softmax saves up its updates of W2
_HELD = ("W1", "W2", "learning_rate", "columns")


class Checkpoint(NamedTuple):
    """All that a trainer needs to go on from here, to the bit."""

    steps_done: int
    W1: Array
    W2: Array | Deferred


@cache
def _step_function(variant: Variant) -> Callable[..., Any]:
    """The stages that train as one function, a line for each, which returns the loss.

    At ten words, a loop that looked up each stage's operands would take a fifth of the step's time.
    """
    working = [stage for stage in stages(variant).values() if stage.operation and stage.trains]
    lines = [f"{stage.name} = work_{stage.name}({', '.join(stage.operands)})" for stage in working]
    scope: dict[str, Any] = {f"work_{stage.name}": stage.operation.value for stage in working if stage.operation}
    exec("\n    ".join([f"def step({', '.join(_HELD + FED)}):", *lines, "return loss"]), scope)
    step: Callable[..., Any] = scope["step"]
    return step


class Trainer:
    """A run in progress. Two trainers with the same arguments take the same steps, to the bit.

    The weights are those before step `settings.start`, so `steps_done` begins one below that.
    """

    def __init__(self, corpus: Corpus, settings: Settings, weights: Weights) -> None:
        self.steps_done = settings.start - 1
        self._corpus, self._variant, self._rate = corpus, settings.variant, float(settings.learning_rate)
        self._columns = np.arange(weights[1].shape[1])
        self._feed = Feed(corpus, settings)
        self._coming: Iterator[Fed] = self._feed.after(self.steps_done)
        self.load(weights)

    def load(self, weights: Weights) -> None:
        self._W1 = np.array(weights[0], dtype=float, order="C")
        # A logistic head reads single columns of W2, so each column is kept in one piece.
        is_softmax = self._variant.objective == "softmax"
        W2 = np.array(weights[1], dtype=float, order="C" if is_softmax else "F")
        self._W2 = Deferred(W2) if is_softmax and W2.size >= _WIDE_MATRIX and W2.shape[1] > 4 * len(W2) else W2

    @property
    def weights(self) -> Weights:
        return self._W1.copy(), np.array(self._W2, order="C")

    def vectors_of(self, words: Array) -> Array:
        vectors: Array = self._W1[words]
        return vectors

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.steps_done, self._W1.copy(), deepcopy(self._W2))

    def restore(self, checkpoint: Checkpoint) -> None:
        self.steps_done, self._W1, self._W2 = deepcopy(checkpoint)
        self._coming = self._feed.after(self.steps_done)

    def advance(self, steps: int) -> float:
        """Take some steps and return their summed loss."""
        step, W1, W2, rate, columns = _step_function(self._variant), self._W1, self._W2, self._rate, self._columns
        total = 0.0
        with np.errstate(all="ignore"):
            for target, context, owners, picks, labels in islice(self._coming, steps):
                loss = step(W1, W2, rate, columns, target, context, owners, picks, labels)
                self.steps_done += 1
                if not loss < LARGEST:
                    raise self._diverged()
                total += loss
        return float(total)

    def record(self) -> RecordedStep:
        """Take one step and keep its stages."""
        epoch, window = divmod(self.steps_done, len(self._corpus.windows))
        before = dict(zip(("W1", "W2"), self.weights, strict=True))
        given = (self._W1, self._W2, self._rate, self._columns, *next(self._coming))
        state: dict[str, Any] = dict(zip(_HELD + FED, given, strict=True), counts=self._corpus.counts)
        values: dict[str, Any] = {}
        with np.errstate(all="ignore"):
            for name, stage in all_stages(self._variant).items():
                if stage.operation:
                    source = state if stage.trains else values
                    state[name] = stage.operation.value(*(source[operand] for operand in stage.operands))
                # Adding zero makes a copy, and turns -0.0, which a sheet would show with its sign, into 0.0.
                values[name] = np.asarray(before.get(name, state[name])) + 0
        self.steps_done += 1
        if not values["loss"] < LARGEST:
            raise self._diverged()
        self.check_weights()

        words = self._corpus.words
        in_window = [words[word] for word in np.concatenate(self._corpus.target_and_context(window))]
        axes = Axes(self._variant, words, self._W1.shape[1], in_window, values.get("picks", ()))
        frames = {name: axes.frame(stage, values[name]) for name, stage in all_stages(self._variant).items()}
        return RecordedStep(self.steps_done, epoch + 1, window + 1, axes, frames)

    def check_weights(self) -> None:
        if not all(np.abs(matrix).max() < LARGEST for matrix in (self._W1, np.asarray(self._W2))):
            raise self._diverged()

    def check_loss(self, first_epoch: float, this_epoch: float) -> None:
        if this_epoch > _RUNAWAY * max(first_epoch, len(self._corpus.windows)):
            raise self._diverged(f"an epoch's loss had grown from {first_epoch:,.0f} to {this_epoch:,.0f}")

    def _diverged(self, sign: str = f"its numbers passed {LARGEST:,.0f}") -> InputError:
        return InputError(
            f"training diverged at step {self.steps_done:,}, where {sign}; "
            f"use a --learning-rate below {self._rate:g}, such as {min(self._rate / 10, 0.01):g}"
        )

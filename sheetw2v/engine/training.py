"""Runs the model's stages window after window, and records a step when asked."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import Axes, RecordedStep
from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.lazy import OneHots
from sheetw2v.engine.model import all_stages, effect_stages, stages
from sheetw2v.engine.sampling import NegativeSampler
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.weights import LARGEST, Weights
from sheetw2v.errors import InputError

USUAL_EPOCHS = 50
_RUNAWAY = 10  # times the first epoch's loss
_STEP_OVERHEAD = 25_000  # a step's fixed cost, in weights updated
_QUICK_RUN = 5_000_000_000  # in the same unit: a few seconds


def default_epochs(corpus: Corpus, settings: Settings) -> int:
    """From a cost model and not a clock, so that every machine writes the same workbook."""
    touched = len(corpus.words) if settings.objective == "softmax" else 40 * settings.window * settings.draws
    epoch_cost = len(corpus.windows) * (_STEP_OVERHEAD + touched * settings.vector_size)
    return max(1, min(USUAL_EPOCHS, _QUICK_RUN // epoch_cost))


class Trainer:
    """A run in progress. Two trainers with the same arguments take the same steps, to the bit."""

    def __init__(self, corpus: Corpus, settings: Settings, weights: Weights) -> None:
        self.steps_done = 0
        self._corpus = corpus
        self._variant = settings.variant
        self._truth = settings.variant.predicted
        self._rng = np.random.default_rng([settings.seed or 0, 1])
        self._head: NegativeSampler | HuffmanTree | None = None
        if settings.objective == "negative":
            self._head = NegativeSampler(corpus.counts, settings.draws)
        elif settings.objective == "hierarchical":
            self._head = HuffmanTree(corpus.counts)
        self._stages = stages(settings.variant)
        self._program = self._compile(explain=False)
        self._state: dict[str, Any] = {
            "learning_rate": float(settings.learning_rate),
            "counts": corpus.counts,
            "columns": np.arange(weights[1].shape[1]),
        }
        self.load(weights)

    def load(self, weights: Weights) -> None:
        # A logistic head reads single columns of W2, so each column is kept in one piece.
        self._state["W1"] = np.array(weights[0], order="C")
        self._state["W2"] = np.array(weights[1], order="F" if self._head else "C")

    @property
    def weights(self) -> Weights:
        return self._state["W1"].copy(), self._state["W2"].copy()

    def vectors_of(self, words: Array) -> Array:
        vectors: Array = self._state["W1"][words]
        return vectors

    def advance(self, steps: int) -> float:
        """Take some steps and return their summed loss."""
        with np.errstate(all="ignore"):
            loss = sum(self._step(self._program) for _ in range(steps))
        return float(loss)

    def record(self) -> RecordedStep:
        """Take one step and keep its stages."""
        epoch, window = divmod(self.steps_done, len(self._corpus.windows))
        W1, W2 = self.weights
        with np.errstate(all="ignore"):
            self._step(self._compile(explain=True))
            self.check_weights()
            state = self._state | {"W1": W1, "W2": W2}
            # Adding zero makes a copy, and turns -0.0, which a sheet would show with its sign, into 0.0.
            values = {name: np.asarray(state[name]) + 0 for name in self._stages}
            for stage in effect_stages(self._variant).values():
                assert stage.operation
                values[stage.name] = stage.operation.value(*(values[operand] for operand in stage.operands)) + 0

        words = self._corpus.words
        in_window = [words[word] for word in np.concatenate(self._corpus.target_and_context(window))]
        axes = Axes(self._variant, words, W1.shape[1], in_window, values.get("picks", ()))
        frames = {name: axes.frame(stage, values[name]) for name, stage in all_stages(self._variant).items()}
        return RecordedStep(self.steps_done, epoch + 1, window + 1, axes, frames)

    def check_weights(self) -> None:
        if not all(np.abs(self._state[name]).max() < LARGEST for name in ("W1", "W2")):
            raise self._diverged()

    def check_loss(self, first_epoch: float, this_epoch: float) -> None:
        if this_epoch > _RUNAWAY * max(first_epoch, len(self._corpus.windows)):
            raise self._diverged(f"an epoch's loss had grown from {first_epoch:,.0f} to {this_epoch:,.0f}")

    def _compile(self, explain: bool) -> list[tuple[str, Callable[..., Any], Callable[..., Any], bool]]:
        return [
            (stage.name, stage.operation.value, itemgetter(*stage.operands), len(stage.operands) > 1)
            for stage in self._stages.values()
            if stage.operation and (stage.trains or explain)
        ]

    def _step(self, program: list[tuple[str, Callable[..., Any], Callable[..., Any], bool]]) -> Any:
        state, corpus = self._state, self._corpus
        target, context = corpus.target_and_context(self.steps_done % len(corpus.windows))
        state["target"], state["context"] = OneHots(target, len(corpus.words)), OneHots(context, len(corpus.words))
        if self._head:
            state["owners"], state["picks"], state["labels"] = self._head.questions(state[self._truth].ids, self._rng)
        for name, value, operands, several in program:
            state[name] = value(*operands(state)) if several else value(operands(state))
        self.steps_done += 1
        if not state["loss"] < LARGEST:
            raise self._diverged()
        return state["loss"]

    def _diverged(self, sign: str = f"its numbers passed {LARGEST:,.0f}") -> InputError:
        rate = self._state["learning_rate"]
        return InputError(
            f"training diverged at step {self.steps_done:,}, where {sign}; "
            f"use a --learning-rate below {rate:g}, such as {min(rate / 10, 0.01):g}"
        )

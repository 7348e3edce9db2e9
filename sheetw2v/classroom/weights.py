"""Each student's own starting weights."""

import hashlib
import math

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.progress import advance
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training import Trainer
from sheetw2v.errors import InputError
from sheetw2v.run import Run

VECTOR_SIZE = 3
_MOST_DECIMALS = 3  # a hand-out shows no more of a weight
_FEWEST_SIZES = 2  # of a weight; with fewer, another exercise's sheet would match a key by chance


def for_a_calculator(settings: Settings) -> Settings:
    """An exercise's defaults where it draws the weights. It takes one step, so the text's length does not matter."""
    reach = settings.weight_range or 1
    decimals = min(_MOST_DECIMALS, max(1, math.ceil(math.log10(5 / reach))))
    return settings.filled(
        vector_size=VECTOR_SIZE, learning_rate=Settings.learning_rate, weight_range=reach, decimals=decimals
    )


class ClassWeights:
    def __init__(self, run: Run, step: int) -> None:
        self._run, self._step = run, step
        self.are_personal = not run.given_weights
        self._decimals = _MOST_DECIMALS if run.settings.decimals is None else run.settings.decimals
        if self._decimals > _MOST_DECIMALS:
            raise InputError(f"a hand-out shows weights to {_MOST_DECIMALS} decimals; lower --decimals")
        self._sizes = math.ceil(round((run.settings.weight_range or 1) * 10**self._decimals, 6)) - 1
        if self.are_personal and self._sizes < _FEWEST_SIZES:
            raise InputError("too few different weights to tell students apart; raise --weight-range or --decimals")

    def of(self, identity: str, is_practice: bool) -> Array:
        """W1 and W2 in one flat row, as the step finds them."""
        return np.concatenate([matrix.ravel() for matrix in self._trainer(identity, is_practice).weights])

    def recorded_step(self, identity: str, is_practice: bool) -> RecordedStep:
        return self._trainer(identity, is_practice).record()

    def _trainer(self, identity: str, is_practice: bool) -> Trainer:
        run = self._run
        weights = self._drawn(identity, is_practice) if self.are_personal else run.starting_weights
        trainer = Trainer(run.corpus, run.settings, weights)
        advance(trainer, self._step - run.first_step)
        # The key must start from the very numbers that the student sees.
        W1, W2 = (matrix.round(self._decimals) + 0.0 for matrix in trainer.weights)
        trainer.load((W1, W2))
        return trainer

    def _drawn(self, identity: str, is_practice: bool) -> tuple[Array, Array]:
        """Hand-outs that were sent depend on this recipe, so it must never change."""
        settings = self._run.settings
        recipe = [identity, settings.seed or 0, settings.model, settings.objective, self._step, *self._run.corpus.words]
        if is_practice:  # or a practice sheet would give away the assessed one
            recipe.append("for practice")
        rng = np.random.default_rng(int.from_bytes(hashlib.sha256("\n".join(map(str, recipe)).encode()).digest()))

        def draw(like: Array) -> Array:
            units = rng.integers(-self._sizes, self._sizes, like.shape)
            weights: Array = (units + (units >= 0)) / 10**self._decimals  # a zero would make whole rows of answers free
            return weights

        W1, W2 = self._run.starting_weights
        return draw(W1), draw(W2)

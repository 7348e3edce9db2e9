"""Gets to any step of a run quickly, from checkpoints that take a bounded amount of memory."""

from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.progress import training_bar
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.training import Checkpoint, Trainer
from sheetw2v.engine.weights import Weights

_MOST_CHECKPOINTS = 32  # over the whole run, and as many again near the steps last asked for
_CHECKPOINT_BYTES = 32_000_000  # for each of the two kinds, though one or two checkpoints are kept at any size
_STEPS_BACK = (4096, 256, 16, 0)  # where a replay leaves checkpoints, for somebody who then steps backwards


class Replay:
    def __init__(self, corpus: Corpus, settings: Settings, weights: Weights) -> None:
        self._corpus, self._settings, self._weights = corpus, settings, weights
        self.room = max(2, min(_MOST_CHECKPOINTS, _CHECKPOINT_BYTES // sum(matrix.nbytes for matrix in weights)))
        self.milestones: list[Checkpoint] = []  # left by training the whole run
        self._recent: dict[int, Checkpoint] = {}  # by steps done, oldest first
        self._trainer: Trainer | None = None

    def new_trainer(self) -> Trainer:
        return Trainer(self._corpus, self._settings, self._weights)

    def record(self, number: int) -> RecordedStep:
        trainer = self._nearest_before(number)
        with training_bar(trainer, number - 1 - trainer.steps_done) as advance:
            for back in _STEPS_BACK if self.room > len(_STEPS_BACK) else _STEPS_BACK[-2:]:
                if (steps := number - 1 - back - trainer.steps_done) >= 0:
                    advance(steps)
                    self._keep(trainer)
        step = trainer.record()
        self._trainer = trainer
        return step

    def _nearest_before(self, number: int) -> Trainer:
        # Taken out while in use, so that an interrupted replay is never resumed.
        trainer, self._trainer = self._trainer, None
        if trainer is None or trainer.steps_done >= number:
            trainer = self.new_trainer()
        on_the_way = [
            checkpoint
            for checkpoint in (*self.milestones, *self._recent.values())
            if trainer.steps_done < checkpoint.steps_done < number
        ]
        if on_the_way:
            trainer.restore(max(on_the_way, key=lambda checkpoint: checkpoint.steps_done))
        return trainer

    def _keep(self, trainer: Trainer) -> None:
        if trainer.steps_done >= self._settings.start:
            self._recent[trainer.steps_done] = trainer.checkpoint()
            if len(self._recent) > self.room:
                del self._recent[next(iter(self._recent))]

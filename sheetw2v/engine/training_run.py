"""A run: a text, its settings and its starting weights, and what training makes of them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd

from sheetw2v.base import limits
from sheetw2v.base.wording import counted
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.defaults import least_count, with_defaults
from sheetw2v.engine.frames import RecordedStep, node_names
from sheetw2v.engine.given_weights import given_weights
from sheetw2v.engine.history import train_through
from sheetw2v.engine.learnt import Learnt
from sheetw2v.engine.lookup import Analogy, Lookup, Words
from sheetw2v.engine.replay import Replay
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.weights import Weights, default_weights
from sheetw2v.errors import InputError

Steps = int | Iterable[int] | None
_USUAL_WORDS, _WHOLE_VOCABULARY, _MOST_WORDS = 15, 20, 40  # on the map


class TrainingRun:
    """The part of `Run` that knows nothing of files or drawing."""

    def __init__(self, corpus: Corpus, settings: Settings, weights: Any = None) -> None:
        self.corpus, self.lookup = corpus, Lookup(corpus.words, settings.tokens)
        self.given_weights = weights is not None
        self.defaulted = {name for name in ("epochs", "learning_rate", "weight_range") if settings.is_open(name)}
        if self.given_weights:
            weights, settings = given_weights(weights, corpus, settings)
        self.settings = with_defaults(corpus, self._with_first_draws(settings), self.given_weights)
        self.starting_weights: Weights = weights or default_weights(corpus, self.settings)
        self.epochs = self.settings.epochs or 1
        self.first_step = self.settings.start  # the one that the starting weights belong to
        self.total_steps = self.epochs * len(corpus.windows)
        self.least_count = least_count(corpus, self.epochs)  # a word that occurs less often cannot be learnt
        self.chosen_words: list[str] = []  # for the map and the cosines
        self.words_are_named = False
        self.analogy: Analogy | None = None
        self.choose()
        self._replay = Replay(corpus, self.settings, self.starting_weights)

    def _with_first_draws(self, settings: Settings) -> Settings:
        """`negatives` as words of the vocabulary. They also tell how many draws each predicted word has."""
        if (negatives := settings.negatives) is None:
            return settings
        settings = settings.filled(objective=settings.objective)  # which must be the negative one
        draws = tuple(self.lookup.words(negatives, "--negatives"))
        predicted = self.corpus.predicted_at(settings.start, settings.model)
        each = settings.negative or max(1, len(draws) // predicted)
        if len(draws) != each * predicted:
            wanted = f"{each * predicted}, which is {each}" if settings.negative else "the same number"
            raise InputError(
                f"--negatives has {counted(len(draws), 'word')} and step {settings.start:,} predicts {predicted}; "
                f"give {wanted} for each predicted word in turn"
            )
        return replace(settings, negatives=draws).filled(negative=each)

    def __repr__(self) -> str:
        return f"<Run: {self.settings.model}, {self.settings.objective}, {self.total_steps:,} steps>"

    @property
    def weight_range(self) -> str:
        """Where the starting weights come from, as a sheet says it."""
        reach = self.settings.weight_range
        return "given" if self.given_weights else f"-{reach:g} to {reach:g}"

    @property
    def has_no_whole_epoch(self) -> bool:
        return self.total_steps - self.first_step + 1 < len(self.corpus.windows)

    def choose(self, words: Words | None = None, analogy: Words | None = None) -> Self:
        """Say what the results show. By default that is the analogy's words and the most frequent ones."""
        self.analogy = None if analogy is None else self.lookup.analogy(analogy)
        self.words_are_named = words is not None
        if words is None:
            count = _WHOLE_VOCABULARY if len(self.corpus.words) <= _WHOLE_VOCABULARY else _USUAL_WORDS
            frequent = np.argsort(-self.corpus.counts, kind="stable")[:count].tolist()
            ids = [self.lookup.ids[word] for word in self.analogy or ()]
            ids += [word for word in frequent if self.corpus.counts[word] >= self.least_count]
            self.chosen_words = [self.corpus.words[word] for word in sorted(list(dict.fromkeys(ids))[:count])]
        else:
            self.chosen_words = list(dict.fromkeys(self.lookup.words(words, "--words")))
            if not 2 <= len(self.chosen_words) <= _MOST_WORDS:
                raise InputError(f"--words takes from 2 to {_MOST_WORDS} different words, as in king,queen,man")
        self.__dict__.pop("learnt", None)  # training follows the chosen words
        return self

    def fit(self) -> Self:
        """Train now. Otherwise that happens when a result is first needed."""
        _ = self.learnt
        return self

    @cached_property
    def learnt(self) -> Learnt:
        """The map, the neighbours, the predictions and the lowest loss, ready to draw."""
        watched = np.array([self.lookup.ids[word] for word in self.chosen_words])
        history = train_through(self._replay, len(self.corpus.windows), self.epochs, watched)
        variant, vectors = self.settings.variant, self.starting_weights[0]
        return Learnt(self.corpus, variant, vectors, history, self.chosen_words, self.least_count)

    @property
    def losses(self) -> "pd.Series[float]":
        """The summed loss of each epoch, counted from 1. A run that starts within one begins with the next, if any."""
        history = self.learnt.history
        epochs = pd.RangeIndex(history.first_epoch, self.epochs + 1, name="epoch")
        return pd.Series(history.losses, epochs, name="loss", copy=True)

    @property
    def vectors(self) -> pd.DataFrame:
        """The embeddings by word: W1 after the last epoch."""
        return pd.DataFrame(self.learnt.history.weights[0], list(self.corpus.words), copy=True)

    @property
    def output_vectors(self) -> pd.DataFrame:
        """W2 after the last epoch, with a column for each word, or for each inner node of the tree."""
        words = self.corpus.words
        columns = node_names(len(words)) if self.settings.objective == "hierarchical" else list(words)
        return pd.DataFrame(self.learnt.history.weights[1], columns=columns, copy=True)

    def most_similar(
        self,
        word: Words = (),
        count: int = 10,
        *,
        positive: Words = (),
        negative: Words = (),
        topn: int | None = None,
    ) -> "pd.Series[float]":
        """The cosines of the nearest other words, nearest first. Words too rare to be learnt are left out.

        `run.most_similar("king", 3)`, or as in gensim `run.most_similar(positive=["king", "woman"], negative=["man"])`.

        Args:
            word: A word, or several to add up.
            count: How many words to give.
            positive: Words to add, each scaled to length 1.
            negative: Words to subtract.
            topn: gensim's name for `count`.
        """
        added, taken = self._listed(word) + self._listed(positive), self._listed(negative)
        count = count if topn is None else topn
        if not isinstance(count, Integral) or count < 1:
            raise InputError(f"the count of similar words must be a whole number from 1, not {count!r}")
        if not added and not taken:
            raise InputError("most_similar needs a word, as in most_similar('king')")
        name = " - ".join([" + ".join(added), *taken]).strip()
        return self.learnt.similar(added, taken, count).rename(name)

    def predict(self, word: str) -> "pd.Series[float]":
        """The trained model's probability of each word beside this one, likeliest first: `run.predict("king")`."""
        word = self.lookup.word(word)
        return self.learnt.predictions(word)["predicted"].sort_values(ascending=False, kind="stable").rename(word)

    def _listed(self, words: Words) -> list[str]:
        is_several = isinstance(words, Iterable) and not isinstance(words, str)
        return [self.lookup.word(word) for word in (words if is_several else [words])]

    def step_numbers(self, steps: Steps) -> list[int]:
        """The steps in order, once each is known to be a step of this run. None stands for its first."""
        if steps is None:
            return [self.first_step]
        numbers = list(islice(steps, limits.STEPS_SHOWN + 1)) if isinstance(steps, Iterable) else [steps]
        if len(numbers) > limits.STEPS_SHOWN:
            raise InputError(f"--step asks for more than the limit of {limits.STEPS_SHOWN} steps; use a shorter range")
        if not numbers or not all(isinstance(number, Integral) and number >= 1 for number in numbers):
            raise InputError("--step counts in whole numbers from 1, as in 3 or 3-7")
        if min(numbers) < self.first_step:
            raise InputError(
                f"there is no step {min(numbers):,}: the starting weights belong to step {self.first_step:,}; "
                f"raise --step, or add --start {min(numbers)} to use them there"
            )
        if max(numbers) > self.total_steps:
            raise InputError(
                f"there is no step {max(numbers):,}: the run has {self.total_steps:,} steps, "
                f"{len(self.corpus.windows):,} an epoch; lower --step or raise --epochs"
            )
        return sorted(set(map(int, numbers)))

    def record(self, number: int) -> RecordedStep:
        """Train up to a step, and keep its stages."""
        return self._replay.record(number)

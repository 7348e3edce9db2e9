"""What is said about the text, and about what training makes of it."""

import pandas as pd

from sheetw2v.base.wording import counted
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.defaults import epochs_to_learn, is_long
from sheetw2v.engine.lookup import Analogy
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.engine.weights import is_original_sentence


def text_size(corpus: Corpus) -> str:
    sentences = counted(len(corpus.bounds) - 1, "sentence")
    return f"{len(corpus.ids):,} words ({len(corpus.words):,} distinct) in {sentences}"


def dropped_words(corpus: Corpus) -> str:
    return f"{counted(corpus.dropped_tokens, 'word')} ({corpus.dropped_words:,} distinct)"


def default_choices(run: TrainingRun) -> str:
    """What the defaults chose and why, with the options that say otherwise. Empty if they chose nothing."""
    choices = {"epochs": f"{counted(run.epochs, 'epoch')} (--epochs)"}
    if is_long(run.corpus) and not run.given_weights:
        choices["learning_rate"] = f"learning rate {run.settings.learning_rate:g} (--learning-rate)"
        choices["weight_range"] = f"weights from {run.weight_range} (--weight-range)"
    if not (chosen := [text for name, text in choices.items() if name in run.defaulted]):
        return ""
    if is_original_sentence(run.corpus):
        reason = "as in the original"
    elif is_long(run.corpus):
        reason = "to learn a long text in a few seconds"
    elif run.epochs >= epochs_to_learn(run.settings):
        reason = "to learn a short text"
    else:
        reason = "as many as take a few seconds"
    return f"{', '.join(chosen)}, {reason}"


def rare_words(run: TrainingRun) -> list[str]:
    """Those that the user named, though the text has them too seldom to learn them."""
    named = dict.fromkeys((*run.chosen_words, *(run.analogy or ())))
    return [word for word in named if run.corpus.counts[run.lookup.ids[word]] < run.least_count]


def analogy_answer(analogy: Analogy, nearest: "pd.Series[float]") -> str:
    if nearest.empty:
        return f"{analogy} has no answer, as there is no other word"
    answer, *others = (f"{word} ({cosine:.2f})" for word, cosine in nearest.items())
    return f"{analogy} is nearest, by cosine, to {answer}" + (f", then {' and '.join(others)}" if others else "")

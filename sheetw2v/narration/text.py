"""What is said about the text."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.corpus import Corpus


def text_size(corpus: Corpus) -> str:
    sentences = counted(len(corpus.bounds) - 1, "sentence")
    return f"{len(corpus.ids):,} words ({len(corpus.words):,} distinct) in {sentences}"


def dropped_words(corpus: Corpus) -> str:
    return f"{counted(corpus.dropped_tokens, 'word')} ({corpus.dropped_words:,} distinct)"

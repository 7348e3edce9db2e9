"""The word2vec text format."""

from collections.abc import Sequence

from sheetw2v.arrays import Array


def vectors_bytes(words: Sequence[str], vectors: Array) -> bytes:
    lines = [" ".join([word, *map(repr, vector)]) for word, vector in zip(words, vectors.tolist(), strict=True)]
    return "\n".join([f"{len(words)} {vectors.shape[1]}", *lines, ""]).encode()


def holds_vectors_of(words: Sequence[str], data: bytes) -> bool:
    """The format has no room for a seal, so a file counts as our own if it lists exactly these words."""
    return [line.partition(b" ")[0] for line in data.splitlines()] == [
        word.encode() for word in (str(len(words)), *words)
    ]

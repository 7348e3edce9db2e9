"""The word2vec text format."""

import zlib
from collections.abc import Sequence

from sheetw2v.arrays import Array

_SEAL_LENGTH = 11


def vectors_bytes(words: Sequence[str], vectors: Array) -> bytes:
    lines = [" ".join([word, *map(repr, vector)]) for word, vector in zip(words, vectors.tolist(), strict=True)]
    # The format has no comments, so the checksum goes into the last number, past the digits that a float keeps.
    lines[-1] = f"{lines[-1].rpartition(' ')[0]} {vectors[-1, -1]:.30f}"
    return _sealed("\n".join([f"{len(words)} {vectors.shape[1]}", *lines]).encode())


def is_untouched(data: bytes) -> bool:
    return _sealed(data[:-_SEAL_LENGTH]) == data


def _sealed(data: bytes) -> bytes:
    return b"%s%010d\n" % (data, zlib.crc32(data))

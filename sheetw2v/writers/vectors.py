"""The word2vec text format."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from sheetw2v.base.files import PathLike

# gensim unpacks a file by its suffix.
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}


def vectors_bytes(vectors: pd.DataFrame, path: PathLike) -> bytes:
    lines = [f"{len(vectors)} {vectors.shape[1]}\n"]
    for word, vector in zip(vectors.index, vectors.to_numpy().tolist(), strict=True):
        lines.append(f"{word} {' '.join(map(repr, vector))}\n")
    data = "".join(lines).encode()
    compress = _COMPRESSORS.get(Path(path).suffix.lower())
    return compress(data) if compress else data

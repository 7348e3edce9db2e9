"""Reads arrays that numpy saved under their names. Nothing is ever unpickled."""

from collections.abc import Collection
from io import BytesIO
from pathlib import Path

import numpy as np

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import PathLike
from sheetw2v.errors import InputError
from sheetw2v.reading.archive import Archive, DamagedError, decoding

_OTHER_SUFFIXES = (".npy", ".pt", ".pth", ".pkl", ".pickle")
_REMEDY = 'save arrays of numbers under their names, as in np.savez("mine.npz", W1=W1, W2=W2)'


def holds_arrays(path: PathLike) -> bool:
    """By its name. True also of Python's other stores, so that they are refused with the remedy."""
    return Path(path).suffix.lower() in (".npz", *_OTHER_SUFFIXES)


def read_arrays(path: PathLike, data: bytes, wanted: Collection[str]) -> tuple[dict[str, Array], list[str]]:
    """The wanted arrays that the file has, and the names of its others, which are left unread."""
    if Path(path).suffix.lower() in _OTHER_SUFFIXES:
        raise InputError(f"{path} is not an .npz file; {_REMEDY}")
    try:
        if Archive(data).unpacked_size > limits.UNPACKED_BYTES:
            limit = limits.UNPACKED_BYTES // 10**6
            raise InputError(f"{path} unpacks to more than the limit of {limit} MB; save only one step's stages")
        with decoding():
            saved = np.lib.npyio.NpzFile(BytesIO(data), allow_pickle=False)
    except DamagedError:
        raise InputError(f"{path} is damaged or is not an .npz file; {_REMEDY}") from None
    arrays = {}
    with saved:
        for name in (name for name in saved if name in wanted):
            try:
                with decoding():
                    arrays[name] = np.asarray(saved[name])
            except DamagedError:
                raise InputError(f"{path}: {name} is damaged or holds Python objects; {_REMEDY}") from None
        return arrays, [name for name in saved if name not in wanted]

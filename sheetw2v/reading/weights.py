"""Starting weights from the forward pass of a sheet."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from sheetw2v.arrays import Array
from sheetw2v.errors import InputError
from sheetw2v.files import PathLike
from sheetw2v.reading.sheets import read_sheets


def read_weights(path: PathLike, words: Sequence[str]) -> list[Array]:
    sheet = next(iter(read_sheets(path).values()))
    for number, pair in enumerate(zip_longest(sheet.scene.words, words)):
        if pair[0] != pair[1]:
            theirs, ours = ("absent" if word is None else repr(word) for word in pair)
            raise InputError(
                f"{path} has another vocabulary: word {number} is {theirs} there and {ours} in the text; "
                "use the text and options that the sheet was made from"
            )
    weights = []
    for name in ("W1", "W2"):
        if (found := sheet.found.get((name, 0))) is None:
            raise InputError(f"{path} has no {name} in its forward pass; export the whole sheet")
        sheet.refuse_faults(found)
        for row, column in np.argwhere(np.isnan(found.values))[:1]:
            raise InputError(f"{path}: {found.address(row, column)} in {name} holds no number; fill it in")
        weights.append(found.values)
    return weights

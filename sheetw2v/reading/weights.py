"""Starting weights from the forward pass of a sheet."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from sheetw2v.base.files import PathLike
from sheetw2v.engine.model import Axis
from sheetw2v.errors import InputError
from sheetw2v.reading.sheets import Sheet, read_sheets


def read_weights(path: PathLike, words: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    sheet = next(iter(read_sheets(path).values()))
    for number, pair in enumerate(zip_longest(sheet.axes[Axis.WORDS], words)):
        if pair[0] != pair[1]:
            theirs, ours = ("absent" if word is None else repr(word) for word in pair)
            raise InputError(
                f"{path} has another vocabulary: word {number} is {theirs} there and {ours} in the text; "
                "use the text and options that the sheet was made from"
            )
    return _matrix(sheet, "W1"), _matrix(sheet, "W2")


def _matrix(sheet: Sheet, name: str) -> pd.DataFrame:
    block = sheet.homes.get(name)
    if block is None or block.section != "forward":
        raise InputError(f"{sheet.path} has no {name} in its forward pass; export the whole sheet")
    sheet.refuse_faults(block)
    if len(blanks := np.argwhere(np.isnan(block.values))):
        raise InputError(f"{sheet.path}: {block.address(*blanks[0])} in {name} holds no number; fill it in")
    return sheet.frames[name]

"""What a run needs to continue a sheet: its weights, step, learning rate, variant and draws."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from sheetw2v.base.files import PathLike
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.model import Axis
from sheetw2v.engine.settings import Settings
from sheetw2v.errors import InputError
from sheetw2v.reading.blocks import Found
from sheetw2v.reading.sheets import read_sheets


class StartingSheet:
    """The first step in a file."""

    def __init__(self, path: PathLike) -> None:
        self._sheet = next(iter(read_sheets(path).values()))
        self.words: list[str] = self._sheet.axes[Axis.WORDS].tolist()

    def weights(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        for name in ("W1", "W2"):
            block = self._sheet.homes.get(name)
            if block is None or block.section != "forward":
                raise InputError(f"{self._sheet.path} has no {name} in its forward pass; export the whole sheet")
            self._refuse_gaps(block)
        return self._sheet.frames["W1"], self._sheet.frames["W2"]

    def settings(self, given: Settings) -> Settings:
        """The sheet's, wherever the user's leave room."""
        rate = self._learning_rate() if given.is_open("learning_rate") else None
        return given.filled(start=self._sheet.step, learning_rate=rate, **self._sheet.variant._asdict())

    def draws(self, settings: Settings) -> list[list[str]]:
        """For each predicted word, its negatives. There are none if the options ask for other draws."""
        sheet = self._sheet
        if settings.objective != "negative" or settings.variant != sheet.variant:
            return []
        if not {"owners", "picks"} <= sheet.homes.keys():
            return []
        self._refuse_gaps(sheet.homes["owners"])
        owners, asked = sheet.homes["owners"].values[:, 0], pd.Index(self._asked_about(sheet.homes["picks"]))
        draws = [asked[owners == owner].tolist()[1:] for owner in np.unique(owners)]
        return draws if settings.negative in (None, len(draws[0])) else []

    @property
    def step(self) -> int:
        return self._sheet.step

    @property
    def reach(self) -> int:
        """The most context words that a drawn window has on one side. A sheet does not state its --window."""
        sides = [1]
        for target, *context in self._sheet.outline.windows.values():
            before = sum(word.cell < target.cell for word in context if word.cell and target.cell)
            sides += [before, len(context) - before]
        return max(sides)

    def has_windows_of(self, corpus: Corpus) -> bool:
        """Whether each drawn window is as long as the text's."""
        lengths = corpus.windows[:, 2] - corpus.windows[:, 0]
        drawn = self._sheet.outline.windows
        return all(number <= len(lengths) and lengths[number - 1] == len(words) for number, words in drawn.items())

    def is_made_from(self, corpus: Corpus) -> bool:
        return bool(self._sheet.outline.fingerprint.value == corpus.fingerprint)

    def refuse_other_words(self, words: Sequence[str]) -> None:
        for number, pair in enumerate(zip_longest(self.words, words)):
            if pair[0] != pair[1]:
                theirs, ours = ("absent" if word is None else repr(word) for word in pair)
                raise InputError(
                    f"{self._sheet.path} has another vocabulary: word {number} is {theirs} there and {ours} in the "
                    "text; use the text and options that the sheet was made from"
                )

    def _asked_about(self, picks: Found) -> list[str]:
        """A script that edits a sheet erases the stored ids, but not the drawn words that stand to their left."""
        if np.isnan(picks.values).any():
            words = self._sheet.table.texts(picks.rows, int(picks.columns[0]) - 1)
            labels = self._sheet.homes.get("labels")
            if labels and all(
                word in self.words or label for word, label in zip(words, labels.values[:, 0], strict=True)
            ):
                return words
        self._refuse_gaps(picks)
        return list(self._sheet.axes[Axis.QUESTIONS])

    def _learning_rate(self) -> float | None:
        """None where an export is cut off above it."""
        if (home := self._sheet.homes.get("learning_rate")) is None:
            return None
        self._refuse_gaps(home)
        rate, where = float(home.values.item()), f"{self._sheet.path}: the learning rate in {home.address(0, 0)}"
        if rate <= 0:
            raise InputError(f"{where} is {rate:g}; type one above 0, or give --learning-rate")
        for block in self._sheet.blocks.values():
            if block.stage == "learning_rate" and abs(block.values.item() - rate) > 0:  # one without a value is NaN
                raise InputError(
                    f"{where} is not the one in {block.address(0, 0)}; make them equal, or give --learning-rate"
                )
        return rate

    def _refuse_gaps(self, block: Found) -> None:
        self._sheet.refuse_faults(block)
        if len(blanks := np.argwhere(np.isnan(block.values))):
            raise InputError(
                f"{self._sheet.path}: {block.address(*blanks[0])} in {block.stage} holds no number; fill it in"
            )

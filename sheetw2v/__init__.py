"""Turns a text into a live spreadsheet that teaches word2vec."""

from sheetw2v.classroom.exercises import exercise
from sheetw2v.classroom.marking import Marking, mark
from sheetw2v.compare.diff import Diff, diff
from sheetw2v.errors import InputError
from sheetw2v.run import Run, train
from sheetw2v.step import Step

__all__ = ["Diff", "InputError", "Marking", "Run", "Step", "diff", "exercise", "mark", "train"]

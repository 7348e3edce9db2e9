"""Turns a text into a live spreadsheet that teaches word2vec."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sheetw2v.classroom.exercises import exercise
    from sheetw2v.classroom.marking import Marking, mark
    from sheetw2v.compare.diff import Diff, diff
    from sheetw2v.compare.report import Report
    from sheetw2v.errors import InputError
    from sheetw2v.run import Run
    from sheetw2v.step import Step
    from sheetw2v.training import train

__all__ = ["Diff", "InputError", "Marking", "Report", "Run", "Step", "diff", "exercise", "mark", "train"]
_MODULE_OF = {
    "Diff": "compare.diff",
    "InputError": "errors",
    "Marking": "classroom.marking",
    "Report": "compare.report",
    "Run": "run",
    "Step": "step",
    "diff": "compare.diff",
    "exercise": "classroom.exercises",
    "mark": "classroom.marking",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command is ready for Ctrl-C before numpy starts to load."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'sheetw2v' has no attribute {name!r}")
    return getattr(import_module(f"sheetw2v.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__

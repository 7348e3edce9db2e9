"""Turns a text into a live spreadsheet that teaches word2vec."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sheetw2v.classroom.exercises import exercise
    from sheetw2v.classroom.marking import Marking, mark
    from sheetw2v.compare.diff import Diff, diff
    from sheetw2v.errors import InputError
    from sheetw2v.run import Run, train
    from sheetw2v.step import Step

__all__ = ["Diff", "InputError", "Marking", "Run", "Step", "diff", "exercise", "mark", "train"]
_MODULES = ("errors", "step", "run", "compare.diff", "classroom.exercises", "classroom.marking")


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the command is ready for Ctrl-C before numpy starts to load."""
    if name not in __all__:
        raise AttributeError(f"module 'sheetw2v' has no attribute {name!r}")
    modules = (import_module(f"sheetw2v.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__

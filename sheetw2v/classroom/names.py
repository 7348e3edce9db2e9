"""What a student's files are called."""

import re
from collections.abc import Iterable

HANDOUTS, KEYS = "handouts", "keys"
KEY_ENDING, FEEDBACK_ENDING = " key", " feedback"
_STEM_BYTES = 120
_NAMED = 3
_RESERVED = re.compile(r"[.~\-]|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


class FileStems:
    """Gives each name the start of its file names: legal on every system, and like no other."""

    def __init__(self, in_use: Iterable[str] = ()) -> None:
        self._taken = {name for stem in in_use for name in _file_names(stem)}

    def new(self, name: str) -> str:
        legal = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name)
        stem = legal.encode()[:_STEM_BYTES].decode(errors="ignore")
        if _RESERVED.match(stem):
            stem = f"_{stem}"
        candidate, turn = stem, 1
        while not self._taken.isdisjoint(_file_names(candidate)):
            turn += 1
            candidate = f"{stem} ({turn})"
        self._taken.update(_file_names(candidate))
        return candidate


def _file_names(stem: str) -> list[str]:
    return [(stem + ending).casefold() for ending in ("", KEY_ENDING, FEEDBACK_ENDING)]


def is_litter(name: str) -> bool:
    """Lock files and the like, which programs leave beside people's files."""
    return name.startswith((".", "~$")) or name in ("Thumbs.db", "desktop.ini")


def some_of(names: list[str]) -> str:
    """Enough of them for a message. A name may hold a comma."""
    more = len(names) - _NAMED
    return "; ".join(names[:_NAMED]) + (f" and {more:,} more" if more > 0 else "")

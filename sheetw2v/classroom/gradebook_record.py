"""The cell under `As marked`, by which a later run tells its own entries from the lecturer's."""

import hashlib
import re
from typing import NamedTuple

from sheetw2v.classroom.task import as_mark

RECORD, IN_DOUBT = "As marked", "doubt"  # stored gradebooks have them, so they must never change
_RECORD = re.compile(r"(key-\w+): (\d{1,9}(?:\.\d+)?)(?:; (.*))?")


class Record(NamedTuple):
    key: str = ""  # its fingerprint
    score: float | None = None
    tags: frozenset[str] = frozenset()  # of each remark, of a shared hand-out's file, and IN_DOUBT

    def __str__(self) -> str:
        return "; ".join(filter(None, [f"{self.key}: {self.score}", " ".join(sorted(self.tags))]))

    def notes_in(self, remarks: str | None) -> list[str]:
        """The parts of a cell of remarks that were not written along with this record."""
        return [part for part in (remarks or "").split("; ") if part and tag_of(part) not in self.tags]


def read_record(text: str | None) -> Record:
    """An empty one where there is none."""
    found = _RECORD.fullmatch(text or "")
    return Record(found[1], as_mark(float(found[2])), frozenset((found[3] or "").split())) if found else Record()


def tag_of(*texts: str) -> str:
    """A short stand-in by which to know these texts again."""
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:10]

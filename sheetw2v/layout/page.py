"""Framed sections that run down a sheet, with their notes and plain tables."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pandas as pd

from sheetw2v.grid.grid import Area, Block, Grid, Highlight

LEFT = 2  # column A is a margin
LAST_COLUMN = 26  # Z, past which a projector loses the class
_NARROWEST_SECTION = 13  # its last column
_NOTE_COLUMNS = 14


class _Note(NamedTuple):
    row: int
    column: int
    text: str
    role: str


class Page:
    """`row` is the next free row."""

    def __init__(self, name: str) -> None:
        self.grid = Grid(name)
        self.row = 2
        self.sections: dict[str, Area] = {}  # by the text of the link that leads there
        self._right = 0
        self._notes: list[_Note] = []

    def reach(self, column: int) -> None:
        """Make the section's frame go at least this far."""
        self._right = max(self._right, column)

    def reach_past(self, column: int) -> None:
        """Leave an empty column before the frame, unless that would take it past the last one."""
        self.reach(column if column == LAST_COLUMN else column + 1)

    @contextmanager
    def section(self, title: str, link: str = "", role: str = "heading", gap: int = 1) -> Iterator[None]:
        """Frames all that is drawn inside, and leaves `gap` empty rows below."""
        top, self._right = self.row, _NARROWEST_SECTION
        self.grid.page_starts.append(top)
        self.grid.label(top, LEFT, title, role)
        self.grid.roomy_rows.append(top)
        self.row += 1
        yield
        for note in self._notes:
            self.grid.label(*note, span=min(_NOTE_COLUMNS, self._right - note.column + 1))
        self._notes.clear()
        self.grid.frames.append(Area(top, LEFT, self.row - 1, self._right))
        if link:
            self.sections[link] = self.grid.frames[-1]
        self.row += gap

    def note(self, row: int, column: int, *lines: str, role: str = "note") -> None:
        """Wrapped text, which gets its width once the section's is known."""
        self._notes.append(_Note(row, column, "\n".join(lines), role))

    def note_beside_heading(self, *lines: str) -> None:
        self.note(self.row - 1, LEFT + 4, *lines)

    def line(self, *lines: str, role: str = "note") -> None:
        self.note(self.row, LEFT, *lines, role=role)
        if role == "note":
            self.grid.roomy_rows.append(self.row)
        self.row += 1

    def subheading(self, title: str, *note: str) -> None:
        self.grid.label(self.row, LEFT, title, "subheading")
        self.grid.roomy_rows.append(self.row)
        self.row += 1
        self.note_beside_heading(*note)

    def table(self, frame: pd.DataFrame, top: int, left: int, role: str = "value", index_role: str = "word") -> Block:
        """Draw a frame with its labels: a header row at `top`, and its index in column `left`. Returns its body."""
        header = self.grid.put(top, left, [[frame.index.name, *frame.columns]], "word caption")
        header.highlights = [Highlight(slice(None), "light_band")]
        self.grid.put(top + 1, left, frame.index.tolist(), index_role)
        body = self.grid.put(top + 1, left + 1, frame.to_numpy(), role)
        self.grid.frames.append(body.area)
        self.reach_past(body.area.right)
        return body

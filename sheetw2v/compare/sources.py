"""The files that `diff` is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sheetw2v.base import limits, original
from sheetw2v.base.files import PathLike, read_bytes
from sheetw2v.base.progress import progress
from sheetw2v.reading.formats import read_tables
from sheetw2v.reading.npz import holds_arrays
from sheetw2v.reading.sheets import Sheet, sheets_among
from sheetw2v.reading.table import Table

_QUICK_BYTES = 200_000


@dataclass(frozen=True)
class Source:
    path: PathLike
    tables: list[Table] = field(default_factory=list)
    sheets: dict[int, Sheet] = field(default_factory=dict)  # the tables that are walkthroughs, by step
    arrays: bytes | None = None  # an .npz, still unread

    @property
    def name(self) -> str:
        return "the original" if self.is_original else str(self.path)

    @property
    def is_original(self) -> bool:
        return self.path == original.SHEET


def read_sources(paths: Sequence[PathLike]) -> list[Source]:
    """Reading is most of a long comparison, so this shows the progress."""
    contents = [read_bytes(path, limits.UNPACKED_BYTES) for path in paths]
    total = sum(map(len, contents))
    with progress("Reading", total // 1000, "kB", is_long=total > _QUICK_BYTES) as advance:
        return [_source(path, data, advance) for path, data in zip(paths, contents, strict=True)]


def _source(path: PathLike, data: bytes, advance: Callable[[int], object]) -> Source:
    share_read, shown = 0.0, 0

    def read_on(share: float) -> None:
        nonlocal share_read, shown
        share_read = min(1, share_read + share)
        kilobytes = int(share_read * len(data)) // 1000
        advance(kilobytes - shown)
        shown = kilobytes

    if holds_arrays(path):
        source = Source(path, arrays=data)
    else:
        tables = read_tables(path, published=True, data=data, advance=read_on)
        source = Source(path, tables, sheets_among(tables, path))
    read_on(1)
    return source

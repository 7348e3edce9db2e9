"""Finds a block of numbers anywhere in a workbook.

The workbook's numbers are sorted once. A search looks up a few of the block's numbers, and each hit votes for the
corner that the block would then have. Only corners with many votes are read, so no block is slid over the sheet.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sheetw2v.base.addresses import LAST_COLUMN, LAST_ROW, address, cell_number, cell_position
from sheetw2v.base.arrays import Array
from sheetw2v.compare.digits import FULL, decimals_of
from sheetw2v.compare.recompute import Known
from sheetw2v.reading.table import Table

_SPREAD_ANCHORS, _LARGEST_ANCHORS, _FEWEST_ANCHORS = 48, 16, 6
_USUAL_HITS = 2_000  # for one search, unless a hundredth of the workbook's numbers is more
_MOST_CORNERS = 24  # that are read, for one way round
_SMALL_BLOCK, _CORNER = 500, 16
_WHOLE_AS = 3  # decimals, for a whole number: 0 and 1 may be all that rounding left
_UNITS = 10.0 ** -np.arange(FULL + 1)  # of the last digit, by the count of decimals
_MOST_SLACK = 0.05  # of a block's largest number; with more, anything would match
_CELLS_IN_A_TAB = cell_number(LAST_ROW + 1, 0)
_SPACINGS = ((1, 1), (1, 2), (2, 1), (2, 2))  # merged cells and spacer lines leave every other line empty


@dataclass(frozen=True)
class Place:
    table: Table
    rows: Sequence[int]
    columns: Sequence[int]
    turned: bool

    def address(self, row: int, column: int) -> str:
        """Of a cell of the block, counted the way round that the engine has it."""
        row, column = (column, row) if self.turned else (row, column)
        return self._tab + address(self.rows[row], self.columns[column])

    def __str__(self) -> str:
        corners = address(self.rows[0], self.columns[0]), address(self.rows[-1], self.columns[-1])
        return self._tab + ":".join(dict.fromkeys(corners))

    @property
    def _tab(self) -> str:
        name = self.table.name
        if not name:
            return ""
        return f"{name}!" if re.fullmatch(r"[^\W\d]\w*", name) else "'{}'!".format(name.replace("'", "''"))

    def overlaps(self, other: "Place") -> bool:
        return self.table is other.table and _meet(self.rows, other.rows) and _meet(self.columns, other.columns)

    @cached_property
    def neighbours(self) -> int:
        """How many numbers touch it. A vector with many is likely a part of something else."""
        rows = np.arange(self.rows[0] - 1, self.rows[-1] + 2)
        columns = np.arange(self.columns[0] - 1, self.columns[-1] + 2)
        edges = self.table.block(rows[[0, -1]], columns)[0], self.table.block(rows, columns[[0, -1]])[0]
        return sum(int((~np.isnan(edge)).sum()) for edge in edges)


def _meet(first: Sequence[int], second: Sequence[int]) -> bool:
    return first[0] <= second[-1] and second[0] <= first[-1] and not set(first).isdisjoint(second)


@dataclass(frozen=True)
class Match:
    """What stands at a place, beside what was sought. The arrays are the way round that the engine has them."""

    place: Place
    found: Array  # NaN where there is no number
    sought: Array
    room: Array  # how far the two may lie apart

    @cached_property
    def values(self) -> Array:
        """With what was sought in place of a blank."""
        return np.where(np.isnan(self.found), self.sought, self.found)

    @cached_property
    def missing(self) -> Array:
        """People leave zeros blank."""
        missing: Array = np.isnan(self.found) & (self.sought != 0)
        return missing

    @property
    def has_blank_zeros(self) -> bool:
        return bool(np.isnan(self.found[self.sought == 0]).all())

    @cached_property
    def gaps(self) -> Array:
        with np.errstate(over="ignore"):
            gaps: Array = np.abs(self.values - self.sought)
        return gaps

    @cached_property
    def wrong(self) -> Array:
        wrong: Array = self.missing | (self.gaps > self.room)
        return wrong

    @cached_property
    def size(self) -> int:
        """How many numbers it has."""
        return int((~np.isnan(self.found)).sum())

    @cached_property
    def telling(self) -> Array:
        """The cells that would not match an empty sheet."""
        telling: Array = np.abs(self.sought) > self.room
        return telling

    @property
    def surprise(self) -> float:
        """Minus the logarithm of the chance that as many cells would match by accident, at any one place."""
        right, wrong = self.telling & ~self.wrong, int(self.wrong.sum())
        odds = np.log(np.abs(self.sought).max() / self.room[right]).sum()
        return float(odds - min(wrong * np.log(self.sought.size), self.sought.size * np.log(2)))


class NumberIndex:
    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables
        values, written = (np.concatenate(parts) for parts in zip(*(table.numbers for table in tables), strict=True))
        cells = np.concatenate(
            [tab * _CELLS_IN_A_TAB + cell_number(*table.number_cells) for tab, table in enumerate(tables)]
        )
        self.size = len(values)
        decimals = _decimals(values, written)
        order = np.lexsort((values, decimals))
        self._values, self._cells = values[order], cells[order]
        counts, starts = np.unique(decimals[order], return_index=True)
        # Numbers with fewer decimals have to be sought more widely, so each count of them has its own stretch.
        self._stretches = list(zip((10.0**-counts).tolist(), starts.tolist(), [*starts[1:], self.size], strict=False))

    def matches(self, sought: Known, share: float) -> list[Match]:
        """The places where about this share of the block's numbers stand, or more. The best come first."""
        values = sought.values
        if not (self.size and np.isfinite(values).all() and values.any()):
            return []
        slack = np.minimum(np.nan_to_num(sought.slack), _MOST_SLACK * np.abs(values).max())
        anchors, hits, votes = self._hits(values.ravel(), slack.ravel(), share)
        if not votes:
            return []
        offsets = np.divmod(anchors, values.shape[1])
        found: list[Match] = []
        for spacing in _SPACINGS:
            places = self._places(hits, offsets, values.shape, spacing, votes)
            found += [_read(place, values, slack) for place in places if _is_likely(place, values, slack, share)]
            if min(values.shape) > 1 and any(match.size == values.size and not match.wrong.any() for match in found):
                break
        if fewest_wrong := min((match.wrong.sum() for match in found), default=values.size):
            places = self._places_with_gaps(hits, offsets, values.shape, votes)
            broken = (_read(place, values, slack) for place in places if _is_likely(place, values, slack, share))
            found += [match for match in broken if match.wrong.sum() < fewest_wrong]
        return sorted(found, key=_rank)

    def _hits(self, values: Array, slack: Array, share: float) -> tuple[Array, Array, int]:
        """For each hit, the block's cell and the workbook's. And how many votes a corner needs, or 0 if none has."""
        anchors = _anchors(values)
        spans = np.empty((2, len(anchors), len(self._stretches)), dtype=int)
        wanted, room = values[anchors], slack[anchors]
        for number, (unit, start, end) in enumerate(self._stretches):
            spans[:, :, number] = start + self._values[start:end].searchsorted(
                [wanted - room - unit, wanted + room + unit]
            )
        lengths = spans[1] - spans[0]
        counts = lengths.sum(axis=1)
        if np.count_nonzero(counts) < share * len(anchors):
            return anchors, anchors, 0
        # A number that is everywhere, such as one that rounds to zero, costs much and tells little.
        rarest = np.argsort(counts, kind="stable")[np.count_nonzero(counts == 0) :]
        affordable = np.cumsum(counts[rarest]) <= max(_USUAL_HITS, self.size // 100)
        used = rarest[: max(_FEWEST_ANCHORS, int(affordable.sum()))]
        starts, lengths = spans[0, used].ravel(), lengths[used].ravel()
        slots = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        return np.repeat(anchors[used], counts[used]), self._cells[slots], int(np.ceil(share * len(used)))

    def _places(
        self, hits: Array, offsets: tuple[Array, Array], shape: tuple[int, ...], spacing: tuple[int, int], votes: int
    ) -> Iterator[Place]:
        for turned in (False, True)[: 1 if shape == (1, 1) else None]:
            (down, across), (height, width) = (offsets[::-1], shape[::-1]) if turned else (offsets, shape)
            if (height == 1 and spacing[0] > 1) or (width == 1 and spacing[1] > 1):
                continue
            for corner in _elected(hits - cell_number(down * spacing[0], across * spacing[1]), votes):
                tab, cell = divmod(corner, _CELLS_IN_A_TAB)
                top, left = cell_position(cell)
                rows = range(top, top + height * spacing[0], spacing[0])
                columns = range(left, left + width * spacing[1], spacing[1])
                if min(tab + 1, top, left) >= 1 and rows[-1] <= LAST_ROW and columns[-1] <= LAST_COLUMN:
                    yield Place(self._tables[tab], rows, columns, turned)

    def _places_with_gaps(
        self, hits: Array, offsets: tuple[Array, Array], shape: tuple[int, ...], votes: int
    ) -> Iterator[Place]:
        """The same vote, among only those rows and columns that hold any number."""
        tabs, cells = np.divmod(hits, _CELLS_IN_A_TAB)
        for tab in np.flatnonzero(np.bincount(tabs) >= votes).tolist():
            (all_rows, all_columns), here = self._lines[tab], tabs == tab
            hit_rows, hit_columns = cell_position(cells[here])
            ranks = cell_number(all_rows.searchsorted(hit_rows), all_columns.searchsorted(hit_columns))
            for turned in (False, True):
                (down, across), (height, width) = (offsets[::-1], shape[::-1]) if turned else (offsets, shape)
                for top, left in map(cell_position, _elected(ranks - cell_number(down[here], across[here]), votes)):
                    rows, columns = all_rows[top : top + height].tolist(), all_columns[left : left + width].tolist()
                    fits = top >= 0 and (len(rows), len(columns)) == (height, width)
                    if fits and (rows[-1] - rows[0] >= height or columns[-1] - columns[0] >= width):
                        yield Place(self._tables[tab], rows, columns, turned)

    @cached_property
    def _lines(self) -> list[tuple[Array, Array]]:
        cells = (table.number_cells for table in self._tables)
        return [(np.flatnonzero(np.bincount(rows)), np.flatnonzero(np.bincount(columns))) for rows, columns in cells]


def _elected(ballots: Array, votes: int) -> list[int]:
    corners, counts = np.unique(ballots, return_counts=True)
    corners, counts = corners[counts >= votes], counts[counts >= votes]
    elected: list[int] = corners[np.argsort(-counts, kind="stable")[:_MOST_CORNERS]].tolist()
    return elected


def _anchors(values: Array) -> Array:
    """Some cells from all over the block, and its largest, which rounding spares."""
    cells = np.flatnonzero(values)
    if len(cells) <= _SPREAD_ANCHORS + _LARGEST_ANCHORS:
        return cells
    # The golden ratio's multiples never fall into step with a block's width.
    spread = cells[(np.arange(_SPREAD_ANCHORS) * 0.6180339887 % 1 * len(cells)).astype(int)]
    largest = cells[np.argpartition(-np.abs(values[cells]), _LARGEST_ANCHORS)[:_LARGEST_ANCHORS]]
    return np.union1d(spread, largest)


def _decimals(values: Array, written: Array) -> Array:
    decimals = np.minimum(np.maximum(decimals_of(values), written), FULL)
    return np.where(decimals == 0, _WHOLE_AS, decimals)


def _is_likely(place: Place, sought: Array, slack: Array, share: float) -> bool:
    """A look at a large block's corner, before all of it is read. Few numbers vote if most are common ones."""
    if sought.size <= _SMALL_BLOCK:
        return True
    corner = replace(place, rows=place.rows[:_CORNER], columns=place.columns[:_CORNER])
    glance = _read(corner, sought[:_CORNER, :_CORNER], slack[:_CORNER, :_CORNER])
    return bool(glance.wrong.mean() <= 1 - share / 2)


def _read(place: Place, sought: Array, slack: Array) -> Match:
    lines = (np.array(line) for line in (place.rows, place.columns))
    found, written = (array.T if place.turned else array for array in place.table.block(*lines))
    decimals = _decimals(found, written)
    # Trailing zeros may have been dropped, so a cell has as many decimals as most of its block, up to five.
    usual = decimals[np.nan_to_num(found) != 0]
    fewest = np.bincount(usual).cumsum().searchsorted(usual.size / 2) if usual.size else _WHOLE_AS
    return Match(place, found, sought, slack + _UNITS[np.maximum(decimals, min(fewest, _WHOLE_AS + 2))])


def _rank(match: Match) -> tuple[int, int, float, int, int]:
    closeness = float(f"{match.gaps.sum():.2g}") if match.gaps.max() > 1e-9 else 0
    return int(match.wrong.sum()), int(match.missing.sum()), closeness, -match.size, match.place.neighbours

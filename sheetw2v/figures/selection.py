"""Which rows or columns are drawn when there is no room for all."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import NamedTuple

from sheetw2v.engine.model import Axis


class Shown(NamedTuple):
    """The places along an axis that are drawn. None stands for all the others."""

    axis: Axis
    places: tuple[int | None, ...]
    left_out: int = 0
    going_in: bool = False  # its words stand for rows of W1, and not for what may come out

    @property
    def drawn(self) -> list[int]:
        return [place for place in self.places if place is not None]


def most_wanted(total: int, count: int, wanted: Iterable[int]) -> list[int]:
    """In order: as many of the wanted places as `count` allows, and then the first of the others."""
    return sorted(islice(dict.fromkeys(chain(wanted, range(min(total, count)))), count))


def select(axis: Axis, total: int, room: int, wanted: Iterable[int] = ()) -> Shown:
    if total <= room:
        return Shown(axis, tuple(range(total)))
    kept = most_wanted(total, room - 1, wanted)
    left_out = total - len(kept)
    first_gap = next((slot for slot, place in enumerate(kept) if slot != place), len(kept))
    # Gaps all over the vocabulary would take a row each, so they are gathered at the end.
    is_one_run = first_gap == len(kept) or kept[first_gap] == first_gap + left_out
    gap = first_gap if is_one_run else len(kept)
    return Shown(axis, (*kept[:gap], None, *kept[gap:]), left_out)

"""Places names beside the points of a map so that none covers another. It knows no file format."""

from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from sheetw2v.base.arrays import Array

_LETTER_WIDTH, _LINE_HEIGHT = 0.6, 1.25  # in font sizes
_CLEARANCE = 1.25  # from a dot's centre to a name beside it, in the dot's radii
_RINGS = 16
_WAYS = np.array(
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1), (1, 2), (1, -2), (-1, 2), (-1, -2)]
)


class Placed(NamedTuple):
    centres: Array  # an (x, y) for each name
    leader_ends: Array  # the point on each name's edge that is nearest its dot
    is_far: Array  # True where the name needs a line from its dot to that point


def name_sizes(names: Sequence[str], font_size: float) -> Array:
    """A generous width and height for each name, in the unit of the font size."""
    widths = [
        sum(1 if east_asian_width(letter) in "WF" or letter in "mwMW" else _LETTER_WIDTH for letter in name)
        for name in names
    ]
    return np.array([(width * font_size, _LINE_HEIGHT * font_size) for width in widths])


def place_names(points: Array, sizes: Array, width: float, height: float, dot_radius: float = 4) -> Placed:
    """Give each name the free place nearest its point, clear of every dot and name, and inside the plot.

    `points` has an (x, y) for each name, from a corner of a plot of this `width` and `height`. `sizes` has each
    name's width and height. All are in one unit. If the plot is too small for all, names overlap as little as they can.
    """
    plot, count = np.array([width, height]), len(points)
    # What is taken, as centres and half sizes: the dots, and then the names so far.
    centres = np.vstack((points, np.zeros((count, 2))))
    halves = np.vstack((np.full((count, 2), dot_radius), sizes / 2))
    for number, (point, half) in enumerate(zip(points, sizes / 2, strict=True), count):
        rings = np.arange(_RINGS)[:, None, None] * half[1]
        places = point + (np.sign(_WAYS) * (half + _CLEARANCE * dot_radius) + _WAYS * rings).reshape(-1, 2)
        places = places.clip(half, np.maximum(half, plot - half))
        overlaps = np.maximum(half + halves[:number] - np.abs(places[:, None] - centres[:number]), 0)
        covered = (overlaps[:, :, 0] * overlaps[:, :, 1]).sum(axis=1)
        gaps = np.hypot(*np.maximum(np.abs(places - point) - half, 0).T)
        centres[number] = places[np.lexsort((gaps.round(6), covered))[0]]
    names = centres[count:]
    ends = points.clip(names - sizes / 2, names + sizes / 2)
    return Placed(names, ends, np.hypot(*(ends - points).T) > 2 * dot_radius)

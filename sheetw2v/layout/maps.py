"""The map before and after training, as two charts on the same axes, and the sheet that holds their points."""

from typing import Any

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array
from sheetw2v.engine.learnt import WordMap
from sheetw2v.grid.grid import NAME_SIZE, PLOT, Area, Block, Chart, Grid
from sheetw2v.grid.scales import Scale, round_scale
from sheetw2v.layout import captions
from sheetw2v.layout.labels import name_sizes, place_names
from sheetw2v.layout.page import LEFT, Page
from sheetw2v.narration import learning as say

_POINTS_SHEET = "Map points"
_CELL = np.array([5.6, 1.5])  # the least width and height, in font sizes
_DOT_RADIUS = 0.4  # in font sizes
_MARGIN = 0.04  # of the points' span
_FEW_WORDS = 20
_SMALL_CHART, _LARGE_CHART = (8, 26), (11, 36)  # columns and rows


def draw_maps(page: Page, word_map: WordMap) -> Grid:
    """Puts the charts on the page, and returns the sheet of their points."""
    columns, rows = _SMALL_CHART if len(word_map.after) <= _FEW_WORDS else _LARGE_CHART
    plot = _CELL * (columns, rows) * (PLOT.w, PLOT.h)
    scales = _scales(np.vstack((word_map.before, word_map.after)))
    marks = ("leaders", "dots", *["name"] * len(word_map.after))
    points_page = Page(_POINTS_SHEET)
    for side, (title, points) in enumerate((("Before training", word_map.before), ("After training", word_map.after))):
        with points_page.section(title):
            points_page.line(say.MAP_POINTS)
            x, y, names = _draw_points(points_page, points.index.tolist(), _point_rows(points, scales, plot))
        area = Area(page.row, LEFT + side * columns, page.row + rows - 1, LEFT + (side + 1) * columns - 1)
        page.grid.charts.append(Chart(title, *word_map.axis_titles, area, x, y, names, marks, scales))
    page.reach_past(area.right)
    page.row = area.bottom + 2
    return points_page.grid


def _scales(points: Array) -> tuple[Scale, Scale]:
    low, high = points.min(axis=0), points.max(axis=0)
    margin = _MARGIN * ((high - low).max() or 1)
    x, y = map(round_scale, (low - margin).tolist(), (high + margin).tolist())
    return x, y


def _point_rows(points: pd.DataFrame, scales: tuple[Scale, Scale], plot: Array) -> list[list[Any]]:
    """A word, an x, and then a y for each series: the leaders, the dots and each name."""
    words, dots = points.index.tolist(), points.to_numpy()
    corner, far_corner, _ = np.array(scales).T
    scale = plot / (far_corner - corner)
    placed = place_names((dots - corner) * scale, name_sizes(words, NAME_SIZE), plot[0], plot[1], _DOT_RADIUS)
    centres, ends = (placed.centres / scale + corner).tolist(), (placed.leader_ends / scale + corner).tolist()

    rows: list[list[Any]] = []
    no_names: list[Any] = [None] * len(words)
    for number, (x, y) in enumerate(dots.tolist()):
        is_far = placed.is_far[number]
        rows.append([words[number], x, y if is_far else None, y, *no_names])
        if is_far:
            rows.append([None, *ends[number], None, *no_names])
        rows.append([None, centres[number][0], None, None, *no_names])
        rows[-1][4 + number] = centres[number][1]
    return rows


def _draw_points(page: Page, words: list[str], rows: list[list[Any]]) -> tuple[Block, Block, Block]:
    grid, table = page.grid, np.array(rows, dtype=object)
    grid.put(page.row, LEFT, [[captions.TOKEN, "x"]], "caption light_band")
    names = grid.put(page.row, LEFT + 2, [["y of line", "y of dot", *words]], "word caption light_band")
    grid.put(page.row + 1, LEFT, table[:, 0], "word")
    x = grid.put(page.row + 1, LEFT + 1, table[:, 1].astype(float), "value")
    y = grid.put(page.row + 1, LEFT + 2, table[:, 2:], "value")
    page.reach_past(y.area.right)
    page.row = y.rows.stop + 1
    return x, y, names

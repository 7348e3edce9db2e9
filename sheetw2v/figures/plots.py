"""Axes, curves and maps."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.operations import SIGMOID
from sheetw2v.figures.geometry import INK, MUTED, RULE, Align, Box, Dot, Item, Lines, Plot, Point, Text, box_around
from sheetw2v.figures.lettering import WORD_EMS, Ruler
from sheetw2v.figures.phrases import Format, Number
from sheetw2v.figures.slide import Slide
from sheetw2v.layout.labels import place_names

CURVE, MARKED = "chart", "slide_target"
SIDE_PLOT = Box(604, 96, 320, 320)  # beside a list
_LINE = 20  # the height of a tick's label or an axis title
_DOT_RADIUS, _LIVE_RADIUS = 4.5, 6
_ARROW_HEAD = 11
_SIGMOID_BEND = 10  # further from 0 than this, the curve is flat


def ticks(low: float, high: float, whole: bool = False) -> list[float]:
    """Three to six round numbers in that range, where it has them."""
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= 5.001)
    step = max(step, 1) if whole else step
    return [step * times for times in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _tick_label(value: float) -> Text:
    return Text((f"{value:,.0f}" if value >= 1000 else Format(6, trimmed=True).show(value),), ink=MUTED)


def axes(
    name: str,
    box: Box,
    ruler: Ruler,
    x: tuple[str, float, float],
    y: tuple[str, float, float],
    whole_x: bool = False,
) -> tuple[Plot, list[Item]]:
    """A plot that fits in the box with its ticks. `x` and `y` are each a title and a range."""
    across = {value: _tick_label(value) for value in ticks(*x[1:], whole=whole_x)}
    up = {value: _tick_label(value) for value in ticks(*y[1:])}
    margin, widest = (max(map(ruler.room, labels.values())) * 14 for labels in (up, across))
    margin = max(margin + _LIVE_RADIUS, widest / 2)
    area = Box(box.x + margin, box.y + 1.6 * _LINE, box.width - margin - widest / 2, box.height - 4.2 * _LINE)
    plot = Plot(name, area, x[1:], y[1:])
    if len(across) * widest > area.width:
        across = dict(list(across.items())[::2])
    heights = [plot.point(x[1], value)[1] for value in up]
    items: list[Item] = [
        Lines(tuple(((area.x, height), (area.right, height)) for height in heights), RULE, 0.5),
        Lines((((area.x, area.y), (area.x, area.bottom), (area.right, area.bottom)),), MUTED),
        Text((y[0],), Box(box.x, box.y, box.width, _LINE), 15, "left", bold=True, part="caption"),
        Text((x[0],), Box(area.x, box.bottom - _LINE, area.width, _LINE), 15, bold=True, part="caption"),
    ]
    for label, height in zip(up.values(), heights, strict=True):
        items.append(label._replace(box=Box(box.x, height - 8.5, margin - _LIVE_RADIUS, 17), align="right"))
    for value, label in across.items():
        items.append(label._replace(box=box_around((plot.point(value, y[1])[0], area.bottom + 18), widest, 18)))
    return plot, items


def _live_dot(plot: Plot, x: Number, y: Number, ink: str) -> Dot:
    return Dot(plot.point(x.value, y.value), _LIVE_RADIUS, ink, plot=plot.name, values=(x, y), result=True)


def draw_sigmoid(slide: Slide, points: Sequence[tuple[Number, Number, str]]) -> None:
    """With a dot for each score, its probability and an ink."""
    reach = max(4, math.ceil(max(abs(score.value) for score, _, _ in points) + 0.5))
    plot, items = axes("sigmoid", SIDE_PLOT, slide.ruler, ("u", -reach, reach), ("y_pred", 0, 1))
    scores = np.unique([-reach, *np.linspace(-1, 1, 81) * min(reach, _SIGMOID_BEND), reach])
    line = Lines((tuple(map(plot.point, scores.tolist(), SIGMOID.value(scores).tolist())),), CURVE, 2.2)
    slide.items += [*items, line, *(_live_dot(plot, *point) for point in points)]
    slide.plots.append(plot)


def draw_surprise(slide: Slide, points: Sequence[tuple[Number, Number, str]]) -> None:
    """The curve of -ln(p), with a dot for each probability, its cost and an ink."""
    top = max(4, math.ceil(1.1 * max(cost.value for _, cost, _ in points)))
    plot, items = axes("surprise", SIDE_PLOT, slide.ruler, ("p", 0, 1), ("−ln(p)", 0, top))
    costs = (top * np.linspace(0, 1, 61) ** 2).tolist()
    line = Lines((tuple(plot.point(math.exp(-cost), cost) for cost in costs),), CURVE, 2.2)
    slide.items += [*items, line, *(_live_dot(plot, *point) for point in points)]
    slide.plots.append(plot)


def map_plot(name: str, box: Box, limits: tuple[float, float, float, float]) -> Plot:
    """With one scale for both axes, so that near on the slide means near on the map."""
    left, right, bottom, top = limits
    per_point = max((right - left) / box.width, (top - bottom) / box.height)
    x, y, across, up = (left + right) / 2, (bottom + top) / 2, per_point * box.width / 2, per_point * box.height / 2
    return Plot(name, box, (x - across, x + across), (y - up, y + up))


def word_map(
    plot: Plot,
    words: Sequence[str],
    points: Array,
    ruler: Ruler,
    marked: Collection[str] = (),
    avoid: Sequence[Point] = (),
) -> tuple[list[Item], list[str]]:
    """A dot and a name for each word. Also gives the words whose names found no free place.

    Names keep clear of the points to `avoid` as they do of dots.
    """
    box = plot.box
    dots = [
        Dot(plot.point(x, y), _DOT_RADIUS, MARKED if word in marked else CURVE, word)
        for word, (x, y) in zip(words, points.tolist(), strict=True)
    ]
    size, ems = (17, WORD_EMS) if len(words) <= 15 else (14, 7.0)
    names = [Text((ruler.word(word, ems),), size=size, bold=word in marked, word=word) for word in words]
    sizes = np.array([(ruler.room(name) * size, 1.25 * size) for name in names])
    corner = np.array([box.x, box.y])
    taken = np.array([*(dot.centre for dot in dots), *avoid]) - corner
    placed = place_names(taken, np.pad(sizes, ((0, len(avoid)), (0, 0))), box.width, box.height, _DOT_RADIUS)

    drawn: list[Text] = []
    leaders: list[tuple[Point, ...]] = []
    unnamed = []
    centres, ends = (placed.centres + corner).tolist(), (placed.leader_ends + corner).tolist()
    for slot, (dot, name) in enumerate(zip(dots, names, strict=True)):
        place = box_around(centres[slot], *sizes[slot].tolist())
        if any(map(place.overlaps, [*(dot.box for dot in dots), *(text.box for text in drawn)])):
            unnamed.append(dot.word)
            continue
        # Against its dot, since a name in another script may be much narrower than its box.
        side: Align = "left" if dot.centre[0] < place.x else "right" if dot.centre[0] > place.right else "center"
        drawn.append(name._replace(box=place, align=side))
        if placed.is_far[slot]:
            leaders.append((dot.centre, (ends[slot][0], ends[slot][1])))
    return [frame(box), Lines(tuple(leaders), RULE, 0.9, name="leaders"), *dots, *drawn], unnamed


def frame(box: Box) -> Lines:
    corners = (box.x, box.y), (box.right, box.y), (box.right, box.bottom), (box.x, box.bottom)
    return Lines(((*corners, corners[0]),), RULE)


def arrow(start: Point, end: Point) -> Lines:
    """From one dot to the edge of another."""
    length, angle = math.dist(start, end), math.atan2(end[1] - start[1], end[0] - start[0])
    if length < _ARROW_HEAD + _DOT_RADIUS:
        return Lines(((start, end),), INK, 1.6)

    def back(point: Point, distance: float, turn: float = 0) -> Point:
        return point[0] - distance * math.cos(angle + turn), point[1] - distance * math.sin(angle + turn)

    tip = back(end, _DOT_RADIUS + 2)
    return Lines(((start, tip), (back(tip, _ARROW_HEAD, 0.4), tip, back(tip, _ARROW_HEAD, -0.4))), INK, 1.6)

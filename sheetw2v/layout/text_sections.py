"""The sections that turn the text into one-hot vectors."""

import numpy as np

from sheetw2v.arrays import Array
from sheetw2v.engine.model import sides
from sheetw2v.engine.operations import ONE_HOT
from sheetw2v.grid.grid import Area, Block
from sheetw2v.layout import captions
from sheetw2v.layout.flow import LEFT, Flow, Item, listing
from sheetw2v.layout.scene import Scene, Window

_LEGEND_COLUMNS = 3


def corpus_section(flow: Flow, scene: Scene) -> None:
    with flow.section(captions.CORPUS, "heading"):
        flow.note(flow.row - 1, LEFT + 3, f"The text has {scene.text_size}. {scene.stretch}".strip())
        for sentence in scene.sentences:
            flow.line(sentence, role="paragraph")


def window_section(flow: Flow, scene: Scene, legend: dict[str, str]) -> None:
    grid, top = flow.grid, flow.row
    across = max(len(window.line) for window in scene.windows)
    with flow.section(captions.WINDOWS, "heading"):
        right = max(LEFT + across + 1, LEFT + 11)
        grid.label(top, LEFT + 3, "Each word in turn is the target X, and its neighbours are the context Y.", "note", 8)
        for window in scene.windows:
            _window_rows(flow, scene, window, right)
        flow.reach(right)
    if legend:
        column = right + 2
        grid.label(top + 1, column, captions.LEGEND, "subheading")
        for row, (role, meaning) in enumerate(legend.items(), top + 2):
            grid.label(row, column, meaning, role, span=_LEGEND_COLUMNS)
        grid.frames.append(Area(top + 1, column, top + 1 + len(legend), column + _LEGEND_COLUMNS - 1))
        flow.row = max(flow.row, top + len(legend) + 3)


def _band(scene: Scene, window: Window) -> str:
    return "current" if window.number == scene.record.window else "band" if window.number % 2 else "light_band"


def _window_rows(flow: Flow, scene: Scene, window: Window, right: int) -> None:
    start, end = 1 + window.start, 1 + window.start + len(window.ids)
    markers = [captions.marker(number) for number in range(1, len(window.ids))]
    markers.insert(window.target - window.start, captions.marker(0))
    table = np.full((2, right - LEFT + 1), None)
    table[:, [0, -1]] = f"#{window.number}"
    table[0, 1 : 1 + len(window.line)] = window.line
    table[1, start:end] = markers
    flow.grid.put(flow.row, LEFT, table, _band(scene, window)).highlights = [
        (np.s_[:, [0, -1]], "caption"),
        (np.s_[0, start:end], "context"),
        (np.s_[0, 1 + window.target], "target"),
        (np.s_[1, start:end], "caption marker"),
    ]
    flow.grid.frames.append(Area(flow.row, LEFT + start, flow.row + 1, LEFT + end - 1))
    flow.row += 2


def word_columns(scene: Scene, highlights: list[tuple[Array, str]]) -> tuple[Item, Item]:
    return (
        listing(captions.NUMBER, np.arange(len(scene.words)), role="whole"),
        listing(captions.TOKEN, scene.words, highlights),
    )


def word_highlights(scene: Scene, side: int) -> list[tuple[Array, str]]:
    """The words that go in (side 0) or are predicted (side 1), in their colour."""
    name = sides(scene.model)[side]
    return [(scene.record.values[name].sum(axis=1) > 0, name)]


def one_hot_section(flow: Flow, scene: Scene) -> None:
    with flow.section(captions.ONE_HOT, "heading"):
        flow.note(
            flow.row - 1,
            LEFT + 3,
            "x[i] = 1 if i is the word's number, else 0.  A word becomes a column of zeros with a single 1.",
        )
        for first in range(0, len(scene.windows), scene.band):
            numbers, _ = (
                flow.place(item, flow.row, np.array([LEFT + offset]))
                for offset, item in enumerate(word_columns(scene, []))
            )
            flow.grid.label(numbers.rows.stop + 1, LEFT + 1, "word #", "aside")
            column = LEFT + 2
            for window in scene.windows[first : first + scene.band]:
                _one_hots(flow, scene, window, numbers, column)
                column += len(window.ids)
            flow.reach(column)
            flow.row = numbers.rows.stop + 2


def _one_hots(flow: Flow, scene: Scene, window: Window, numbers: Block, left: int) -> None:
    grid, width, below = flow.grid, len(window.ids), numbers.rows.stop
    grid.label(flow.row, left, f"#{window.number}", f"{_band(scene, window)} caption", span=width)
    grid.frames += [Area(flow.row, left, flow.row, left + width - 1), Area(flow.row, left, below, left + width - 1)]
    for offset in range(width):
        grid.label(below, left + offset, captions.marker(offset), "caption")
    for name, column, word_ids in (("target", left, window.ids[:1]), ("context", left + 1, window.ids[1:])):
        ids = grid.put(below + 1, column, word_ids[None, :], "whole aside")
        values = np.asarray(ONE_HOT.value(numbers.values, word_ids))
        block = grid.put(numbers.top, column, values, "whole")
        block.stage, block.copy, block.highlights = name, window.number, [(values == 1, name)]
        block.operation, block.operands = ONE_HOT, (numbers, ids)
        if window.number == scene.record.window:
            flow.homes[name] = block

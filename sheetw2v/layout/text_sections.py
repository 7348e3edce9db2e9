"""The sections that turn the text into one-hot vectors."""

from dataclasses import dataclass

import numpy as np

from sheetw2v.engine.model import Axis
from sheetw2v.engine.operations import ONE_HOT
from sheetw2v.engine.text_frames import marker
from sheetw2v.grid.grid import Area, Block, Highlight
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.notes import note, notes
from sheetw2v.layout.page import LEFT
from sheetw2v.layout.scene import BAND_COLUMNS, Scene, Window

_LEGEND_COLUMNS = 3


@dataclass(frozen=True)
class OneHotBand:
    """The parts of the one-hot section that belong to the step's own window."""

    numbers: Block
    vocabulary: Block
    words: dict[str, Block]  # beneath the one-hots, for "target" and "context"


def corpus_section(flow: Flow, scene: Scene, windows_sheet: str) -> None:
    with flow.section(captions.CORPUS, "Corpus"):
        about = f"The text has {scene.text_size}."
        if len(scene.windows) < scene.window_count:
            first, last = scene.windows[0].number, scene.windows[-1].number
            drawn = f"windows #{first} to #{last}" if first < last else f"window #{first}"
            about += f" This sheet draws {drawn} of {scene.window_count:,}; training uses them all."
            if windows_sheet:
                about += f" Sheet '{windows_sheet}' has the others."
        flow.note_beside_heading(about)
        for sentence in scene.sentences:
            flow.line(sentence, role="paragraph")


def window_section(flow: Flow, scene: Scene, legend: dict[str, str]) -> Block:
    """Returns the two rows of the step's own window."""
    grid, top = flow.grid, flow.row
    right = max(LEFT + 11, LEFT + 1 + max(len(window.line) for window in scene.windows))
    with flow.section(captions.WINDOWS, "Windows"):
        grid.label(top, LEFT + 4, note(flow, "windows"), "note", span=7)
        rows = {window.number: _window_rows(flow, scene, window, right) for window in scene.windows}
        flow.reach(right)
    if legend:
        column = grid.frames[-1].right + 2
        grid.label(top + 1, column, "Colours", "subheading")
        for row, (role, meaning) in enumerate(legend.items(), top + 2):
            grid.label(row, column, meaning, role, span=_LEGEND_COLUMNS)
        grid.frames.append(Area(top + 1, column, top + 1 + len(legend), column + _LEGEND_COLUMNS - 1))
        flow.row = max(flow.row, top + len(legend) + 3)
    return rows[scene.step.window]


def _band_role(scene: Scene, window: Window) -> str:
    if window.number == scene.step.window:
        return "current"
    return "band" if window.number % 2 else "light_band"


def _window_rows(flow: Flow, scene: Scene, window: Window, right: int) -> Block:
    width = window.one_hots.shape[1]
    start, end = 1 + window.start, 1 + window.start + width
    markers = [marker(offset) for offset in range(1, width)]
    markers.insert(window.target - window.start, marker(0))
    table = np.full((2, right - LEFT + 1), None)
    table[:, [0, -1]] = f"#{window.number}"
    table[0, 1 : 1 + len(window.line)] = window.line
    table[1, start:end] = markers
    block = flow.grid.put(flow.row, LEFT, table, f"word {_band_role(scene, window)}")
    block.highlights = [
        Highlight(np.s_[:, [0, -1]], "caption"),
        Highlight(np.s_[0, start:end], "context"),
        Highlight(np.s_[0, 1 + window.target], "target"),
        Highlight(np.s_[1, start:end], "caption marker"),
    ]
    flow.grid.frames.append(Area(flow.row, LEFT + start, flow.row + 1, LEFT + end - 1))
    flow.row += 2
    return block


def one_hot_section(flow: Flow, scene: Scene) -> OneHotBand:
    with flow.section(captions.ONE_HOT, "One-hots"):
        flow.note_beside_heading(*notes(flow, "one_hot"))
        bands = [_draw_band(flow, scene, windows) for windows in _bands(scene.windows)]
    return next(band for band in bands if band.words)


def _bands(windows: list[Window]) -> list[list[Window]]:
    bands: list[list[Window]] = []
    room = 0
    for window in windows:
        width = window.one_hots.shape[1]
        if width > room:
            bands.append([])
            room = BAND_COLUMNS
        bands[-1].append(window)
        room -= width
    return bands


def _draw_band(flow: Flow, scene: Scene, windows: list[Window]) -> OneHotBand:
    grid, words = flow.grid, scene.step.axes[Axis.WORDS].tolist()
    grid.label(flow.row, LEFT, captions.NUMBER, "caption")
    grid.label(flow.row, LEFT + 1, captions.TOKEN, "caption")
    band = OneHotBand(
        numbers=grid.put(flow.row + 1, LEFT, np.arange(len(words)), "whole"),
        vocabulary=grid.put(flow.row + 1, LEFT + 1, words, "word"),
        words={},
    )
    below = band.numbers.rows.stop
    grid.label(below, LEFT + 1, f"{len(words)} x 1 each", "shape")
    grid.label(below + 1, LEFT + 1, "one_hot", "name")
    column = LEFT + 2
    for window in windows:
        _draw_one_hots(flow, scene, window, band, column)
        column += window.one_hots.shape[1]
    flow.reach_past(column - 1)
    flow.row = below + 2
    return band


def _draw_one_hots(flow: Flow, scene: Scene, window: Window, band: OneHotBand, left: int) -> None:
    grid, width, below = flow.grid, window.one_hots.shape[1], band.numbers.rows.stop
    grid.label(flow.row, left, f"#{window.number}", f"{_band_role(scene, window)} caption", span=width)
    grid.frames += [Area(flow.row, left, flow.row, left + width - 1), Area(flow.row, left, below + 1, left + width - 1)]
    for offset in range(width):
        grid.label(below, left + offset, marker(offset), "caption")
    one_hots, words = window.one_hots.to_numpy(), window.one_hots.columns.tolist()
    for side, part in (("target", slice(0, 1)), ("context", slice(1, None))):
        labels = grid.put(below + 1, left + part.start, [words[part]], f"word {side}")
        block = grid.put(band.numbers.top, left + part.start, one_hots[:, part], "whole")
        block.operation, block.operands = ONE_HOT, (band.vocabulary, labels)
        if window.number == scene.step.window:
            block.stage, flow.homes[side], band.words[side] = side, block, labels
        else:
            block.highlights = [Highlight(block.values == 1, side)]

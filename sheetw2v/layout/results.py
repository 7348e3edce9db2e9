"""The sheets on what training learns."""

import numpy as np

from sheetw2v.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.operations import COSINE, LENGTH
from sheetw2v.engine.similarity import flat_map, nearest
from sheetw2v.grid.grid import Area, Chart, Grid
from sheetw2v.layout import captions
from sheetw2v.layout.flow import LEFT, Flow, listing
from sheetw2v.layout.scene import counted

_SELECTED_WORDS = 15
_EPOCHS_A_PAGE = 50
_NEIGHBOURS = 3
_CHART_ROWS, _CHART_COLUMNS = 24, 10
_STORED = "These are stored results of the whole run: they do not follow edits to the step sheets."


def training_sheet(losses: Array, windows: int) -> Grid:
    flow = Flow("Training")
    flow.row = 2
    with flow.section("Loss by epoch", "heading"):
        flow.line(
            f"An epoch is one pass over the {counted(windows, 'window')}. Its loss is the sum of theirs, "
            "each taken before that window's update.",
            _STORED,
        )
        top = flow.row
        flow.grid.label(top, LEFT, "Epoch", "caption")
        flow.grid.label(top, LEFT + 1, "Loss", "caption")
        points = flow.grid.put(top + 1, LEFT, np.column_stack((np.arange(1, len(losses) + 1), losses)), "value")
        points.highlights = [(np.s_[:, 0], "whole")]
        area = Area(top + 1, LEFT + 3, top + _CHART_ROWS, LEFT + 2 + _CHART_COLUMNS)
        flow.grid.frames.append(points.area)
        flow.grid.page_starts += points.rows[_EPOCHS_A_PAGE::_EPOCHS_A_PAGE]
        flow.grid.charts.append(Chart("Loss by epoch", "Epoch", "Loss", area, points))
        flow.reach(area.right + 1)
        flow.row = max(points.rows.stop, area.bottom + 1) + 1
    return flow.grid


def embeddings_sheet(corpus: Corpus, before: Array, after: Array, epochs: int) -> Grid:
    flow = Flow("Embeddings")
    grid = flow.grid
    flow.row = 2
    words = np.array(corpus.words, dtype=object)
    selected = np.sort(np.argsort(-corpus.counts, kind="stable")[:_SELECTED_WORDS])
    selection = "all words" if len(selected) == len(words) else f"the {len(selected)} most frequent words"
    names = words[selected]

    with flow.section("Map", "heading"):
        flow.line(
            f"The trained vectors of {selection}, scaled to length 1 and flattened to their first two principal "
            "components. Words that point the same way lie close together.",
            _STORED,
        )
        top = flow.row
        _, points = flow.equation(
            listing(captions.TOKEN, names), listing("x and y", flat_map(after[selected]), role="value"), left=LEFT
        )
        area = Area(top + 1, LEFT + 4, top + _CHART_ROWS, LEFT + 3 + _CHART_COLUMNS)
        grid.frames.append(points.area)
        grid.charts.append(Chart("Words after training", "Component 1", "Component 2", area, points, names.tolist()))
        flow.reach(area.right + 1)
        flow.row = area.bottom + 2

    with flow.section("Cosine similarity", "heading"):
        flow.line(
            f"cos(a, b) = np.dot(a, b) / (length of a x length of b), for {selection}.  1 is the same direction and "
            "-1 the opposite. These are live formulas on the trained vectors below."
        )
        grid.put(flow.row, LEFT + 1, names[None, :], "caption")
        grid.put(flow.row + 1, LEFT, names, "caption")
        lengths_of = LENGTH.value(after[selected])
        table = COSINE.value(after[selected], lengths_of, after[selected], lengths_of)
        cosines = grid.put(flow.row + 1, LEFT + 1, table, "value")
        grid.frames.append(cosines.area)
        grid.colour_scales.append(cosines.area)
        flow.reach(cosines.area.right + 1)
        flow.row = cosines.rows.stop + 1

    with flow.section("Nearest neighbours", "heading"):
        flow.line(
            f"Each word's nearest words by cosine, before training and after {counted(epochs, 'epoch')}.", _STORED
        )
        _, *tables = flow.equation(
            listing(captions.TOKEN, words, role="caption"),
            listing("Before training", _neighbours(before, words), role="value"),
            "",
            listing("After training", _neighbours(after, words), role="value"),
            left=LEFT,
        )
        grid.frames += [block.area for block in tables]

    with flow.section("Trained vectors", "heading"):
        flow.line(f"A word's embedding is its row of W1 after {counted(epochs, 'epoch')}.", _STORED)
        # The selected words come first, so that the live formulas read one block.
        order = np.concatenate((selected, np.setdiff1d(np.arange(len(words)), selected)))
        _, lengths, vectors = flow.equation(
            listing(captions.TOKEN, words[order], role="caption"),
            listing("Length", LENGTH.value(after[order]), role="value"),
            listing("Vector", after[order], role="value editable"),
            left=LEFT,
        )
        grid.frames.append(vectors.area)
    lengths.operation, lengths.operands = LENGTH, (vectors,)
    cosines.operation = COSINE
    cosines.operands = (vectors.head(len(selected)), lengths.head(len(selected))) * 2
    return grid


def _neighbours(vectors: Array, words: Array) -> Array:
    ids, cosines = nearest(vectors, np.arange(len(words)), _NEIGHBOURS)
    return np.stack((words[ids], cosines.astype(object)), axis=2).reshape(len(words), -1)

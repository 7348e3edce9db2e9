"""The sheets on what training learns."""

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array
from sheetw2v.base.wording import counted
from sheetw2v.engine.operations import COSINE, LENGTH
from sheetw2v.engine.similarity import flat_maps, nearest
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.grid.grid import Area, Block, Chart, Grid
from sheetw2v.layout import captions
from sheetw2v.layout.page import LEFT, Page

_SELECTED_WORDS = 15
_EPOCHS_A_PAGE = 50
_NEIGHBOURS = 3
_CHART_ROWS, _CHART_COLUMNS = 24, 10
_STORED = "These are stored results of the whole run: they do not follow edits to the step sheets."


def result_sheets(run: TrainingRun) -> list[Grid]:
    return [_training_sheet(run), _embeddings_sheet(run)]


def _training_sheet(run: TrainingRun) -> Grid:
    page = Page("Training")
    grid = page.grid
    with page.section("Loss by epoch"):
        page.line(
            f"An epoch is one pass over the {counted(len(run.corpus.windows), 'window')}. Its loss is the sum of "
            "theirs, each taken before that window's update.",
            _STORED,
        )
        top = page.row
        grid.label(top, LEFT, "Epoch", "caption")
        name = grid.put(top, LEFT + 1, ["Loss"], "caption")
        epochs = grid.put(top + 1, LEFT, run.losses.index.to_numpy(), "whole")
        losses = grid.put(top + 1, LEFT + 1, run.losses.to_numpy(), "value")
        area = Area(top + 1, LEFT + 3, top + _CHART_ROWS, LEFT + 2 + _CHART_COLUMNS)
        grid.frames.append(losses.area._replace(left=LEFT))
        grid.page_starts += losses.rows[_EPOCHS_A_PAGE::_EPOCHS_A_PAGE]
        grid.charts.append(Chart("Loss by epoch", "Epoch", "Loss", area, epochs, losses, name, joined=True))
        page.reach_past(area.right)
        page.row = max(losses.rows.stop, area.bottom + 1) + 1
    return grid


def _embeddings_sheet(run: TrainingRun) -> Grid:
    page = Page("Embeddings")
    vectors = run.vectors.rename_axis(captions.TOKEN)
    selected = np.sort(np.argsort(-run.corpus.counts, kind="stable")[:_SELECTED_WORDS])
    selection = "all words" if len(selected) == len(vectors) else f"the {len(selected)} most frequent words"
    epochs = counted(run.epochs, "epoch")

    _map(page, vectors.take(selected), selection)
    cosines = _cosines(page, vectors.take(selected), selection)
    with page.section("Nearest neighbours"):
        page.line(f"Each word's nearest words by cosine, before training and after {epochs}.", _STORED)
        left = LEFT
        for title, weights in (("Before training", run.starting_weights[0]), ("After training", vectors.to_numpy())):
            page.grid.label(page.row, left, title, "subheading")
            body = page.table(_neighbours(weights, vectors.index), page.row + 1, left, "value word")
            left = body.area.right + 2
        page.row = body.rows.stop + 1

    with page.section("Trained vectors"):
        page.line(f"A word's embedding is its row of W1 after {epochs}.", _STORED)
        # The selected words come first, so that the live formulas read one block.
        order = np.concatenate((selected, np.setdiff1d(np.arange(len(vectors)), selected)))
        trained = page.table(vectors.take(order), page.row, LEFT, "value editable")
        page.grid.label(page.row, trained.area.right + 1, "Length", "caption")
        lengths = page.grid.put(trained.top, trained.area.right + 1, LENGTH.value(trained.values), "value")
        page.reach_past(lengths.area.right)
        page.row = trained.rows.stop + 1
    lengths.operation, lengths.operands = LENGTH, (trained,)
    cosines.operation = COSINE
    cosines.operands = (trained.head(len(selected)), lengths.head(len(selected))) * 2
    return page.grid


def _map(page: Page, vectors: pd.DataFrame, selection: str) -> None:
    grid, words = page.grid, vectors.index.tolist()
    with page.section("Map"):
        page.line(
            f"The trained vectors of {selection}, scaled to length 1 and flattened to their first two principal "
            "components. Words that point the same way lie close together.",
            _STORED,
        )
        area = Area(page.row, LEFT + 1, page.row + _CHART_ROWS - 1, LEFT + _CHART_COLUMNS)
        page.row = area.bottom + 2
        page.line("The chart's points: an x for each word, and its y in a column of its own.")
        x_values, y_values = flat_maps(vectors.to_numpy()[None])[0].T
        diagonal = np.full((len(words), len(words)), None)
        np.fill_diagonal(diagonal, y_values.tolist())
        grid.put(page.row, LEFT, [[captions.TOKEN, "x"]], "caption")
        names = grid.put(page.row, LEFT + 2, [words], "word caption")
        grid.put(page.row + 1, LEFT, words, "word")
        x = grid.put(page.row + 1, LEFT + 1, x_values, "value")
        y = grid.put(page.row + 1, LEFT + 2, diagonal, "value")
        grid.frames += [x.area, y.area]
        grid.charts.append(Chart("Words after training", "Component 1", "Component 2", area, x, y, names, joined=False))
        page.reach_past(max(area.right, y.area.right))
        page.row = y.rows.stop + 1


def _cosines(page: Page, vectors: pd.DataFrame, selection: str) -> Block:
    with page.section("Cosine similarity"):
        page.line(
            f"cos(a, b) = np.dot(a, b) / (length of a x length of b), for {selection}.  1 is the same direction and "
            "-1 the opposite. These are live formulas on the trained vectors below."
        )
        values = vectors.to_numpy()
        lengths = LENGTH.value(values)
        table = pd.DataFrame(COSINE.value(values, lengths, values, lengths), vectors.index, vectors.index)
        cosines = page.table(table, page.row, LEFT)
        page.grid.colour_scales.append(cosines.area)
        page.row = cosines.rows.stop + 1
    return cosines


def _neighbours(vectors: Array, words: pd.Index) -> pd.DataFrame:
    ids, cosines = nearest(vectors, _NEIGHBOURS)
    table = np.stack((words.to_numpy(object)[ids], cosines.astype(object)), axis=2).reshape(len(words), -1)
    headers = ["Nearest", "cos", "Second", "cos", "Third", "cos"]
    return pd.DataFrame(table, words, headers[: table.shape[1]], dtype=object)

"""The Embeddings sheet: the map, the analogy, the cosines, the neighbours and the trained vectors."""

from itertools import cycle, islice

import numpy as np
import pandas as pd

from sheetw2v.base.arrays import Array
from sheetw2v.engine.lookup import Analogy
from sheetw2v.engine.operations import COSINE, LENGTH
from sheetw2v.engine.similarity import cosines
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.grid.grid import Block, Grid
from sheetw2v.layout import captions
from sheetw2v.layout.analogy import LiveAnalogy
from sheetw2v.layout.maps import draw_maps
from sheetw2v.layout.page import LEFT, Page
from sheetw2v.narration import learning as say

_NEIGHBOUR_HEADERS = ["Nearest", "cos", "Second", "cos", "Third", "cos"]
_ROWS_A_PAGE = 45


def embeddings_sheets(run: TrainingRun) -> list[Grid]:
    """With the sheet of the map's points."""
    page, learnt, ids = Page("Embeddings"), run.learnt, run.lookup.ids
    trained, words = learnt.history.weights[0], np.array(run.corpus.words, dtype=object)
    analogy = run.analogy or Analogy(*islice(cycle(run.chosen_words), 3))
    # The words that live formulas read come first, so that each reads one block.
    frequent = learnt.known[np.argsort(-run.corpus.counts[learnt.known], kind="stable")]
    offered = np.array(
        list(dict.fromkeys([*(ids[word] for word in (*run.chosen_words, *analogy)), *frequent.tolist()]))
    )
    order = np.concatenate((offered, np.setdiff1d(np.arange(len(words)), offered, assume_unique=True)))
    is_known = run.corpus.counts[offered] >= learnt.least_count

    with page.section("Map"):
        page.line(say.word_map(run), *say.warnings(run), say.STORED)
        points_sheet = draw_maps(page, learnt.map)
    with page.section("Analogy"):
        page.line(say.ANALOGY)
        live = LiveAnalogy(page, analogy, trained[[ids[word] for word in analogy]], len(learnt.known) - 1)
    with page.section("Cosine similarity"):
        page.line(say.cosines(run))
        chosen = offered[: len(run.chosen_words)]
        labels = pd.Index(run.chosen_words, name=captions.TOKEN)
        table = page.table(pd.DataFrame(cosines(trained[chosen], trained[chosen]), labels, labels), page.row, LEFT)
        page.grid.colour_scales.append(table.area)
        page.row = table.rows.stop + 1
    with page.section("Nearest neighbours"):
        page.line(say.neighbours(run), say.STORED)
        _neighbours(page, run, learnt.known.searchsorted(offered[is_known]))
    with page.section("Trained vectors"):
        page.line(say.vectors(run))
        names, vectors, lengths = _vectors(page, words[order], trained[order])
        names, vectors, lengths = (block.head(len(offered)) for block in (names, vectors, lengths))
        page.reach(live.work_out(names, vectors, lengths, offered, is_known))
    table.operation, table.operands = COSINE, (vectors.head(len(chosen)), lengths.head(len(chosen))) * 2
    return [page.grid, points_sheet]


def _neighbours(page: Page, run: TrainingRun, rows: Array) -> None:
    left = LEFT
    for title, trained in (("Before training", False), ("After training", True)):
        names, nearness = run.learnt.neighbours(len(_NEIGHBOUR_HEADERS) // 2, trained)
        values = np.stack((names.to_numpy(), nearness.to_numpy(object)), axis=2).reshape(len(names), -1)[rows]
        words = names.index.take(rows).rename(captions.TOKEN)
        page.grid.label(page.row, left, title, "subheading")
        frame = pd.DataFrame(values, words, _NEIGHBOUR_HEADERS[: values.shape[1]], dtype=object)
        body = page.table(frame, page.row + 1, left, "value word")
        left = body.area.right + 2
    _go_past(page, body)


def _vectors(page: Page, words: Array, values: Array) -> tuple[Block, Block, Block]:
    grid, top = page.grid, page.row + 2
    grid.put(top - 1, LEFT, [[captions.TOKEN, *range(values.shape[1]), "Length"]], "caption light_band")
    names = grid.put(top, LEFT, words, "word")
    vectors = grid.put(top, LEFT + 1, values, "value editable")
    lengths = grid.put(top, vectors.area.right + 1, LENGTH.value(values), "value")
    lengths.operation, lengths.operands = LENGTH, (vectors,)
    grid.frames.append(vectors.area)
    _go_past(page, vectors)
    return names, vectors, lengths


def _go_past(page: Page, table: Block) -> None:
    page.grid.page_starts += table.rows[_ROWS_A_PAGE::_ROWS_A_PAGE]
    page.row = table.rows.stop + 1

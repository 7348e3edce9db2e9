"""The live analogy: three drop-downs, the vector a - b + c, and the nearest other words."""

from typing import Any

import numpy as np

from sheetw2v.base.addresses import fill
from sheetw2v.base.arrays import Array
from sheetw2v.engine.lookup import Analogy
from sheetw2v.engine.operations import COSINE, LENGTH, ONE_HOT
from sheetw2v.engine.similarity import cosines, directions
from sheetw2v.grid.grid import Block, DropDown, Grid, Highlight
from sheetw2v.layout.page import LEFT, Page

_ANSWERS = 3
_NO_ANSWER = "(no other word)"
_RULED_OUT = -2  # below any cosine
_TIE_BREAK = 1e-12  # times a word's number, so that of equal cosines the earlier word comes first
_HEADER = "caption light_band"


class LiveAnalogy:
    """Drawn in two parts: the question and its answers, and further down a row of working for each word."""

    def __init__(self, page: Page, analogy: Analogy, vectors: Array, other_words: int) -> None:
        """`vectors` are those of a, b and c. `other_words` is how many could be an answer."""
        grid, top = page.grid, page.row
        self._grid = grid
        grid.put(top, LEFT + 1, [["Word", "Length", *range(vectors.shape[1])]], _HEADER)
        grid.put(top + 1, LEFT, ["a", "b", "c", "a - b + c"], "caption")
        self._words = grid.put(top + 1, LEFT + 1, list(analogy), "word choice")
        self._lengths = grid.put(top + 1, LEFT + 2, LENGTH.value(vectors), "value")
        self._directions = grid.put(top + 1, LEFT + 3, directions(vectors), "value")
        a, b, c = self._directions.values
        self._sum = grid.put(top + 4, LEFT + 3, (a - b + c)[None], "value current")
        self._sum.written_formulas = fill("{}-{}+{}", *self._directions.place.each)[None]
        self._sum_length = grid.put(top + 4, LEFT + 2, LENGTH.value(self._sum.values), "value")
        self._sum_length.operation, self._sum_length.operands = LENGTH, (self._sum,)
        grid.frames += [self._directions.area, self._sum.area]
        page.reach_past(self._sum.area.right)

        self._answers_top, self._count = top + 7, max(1, min(_ANSWERS, other_words))
        grid.put(top + 6, LEFT, [["Nearest", "Word", "cos"]], _HEADER)
        page.row = self._answers_top + self._count + 1

    def work_out(self, words: Block, vectors: Block, lengths: Block, ids: Array, can_answer: Array) -> int:
        """Add the working beside the words that can be picked, and return its last column."""
        grid, top, left = self._grid, words.top, lengths.area.right + 2
        grid.drop_downs.append(DropDown([self._words.area], words.place.whole, "Pick a word from the list."))
        grid.label(top - 2, left, "Working for the analogy", "subheading")
        asked = grid.put(top - 1, left, self._words.values.T, "word " + _HEADER)
        asked.written_formulas = self._words.place.each.T
        grid.put(top - 1, left + 3, [["cos", "#", "Score"]], _HEADER)
        one_hots = grid.put(top, left, ONE_HOT.value(words.values[:, 0], asked.values[0]), "whole")
        one_hots.operation, one_hots.operands = ONE_HOT, (words, asked)
        picked = one_hots.place.each_column
        self._lengths.written_formulas = fill("SUMPRODUCT({},{})", picked, lengths.place.whole)
        self._directions.written_formulas = fill(
            "IFERROR(SUMPRODUCT({},{})/{},0)", picked, vectors.place.each_column.T, self._lengths.place.down
        )

        nearness = grid.put(top, left + 3, cosines(vectors.values, self._sum.values), "value")
        nearness.operation, nearness.operands = COSINE, (vectors, lengths, self._sum, self._sum_length)
        numbers = grid.put(top, left + 4, ids, "whole")
        is_out = one_hots.values.any(axis=1) | ~can_answer
        values = np.where(is_out, float(_RULED_OUT), nearness.values[:, 0] - ids * _TIE_BREAK)
        scores = grid.put(top, left + 5, values, "value")
        score = f"IF(SUM({{}})>0,{_RULED_OUT},{{}}-{{}}*{_TIE_BREAK:.12f})"
        formulas = fill(score, one_hots.place.each_row, nearness.place.each, numbers.place.each)
        scores.written_formulas = np.where(can_answer[:, None], formulas, "")
        grid.frames.append(scores.area._replace(left=left))
        _draw_answers(grid, self._answers_top, self._count, words, nearness, scores)
        return scores.area.right


def _draw_answers(grid: Grid, top: int, count: int, words: Block, nearness: Block, scores: Block) -> None:
    ranks = grid.put(top, LEFT, np.arange(1, count + 1), "whole")
    best = np.argsort(-scores.values[:, 0], kind="stable")[:count]
    is_answer = scores.values[best] > _RULED_OUT
    score = fill("LARGE({},{})", scores.place.whole, ranks.place.each)
    row = fill("MATCH({},{},0)", score, scores.place.whole)
    columns: tuple[tuple[Block, str, Any], ...] = ((words, "word caption", _NO_ANSWER), (nearness, "value", ""))
    for column, (source, role, otherwise) in enumerate(columns, LEFT + 1):
        block = grid.put(top, column, np.where(is_answer, source.values[best].astype(object), otherwise), role)
        found = f'IF({{}}>{_RULED_OUT},INDEX({{}},{{}},1),"{otherwise}")'
        block.written_formulas = fill(found, score, source.place.whole, row)
        block.highlights = [Highlight(0, "current")]
    grid.frames.append(block.area._replace(left=LEFT))

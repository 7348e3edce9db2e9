"""A product drawn so that each vector lines up with the rows or columns that it belongs to."""

from collections.abc import Callable

from sheetw2v.engine.model import Axis
from sheetw2v.figures.arrange import Arrangement, draw, widest_fit
from sheetw2v.figures.blocks import Focus, Piece, Sign, stage_block
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import Slide
from sheetw2v.figures.step_view import StepView


def draw_product(slide: Slide, view: StepView, result: str, vector: str, matrix: str, focus: int) -> None:
    """`focus` is the place in the result that the worked line is about."""
    stages = view.step.stages
    (summed,) = stages[vector].axes
    in_matrix: Focus = (None, focus) if stages[matrix].axes[0] is summed else (focus, None)

    def pieces(rows: Shown, columns: Shown) -> list[Piece]:
        if rows.axis is summed:
            weights = stage_block(view, matrix, rows, columns, focus=in_matrix)
            weights.below = stage_block(view, result, None, columns, focus=(focus, 0), result=True)
            weights.below.caption += " ="
            return [stage_block(view, vector, rows, named_rows=True), Sign(("·",)), weights]
        weights = stage_block(view, matrix, rows, columns, focus=in_matrix, named_rows=True)
        weights.above = stage_block(view, vector, None, columns)
        return [weights, Sign(("=",)), stage_block(view, result, rows, focus=(focus, 0), result=True)]

    draw(slide, _best_way_round(view, matrix, pieces))


def draw_outer_product(slide: Slide, view: StepView, result: str, row: int, column: int) -> None:
    """As a multiplication table."""
    stage = view.step.stages[result]
    factors = dict(zip(stage.axes, zip(stage.operands, (row, column), strict=True), strict=True))

    def pieces(rows: Shown, columns: Shown) -> list[Piece]:
        (beside, down), (above, across) = factors[rows.axis], factors[columns.axis]
        table = stage_block(view, result, rows, columns, focus=(row, column), result=True)
        table.above = stage_block(view, above, None, columns, focus=(across, 0))
        return [stage_block(view, beside, rows, focus=(down, 0), named_rows=True), table]

    draw(slide, _best_way_round(view, result, pieces))


def _best_way_round(view: StepView, matrix: str, pieces: Callable[[Shown, Shown], list[Piece]]) -> Arrangement:
    """Upright, unless words that should stay would then be left out: a slide holds more words down than across."""
    down, across = view.step.stages[matrix].axes
    rows = view.shown(down, going_in=down is Axis.WORDS)
    upright, columns = widest_fit(view, across, lambda columns: pieces(rows, columns))
    if across is Axis.DIMENSIONS or set(view.wanted(across)) <= set(columns.places):
        return upright
    words = view.shown(across)
    return widest_fit(view, down, lambda columns: pieces(words, columns))[0]

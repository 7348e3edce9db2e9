"""From the error to the gradients and the two updates."""

from sheetw2v.base.wording import counted
from sheetw2v.engine.model import Axis
from sheetw2v.figures.arrange import draw, widest_fit
from sheetw2v.figures.blocks import Piece, Sign, stage_block
from sheetw2v.figures.forward import ZERO
from sheetw2v.figures.geometry import Figure
from sheetw2v.figures.phrases import Claim
from sheetw2v.figures.products import draw_outer_product, draw_product
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import FOCUS, Slide
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import worked_out


def _first_column(view: StepView) -> int:
    """The column of W2 that worked lines follow."""
    return view.wanted(view.variant.outputs)[0]


def _idle_columns(view: StepView) -> int:
    return 0 if view.is_softmax else view.length(view.variant.outputs) - len(set(view.picks))


def _the_other(count: int, noun: str) -> str:
    return f"the other {noun}" if count == 1 else f"the other {counted(count, noun)}"


def output_gradient_figure(view: StepView) -> Figure:
    slide, column = view.slide("dW2"), _first_column(view)
    draw_outer_product(slide, view, "dW2", 0, column)
    slide.worked(*worked_out(view, "dW2", 0, column))
    owner = "node" if view.variant.outputs is Axis.NODES else "word"
    slide.finding((f"Each {owner}'s gradient is a copy of h, scaled by that {owner}'s error.",), result=False)
    return slide.finish()


def hidden_error_figure(view: StepView) -> Figure:
    slide = view.slide("EH")
    draw_product(slide, view, "EH", "EI", "W2", focus=0)
    slide.worked(*worked_out(view, "EH"))
    error = view.number("EH")
    verdict = Claim(
        error,
        ZERO,
        ("is negative, so a slightly larger h[0] would lower the loss.",),
        (Claim(ZERO, error, ("is positive, so a slightly smaller h[0] would lower the loss.",), ("is exactly 0.",)),),
    )
    slide.finding(("EH[0] ", verdict))
    return slide.finish()


def input_gradient_figure(view: StepView) -> Figure:
    slide, word = view.slide("dW1"), view.inputs[0]
    draw_outer_product(slide, view, "dW1", word, 0)
    slide.worked(*worked_out(view, "dW1", word))
    slide.finding(("Wherever w_t is 0, the whole row is 0.",))
    return slide.finish()


def _draw_update(slide: Slide, view: StepView, matrix: str, rows: Shown, cell: tuple[int, int]) -> None:
    """Words run downwards, so W2 lies on its side. The worked line is about that cell."""
    gradient, new = f"d{matrix}", f"{matrix}_new"
    written, slopes, rate = view.update_format(new), view.slope_format(new), view.number("learning_rate")
    focus = (cell[0], None) if matrix == "W1" else (None, cell[1])
    active = set(view.inputs if matrix == "W1" else view.picks or rows.drawn)

    def pieces(columns: Shown) -> list[Piece]:
        old = stage_block(view, matrix, rows, columns, focus=focus, named_rows=True, written=written)
        slope = stage_block(view, gradient, rows, columns, written=slopes)
        updated = stage_block(view, new, rows, columns, focus=focus, result=True, written=written)
        for place, row in zip(rows.places, updated.cells, strict=True):
            if place in active:
                row[:] = [text._replace(fill=text.fill or FOCUS) if text.result else text for text in row]
        for block, stage in ((slope, gradient), (updated, new)):
            block.caption = f"{stage} ({view.shape(stage)})" if matrix == "W1" else stage
        return [old, Sign(("− ", rate, " ×")), slope, Sign(("=",)), updated]

    draw(slide, widest_fit(view, Axis.DIMENSIONS, pieces)[0])
    slide.equation((f"{new} = {matrix} − ", rate, f" × {gradient}"))
    slide.worked(*worked_out(view, new, *cell))


def input_update_figure(view: StepView) -> Figure:
    slide, word, moving = view.slide("W1_new"), view.inputs[0], len(set(view.inputs))
    _draw_update(slide, view, "W1", view.shown(Axis.WORDS, going_in=True), (word, 0))
    still = view.length(Axis.WORDS) - moving
    if moving == 1:
        slide.title((f"Only the row of {view.quoted(Axis.WORDS, word)} can move",))
    elif still:
        slide.title((f"Only the {moving} rows of the context can move",))
    if still:
        slide.finding(
            (f"{_the_other(still, 'row').capitalize()} of W1 took no part in this step, and had no gradient.",)
        )
    return slide.finish("learning_rate")


def output_update_figure(view: StepView) -> Figure:
    slide, outputs = view.slide("W2_new"), view.variant.outputs
    _draw_update(slide, view, "W2", view.shown(outputs), (0, _first_column(view)))
    columns, idle = view.length(outputs), _idle_columns(view)
    if idle:
        slide.title((f"Only {columns - idle:,} of the {columns:,} columns of W2 can move",))
        slide.finding((f"No question was put to {_the_other(idle, 'column')}, so there is no gradient to apply.",))
    elif view.is_softmax:
        slide.finding((f"Softmax scored all {columns:,} words, so every one of their columns can move.",))
    return slide.finish()

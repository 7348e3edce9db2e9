"""What a step changed: the vectors that went in, and how the same window fares now."""

from sheetw2v.engine.model import AFTER, Axis
from sheetw2v.figures.arrange import Arrangement, draw, draw_list, widest_fit
from sheetw2v.figures.blocks import Piece, Sign, bars, number_column, stage_block, total
from sheetw2v.figures.forward import ZERO
from sheetw2v.figures.geometry import Figure
from sheetw2v.figures.phrases import Claim, Number, constant
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.softmax import ARROW
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import cell_name

_CAPTIONS = {"vectors_after": "after", "vectors": "before", "moved": "moved"}


def moved_figure(view: StepView) -> Figure:
    slide, words, written = view.slide("moved"), view.shown(view.input_axis), view.format_for_change("vectors")

    def pieces(rows: Shown, columns: Shown) -> list[Piece]:
        after, before, moved = (
            stage_block(
                view,
                stage,
                rows,
                columns,
                focus=(0, 0),
                result=stage == "moved",
                named_rows=stage == "vectors_after",
                caption=caption,
                written=written,
            )
            for stage, caption in _CAPTIONS.items()
        )
        beside = [bars(view, moved, rows, signed=True)] if len(columns.places) == 1 else []
        return [after, Sign(("−",)), before, Sign(("=",)), moved, *beside]

    if len(view.inputs) == 1:
        draw(slide, Arrangement(pieces(view.shown(Axis.DIMENSIONS), words), view.ruler))
        slide.title((f"The vector of {view.quoted(view.input_axis, 0)}, before and after the step",))
    else:
        draw(slide, widest_fit(view, Axis.DIMENSIONS, lambda columns: pieces(words, columns))[0])
    after, before, moved = (view.number(stage, written=written) for stage in _CAPTIONS)
    slide.worked((f"{cell_name(view, 'moved', 0, 0)} = ", after, " − ", before.bracketed, " = ", moved))
    slide.finding(("Many such steps, one for each window, make the embeddings.",), result=False)
    return slide.finish("vectors", "vectors_after")


def retry_figure(view: StepView) -> Figure:
    """A node's probability means little alone, so with the tree it shows the true words' probabilities."""
    slide, stage = view.slide("loss_after"), "p_true" if view.variant.objective == "hierarchical" else "y_pred"
    (axis,), focus = view.step.stages[stage].axes, view.predicted[0] if view.is_softmax else 0
    chances, losses = view.format_for_change(stage), view.format_for_change("loss")
    old_loss, new_loss = view.number("loss", written=losses), view.number("loss_after", written=losses)

    def gain(place: int) -> Number:
        return view.derived("difference", (view.cell(stage + AFTER, place), view.cell(stage, place)), chances)

    def pieces(rows: Shown, all_rows: Shown) -> list[Piece]:
        before = stage_block(view, stage, rows, focus=(focus, 0), named_rows=True, caption="before", written=chances)
        after = stage_block(view, stage + AFTER, rows, focus=(focus, 0), result=True, caption="after", written=chances)
        if rows.places[-1] == all_rows.places[-1]:
            before.total, after.total = total("loss ", old_loss, result=False), total("loss ", new_loss)
        gains = number_column("change", rows, gain, focus, result=True)
        full = view.derived("largest", [gain(place).source for place in all_rows.drawn], chances)
        if rows.places != all_rows.places:
            return [before, after, bars(view, gains, rows, full, signed=True)]
        return [before, ARROW, after, gains, bars(view, gains, rows, full, signed=True)]

    draw_list(slide, view, axis, pieces)
    slide.equation((f"{'y_pred' if stage == 'y_pred' else 'path'}, from the old weights and from the new",))
    change = view.derived("difference", (new_loss.source, old_loss.source), losses)
    slide.worked(("loss after − loss before = ", new_loss, " − ", old_loss, " = ", change))
    fell = ("The loss fell from ", old_loss, " to ", new_loss, ": the model now fits this window better.")
    rose = ("The loss rose from ", old_loss, " to ", new_loss, ": the step overshot, so try a lower learning rate.")
    # Less than a unit of the last decimal may leave the two losses reading the same.
    size, unit = view.derived("largest", [change.source], losses), constant(10.0**-losses.decimals, losses)
    slight = Claim(ZERO, size, ("The loss changed by less than ", unit, "."), ("The loss did not change.",))
    slide.finding((Claim(size, unit, (slight,), (Claim(new_loss, old_loss, fell, rose),)),))
    return slide.finish("p_true", "p_true_after", "y_pred_after")

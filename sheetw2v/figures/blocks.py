"""What stands in a figure's body before it has a place: blocks of numbers, the signs between them, and bars."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from sheetw2v.figures.geometry import INK, MUTED, Text
from sheetw2v.figures.phrases import Format, Number, Phrase, plain
from sheetw2v.figures.selection import Shown
from sheetw2v.figures.slide import ANSWER, FOCUS
from sheetw2v.figures.step_view import StepView

BLANK = Text(())
_OWN_FILLS = {"h": "slide_hidden", "diffs": "diffs", "EI": "EI", "dW2": "dW2", "EH": "EH", "dW1": "dW1"}
_WEIGHTS = ("W1", "W2", "W2_picked")
_SIGN_SCALES = {"·": 2.2, "→": 1.5, "=": 1.3, "−": 1.3}
_STRONG = {"target": "slide_target", "context": "slide_context", "negative": "slide_negative"}


@dataclass
class Block:
    caption: str
    cells: list[list[Text]]
    row_headings: list[Text] = field(default_factory=list)
    column_headings: list[Text] = field(default_factory=list)
    above: "Block | None" = None  # one row that lines up with the columns
    below: "Block | None" = None
    total: Text | None = None  # a line beneath


@dataclass
class Sign:
    phrase: Phrase

    @property
    def scale(self) -> float:
        """A lone symbol is drawn larger than the numbers, or the back row would miss it."""
        return _SIGN_SCALES.get(plain(self.phrase), 1)


@dataclass
class Bars:
    """A bar for each row. The longest fills its track, unless `full` says what does."""

    numbers: list[Number | None]
    fills: list[str]
    full: Number
    signed: bool = False
    result: bool = True


Piece = Block | Sign | Bars
Focus = tuple[int | None, int | None]  # a row and a column of a stage; None is all of them


def left_out(shown: Shown) -> Text:
    return Text((f"{shown.left_out:,} more",), ink=MUTED)


def headings(view: StepView, shown: Shown) -> list[Text]:
    axis, going_in = shown.axis, shown.going_in
    return [left_out(shown) if place is None else view.heading(axis, place, going_in) for place in shown.places]


def dots(downwards: bool) -> Text:
    return Text(("⋮" if downwards else "…",), ink=MUTED)


def stage_block(
    view: StepView,
    stage: str,
    rows: Shown | None,
    columns: Shown | None = None,
    *,
    focus: Focus | None = None,
    result: bool = False,
    named_rows: bool = False,
    named_columns: bool = True,
    caption: str = "",
    written: Format | None = None,
) -> Block:
    """A stage's numbers. A vector has only `rows` or only `columns`, and a matrix may lie on its side."""
    axes = view.step.stages[stage].axes
    is_turned = rows is None or rows.axis is not axes[0]
    written = written or view.format(stage)
    ink, own_fill = "slide_weight" if stage in _WEIGHTS else INK, _OWN_FILLS.get(stage, "")

    def cell(down: int | None, across: int | None) -> Text:
        if down is None or across is None:
            return dots(downwards=down is None) if down != across else BLANK
        row, column = (across, down) if is_turned else (down, across)
        number = view.number(stage, row, column, written)
        fill = "" if number.value == 0 and written.bare_zero else own_fill
        if stage == "w_t" and number.value:
            fill = view.variant.inputs
        if stage == "W1" and row in view.inputs:
            fill = "slide_hidden"  # the rows that h is made of
        if focus and focus[0] in (None, row) and focus[1] in (None, column):
            fill = ANSWER if result else FOCUS
        return Text((number,), align="right", ink=ink, fill=fill, result=result)

    if not caption:
        caption = f"{stage} ({view.shape(stage)})"
    return Block(
        f"{caption}, on its side" if is_turned and len(axes) == 2 and caption.endswith(")") else caption,
        [[cell(down, across) for across in _places(columns)] for down in _places(rows)],
        headings(view, rows) if rows and named_rows else [],
        headings(view, columns) if columns and named_columns else [],
    )


def _places(shown: Shown | None) -> Sequence[int | None]:
    return shown.places if shown else (0,)


def number_column(caption: str, rows: Shown, number_at: Callable[[int], Number], focus: int, result: bool) -> Block:
    """A column of numbers that are no stage of their own."""
    cells = [
        dots(downwards=True) if row is None else Text((number_at(row),), align="right", result=result)
        for row in rows.places
    ]
    if focus in rows.places:
        slot = rows.places.index(focus)
        cells[slot] = cells[slot]._replace(fill=ANSWER if result else FOCUS)
    return Block(caption, [[cell] for cell in cells])


def bars(view: StepView, block: Block, rows: Shown, full: Number | None = None, signed: bool = False) -> Bars:
    """For the numbers of a block's one column."""
    numbers = [part if isinstance(part := row[0].phrase[0], Number) else None for row in block.cells]
    fills = ["" if place is None else strong(view.role(rows.axis, place)) for place in rows.places]
    full = full or view.derived("largest", [number.source for number in numbers if number], Format(3))
    return Bars(numbers, fills, full, signed)


def strong(role: str) -> str:
    """The role that has the colour of a word's bars, lines and dots, as a fill and as an ink."""
    return _STRONG.get(role, "slide_bar")


def largest(view: StepView, stage: str, rows: Shown) -> Number:
    return view.derived("largest", [view.cell(stage, row) for row in rows.drawn], Format(3))


def total(*phrase: str | Number, result: bool = True) -> Text:
    return Text(phrase, align="right", result=result)

"""A recorded step as figures see it: its numbers with their formats, and its words with their parts."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
import regex

from sheetw2v.engine.frames import RecordedStep
from sheetw2v.engine.model import AFTER, WINDOW_AXES, Axis, Kind
from sheetw2v.figures.geometry import MUTED, Text
from sheetw2v.figures.lettering import Ruler
from sheetw2v.figures.phrases import Cell, Derived, Format, Number, Source, decimals_to_show, evaluate
from sheetw2v.figures.selection import Shown, select
from sheetw2v.figures.slide import Slide
from sheetw2v.grid.theme import Theme
from sheetw2v.narration.stages import narrations

MOST_ROWS = 13  # what a slide holds at the smallest size
_USUAL_ROWS = 10  # of a longer list
_MOST_DECIMALS = 7
_MOSTLY_ZERO = ("dW1", "dW2", "EI")


def theme_decimals(theme: Theme, role: str) -> int:
    """Of the role's number format, a figure takes only the decimals."""
    style = theme.style(role)
    decimals = regex.search(r"\.(\d+)", style.show(1 / 3))
    return min(_MOST_DECIMALS, (len(decimals[1]) if decimals else 0) + 2 * ("%" in style.format))


class StepView:
    most_terms = 10  # of a sum that is written out

    def __init__(self, step: RecordedStep, theme: Theme, has_dropped_words: bool = False) -> None:
        self.step, self.variant, self.has_dropped_words = step, step.variant, has_dropped_words
        self.ruler = Ruler(theme.style("").font)
        self.values = {name: frame.to_numpy() for name, frame in step.frames.items()}
        self.input_axis, self.predicted_axis = WINDOW_AXES[self.variant.inputs], WINDOW_AXES[self.variant.predicted]
        self.ids: dict[str, list[int]] = {side: self.values[side].argmax(axis=0).tolist() for side in WINDOW_AXES}
        self.inputs, self.predicted = self.ids[self.variant.inputs], self.ids[self.variant.predicted]
        self.is_softmax = self.variant.objective == "softmax"
        self.picks, self.labels, self.owners = (self._whole(stage) for stage in ("picks", "labels", "owners"))
        self._decimals, self._update_decimals = theme_decimals(theme, "value"), theme_decimals(theme, "worked")
        self._formats: dict[str, Format] = {}
        self._headings: dict[tuple[Axis, int, bool], Text] = {}

    def slide(self, name: str) -> Slide:
        where = f"Step {self.step.number:,}"
        footers = [f"{where} · {task}" for task in self.tasks]
        slide = Slide(name, narrations(self.variant)[name], self.ruler, self.step.number, [*footers, where])
        for word in dict.fromkeys((*self.inputs, *self.predicted)):
            short, whole = self.name(Axis.WORDS, word), self.ruler.word(self.step.axes[Axis.WORDS][word], math.inf)
            if short != whole:
                slide.remarks.append(f"“{short}” is short for “{whole}”.")
        return slide

    @cached_property
    def tasks(self) -> list[str]:
        """What goes in and what should come out, at length and in brief."""
        sides = [[self.name(Axis.WORDS, word) for word in side] for side in (self.inputs, self.predicted)]
        brief = [side if len(side) < 3 else [side[0], "…", side[-1]] for side in sides]
        return [" → ".join(", ".join(side) for side in wording) for wording in (sides, brief)]

    def _whole(self, stage: str) -> list[int]:
        return [int(value) for value in self.values[stage][:, 0]] if stage in self.values else []

    def questions_of(self, place: int) -> list[int]:
        """Those about the predicted word at that place in the window."""
        return [question for question, owner in enumerate(self.owners) if owner == place + 1]

    # Numbers

    def cell(self, stage: str, row: int = 0, column: int = 0) -> Cell:
        return Cell(self.step.number, stage, row, column)

    def number(self, stage: str, row: int = 0, column: int = 0, written: Format | None = None) -> Number:
        value = float(self.values[stage][row, column])
        return Number(value, self.cell(stage, row, column), written or self.format(stage))

    def term(self, stage: str, row: int, total: str, column: int = 0) -> Number:
        """A number in a sum, with no fewer decimals than the stage that it adds up to."""
        own = self.format(stage)
        return self.number(stage, row, column, own._replace(decimals=max(own.decimals, self.format(total).decimals)))

    def factors(self, one: Number, other: Number, product: Format) -> tuple[Number, Number]:
        """Each with enough decimals for the product's to follow from them, and neither rounded to nothing."""

        def finer(number: Number, times: float) -> Number:
            needed = product.decimals + round(math.log10(abs(times))) if times and number.value else 0
            decimals = max(number.format.decimals, min(needed, 2 * _MOST_DECIMALS))
            return number._replace(format=number.format._replace(decimals=decimals, never_zero=True))

        return finer(one, other.value), finer(other, one.value)

    def derived(self, how: str, operands: Iterable[Source], written: Format) -> Number:
        source = Derived(how, tuple(operands))
        return Number(evaluate(source, lambda cell: float(self.values[cell.stage][cell[2:]])), source, written)

    def format(self, stage: str) -> Format:
        """The theme's decimals, and more where those would show little but zeros."""
        if stage not in self._formats:
            self._formats[stage] = self._choose_format(stage)
        return self._formats[stage]

    def _choose_format(self, stage: str) -> Format:
        values = self.values[stage]
        if self.step.stages[stage].kind is Kind.ID:
            return Format(0)
        if stage == "w_t":
            return Format(3, trimmed=True)
        if stage == "learning_rate":
            return Format(decimals_to_show(values[0, 0], 0, 12) + 4, trimmed=True)
        most, digits = max(5, self._decimals), 2 if self._decimals > 2 else 1  # a theme with few wants it short
        if stage in ("diffs", "EI") and self.is_softmax:
            return Format(decimals_to_show(np.abs(values).max(), self.format("y_pred").decimals, most, digits))
        if stage in ("path", "branch") or (stage == "p_true" and "path" in self.values):
            telling = values.min()
        elif stage == "noise" or (self.is_softmax and stage in ("y_pred", "exp")):
            telling = values[self.predicted[0], 0]
        else:
            decimals = decimals_to_show(np.abs(values).max(), self._decimals, most, digits)
            if stage == "dW2":  # or the many words with a small error would seem to have no gradient
                decimals = max(decimals, self.format("EI").decimals)
            return Format(decimals, bare_zero=stage in _MOSTLY_ZERO)
        if telling < 10**-most:
            return Format(max(1, self._decimals), never_zero=True)
        return Format(decimals_to_show(telling, self._decimals, most, digits))

    def format_for_change(self, before: str, after: str = "") -> Format:
        """With enough decimals to show how a stage differs from its later self."""
        after = after or before + AFTER
        if f"{before} to {after}" not in self._formats:
            change = np.abs(self.values[after] - self.values[before]).max()
            decimals = decimals_to_show(change, self._update_decimals)
            self._formats[f"{before} to {after}"] = Format(decimals, never_zero=self.format(before).never_zero)
        return self._formats[f"{before} to {after}"]

    def update_format(self, new: str) -> Format:
        """Of a matrix, before and after its update."""
        return self.format_for_change(new.removesuffix("_new"), new)

    def slope_format(self, new: str) -> Format:
        """Of the gradient in an update: with enough digits for the new weight's last one to follow from them."""
        usual, weights = self.format(self.step.stages[new].operands[-1]), self.update_format(new).decimals
        needed = weights + math.ceil(math.log10(self.values["learning_rate"][0, 0]))
        return usual._replace(decimals=max(usual.decimals, min(needed, weights)))

    # Axes

    def length(self, axis: Axis) -> int:
        return len(self.step.axes[axis])

    def shape(self, stage: str) -> str:
        lengths = [f"{self.length(axis):,}" for axis in self.step.stages[stage].axes]
        return " × ".join(lengths)

    def name(self, axis: Axis, place: int) -> str:
        """A word, a node or a dimension, as it is drawn."""
        return self.heading(axis, place).text

    def quoted(self, axis: Axis, place: int) -> str:
        name = self.name(axis, place)
        is_node = axis is Axis.NODES or (axis is Axis.QUESTIONS and self.variant.outputs is Axis.NODES)
        return name if is_node else f"“{name}”"

    def heading(self, axis: Axis, place: int, going_in: bool = False) -> Text:
        if (axis, place, going_in) not in self._headings:
            name, fill = self.ruler.word(str(self.step.axes[axis][place])), self.role(axis, place, going_in)
            heading = Text((name,), fill=fill, radius=4, bold=fill in WINDOW_AXES)
            self._headings[axis, place, going_in] = heading._replace(ink=MUTED) if axis is Axis.DIMENSIONS else heading
        return self._headings[axis, place, going_in]

    def role(self, axis: Axis, place: int, going_in: bool = False) -> str:
        """The theme role that says what part a word or a node has in this step, if any."""
        if axis is Axis.QUESTIONS and self.variant.objective == "negative":
            return self.variant.predicted if self.labels[place] else "negative"
        if axis is Axis.NODES:
            return "on_path" if place in self.picks else ""
        if axis is Axis.WORDS and going_in:
            return self.variant.inputs if place in self.inputs else ""
        if axis is Axis.WORDS:
            if place in self.predicted:
                return self.variant.predicted
            return "negative" if self.variant.objective == "negative" and place in self.picks else ""
        return {Axis.TARGET: "target", Axis.CONTEXT: "context"}.get(axis, "")

    def wanted(self, axis: Axis, going_in: bool = False) -> list[int]:
        """The places that should stay on a slide, the most wanted first.

        Words are `going_in` where they stand for rows of W1, and not for what may come out.
        """
        if axis is Axis.WORDS and going_in:
            places = [*self.inputs, *self.predicted]
        elif axis is Axis.WORDS and self.is_softmax:
            places = [*self.predicted, *self.inputs, self._likeliest[0]]
        elif axis is Axis.WORDS:
            places = [*self.predicted, *self.picks, *self.inputs]
        elif axis is Axis.NODES:
            places = self.picks
        elif axis is Axis.DIMENSIONS:
            places = [0]
        elif axis is Axis.QUESTIONS and self.variant.objective == "negative":
            positives = [place for place, label in enumerate(self.labels) if label]
            first_times = [self.picks.index(word) for word in dict.fromkeys(self.picks)]
            places = [0, 1, *positives, *first_times, *range(len(self.picks))]
        else:
            places = list(range(self.length(axis)))
        return list(dict.fromkeys(places))

    @cached_property
    def _likeliest(self) -> list[int]:
        return [int(word) for word in np.argsort(-self.values["y_pred"][:, 0], kind="stable")[:3]]

    def shown(self, axis: Axis, room: int | None = None, going_in: bool = False) -> Shown:
        """As many places as there is room for. By default, as many as suit the rows of a slide."""
        total, wanted = self.length(axis), self.wanted(axis, going_in)
        if axis is Axis.WORDS and self.is_softmax and not going_in:
            wanted = list(dict.fromkeys([*wanted, *self._likeliest]))
        if room is None:
            room = MOST_ROWS if total <= MOST_ROWS else min(MOST_ROWS, max(_USUAL_ROWS, len(wanted) + 1))
        if axis is Axis.DIMENSIONS and room > 5:
            wanted = [*wanted, total - 1]
        return select(axis, total, room, wanted)._replace(going_in=going_in)

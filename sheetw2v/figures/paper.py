"""An exercise as an exam paper and its key: what is given, what is asked, and the boxes to fill."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.frames import RecordedStep, active_cells
from sheetw2v.engine.model import WINDOW_AXES, Axis, Kind, stages
from sheetw2v.figures.lettering import LEFT_TO_RIGHT_MARK, runs_right_to_left
from sheetw2v.figures.phrases import Format, Number, plain
from sheetw2v.figures.step_view import StepView
from sheetw2v.figures.worked import added, worked_out
from sheetw2v.grid.theme import Theme
from sheetw2v.narration.questions import questions
from sheetw2v.narration.stages import narrations

# In points. The page is as wide as A4 and as tall as Letter, so it prints on either at its true size.
PAGE_WIDTH, PAGE_HEIGHT, MARGIN, TEXT_SIZE = 595, 792, 45, 10
_BOX_WIDTH = 54  # room for handwriting
CELL_PADDING = 4
_GIVEN_DECIMALS = 6  # so that rounding what is given hardly reaches an answer's last digit
_EQUAL_DECIMALS = 12  # numbers that agree so far are copies, and not alike by chance
_NAME_EMS = 36
_QUOTED_WORDS = 12  # on each side of the window
_NAMES = {
    "skipgram": "skip-gram",
    "cbow": "CBOW",
    "softmax": "softmax",
    "negative": "negative sampling",
    "hierarchical": "hierarchical softmax",
}
_IN_THE_SETTING = ("target", "context", "owners", "picks", "labels", "columns", "learning_rate")


@dataclass(frozen=True)
class Exam:
    """What a class's papers have in common.

    Attributes:
        corpus: The text. The paper quotes the sentence of the step's window.
        cells: For each asked stage, an array of its frame's shape that is True at the cells to fill.
        marks: For each asked stage, what it is worth in all.
        decimals: To which the answers are asked for.
    """

    corpus: Corpus
    cells: Mapping[str, Array]
    marks: Mapping[str, float]
    decimals: int = 4


class Boxes(NamedTuple):
    """A table that is no wider than the page. The first row and the first column are its headings."""

    widths: list[float]
    rows: list[list[str]]


class Section(NamedTuple):
    heading: str
    marks: str
    lines: list[str]
    equation: str
    tables: list[Boxes]
    to_fill: bool  # its boxes are tall enough to write in
    working: Sequence[str] = ()


class Paper(NamedTuple):
    title: str
    name: str  # empty where the student is to write it
    total: str
    footer: str
    sections: list[Section]


class _PaperView(StepView):
    """Every computed number has the exam's decimals, and picks are numbered, since one may come up twice."""

    most_terms = 40

    def __init__(self, step: RecordedStep, theme: Theme, decimals: int) -> None:
        super().__init__(step, theme)
        self._answers = Format(decimals)

    def _choose_format(self, stage: str) -> Format:
        if self.step.stages[stage].kind is Kind.ID or stage == "learning_rate":
            return super()._choose_format(stage)
        if stage in ("W1", "W2"):
            return self.given_format(stage)
        return self._answers._replace(trimmed=stage == "w_t", bare_zero=True)

    def given_format(self, stage: str) -> Format:
        values = self.values[stage]
        exact = (places for places in range(_GIVEN_DECIMALS) if np.abs(values.round(places) - values).max() < 1e-12)
        return Format(next(exact, _GIVEN_DECIMALS), bare_zero=True)

    def update_format(self, new: str) -> Format:
        return self._answers

    def factors(self, one: Number, other: Number, product: Format) -> tuple[Number, Number]:
        return one, other

    def name(self, axis: Axis, place: int) -> str:
        name = super().name(axis, place)
        return f"#{place + 1} {name}" if axis is Axis.QUESTIONS else name


def exam_paper(exam: Exam, step: RecordedStep, name: str, theme: Theme, key: bool = False) -> Paper:
    """The paper gives only what its questions start from, and nothing that is an answer or follows from one."""
    view = _PaperView(step, theme, exam.decimals)
    asked = [stage for stage in stages(step.variant) if stage in exam.cells]
    given, by_hand = _needed(view, exam.cells)
    sections = [_setting(view, exam, key), *(_given(view, stage) for stage in given)]
    for stage in by_hand:
        number = asked.index(stage) + 1 if stage in asked else None
        sections.append(_question(view, exam, stage, number, key))
    name = view.ruler.word(name, _NAME_EMS)
    variant = f"{_NAMES[step.variant.model]} with {_NAMES[step.variant.objective]}"
    return Paper(
        f"{'Key' if key else 'Exercise'}: one step of {variant}",
        name,
        _marks(sum(exam.marks[stage] for stage in asked)),
        " for ".join(filter(None, ("Key" if key else "", name))),
        sections,
    )


def _sources(view: StepView, name: str) -> list[str]:
    """The stages that a student works this one out from."""
    if name == "loss":
        return ["y_pred"]  # the engine starts from the scores, which is safer and no way to do it by hand
    all_stages, sources = view.step.stages, []
    for operand in all_stages[name].operands:
        sources += _sources(view, operand) if all_stages[operand].kind is Kind.WORKING else [operand]
    return [source for source in sources if source not in _IN_THE_SETTING]


def _gives_away(view: StepView, stage: str, asked: Mapping[str, Array]) -> bool:
    """Whether it holds a whole answer under another name, as EH holds skip-gram's row of dW1.

    The weights never do: they have to be given, and finding the right ones is what a look-up asks for.
    """
    if view.step.stages[stage].kind is not Kind.RESULT:
        return False
    shown = view.values[stage].round(_EQUAL_DECIMALS)
    for name, cells in asked.items():
        answers = np.setdiff1d(view.values[name][np.asarray(cells, dtype=bool)].round(_EQUAL_DECIMALS), (0, 1))
        if len(answers) and np.isin(answers, shown).all():
            return True
    return False


def _needed(view: StepView, asked: Mapping[str, Array]) -> tuple[list[str], list[str]]:
    """The stages to give, and those to work by hand: the asked ones, their copies, and any that lie between."""
    order = list(stages(view.variant))
    hidden = set(asked)
    for stage in order:
        if hidden.intersection(_sources(view, stage)) or _gives_away(view, stage, asked):
            hidden.add(stage)
    needed = set(asked)
    for stage in reversed(order):
        if stage in needed and stage in hidden:
            needed.update(_sources(view, stage))
    return [stage for stage in order if stage in needed - hidden], [
        stage for stage in order if stage in needed & hidden
    ]


def _marks(amount: float) -> str:
    return f"{round(amount, 2):g} mark{'' if amount == 1 else 's'}"


def _setting(view: _PaperView, exam: Exam, key: bool) -> Section:
    corpus, variant = exam.corpus, view.variant
    start, target, end = corpus.windows[view.step.window - 1].tolist()
    first, last = corpus.bounds[corpus.sentence_at(target) :][:2].tolist()
    left, right = max(first, start - _QUOTED_WORDS), min(last, end + _QUOTED_WORDS)
    # Without the marks between its words, so that a sentence in Arabic keeps its own order.
    words = " ".join(view.ruler.word(word).rstrip(LEFT_TO_RIGHT_MARK) for word in corpus.words_between(left, right))
    quoted = f"{'… ' if left > first else ''}{words}{' …' if right < last else ''}"
    window = {side: [view.name(axis, at) for at in range(view.length(axis))] for side, axis in WINDOW_AXES.items()}
    opening = "Rare words are dropped from the text. Without them, the" if corpus.dropped_words else "The"
    lines = [
        f"{opening} sentence is “{quoted}{LEFT_TO_RIGHT_MARK if runs_right_to_left(quoted) else ''}”.",
        f"The target is “{window['target'][0]}”, and its context is: {', '.join(window['context'])}.",
        f"The model takes the {variant.inputs} and should predict the {variant.predicted}. "
        f"The learning rate is {view.number('learning_rate').text}.",
        "This key was worked without rounding, so a right answer may differ from it in the last digit or so."
        if key
        else f"Write your answers in the boxes, and keep {exam.decimals} decimals at every stage.",
    ]
    tables = []
    if not view.is_softmax:
        lines.append(
            "The picks are each word to be predicted (label 1) and its negatives (label 0)."
            if variant.objective == "negative"
            else "The picks are the nodes on the path to each word to be predicted. A label is the branch taken."
        )
        rows = [
            ["pick", *(view.name(Axis.QUESTIONS, place) for place in range(len(view.picks)))],
            ["for", *(window[variant.predicted][owner - 1] for owner in view.owners)],
            ["label", *map(str, view.labels)],
        ]
        tables = _split(view, rows, narrowest=0)
    return Section("The window", "", lines, "", tables, to_fill=False)


def _given(view: _PaperView, stage: str) -> Section:
    cells = np.ones(view.values[stage].shape, dtype=bool)
    tables = _split(view, _rows(view, stage, cells, view.given_format(stage)), narrowest=0)
    return Section(f"Given: {stage} ({view.shape(stage)})", "", [], "", tables, to_fill=False)


def _question(view: _PaperView, exam: Exam, stage: str, number: int | None, key: bool) -> Section:
    """One without a number is not asked, but a later answer needs it."""
    picks = view.values.get("picks")
    active = active_cells(view.step.stages[stage], view.step.axes, view.values["w_t"], picks)
    cells = np.asarray(exam.cells.get(stage, active), dtype=bool)
    lines = [questions(view.variant)[stage]]
    if not cells.all():
        lines[0] += " Only the cells with a box are wanted."
    said = narrations(view.variant).get(stage)
    written = view.format(stage) if key else None
    return Section(
        f"{number}. {stage}" if number else f"Working: {stage}",
        _marks(exam.marks[stage]) if number else "no marks",
        lines,
        said.symbols if said else "",
        _split(view, _rows(view, stage, cells, written), _BOX_WIDTH),
        to_fill=not key,
        working=_working(view, stage, cells) if key else [],
    )


def _working(view: _PaperView, stage: str, cells: Array) -> list[str]:
    lines = [plain(next(worked_out(view, stage, row, column))) for row, column in np.argwhere(cells).tolist()]
    total = {"y_pred": "exp_sum", "noise": "powered_sum"}.get(stage, "")
    if total not in view.values:
        return lines
    (parts,) = view.step.stages[total].operands
    terms = next(added(view, [view.number(parts, row) for row in range(len(view.values[parts]))]))
    return [plain(("sum = ", *terms, " = ", view.number(total))), *lines]


def _rows(view: _PaperView, stage: str, cells: Array, written: Format | None) -> list[list[str]]:
    """The rows and columns that have any of these cells, with their headings. Without a format they are empty."""
    axes = view.step.stages[stage].axes
    places = [np.flatnonzero(cells.any(axis=1 - way)).tolist() for way in (0, 1)]
    names = [[view.name(axis, place) for place in along] for axis, along in zip(axes, places, strict=False)]
    down, across = (*names, [stage], [""])[:2]
    numbers = view.values[stage][np.ix_(*places)].tolist()
    texts = [[written.show(number) if written else "" for number in row] for row in numbers]
    if len(axes) == 1:  # a vector lies across the page
        down, across, texts = across, down, [[row[0] for row in texts]]
    return [["", *across], *([name, *row] for name, row in zip(down, texts, strict=True))]


def _split(view: _PaperView, rows: list[list[str]], narrowest: float) -> list[Boxes]:
    """A table that is too wide goes on beneath, with its row headings again."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    needs = [
        max(view.ruler.ems(text, bold=True) for text in column) * TEXT_SIZE + 2 * CELL_PADDING for column in columns
    ]
    widths = [needs[0], *(max(need, narrowest) for need in needs[1:])]
    parts: list[list[int]] = [[0]]
    for column in range(1, len(columns)):
        if len(parts[-1]) > 1 and sum(widths[kept] for kept in parts[-1]) + widths[column] > PAGE_WIDTH - 2 * MARGIN:
            parts.append([0])
        parts[-1].append(column)
    return [Boxes([widths[at] for at in part], [[row[at] for at in part] for row in rows]) for part in parts]

"""The sheet for one step, section by section."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sheetw2v.engine.model import CARRIED_OVER, WINDOW_AXES, Axis
from sheetw2v.engine.operations import COPY
from sheetw2v.engine.text_frames import marker
from sheetw2v.grid.grid import Block, Grid, Link
from sheetw2v.layout import captions, learning_sections, logistic_sections, softmax_sections
from sheetw2v.layout.choices import WordCells, invitation, offer_choices
from sheetw2v.layout.colours import colour, legend
from sheetw2v.layout.flow import Flow, Listing, Show, Words, Wrap
from sheetw2v.layout.notes import notes
from sheetw2v.layout.page import LEFT
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.text_sections import corpus_section, one_hot_section, window_section
from sheetw2v.narration.stages import WHY_TWO_MATRICES

CREDIT = 'Made with sheetw2v, after Derek Chia\'s Google Sheet "Word2Vec Implementation" (2018).'
_LINK_COLUMNS = 2
_ROWS_IN_VIEW = 24  # a link selects this much of its section, which makes a program scroll to all of it


@dataclass(frozen=True)
class Purpose:
    """What a step's sheet is for."""

    previous: Flow | None = None  # the sheet whose updated weights it starts from
    has_choices: bool = False  # its words are drop-downs
    windows_sheet: str = ""  # the name of the sheet that lists the windows not drawn here
    preface: Callable[[Flow], None] | None = None  # goes on top, and makes the sheet an exercise
    first_step: int = 1  # the step that the run's starting weights belong to

    @property
    def given_role(self) -> str:
        return "" if self.previous or self.preface else "editable"


def walkthrough(scene: Scene, purpose: Purpose) -> tuple[Flow, list[Grid]]:
    """The step's sheet, and any others that its formulas need."""
    is_exercise = purpose.preface is not None
    flow = Flow(scene.step, spare_foot_rows=1 if is_exercise else 0)
    if purpose.preface:
        purpose.preface(flow)
    corpus_section(flow, scene, purpose.windows_sheet)
    window_rows = window_section(flow, scene, {} if purpose.previous else legend(flow, is_exercise))
    band = one_hot_section(flow, scene)
    # The names beneath the blocks take the rows that the original leaves empty between these sections.
    with flow.section(captions.ARCHITECTURE[scene.step.variant.model], "Forward pass", gap=0):
        flow.note_beside_heading(WHY_TWO_MATRICES)
        chosen = _parameters(flow, scene, purpose)
        questions = _forward_pass(flow, purpose)
    with flow.section(f"{captions.ERROR} {scene.title}", "Error", gap=0):
        if scene.step.variant.objective == "softmax":
            softmax_sections.error(flow)
        else:
            logistic_sections.error(flow)
    with flow.section(f"{captions.BACKPROPAGATION} {scene.title}", "Backpropagation"):
        learning_sections.backpropagation(flow)
    with flow.section(f"{captions.UPDATE} {scene.title}", "Update"):
        learning_sections.update(flow, purpose.given_role)
    if not is_exercise:
        with flow.section(f"{captions.EFFECT} {scene.title}", "What changed"):
            learning_sections.effect(flow)
    _about(flow, scene)
    _links(flow)

    flow.connect()
    if purpose.previous:
        for name, source in CARRIED_OVER.items():
            flow.homes[name].operation, flow.homes[name].operands = COPY, (purpose.previous.homes[source],)
    cells = WordCells(chosen, window_rows, band, questions)
    helpers = offer_choices(flow, cells, scene.own_window) if purpose.has_choices else []
    colour(flow, cells, follow_choices=purpose.has_choices)
    return flow, helpers


def _parameters(flow: Flow, scene: Scene, purpose: Purpose) -> dict[str, Block]:
    """Returns the rows of the target word and of the context words."""
    step, grid, column = scene.step, flow.grid, LEFT + 4
    where = f"Step {step.number} of training: epoch {step.epoch}, window #{step.window}."
    if purpose.previous:
        where += f" Its starting weights are formulas on the updated weights of sheet '{purpose.previous.grid.name}'."
    elif step.number > purpose.first_step:
        first, last = purpose.first_step, step.number - 1
        before = f"step {first}" if first == last else f"steps {first} to {last}"
        where += f" Its starting weights are the stored result of {before}."
    flow.subheading(f"{captions.FORWARD} {scene.title}", where)

    top = flow.row
    grid.label(top, LEFT, captions.VECTOR_SIZE, "subheading")
    grid.put(top, column, np.array([len(step.axes[Axis.DIMENSIONS])]), "whole caption")
    grid.label(top + 1, LEFT, "Random initialisation (Range)", "subheading")
    grid.label(top + 1, column, scene.weight_range, "caption")

    left = column + 2
    chosen = {
        "target": grid.put(top + 1, left, [step.axes[WINDOW_AXES["target"]].tolist()], "word target"),
        "context": grid.put(top + 1, left + 1, [step.axes[WINDOW_AXES["context"]].tolist()], "word context"),
    }
    right = chosen["context"].area.right
    grid.put(top, left, [[marker(offset) for offset in range(right - left + 1)]], "caption")
    flow.reach_past(right)
    if purpose.has_choices:
        flow.note(top + 2, left, invitation(flow))
    flow.row += 3
    return chosen


def _forward_pass(flow: Flow, purpose: Purpose) -> logistic_sections.QuestionTable | None:
    h = Show("h", "Hidden Layer - h", "value hidden", lying=True)
    W2 = Show("W2", "Weight 2 - W2", f"value {purpose.given_role}")
    flow.subheading("Calculate Hidden Layer", *notes(flow, "h"))
    flow.equation(
        Listing(captions.NUMBER, np.arange(len(flow.step.axes[Axis.WORDS])), "whole"),
        Words(Axis.WORDS),
        Show("w_t", "Input - w_t", learning_sections.input_role(flow), lying=True),
        "np.dot",
        Show("W1", "Weight 1 - W1", f"value {purpose.given_role}"),
        Wrap(),
        "=",
        h,
        left=LEFT,
    )
    if flow.step.variant.objective == "softmax":
        softmax_sections.prediction(flow, h, W2, mirror=purpose.preface is None)
        return None
    questions = logistic_sections.questions(flow)
    logistic_sections.prediction(flow, h, W2)
    return questions


def _about(flow: Flow, scene: Scene) -> None:
    """The fingerprint lets `diff` tell apart two texts that differ outside the drawn windows."""
    with flow.section(captions.ABOUT, role="subheading", gap=0):
        flow.grid.page_starts.pop()
        flow.line(CREDIT, role="paragraph")
        for caption, value in ((captions.WINDOW_COUNT, scene.window_count), (captions.FINGERPRINT, scene.fingerprint)):
            flow.grid.label(flow.row, LEFT, caption, "aside left")
            flow.grid.label(flow.row, LEFT + 3, str(value), "aside left")
            flow.row += 1


def _links(flow: Flow) -> None:
    grid = flow.grid
    column = LEFT
    for text, area in flow.sections.items():
        span = _LINK_COLUMNS if len(text) > len("One-hots") else 1
        grid.label(1, column, text, "link", span)
        grid.links.append(Link(1, column, area._replace(bottom=min(area.bottom, area.top + _ROWS_IN_VIEW), right=LEFT)))
        column += span
    grid.frozen_rows = 1
    # LibreOffice prints no further than the last column with content, which would cut off the widest frame.
    grid.label(1, max(column, *(frame.right for frame in grid.frames)), " ")

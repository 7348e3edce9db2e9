"""Which sheets a workbook has."""

import numpy as np

from sheetw2v.base import limits
from sheetw2v.engine.corpus import Corpus
from sheetw2v.engine.settings import Settings
from sheetw2v.engine.text_frames import windows_frame
from sheetw2v.engine.training_run import Steps, TrainingRun
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Grid, Highlight
from sheetw2v.layout.flow import Flow
from sheetw2v.layout.page import LEFT, Page
from sheetw2v.layout.results import result_sheets
from sheetw2v.layout.scene import build_scene, drawn_windows, widest_window, windows_around
from sheetw2v.layout.walkthrough import Purpose, walkthrough

_WINDOWS_SHEET = "Windows"
_LISTED_WINDOWS = 1_000
_WINDOWS_A_PAGE = 40


def workbook_sheets(run: TrainingRun, steps: Steps) -> list[Grid]:
    numbers = run.step_numbers(steps)
    check_size(run.corpus, run.settings, len(numbers), limits.WORKBOOK_CELLS)
    results = result_sheets(run)  # first, as training leaves the checkpoints from which a late step is reached
    total = len(run.corpus.windows)
    windows = [(number - 1) % total + 1 for number in numbers]
    draws_all = len(drawn_windows(run.corpus, windows[0])) == total
    flows, helpers = chain(run, numbers, has_choices=True, windows_sheet="" if draws_all else _WINDOWS_SHEET)
    if not draws_all:
        helpers.insert(0, _windows_sheet(run.corpus, windows))
    return [*(flow.grid for flow in flows), *results, *helpers]


def chain(
    run: TrainingRun, numbers: list[int], has_choices: bool = False, windows_sheet: str = ""
) -> tuple[list[Flow], list[Grid]]:
    """A sheet for each step, and those that their formulas need. A step starts from the cells of the one before."""
    flows: dict[int, Flow] = {}
    helpers = []
    for number in numbers:
        is_first = number == numbers[0]
        scene = build_scene(run.corpus, run.record(number), run.weight_range, alone=not is_first)
        purpose = Purpose(flows.get(number - 1), has_choices and is_first, windows_sheet, first_step=run.first_step)
        flows[number], sheets = walkthrough(scene, purpose)
        helpers += sheets
    return list(flows.values()), helpers


def _windows_sheet(corpus: Corpus, shown: list[int]) -> Grid:
    listed, total = windows_around(corpus, shown[0], _LISTED_WINDOWS), len(corpus.windows)
    frame = windows_frame(corpus, listed)
    page = Page(_WINDOWS_SHEET)
    with page.section("The text's windows"):
        extent = f"All {total:,}" if len(listed) == total else f"Windows #{listed[0]} to #{listed[-1]} of {total:,}"
        page.line(f"{extent}, in the order of training. Each is one step: a target X and its context words Y.")
        body = page.table(frame, page.row, LEFT, "word", index_role="whole")
        numbers = page.grid.blocks[-2]
        numbers.highlights = [Highlight(np.isin(frame.index, shown), "current")]
        body.highlights = [Highlight(frame.notna().to_numpy(), "context"), Highlight(np.s_[:, 0], "target")]
        body.values = np.where(frame.notna(), body.values, np.array(None))
        page.grid.page_starts += body.rows[_WINDOWS_A_PAGE::_WINDOWS_A_PAGE]
        page.row = body.rows.stop + 1
    return page.grid


def check_size(corpus: Corpus, settings: Settings, steps: int, limit: int) -> None:
    """Refuse an oversized output from its dimensions alone, before any work is done."""
    words, size = len(corpus.words), settings.vector_size
    context = widest_window(corpus) - 1
    predicted = context if settings.model == "skipgram" else 1
    one_hots = words * (context + 3)
    head, once = 4 * words * predicted, 0
    if settings.objective != "softmax":
        per_word = 1 + settings.draws if settings.objective == "negative" else len(corpus.ids).bit_length() * 2
        head = predicted * per_word * (2 * size + 24) + 8 * words
    if settings.objective == "negative":
        once = words * predicted * settings.draws
    cells = steps * (11 * words * size + 32 * words + one_hots + head)
    cells += once + one_hots * (len(drawn_windows(corpus, 1)) - 1) + words * (size + 22)
    if cells > limit:
        remedy = "a shorter --step range, " if steps > 1 else ""
        raise InputError(
            f"the output would have about {cells:,} cells and the limit is {limit:,}; "
            f"use {remedy}a lower --max-vocab or a smaller --vector-size"
        )

"""The Training sheet: the loss by epoch, and what the trained model predicts."""

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.grid.grid import Area, Chart, Grid, Highlight
from sheetw2v.grid.scales import round_scale
from sheetw2v.layout.page import LEFT, Page
from sheetw2v.narration import learning as say

_MOST_EPOCHS_LISTED = 50  # a page
_SAMPLED_EPOCHS = 25
_MOST_PREDICTIONS = 10
_CHART_ROWS, _CHART_COLUMNS = 22, 9


def training_sheet(run: TrainingRun) -> Grid:
    page = Page("Training")
    with page.section("Loss by epoch"):
        _loss(page, run)
    word = run.chosen_words[0] if run.words_are_named else run.corpus.words[_telling_word(run)]
    with page.section("What the trained model predicts"):
        _predictions(page, run, word)
    return page.grid


def _loss(page: Page, run: TrainingRun) -> None:
    history, lowest = run.learnt.history, run.learnt.lowest_loss
    listed = _listed_epochs(len(history.losses))
    page.line(say.how_trained(run))
    page.line(say.epoch_loss(run, len(listed)), say.lowest_loss(run), say.STORED)
    series = {"Loss": history.losses[listed]}
    if lowest is not None and not run.has_no_whole_epoch:
        series["Lowest possible"] = np.full(len(listed), lowest)

    grid, top = page.grid, page.row
    grid.put(top, LEFT, ["Epoch"], "caption light_band")
    names = grid.put(top, LEFT + 1, [list(series)], "caption light_band")
    epochs = grid.put(top + 1, LEFT, listed + history.first_epoch, "whole")
    losses = grid.put(top + 1, LEFT + 1, np.column_stack(list(series.values())), "value")
    grid.frames.append(losses.area._replace(left=LEFT))
    area = _chart_area(page, top, losses.rows.stop)
    scales = round_scale(history.first_epoch - 1, run.epochs, least_step=1), round_scale(0, losses.values.max())
    marks = ("line", "dashes")[: len(series)]
    grid.charts.append(Chart("Loss by epoch", "Epoch", "Loss", area, epochs, losses, names, marks, scales))


def _listed_epochs(count: int) -> Array:
    """Counted from 0. Of many, the last and round numbers before it, closer together where the loss falls fastest."""
    if count <= _MOST_EPOCHS_LISTED:
        return np.arange(count)
    spread = 1 + np.linspace(0, 1, _SAMPLED_EPOCHS)[:-1] ** 2 * (count - 1)
    rounded = {min(count, int(float(f"{epoch:.2g}"))) for epoch in spread.tolist()}
    return np.array([epoch - 1 for epoch in sorted(rounded | {count})])


def _telling_word(run: TrainingRun) -> int:
    """The analogy's first word, or else the one that is most often a target."""
    if run.analogy:
        return run.lookup.ids[run.analogy.a]
    return int(np.bincount(run.corpus.ids[run.corpus.windows[:, 1]]).argmax())


def _predictions(page: Page, run: TrainingRun, word: str) -> None:
    table = run.learnt.predictions(word)
    shares, times = table.to_numpy()[:, :2], table["times"].to_numpy()
    shown = np.argsort(-shares.max(axis=1), kind="stable")[:_MOST_PREDICTIONS]
    page.line(say.predictions(run, word, len(shown)), say.STORED)

    grid, top = page.grid, page.row
    grid.put(top, LEFT, ["Word"], "caption light_band")
    names = grid.put(top, LEFT + 1, [["Predicted", "In the text"]], "caption light_band")
    grid.put(top, LEFT + 3, ["Times"], "caption light_band")
    words = grid.put(top + 1, LEFT, [run.corpus.words[number] for number in shown], "word")
    words.highlights = [Highlight(times[shown] > 0, "context")]
    values = grid.put(top + 1, LEFT + 1, shares[shown], "value")
    counts = grid.put(top + 1, LEFT + 3, times[shown], "whole")
    grid.frames.append(counts.area._replace(left=LEFT))
    area = _chart_area(page, top, counts.rows.stop)
    grid.charts.append(Chart(f'Beside "{word}"', "Word", "Share", area, words, values, names, ("bars", "bars")))


def _chart_area(page: Page, top: int, table_end: int) -> Area:
    """Beside a table. The page goes on below both."""
    area = Area(top, LEFT + 5, top + _CHART_ROWS - 1, LEFT + 4 + _CHART_COLUMNS)
    page.reach_past(area.right)
    page.row = max(table_end, area.bottom + 1) + 1
    return area

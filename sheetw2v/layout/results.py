"""The sheets on what training learns."""

from sheetw2v.engine.training_run import TrainingRun
from sheetw2v.grid.grid import Grid
from sheetw2v.layout.embeddings_sheet import embeddings_sheets
from sheetw2v.layout.training_sheet import training_sheet


def result_sheets(run: TrainingRun) -> list[Grid]:
    return [training_sheet(run), *embeddings_sheets(run)]

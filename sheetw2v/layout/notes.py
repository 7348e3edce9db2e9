"""A stage's narration as a line on the sheet."""

from sheetw2v.layout.flow import Flow
from sheetw2v.narration.stages import narrations


def note(flow: Flow, stage: str) -> str:
    said = narrations(flow.step.variant)[stage]
    return f"{said.equation}.  {said.sentence}" if said.equation else said.sentence


def notes(flow: Flow, *stages: str) -> list[str]:
    return [note(flow, stage) for stage in stages]

"""What the rows and columns of each stage stand for."""

from typing import Any

from sheetw2v.engine.model import sides
from sheetw2v.layout.scene import Scene

_BY_WORD = {"w_t", "counts", "powered", "noise", "target", "context"}
_BY_SCORE = {"u", "exp", "y_pred", "diffs", "owners", "picks", "labels", "branch", "loss_terms"}


def stage_name(stage: str) -> str:
    """The name by which users know a block's stage."""
    return "one_hot" if stage in ("target", "context") else stage


def column_names(objective: str, words: tuple[str, ...]) -> list[str]:
    """What each column of W2 stands for."""
    return [f"node {node}" for node in range(len(words) - 1)] if objective == "hierarchical" else list(words)


def predicted_words(scene: Scene) -> list[str]:
    return [scene.words[word] for word in scene.record.values[sides(scene.model)[1]].argmax(axis=0).tolist()]


def axes(scene: Scene, stage: str) -> tuple[list[Any], list[Any]]:
    """The labels of a stage's rows and of its columns. A vector's one column has the stage's name."""
    values, words = scene.record.values, list(scene.words)
    dimensions = list(range(len(values["h"])))
    outputs = column_names(scene.objective, scene.words)
    scored = [outputs[pick] for pick in values["picks"].tolist()] if "picks" in values else words
    if stage in ("W1", "dW1", "W1_new"):
        return words, dimensions
    if stage in ("W2", "dW2", "W2_new"):
        return dimensions, outputs
    if stage == "W2_picked":
        return dimensions, scored
    if stage == "diffs" and scene.objective == "softmax":
        return words, predicted_words(scene)
    rows: dict[str, list[Any]] = {
        **dict.fromkeys(_BY_WORD, words),
        **dict.fromkeys(_BY_SCORE, scored),
        **dict.fromkeys(("h", "EH"), dimensions),
        **dict.fromkeys(("EI", "columns"), outputs),
        "path": predicted_words(scene),
    }
    return rows.get(stage, [stage]), [stage]

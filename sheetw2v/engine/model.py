"""One training step, as a list of named operations. Training, the formulas, diff and marking all follow it."""

from functools import cache
from typing import NamedTuple

from sheetw2v.engine import operations as op


class Stage(NamedTuple):
    name: str
    operation: op.Operation | None = None  # None for a given
    operands: tuple[str, ...] = ()
    trains: bool = True  # False where it only explains, and no update depends on it


NOISE = (
    Stage("counts"),
    Stage("powered", op.DAMPEN, ("counts",), trains=False),
    Stage("powered_sum", op.TOTAL, ("powered",), trains=False),
    Stage("noise", op.SHARE, ("powered", "powered_sum"), trains=False),
)
_PATH_PROBABILITY = (
    Stage("branch", op.BRANCH_TAKEN, ("y_pred", "labels"), trains=False),
    Stage("path", op.PATH_PRODUCT, ("branch", "owners"), trains=False),
)
_BACKPROPAGATION = (
    Stage("dW2", op.OUTER, ("h", "EI")),
    Stage("EH", op.MATRIX_DOT_VECTOR, ("W2", "EI")),
    Stage("dW1", op.OUTER, ("w_t", "EH")),
    Stage("learning_rate"),
    # Last, since they change W1 and W2 in place.
    Stage("W1_new", op.DESCEND, ("W1", "learning_rate", "dW1")),
    Stage("W2_new", op.DESCEND, ("W2", "learning_rate", "dW2")),
)
# Cells that only show how another stage comes about, with the stage that they serve.
WORKING = {
    "u_max": "y_pred",
    "exp": "y_pred",
    "exp_sum": "y_pred",
    "loss_terms": "loss",
    "powered_sum": "noise",
}


def sides(model: str) -> tuple[str, str]:
    """Which words of a window go in, and which are predicted."""
    return ("target", "context") if model == "skipgram" else ("context", "target")


def _softmax(truth: str) -> tuple[Stage, ...]:
    return (
        Stage("u", op.VECTOR_DOT_MATRIX, ("h", "W2")),
        Stage("u_max", op.MAXIMUM, ("u",)),
        Stage("exp", op.EXP_BELOW, ("u", "u_max")),
        Stage("exp_sum", op.TOTAL, ("exp",)),
        Stage("y_pred", op.SHARE, ("exp", "exp_sum")),
        Stage("diffs", op.SUBTRACT, ("y_pred", truth)),
        Stage("EI", op.SUM_OF_COLUMNS, ("diffs",)),
        Stage("loss", op.SOFTMAX_LOSS, ("u", "u_max", "exp_sum", truth)),
    )


def _logistic(explanation: tuple[Stage, ...]) -> tuple[Stage, ...]:
    """Yes-or-no questions put to a few columns of W2: sampled words, or the nodes on a path."""
    return (
        Stage("owners"),
        Stage("picks"),
        Stage("labels"),
        Stage("W2_picked", op.PICK_COLUMNS, ("W2", "picks")),
        Stage("u", op.VECTOR_DOT_MATRIX, ("h", "W2_picked")),
        Stage("y_pred", op.SIGMOID, ("u",)),
        *explanation,
        Stage("diffs", op.SUBTRACT, ("y_pred", "labels")),
        Stage("columns"),
        Stage("EI", op.SUM_BY_ID, ("picks", "diffs", "columns")),
        Stage("loss_terms", op.LOGISTIC_LOSS, ("u", "labels")),
        Stage("loss", op.TOTAL, ("loss_terms",)),
    )


@cache
def stages(model: str, objective: str) -> dict[str, Stage]:
    """The stages of a variant by name, in order of computation."""
    inputs, truth = sides(model)
    head = {
        "softmax": _softmax(truth),
        "negative": (*NOISE, *_logistic(())),
        "hierarchical": (Stage("counts"), *_logistic(_PATH_PROBABILITY)),
    }
    step = (
        Stage("target"),
        Stage("context"),
        Stage("w_t", op.MEAN_OF_COLUMNS, (inputs,)),
        Stage("W1"),
        Stage("h", op.VECTOR_DOT_MATRIX, ("w_t", "W1")),
        Stage("W2"),
        *head[objective],
        *_BACKPROPAGATION,
    )
    return {stage.name: stage for stage in step}


def output_columns(objective: str, vocabulary: int) -> int:
    """W2 has a column per word, or per inner node of the tree."""
    return vocabulary - 1 if objective == "hierarchical" else vocabulary

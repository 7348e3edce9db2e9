"""One training step, as a list of stages. Training, the formulas, diff and marking all follow it."""

from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from sheetw2v.engine import operations as op


class Axis(Enum):
    """What a stage's rows or columns stand for."""

    WORDS = auto()  # the vocabulary
    DIMENSIONS = auto()  # of a vector
    NODES = auto()  # the tree's inner nodes
    TARGET = auto()  # the window's one target word
    CONTEXT = auto()  # the window's context words
    QUESTIONS = auto()  # the columns of W2 that a logistic head consults, in order and with repeats


class Kind(Enum):
    GIVEN = auto()  # an amount that the step starts from
    ID = auto()  # whole numbers that come from the text or the draws: one-hots, counts, ids and labels
    WORKING = auto()  # only shows how another stage comes about
    RESULT = auto()


class Stage(NamedTuple):
    name: str
    kind: Kind
    axes: tuple[Axis, ...]  # none for a number, one for a vector, two for a matrix
    operation: op.Operation | None = None
    operands: tuple[str, ...] = ()
    serves: str = ""  # the stage that a working one leads to
    trains: bool = True  # False where it only explains, and no update depends on it


class Variant(NamedTuple):
    model: str = "skipgram"
    objective: str = "softmax"

    @property
    def inputs(self) -> str:
        """The stage that holds the one-hots of the words that go in."""
        return "target" if self.model == "skipgram" else "context"

    @property
    def predicted(self) -> str:
        """The stage that holds the one-hots of the words to be predicted."""
        return "context" if self.model == "skipgram" else "target"

    @property
    def outputs(self) -> Axis:
        """What the columns of W2 stand for."""
        return Axis.NODES if self.objective == "hierarchical" else Axis.WORDS


WORDS, DIMENSIONS, QUESTIONS = Axis.WORDS, Axis.DIMENSIONS, Axis.QUESTIONS
GIVEN, ID, WORKING, RESULT = Kind.GIVEN, Kind.ID, Kind.WORKING, Kind.RESULT
WINDOW_AXES = {"target": Axis.TARGET, "context": Axis.CONTEXT}
AFTER = "_after"
CARRIED_OVER = {"W1": "W1_new", "W2": "W2_new", "learning_rate": "learning_rate"}  # from the step before


def _hidden_layer(variant: Variant) -> list[Stage]:
    return [
        Stage("target", ID, (WORDS, Axis.TARGET)),
        Stage("context", ID, (WORDS, Axis.CONTEXT)),
        Stage("w_t", RESULT, (WORDS,), op.MEAN_OF_COLUMNS, (variant.inputs,)),
        Stage("W1", GIVEN, (WORDS, DIMENSIONS)),
        Stage("h", RESULT, (DIMENSIONS,), op.VECTOR_DOT_MATRIX, ("w_t", "W1")),
        Stage("W2", GIVEN, (DIMENSIONS, variant.outputs)),
    ]


def _softmax(variant: Variant) -> list[Stage]:
    truth = variant.predicted
    return [
        Stage("u", RESULT, (WORDS,), op.VECTOR_DOT_MATRIX, ("h", "W2")),
        Stage("u_max", WORKING, (), op.MAXIMUM, ("u",), serves="y_pred"),
        Stage("exp", WORKING, (WORDS,), op.EXP_BELOW, ("u", "u_max"), serves="y_pred"),
        Stage("exp_sum", WORKING, (), op.TOTAL, ("exp",), serves="y_pred"),
        Stage("y_pred", RESULT, (WORDS,), op.SHARE, ("exp", "exp_sum")),
        Stage("diffs", RESULT, (WORDS, WINDOW_AXES[truth]), op.SUBTRACT_EACH_COLUMN, ("y_pred", truth)),
        Stage("EI", RESULT, (WORDS,), op.SUM_OF_COLUMNS, ("diffs",)),
        Stage("loss", RESULT, (), op.SOFTMAX_LOSS, ("u", "u_max", "exp_sum", truth)),
    ]


def _logistic(variant: Variant) -> list[Stage]:
    """Yes-or-no questions put to a few columns of W2: sampled words, or the nodes on a path."""
    noise = [
        Stage("powered", RESULT, (WORDS,), op.DAMPEN, ("counts",), trains=False),
        Stage("powered_sum", WORKING, (), op.TOTAL, ("powered",), serves="noise", trains=False),
        Stage("noise", RESULT, (WORDS,), op.SHARE, ("powered", "powered_sum"), trains=False),
    ]
    path = [
        Stage("branch", RESULT, (QUESTIONS,), op.BRANCH_TAKEN, ("y_pred", "labels"), trains=False),
        Stage("path", RESULT, (WINDOW_AXES[variant.predicted],), op.PATH_PRODUCT, ("branch", "owners"), trains=False),
    ]
    return [
        Stage("counts", ID, (WORDS,)),
        *(noise if variant.objective == "negative" else []),
        Stage("owners", ID, (QUESTIONS,)),
        Stage("picks", ID, (QUESTIONS,)),
        Stage("labels", ID, (QUESTIONS,)),
        Stage("W2_picked", RESULT, (DIMENSIONS, QUESTIONS), op.PICK_COLUMNS, ("W2", "picks")),
        Stage("u", RESULT, (QUESTIONS,), op.VECTOR_DOT_MATRIX, ("h", "W2_picked")),
        Stage("y_pred", RESULT, (QUESTIONS,), op.SIGMOID, ("u",)),
        *(path if variant.objective == "hierarchical" else []),
        Stage("diffs", RESULT, (QUESTIONS,), op.SUBTRACT, ("y_pred", "labels")),
        Stage("columns", ID, (variant.outputs,)),
        Stage("EI", RESULT, (variant.outputs,), op.SUM_BY_ID, ("picks", "diffs", "columns")),
        Stage("loss_terms", WORKING, (QUESTIONS,), op.LOGISTIC_LOSS, ("u", "labels"), serves="loss"),
        Stage("loss", RESULT, (), op.TOTAL, ("loss_terms",)),
    ]


def _backpropagation(variant: Variant) -> list[Stage]:
    return [
        Stage("dW2", RESULT, (DIMENSIONS, variant.outputs), op.OUTER, ("h", "EI")),
        Stage("EH", RESULT, (DIMENSIONS,), op.MATRIX_DOT_VECTOR, ("W2", "EI")),
        Stage("dW1", RESULT, (WORDS, DIMENSIONS), op.OUTER, ("w_t", "EH")),
        Stage("learning_rate", GIVEN, ()),
        # Last, since they change W1 and W2 in place.
        Stage("W1_new", RESULT, (WORDS, DIMENSIONS), op.DESCEND, ("W1", "learning_rate", "dW1")),
        Stage("W2_new", RESULT, (DIMENSIONS, variant.outputs), op.DESCEND, ("W2", "learning_rate", "dW2")),
    ]


@cache
def stages(variant: Variant) -> dict[str, Stage]:
    """The stages of a step by name, in order of computation."""
    head = _softmax(variant) if variant.objective == "softmax" else _logistic(variant)
    return {stage.name: stage for stage in (*_hidden_layer(variant), *head, *_backpropagation(variant))}


def _measures(variant: Variant) -> list[Stage]:
    """What shows a step's effect: the vectors of the words that go in, and the true words' probabilities."""
    true_probability = {
        "softmax": (op.VECTOR_DOT_MATRIX, ("y_pred", variant.predicted)),
        "negative": (op.FIRST_OF_EACH, ("y_pred", "owners")),
        "hierarchical": (op.COPY, ("path",)),
    }
    return [
        Stage("vectors", RESULT, (WINDOW_AXES[variant.inputs], DIMENSIONS), op.PICK_ROWS, ("W1", variant.inputs)),
        Stage("p_true", RESULT, (WINDOW_AXES[variant.predicted],), *true_probability[variant.objective]),
    ]


@cache
def effect_stages(variant: Variant) -> dict[str, Stage]:
    """What the step did. Whatever leads to a measure or the loss is worked again from the updated weights.

    Such a stage has the name of its twin with AFTER at the end. Training needs none of these.
    """
    measures = _measures(variant)
    before = [*stages(variant).values(), *measures]
    needed = {"loss", *(stage.name for stage in measures)}
    for stage in reversed(before):
        if stage.name in needed:
            needed.update(stage.operands)

    twins = {"W1": "W1_new", "W2": "W2_new"}
    after = []
    for stage in before:
        if stage.name in needed and twins.keys() & set(stage.operands):
            twins[stage.name] = stage.name + AFTER
            operands = tuple(twins.get(operand, operand) for operand in stage.operands)
            serves = stage.serves and stage.serves + AFTER
            after.append(stage._replace(name=twins[stage.name], operands=operands, serves=serves))
    moved = Stage("moved", RESULT, measures[0].axes, op.SUBTRACT, ("vectors" + AFTER, "vectors"))
    return {stage.name: stage._replace(trains=False) for stage in (*measures, *after, moved)}


@cache
def all_stages(variant: Variant) -> dict[str, Stage]:
    return stages(variant) | effect_stages(variant)


def public_name(stage: str) -> str:
    """The name by which users know a stage."""
    return "one_hot" if stage in WINDOW_AXES else stage


def output_columns(objective: str, vocabulary: int) -> int:
    """W2 has a column per word, or per inner node of the tree."""
    return vocabulary - 1 if objective == "hierarchical" else vocabulary

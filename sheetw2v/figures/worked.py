"""A cell of a stage worked out with its numbers, for a figure's worked line and for an exam's key."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from sheetw2v.engine.operations import NOISE_POWER
from sheetw2v.figures.phrases import SMALLEST_CHANCE, Claim, Derived, Format, Number, Phrase, constant
from sheetw2v.figures.selection import most_wanted
from sheetw2v.figures.step_view import StepView

Wordings = Iterator[Phrase]  # from the longest to the shortest


def worked_out(view: StepView, stage: str, row: int = 0, column: int = 0) -> Wordings:
    """As in `diffs[cat] = 0.3 - 0 = 0.3`, for any stage that a step works out as a result."""
    start = f"{cell_name(view, stage, row, column)} = "
    result = view.number(stage, row, column, view.update_format(stage) if stage.endswith("_new") else None)
    rules = _RULES | (_SOFTMAX_RULES if view.is_softmax else _LOGISTIC_RULES)
    for middle in rules[stage](view, stage, row, column):
        yield (start, *middle, " = ", result) if middle else (start, result)


def cell_name(view: StepView, stage: str, row: int = 0, column: int = 0) -> str:
    """As in `W1[cat, 0]`."""
    names = [view.name(axis, place) for axis, place in zip(view.step.stages[stage].axes, (row, column), strict=False)]
    return f"{stage}[{', '.join(names)}]" if names else stage


def series(
    count: int, term: Callable[[int], Phrase], most: int, wanted: Iterable[int] = (), sign: str = " + "
) -> Wordings:
    """Ever fewer terms with the sign between them, and dots for those left out."""
    wanted = [*wanted, 0, count - 1]
    for shown in range(min(count, most), 0, -1):
        terms: list[Phrase] = []
        following = 0
        for place in most_wanted(count, shown, wanted):
            if place > following:
                terms.append(("…",))
            terms.append(term(place))
            following = place + 1
        if following < count:
            terms.append(("…",))
        yield tuple(part for one in terms for part in (sign, *one))[1:]


def added(view: StepView, numbers: list[Number]) -> Wordings:
    return series(len(numbers), lambda slot: (numbers[slot].bracketed if slot else numbers[slot],), view.most_terms)


def logarithm_format(view: StepView) -> Format | None:
    """Of the probabilities in the loss: enough digits for a calculator to agree, or None where that takes too many."""
    chances = view.values["y_pred"][:, 0]
    smallest = (chances[view.predicted] if view.is_softmax else np.where(view.labels, chances, 1 - chances)).min()
    if smallest < SMALLEST_CHANCE:
        return None
    decimals = view.format("loss").decimals
    return Format(decimals - math.floor(math.log10(smallest)), never_zero=True, digits=decimals + 1)


def _while_legible(view: StepView, logarithms: Wordings, costs: list[Number], wanted: Iterable[int] = ()) -> Wordings:
    """The logarithms give way to their values once an edit makes a probability too small to write out."""
    worst = view.derived("largest", [cost.source for cost in costs], Format(0))
    limit = constant(-math.log(SMALLEST_CHANCE), Format(0))
    sums = series(len(costs), lambda place: (costs[place],), view.most_terms, wanted)
    for terms, values in zip(logarithms, sums, strict=True):
        yield (Claim(worst, limit, ("−", *terms), values),)


def surprise(view: StepView, place: int) -> Number:
    """-ln of softmax's probability for a predicted word. From the scores, as that probability may underflow to 0."""
    word = view.predicted[place]
    normaliser = Derived("sum", (view.cell("u_max"), Derived("ln", (view.cell("exp_sum"),))))
    exact = Derived("difference", (normaliser, view.cell("u", word)))
    return view.derived("surprise", (view.cell("y_pred", word), exact), view.format("loss"))


def _mean(view: StepView, stage: str, row: int, column: int) -> Wordings:
    if len(view.inputs) == 1:
        yield ()
        return
    for terms in added(view, [view.number("context", row, place) for place in range(len(view.inputs))]):
        yield ("(", *terms, f") / {len(view.inputs)}")


def _dot_product(view: StepView, stage: str, row: int, column: int) -> Wordings:
    left, right = view.step.stages[stage].operands
    is_backward = stage == "EH"  # the matrix comes first, and its row is taken

    def term(index: int) -> Phrase:
        if is_backward:
            one, other = view.factors(view.number(left, row, index), view.number(right, index), view.format(stage))
        else:
            one, other = view.factors(view.number(left, index), view.number(right, index, row), view.format(stage))
        return (one.bracketed, " × ", other.bracketed)

    count = len(view.values[right])
    weighty = {"h": view.inputs, "EH": view.picks or view.predicted}.get(stage, [])
    return series(count, term, view.most_terms // 2, weighty)


def _outer_product(view: StepView, stage: str, row: int, column: int) -> Wordings:
    left, right = view.step.stages[stage].operands
    one, other = view.factors(view.number(left, row), view.number(right, column), view.format(stage))
    numbers = (one, " × ", other.bracketed)
    yield (f"{cell_name(view, left, row)} × {cell_name(view, right, column)} = ", *numbers)
    yield numbers


def _update(view: StepView, stage: str, row: int, column: int) -> Wordings:
    matrix, rate, gradient = view.step.stages[stage].operands
    slope = view.number(gradient, row, column, view.slope_format(stage))
    slope = view.factors(view.number(rate), slope, view.update_format(stage))[1].bracketed
    yield (view.number(matrix, row, column, view.update_format(stage)), " − ", view.number(rate), " × ", slope)


def _softmax(view: StepView, stage: str, row: int, column: int) -> Wordings:
    top, total = view.number("u_max", written=view.format("u")).bracketed, view.number("exp_sum")
    share = (view.number("exp", row), " / ", total)
    yield ("exp(", view.number("u", row), " − ", top, ") / ", total, " = ", *share)
    yield share


def _difference(view: StepView, stage: str, row: int, column: int) -> Wordings:
    chances, truth = view.step.stages[stage].operands
    yield (view.number(chances, row, written=view.format(stage)), " − ", view.number(truth, row, column))


def _row_sum(view: StepView, stage: str, row: int, column: int) -> Wordings:
    if len(view.predicted) > 1:
        return added(view, [view.term("diffs", row, stage, place) for place in range(len(view.predicted))])
    return iter([(cell_name(view, "diffs", row),), ()])


def _softmax_loss(view: StepView, stage: str, row: int, column: int) -> Wordings:
    written, count = logarithm_format(view), len(view.predicted)
    costs = [surprise(view, place) for place in range(count)]
    if not written:
        return added(view, costs)
    chances = [view.number("y_pred", word, written=written) for word in view.predicted]
    logarithms = series(count, lambda place: ("ln(", chances[place], ")"), view.most_terms, sign=" − ")
    return _while_legible(view, logarithms, costs)


def _power(view: StepView, stage: str, row: int, column: int) -> Wordings:
    yield (view.number("counts", row), f"^{NOISE_POWER}")


def _noise(view: StepView, stage: str, row: int, column: int) -> Wordings:
    total = (" / ", view.number("powered_sum"))
    yield (view.number("counts", row), f"^{NOISE_POWER}", *total, " = ", view.number("powered", row), *total)


def _look_up(view: StepView, stage: str, row: int, column: int) -> Wordings:
    yield (cell_name(view, "W2", row, view.picks[column]),)


def _sigmoid(view: StepView, stage: str, row: int, column: int) -> Wordings:
    yield ("1 / (1 + exp(−", view.number("u", row).bracketed, "))")


def _branch(view: StepView, stage: str, row: int, column: int) -> Wordings:
    yield (cell_name(view, "y_pred", row),) if view.labels[row] else ("1 − ", view.term("y_pred", row, stage))


def _path(view: StepView, stage: str, row: int, column: int) -> Wordings:
    own = view.questions_of(row)
    return series(len(own), lambda slot: (view.number("branch", own[slot]),), view.most_terms, sign=" × ")


def _gathered(view: StepView, stage: str, row: int, column: int) -> Wordings:
    own = [question for question, pick in enumerate(view.picks) if pick == row]
    if len(own) > 1:
        return added(view, [view.term("diffs", question, stage) for question in own])
    return iter([*((cell_name(view, "diffs", question),) for question in own), ()])


def _logistic_loss(view: StepView, stage: str, row: int, column: int) -> Wordings:
    written, count = logarithm_format(view), len(view.picks)
    costs, wanted = [view.term("loss_terms", question, stage) for question in range(count)], range(min(2, count))
    if not written:
        return added(view, costs)

    def term(question: int) -> Phrase:
        label = view.labels[question]
        chance = view.number("y_pred", question, written=written._replace(origin=1 - label))
        return ("ln(" if label else "ln(1 − ", chance, ")")

    return _while_legible(view, series(count, term, view.most_terms, wanted, " − "), costs, wanted)


_Rules = dict[str, Callable[[StepView, str, int, int], Wordings]]
_RULES: _Rules = {
    "w_t": _mean,
    "h": _dot_product,
    "u": _dot_product,
    "diffs": _difference,
    "dW2": _outer_product,
    "EH": _dot_product,
    "dW1": _outer_product,
    "W1_new": _update,
    "W2_new": _update,
}
_SOFTMAX_RULES: _Rules = {"y_pred": _softmax, "EI": _row_sum, "loss": _softmax_loss}
_LOGISTIC_RULES: _Rules = {
    "powered": _power,
    "noise": _noise,
    "W2_picked": _look_up,
    "y_pred": _sigmoid,
    "branch": _branch,
    "path": _path,
    "EI": _gathered,
    "loss": _logistic_loss,
}

"""The one list of classic mistakes, for `check`, `diff` and marking. Each is a departure from the right method."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare import conventions
from sheetw2v.compare.methods import Cause, Departure, Method, fixed
from sheetw2v.compare.recompute import Known, Route, follow, other_routes, recompute
from sheetw2v.compare.suspects import suspected_targets
from sheetw2v.compare.windows import QUESTION_IDS, Window
from sheetw2v.engine import operations as op
from sheetw2v.engine.frames import Axes, natural_form
from sheetw2v.engine.model import Stage, Variant, stages

# Scripts read the names from `mark --json`, so their opening words must stay.
FLIPPED = Cause("a flipped sign", "every number has the right size, so look for a minus too many or too few")
FLIPPED_ERROR = Cause("a flipped sign", "the error is y_pred minus the truth, and the update is subtracted")
FLIPPED_UPDATE = Cause("a flipped sign", "the update is subtracted, not added")
FLIPPED_LOSS = Cause("a flipped sign", "the loss is minus the logarithm of the probability")
FLIPPED_SIGMOID = Cause("a flipped sign", "the sigmoid is 1 / (1 + exp(-u))")
MISSING_C = Cause("a missing factor C", "y_pred counts once for each context word")
MISSING_C_IN_LOSS = Cause("a missing factor C", "ln of the sum of exp(u) counts once for each context word")
MISSING_C_IN_CBOW = Cause("a missing factor C", "divide by the number of context words")
UPDATED_W2 = Cause("the updated W2 used for W1's gradient", "use W2 from before the update")
UPDATED_W1 = Cause("the updated W1 used for W2's gradient", "copy h first, since a row of W1 changes along with W1")
NO_RATE = Cause("the learning rate left out", "multiply the gradient by it before you subtract")
NO_UPDATE = Cause("no update", "these are the weights from before the step, or are rounded too far to show it")
CONTEXT_ONCE = Cause(
    "a repeated context word counted once", "count it each time, so use no set, and add with np.add.at"
)
NEGATIVE_ONCE = Cause("a repeated negative counted once", "add up all the errors of a word, as np.add.at does")
NODE_ONCE = Cause("a repeated tree node counted once", "add up all the errors of a node, as np.add.at does")
WRONG_AXIS = Cause("softmax over the wrong axis", "divide by the sum over the vocabulary, so that y_pred adds up to 1")
OWN_CONTEXT = Cause("the target in its own context", "skip the window's middle word")
OWN_LABEL = Cause("the wrong word as target", "the error takes the context words' one-hots, not the input word's")

_WEIGHTS = (("W1", "W2"), ("W1",), ("W2",))  # a mistake in the update may be in either matrix, or in both


class OtherWindow(NamedTuple):
    """A window that a mistake in walking the text would give. Only somebody who has the text can list these."""

    cause: Cause
    target: int
    context: Sequence[int]


def departures(
    method: Method, theirs: Mapping[str, Array], other_windows: Sequence[OtherWindow] = ()
) -> Iterator[Departure]:
    """Every mistake and convention that can occur in this step. Where two give the same numbers, the likelier is first.

    `theirs` has somebody's stages, from which to guess a word that they may have taken for the target.
    """
    window = Window(method)
    yield from _in_the_equations(method, window)
    yield from _short_windows(method, window)
    yield from _transposes(method)
    yield from _wrong_axis(method, window)
    yield from conventions.conventions(method, window)
    yield from _wrong_words(method, window, theirs)
    for cause, target, context in other_windows:
        yield Departure(cause, window.of(target, context))


def second_departures(method: Method) -> Iterator[Departure]:
    """The likeliest to go with a convention that the method already has. To try every pair would take too long."""
    window = Window(method)
    yield from _in_the_equations(method, window)
    if method.variant.model == "cbow":
        yield from conventions.updates_for_each_pair(method, window)


def _in_the_equations(method: Method, window: Window) -> Iterator[Departure]:
    yield from _flipped_signs(method)
    yield from _missing_factor(method)
    yield from _updates(method)
    yield from _repeated_context(method, window)
    yield from _repeated_questions(method)


def _flipped_signs(method: Method) -> Iterator[Departure]:
    for weights in _WEIGHTS:
        yield Departure(FLIPPED_UPDATE, _descents(weights, lambda rate: -rate))
    for flipped in (["diffs"], ["EI"], ["dW2", "EH"], ["dW2", "dW1"]):
        yield Departure(FLIPPED_ERROR, method.scaled(-1, *flipped))
    yield Departure(FLIPPED_LOSS, method.scaled(-1, "loss"))
    for name in ("h", "u", "dW2", "EH", "dW1"):
        yield Departure(FLIPPED, method.scaled(-1, name))
    if method.variant.objective != "softmax":
        yield Departure(FLIPPED_SIGMOID, {"y_pred": Route(lambda u: op.SIGMOID.value(-u), ("u",))})


def _descents(weights: Sequence[str], used_rate: Callable[[float], float]) -> dict[str, Route]:
    def descend(matrix: Array, rate: float, gradient: Array) -> Any:
        return op.DESCEND.value(matrix, used_rate(rate), gradient)

    return {f"{name}_new": Route(descend, (name, "learning_rate", f"d{name}")) for name in weights}


def _missing_factor(method: Method) -> Iterator[Departure]:
    if method.variant != Variant("skipgram", "softmax"):
        return
    yield Departure(MISSING_C, {"EI": Route(lambda y, hot: y - hot.sum(axis=1), ("y_pred", "context"))})
    yield Departure(MISSING_C, {"EI": Route(lambda y, hot: y - hot.max(axis=1), ("y_pred", "context"))})
    loss = Route(lambda u, hot: np.logaddexp.reduce(u) - (u @ hot).sum(), ("u", "context"))
    yield Departure(MISSING_C_IN_LOSS, {"loss": loss})


def _updates(method: Method) -> Iterator[Departure]:
    for weights in _WEIGHTS:
        yield Departure(NO_RATE, _descents(weights, lambda rate: 1))
        yield Departure(NO_UPDATE, _descents(weights, lambda rate: 0))
    if any(operand.endswith("_new") for route in method.routes.values() for operand in route.operands):
        return  # only one matrix can be updated first
    yield Departure(UPDATED_W2, {"EH": Route(op.MATRIX_DOT_VECTOR.value, ("W2_new", "EI"), mixes_signs=True)})
    dW1 = Route(lambda w_t, W2, EI: np.outer(w_t, W2 @ EI), ("w_t", "W2_new", "EI"), mixes_signs=True)
    yield Departure(UPDATED_W2, {"dW1": dW1})
    dW2 = Route(lambda w_t, W1, EI: np.outer(w_t @ W1, EI), ("w_t", "W1_new", "EI"), mixes_signs=True)
    yield Departure(UPDATED_W1, {"dW2": dW2})


def _repeated_context(method: Method, window: Window) -> Iterator[Departure]:
    context = window.context
    firsts = [context.index(word) for word in dict.fromkeys(context)]
    if len(firsts) == len(context):
        return
    yield Departure(CONTEXT_ONCE, window.keeping(firsts))
    yield Departure(CONTEXT_ONCE, window.keeping(sorted(firsts, key=context.__getitem__)))  # as np.unique orders them
    once = method.value("context").max(axis=1)
    if method.variant.model == "cbow":
        yield Departure(CONTEXT_ONCE, {"w_t": fixed(once / len(context))})
        yield Departure(CONTEXT_ONCE, {"h": Route(lambda W1: once @ W1 / len(context), ("W1",))})
        yield Departure(CONTEXT_ONCE, {"dW1": Route(partial(np.outer, once / len(context)), ("EH",))})
    elif method.variant.objective == "softmax":
        for count in (len(context), len(firsts)):
            EI = Route(partial(lambda count, y: count * y - once, count), ("y_pred",))
            loss = Route(partial(lambda count, u: count * np.logaddexp.reduce(u) - u @ once, count), ("u",))
            yield Departure(CONTEXT_ONCE, {"EI": EI})
            yield Departure(CONTEXT_ONCE, {"loss": loss})


def _repeated_questions(method: Method) -> Iterator[Departure]:
    """`W2[:, picks] -= ...` keeps only the last of a repeated pick, and a set keeps only the first."""
    if method.variant.objective == "softmax":
        return
    cause = NEGATIVE_ONCE if method.variant.objective == "negative" else NODE_ONCE
    owners, picks = method.value("owners").tolist(), method.value("picks").tolist()
    for questions in (picks, list(zip(owners, picks, strict=True))):  # in the whole step, or for each predicted word
        last = {question: place for place, question in enumerate(questions)}
        first = {question: questions.index(question) for question in last}
        if len(last) == len(questions):
            continue
        for places in (sorted(last.values()), sorted(first.values())):
            EI = partial(_sum_of_some, np.array(picks, dtype=int), places, len(method.value("columns")))
            dW2 = partial(lambda EI, h, diffs: np.outer(h, EI(diffs)), EI)
            yield Departure(cause, {"EI": Route(EI, ("diffs",))})
            yield Departure(cause, {"dW2": Route(dW2, ("h", "diffs"))})
        yield Departure(cause, {name: fixed(method.value(name)[sorted(first.values())]) for name in QUESTION_IDS})


def _sum_of_some(picks: Array, places: list[int], columns: int, diffs: Array) -> Array:
    return np.bincount(picks[places], diffs[places], columns)


def _short_windows(method: Method, window: Window) -> Iterator[Departure]:
    places = range(len(window.context))
    for kept in (places[:-1], places[1:], places[1:-1]):
        if kept:
            lost = " and ".join(repr(method.word(window.context[place])) for place in places if place not in kept)
            mend = f"the context lacks {lost}; it runs from i - window to i + window, both included"
            yield Departure(Cause("a window one short", mend), window.keeping(kept))


def _transposes(method: Method) -> Iterator[Departure]:
    def transposed(mend: str, **routes: Route) -> Departure:
        return Departure(Cause("a square matrix transposed", mend), routes)

    def is_square(name: str) -> bool:
        return len(set(method.value(name).shape)) == 1

    if is_square("W1"):
        mend = "W1 has a row for each word, so h is w_t @ W1"
        yield transposed(mend, h=Route(lambda w_t, W1: W1 @ w_t, ("w_t", "W1"), mixes_signs=True))
        yield transposed(mend, W1=fixed(method.value("W1").T))
        yield transposed("dW1 is outer(w_t, EH)", dW1=Route(np.outer, ("EH", "w_t")))
    if is_square("W2"):
        mend = "W2 has a row for each dimension, so u is h @ W2"
        if method.variant.objective == "softmax":
            yield transposed(mend, u=Route(lambda h, W2: W2 @ h, ("h", "W2"), mixes_signs=True))
        else:
            picked = Route(lambda W2, picks: W2[picks].T, ("W2", "picks"), id_operands=(1,))
            yield transposed(mend, W2_picked=picked)
        yield transposed(mend, W2=fixed(method.value("W2").T))
        yield transposed("dW2 is outer(h, EI)", dW2=Route(np.outer, ("EI", "h")))
        yield transposed("EH is W2 @ EI", EH=Route(lambda W2, EI: EI @ W2, ("W2", "EI"), mixes_signs=True))
    if is_square("W1") and is_square("W2"):
        mend = "W1 has a row for each word, and W2 a row for each dimension"
        yield transposed(mend, W1=fixed(method.value("W1").T), W2=fixed(method.value("W2").T))


def _wrong_axis(method: Method, window: Window) -> Iterator[Departure]:
    """Along the other axis, a word's score meets only itself, or its copies for the context words."""
    if method.variant.objective != "softmax":
        return
    for copies in dict.fromkeys((1, len(method.ids(method.variant.predicted)))):
        y_pred = fixed(np.full(window.vocabulary, 1 / copies))
        yield Departure(WRONG_AXIS, {"y_pred": y_pred})
        yield Departure(WRONG_AXIS, {"y_pred": y_pred, "loss": next(other_routes("loss", method.variant))})


def _wrong_words(method: Method, window: Window, theirs: Mapping[str, Array]) -> Iterator[Departure]:
    target, context = window.target, window.context
    for word in suspected_targets(method, window, theirs):
        mend = f"these numbers are for {method.word(word)!r}, and this step's target is {method.word(target)!r}"
        yield Departure(Cause("the wrong word as target", mend), window.of(word, context))
    if method.variant.model == "skipgram":
        yield Departure(OWN_LABEL, window.of(target, [target] * len(context)))
    if method.variant.objective != "negative" or method.variant.model == "cbow":  # or it would need more draws
        yield Departure(OWN_CONTEXT, window.of(target, [*context, target]))


def diagnose(
    stage: str, known: Mapping[str, Known], axes: Axes, typed: Known, cells: Array, lost: Array | None = None
) -> Cause | None:
    """The classic mistake that gives what a student typed into one stage, if there is one. `str` adds its mend.

    Args:
        stage: The stage's name.
        known: The student's own value of every stage, with its rounding. Blanks have been worked out.
        axes: The step's.
        typed: What was typed, as a block with NaN for a blank, and half of its last digit.
        cells: True for the cells that were asked for.
        lost: True for those that earned no mark. By default, all that do not follow from `known`.
    """
    step = stages(axes.variant)
    filled = cells & ~np.isnan(typed.values)
    expected = recompute(step[stage], known, axes)
    # Only a cell that departs from the right method can show which wrong one was used.
    slips = filled & ~expected.allows(typed.values, typed.slack) & (True if lost is None else lost)
    if not slips.any():
        return None
    if Known(-expected.values, expected.slack).allows(typed.values, typed.slack)[slips].all():
        return {"diffs": FLIPPED_ERROR, "EI": FLIPPED_ERROR, "loss": FLIPPED_LOSS}.get(stage, FLIPPED)

    own = {name: natural_form(known[name].values, step[name]) for name in step if name in known}
    right = Method(axes, own)
    with np.errstate(all="ignore"):
        room = np.abs(expected.values - typed.values)[filled].max() / 2 + (expected.slack + typed.slack)[filled].max()
    for cause, routes in departures(right, {}):
        method = right.departing(routes)
        if not method.changes(stage) or (quick := as_block(method.value(stage))).shape != filled.shape:
            continue
        is_near = Known.within(quick, 2 * room).allows(typed.values)[filled].all()
        if is_near and _with_rounding(method, step[stage], known).allows(typed.values, typed.slack)[filled].all():
            # A hand-out gives the equation, so there CBOW's other conventions are mistakes.
            return MISSING_C_IN_CBOW if cause in (conventions.CBOW_SUM, conventions.CBOW_GRADIENT) else cause
    return None


def _with_rounding(method: Method, stage: Stage, known: Mapping[str, Known]) -> Known:
    route = method.route(stage.name)
    if route is None or not method.changes(stage.name):
        return known.get(stage.name) or Known.within(as_block(method.value(stage.name)))
    operands = {name: _with_rounding(method, method.stages[name], known) for name in route.operands}
    worked = follow(route, stage, operands, method.axes)
    return Known(worked.values, np.where(np.isfinite(worked.slack), worked.slack, 0))

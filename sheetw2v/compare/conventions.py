"""Choices that other word2vec programs make, and that give other numbers with nothing wrong."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.methods import Cause, Departure, Method, fixed
from sheetw2v.compare.recompute import Route
from sheetw2v.compare.windows import QUESTION_IDS, Window

_convention = partial(Cause, is_convention=True)
MEAN = _convention("a mean over the context in place of a sum", "add up the context words' errors and losses to match")
MEAN_OF_QUESTIONS = _convention("a mean over the scores in place of a sum", "add up the errors and losses to match")
EACH_PAIR = _convention("an update for each pair", "add up the window's gradients, and then update once, to match")
CONTEXT_AS_INPUT = _convention(
    "an update for each pair, with the context word as input as in word2vec.c",
    "put the target in, and update once for the window, to match",
)
CBOW_SUM = _convention("CBOW's sum of the context vectors", "take their mean to match")
CBOW_GRADIENT = _convention(
    "CBOW's gradient without 1/C, as in word2vec.c", "divide dW1 by the number of context words to match"
)
ASCENT = _convention(
    "a flipped sign in the error, made good by adding the update", "take the truth from y_pred and subtract, to match"
)
BIT_ZERO = _convention(
    "the sigmoid as the probability of branch 0, as in word2vec.c", "take each bit of the code as its label to match"
)

Pair = Mapping[str, Route]  # the ids that one update starts from


def scalings(method: Method) -> Iterator[Departure]:
    """The conventions that only multiply a stage. A program may well have one of these and a mistake too."""
    context = len(method.ids("context"))
    if method.variant.model == "skipgram":
        yield Departure(MEAN, method.scaled(1 / context, "diffs", "loss"))
    else:
        yield Departure(CBOW_SUM, method.scaled(context, "w_t"))
        yield Departure(CBOW_GRADIENT, method.scaled(context, "dW1"))
    if method.variant.objective != "softmax":
        yield Departure(MEAN_OF_QUESTIONS, method.scaled(1 / len(method.value("picks")), "diffs", "loss"))


def conventions(method: Method, window: Window) -> Iterator[Departure]:
    yield from scalings(method)
    context = len(window.context)
    if method.variant.model == "skipgram":
        yield from _means(method, MEAN, context)
    else:
        yield Departure(CBOW_SUM, method.scaled(context, "h", "dW1"))
        yield Departure(CBOW_SUM, method.scaled(context, "h"))
    if method.variant.objective != "softmax":
        yield from _means(method, MEAN_OF_QUESTIONS, len(method.value("picks")))
    for base in (2, 10):
        cause = _convention(f"a loss in base {base}", "use the natural logarithm to match")
        yield Departure(cause, method.scaled(1 / np.log(base), "loss"))
    for flipped in (["diffs"], ["EI"], ["dW2", "dW1"]):
        yield Departure(ASCENT, method.scaled(-1, *flipped, "learning_rate"))
    if method.variant.objective == "hierarchical":
        yield Departure(BIT_ZERO, {"labels": fixed(1 - method.value("labels"))})
    yield from updates_for_each_pair(method, window)


def _means(method: Method, cause: Cause, count: int) -> Iterator[Departure]:
    """The division can be made at any point on the way to the update."""
    for divided in (["diffs"], ["EI"], ["loss"], ["dW2", "EH"], ["dW2", "dW1"], ["learning_rate"]):
        yield Departure(cause, method.scaled(1 / count, *divided))


def updates_for_each_pair(method: Method, window: Window) -> Iterator[Departure]:
    is_skipgram = method.variant.model == "skipgram"

    @cache
    def pairs() -> list[Pair]:
        return [window.keeping([place]) for place in range(len(window.context))] if is_skipgram else [{}]

    def swapped() -> list[list[Pair]]:
        return [
            _one_by_one(method, window.of(word, [window.target], [place])) for place, word in enumerate(window.context)
        ]

    if is_skipgram:
        yield Departure(EACH_PAIR, _in_turn(method, lambda: [[pair] for pair in pairs()]))
        yield Departure(EACH_PAIR, _in_turn(method, lambda: [pairs()]))
        yield Departure(CONTEXT_AS_INPUT, _in_turn(method, swapped))
    if method.variant.objective == "negative":
        yield Departure(EACH_PAIR, _in_turn(method, lambda: [_one_by_one(method, pair) for pair in pairs()]))


def _one_by_one(method: Method, pair: Pair) -> list[Pair]:
    """word2vec.c updates W2 after each question. That only shows when a draw repeats, so cut the questions there."""
    if method.variant.objective != "negative":
        return [pair]
    questions = {name: method.departing(pair).value(name) for name in QUESTION_IDS}
    runs: list[list[int]] = [[]]
    for place, pick in enumerate(questions["picks"]):
        if pick in questions["picks"][runs[-1]]:
            runs.append([])
        runs[-1].append(place)
    return [{**pair, **{name: fixed(ids[run]) for name, ids in questions.items()}} for run in runs]


def _in_turn(method: Method, groups: Callable[[], list[list[Pair]]]) -> dict[str, Route]:
    """Routes to the end of many small steps. W2 is updated after each pair, and W1 after each group of pairs."""

    @cache
    def outcome() -> dict[str, Any]:
        W1: Array = method.value("W1")
        W2, loss = method.value("W2"), 0.0
        for group in groups():
            W1_before = W1
            for pair in group:
                step = method.departing({**pair, "W1": fixed(W1_before), "W2": fixed(W2)})
                W1 = W1 + (step.value("W1_new") - W1_before)
                W2, loss = step.value("W2_new"), loss + step.value("loss")
        return {"W1_new": W1, "W2_new": W2, "loss": loss}

    return {name: Route(partial(lambda name: outcome()[name], name), ()) for name in ("loss", "W1_new", "W2_new")}

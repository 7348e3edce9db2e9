"""Which word somebody may have taken for the target, judging by their numbers.

These are only guesses, to save trying a whole vocabulary. Each is named only if it reproduces the numbers.
"""

from collections.abc import Mapping

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.methods import Method
from sheetw2v.compare.windows import Window

_FEW_WORDS = 12  # so few that all are tried
_GUESSES = 3  # from each stage
_LONGEST_PATH = 25  # of the tree, but for freak counts


def suspected_targets(method: Method, window: Window, theirs: Mapping[str, Array]) -> list[int]:
    """`theirs` has somebody's stages, each as a number, a vector or a matrix."""
    if window.vocabulary <= _FEW_WORDS:
        words = [*window.context, *range(window.vocabulary)]
    else:
        guess = _inputs if method.variant.model == "skipgram" else _predicted
        with np.errstate(all="ignore"):
            words = [*window.context, *guess(method, window, _with_gradients(method, theirs))]
    return [word for word in dict.fromkeys(words) if word != window.target and 0 <= word < window.vocabulary]


def _with_gradients(method: Method, theirs: Mapping[str, Array]) -> dict[str, Array]:
    values = {name: np.nan_to_num(value, posinf=0, neginf=0) for name, value in theirs.items()}
    for weights in ("W1", "W2"):
        if f"{weights}_new" in values:
            moved = method.value(weights) - values[f"{weights}_new"]
            values.setdefault(f"d{weights}", moved / method.value("learning_rate"))
    return values


def _lowest(scores: Array) -> list[int]:
    places: list[int] = np.argsort(scores)[:_GUESSES].tolist()
    return places


def _nearest(rows: Array, row: Array) -> list[int]:
    return _lowest(np.linalg.norm(rows - row, axis=1))


def _inputs(method: Method, window: Window, theirs: dict[str, Array]) -> list[int]:
    """Skip-gram's target picks a row of W1, so whatever tells of h tells of the word."""
    W1, words = method.value("W1"), []
    for name in theirs.keys() & {"target", "w_t", "dW1"}:
        words += _lowest(-np.abs(theirs[name].reshape(len(W1), -1)).sum(axis=1))
    if "h" in theirs:
        words += _nearest(W1, theirs["h"])
    if "dW2" in theirs:
        direction = theirs["dW2"][:, np.abs(theirs["dW2"]).sum(axis=0).argmax()]
        words += _lowest(-np.abs(W1 @ direction) / np.linalg.norm(W1, axis=1))
    if (scores := _scores(method, theirs)) is not None:
        asked = method.value("W2" if method.variant.objective == "softmax" else "W2_picked")
        is_known = np.isfinite(scores)
        asked, scores = asked[:, is_known][:, :100], scores[is_known][:100]
        if method.variant.objective == "softmax" and scores.size:  # it hides what all scores share
            asked, scores = asked - asked.mean(axis=1, keepdims=True), scores - scores.mean()
        words += _nearest(W1 @ asked, scores)
    return words


def _scores(method: Method, theirs: dict[str, Array]) -> Array | None:
    if "u" in theirs:
        return theirs["u"]
    # An error departs from ours as far as its y_pred does.
    y_pred = theirs.get("y_pred")
    is_softmax = method.variant.objective == "softmax"
    for name in ("diffs", "EI") if is_softmax else ("diffs",):
        if y_pred is None and name in theirs:
            gaps = (theirs[name] - method.value(name)).reshape(len(theirs[name]), -1).sum(axis=1)
            y_pred = method.value("y_pred") + gaps / (len(method.ids("context")) if is_softmax else 1)
    if y_pred is None:
        return None
    scores: Array = np.log(y_pred if is_softmax else y_pred / (1 - y_pred))
    return scores


def _predicted(method: Method, window: Window, theirs: dict[str, Array]) -> list[int]:
    """CBOW's target is the word whose error is negative, or the word at the end of the path."""
    objective, W2 = method.variant.objective, method.value("W2")
    words = _lowest(-theirs["target"][:, 0]) if "target" in theirs else []
    if "dW2" in theirs:
        theirs.setdefault("EI", method.value("h") @ theirs["dW2"])
    if "diffs" in theirs and objective == "softmax":
        theirs.setdefault("EI", theirs["diffs"][:, 0])
    if "dW1" in theirs:
        w_t = method.value("w_t")
        theirs.setdefault("EH", w_t @ theirs["dW1"] / (w_t @ w_t))

    if objective == "hierarchical":
        nodes = np.argsort(-np.abs(theirs["EI"]))[:_LONGEST_PATH].tolist() if "EI" in theirs else []
        return words + [child for node in nodes if theirs["EI"][node] for child in window.tree.children[node]]
    if "EI" in theirs:
        words += _lowest(theirs["EI"])
    if "picks" in theirs:
        words.append(int(theirs["picks"][0]))
    if objective == "negative" and (scores := _scores(method, theirs)) is not None:
        words += _lowest(np.abs(method.value("h") @ W2 - scores[0]))
    if objective == "softmax" and "EH" in theirs:
        words += _nearest(W2.T, W2 @ method.value("y_pred") - theirs["EH"])
    return words

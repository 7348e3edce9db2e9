"""word2vec as a learner would write it from docs/maths.md, with no code of the engine's, and faults to plant in it."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Problem:
    """One step. The sentence is word ids, and `negatives` has a list for each predicted word."""

    model: str
    objective: str
    sentence: list
    position: int
    window: int
    rate: float
    W1: np.ndarray
    W2: np.ndarray
    negatives: list


def problem_of(step, text, window, rate, model, objective):
    """Of the step, only the weights and the random draws are used. The text is one sentence."""
    words = list(dict.fromkeys(text.split()))
    negatives = []
    if objective == "negative":
        for pick, label in zip(step["picks"].iloc[:, 0], step["labels"].iloc[:, 0], strict=True):
            negatives.append([]) if label else negatives[-1].append(pick)
    sentence = [words.index(word) for word in text.split()]
    weights = step["W1"].to_numpy(), step["W2"].to_numpy()
    return Problem(model, objective, sentence, step.window - 1, window, rate, *weights, negatives)


def huffman_paths(sentence):
    """For each word, its (node, branch) pairs from the root down."""
    counts = np.bincount(sentence).tolist()
    forest = [(count, word, [word]) for word, count in enumerate(counts)]
    paths = [[] for _ in counts]
    for node in range(len(counts) - 1):
        forest.sort()
        rarer, other, *forest = forest
        for branch, tree in enumerate((rarer, other)):
            for word in tree[2]:
                paths[word].insert(0, (node, branch))
        forest.append((rarer[0] + other[0], len(counts) + node, rarer[2] + other[2]))
    return paths


def take_step(problem, fault="", dtype=np.float64, keep=lambda value: value):
    """The stages by name. `keep` is applied to each before it is used, as rounding is on paper."""
    p, at = problem, problem.position
    end = at + p.window + (0 if fault == "window" else 1)
    context = p.sentence[max(0, at - p.window) : at] + p.sentence[at + 1 : end]
    target = p.sentence[at]
    if fault == "target":
        target = (target + 4) % len(p.W1)
    inputs, predicted = ([target], context) if p.model == "skipgram" else (context, [target])
    pairs = list(zip(predicted, p.negatives or [[]] * len(predicted), strict=False))
    if fault == "context once":
        inputs = list(dict.fromkeys(inputs))
        pairs = [pair for place, pair in enumerate(pairs) if pair[0] not in predicted[:place]]

    W1, W2 = p.W1.astype(dtype), p.W2.astype(dtype)
    if fault != "each pair":
        return _update(p, W1, W2, inputs, pairs, fault, keep)
    for pair in pairs:
        done = _update(p, W1, W2, inputs, [pair], fault, keep)
        W1, W2 = done["W1_new"], done["W2_new"]
    return {"W1_new": W1, "W2_new": W2}


def _update(p, W1, W2, inputs, pairs, fault, keep):
    h = keep(W1[inputs].sum(axis=0) / (1 if fault == "sum" else len(inputs)))
    head = _softmax if p.objective == "softmax" else _logistic
    u, y_pred, EI, loss = head(p, h, W2.T if fault == "transposed" else W2, pairs, fault, keep)
    if fault == "mean":
        EI, loss = EI / len(pairs), loss / len(pairs)
    if fault in ("error sign", "ascent"):
        EI = -EI
    EI = keep(EI)
    loss /= {"base 2": np.log(2), "base 10": np.log(10)}.get(fault, 1)

    rate = {"no rate": 1, "update sign": -p.rate, "ascent": -p.rate}.get(fault, p.rate)
    dW2 = keep(np.outer(EI, h) if fault == "outer" else np.outer(h, EI))
    W2_new = W2 - rate * dW2
    EH = keep((W2_new if fault == "updated W2" else W2) @ EI)
    dW1 = np.zeros_like(W1)
    for word in inputs:
        dW1[word] += EH / (1 if fault in ("sum", "whole EH") else len(inputs))
    dW1 = keep(dW1)
    stages = {"h": h, "u": u, "y_pred": y_pred, "EI": EI, "loss": keep(loss), "dW2": dW2, "EH": EH, "dW1": dW1}
    return stages | {"W1_new": keep(W1 - rate * dW1), "W2_new": keep(W2_new)}


def _softmax(p, h, W2, pairs, fault, keep):
    u = keep(h @ W2)
    column = np.exp(u)[:, None]
    y_pred = keep((column / column.sum(axis=1 if fault == "axis" else 0, keepdims=True))[:, 0])
    EI = y_pred * (1 if fault == "no C" else len(pairs))
    for word, _ in pairs:
        EI[word] -= 1
    return u, y_pred, EI, -sum(np.log(y_pred[word]) for word, _ in pairs)


def _logistic(p, h, W2, pairs, fault, keep):
    if p.objective == "negative":
        questions = [question for word, noise in pairs for question in [(word, 1), *((other, 0) for other in noise)]]
    else:
        paths = huffman_paths(p.sentence)
        questions = [question for word, _ in pairs for question in paths[word]]
    u = keep(np.array([h @ W2[:, column] for column, _ in questions]))
    y_pred = keep(1 / (1 + np.exp(-u)))
    EI, loss = np.zeros_like(W2[0]), 0
    for (column, label), y in zip(questions, y_pred, strict=True):
        EI[column] = (0 if fault == "negative once" else EI[column]) + y - label
        loss -= np.log(y if label else 1 - y)
    return u, y_pred, EI, loss

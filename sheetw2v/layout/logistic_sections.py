"""Prediction and error for negative sampling and hierarchical softmax, which differ in their questions."""

import numpy as np

from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.model import sides
from sheetw2v.grid.grid import Area
from sheetw2v.layout import captions
from sheetw2v.layout.axes import axes, column_names, predicted_words
from sheetw2v.layout.flow import LEFT, Flow, Item, listing
from sheetw2v.layout.scene import Scene
from sheetw2v.layout.text_sections import word_columns, word_highlights

_LARGEST_DRAWN_TREE = 64


def _asked_about(scene: Scene) -> Item:
    picked, _ = axes(scene, "u")
    if scene.objective == "hierarchical":
        return listing("Inner node", picked)
    positive = scene.record.values["labels"] == 1
    return listing("Pair's word", picked, [(positive, sides(scene.model)[1]), (~positive, "negative")])


def questions(flow: Flow, scene: Scene) -> None:
    """Which columns of W2 this step consults, and the right answer for each."""
    if scene.objective == "negative":
        _noise(flow, scene)
        flow.subheading(
            "Draws",
            "Each predicted word is a positive (label 1), followed by seeded draws from P(w) (label 0). "
            "A draw is never its own positive, and one that comes up twice counts twice.",
        )
    else:
        _tree(flow, scene)
        flow.subheading(
            "Paths", "Each predicted word is one decision per inner node on its path. The label is the code's next bit."
        )
    predicted = predicted_words(scene)
    flow.equation(
        Item("owners", captions.PREDICTED, "whole", "columns"),
        listing("For", [predicted[owner - 1] for owner in flow.values["owners"].tolist()]),
        "",
        Item("picks", "Column of W2", "whole", "columns"),
        _asked_about(scene),
        "",
        Item("labels", "Label", "whole", "columns"),
    )
    flow.row += 1


def _noise(flow: Flow, scene: Scene) -> None:
    flow.subheading(
        captions.QUESTIONS["negative"],
        "P(w) = count^0.75 / sum.  Softmax scores every word. Here only the true word and a few drawn at random are "
        "scored; the power gives rare words a better chance.",
    )
    flow.equation(
        *word_columns(scene, []),
        Item("counts", "Count", "whole", "columns"),
        "",
        Item("powered", "Count^0.75", shape="columns"),
        "/",
        Item("powered_sum", "Sum"),
        "=",
        Item("noise", "P(w)", shape="columns"),
        left=LEFT,
    )
    flow.row += 1


def _tree(flow: Flow, scene: Scene) -> None:
    tree, size = HuffmanTree(flow.values["counts"]), len(scene.words)
    names = [*scene.words, *column_names(scene.objective, scene.words)]
    visited = np.isin(np.arange(size - 1), flow.values["picks"])
    flow.subheading(
        captions.QUESTIONS["hierarchical"],
        "The two rarest entries join into a node until one is left, and the rarer is branch 0. A tie goes to the "
        "older entry: words in order, then nodes. Frequent words get short codes, and each node has a column in W2.",
    )
    flow.equation(
        *word_columns(scene, word_highlights(scene, 1)),
        Item("counts", "Count", "whole", "columns"),
        listing("Code", ["".join(map(str, code)) for code in tree.codes[:size]]),
        listing("Path", [" > ".join(map(str, path)) for path in tree.paths[:size]]),
        "",
        listing("Node", names[size:], [(visited, "current")]),
        listing("Branch 0", [names[zero] for zero, _ in tree.children]),
        listing("Branch 1", [names[one] for _, one in tree.children]),
        listing("Total", np.array(tree.totals), role="whole"),
        left=LEFT,
    )
    if size <= _LARGEST_DRAWN_TREE:
        roles = dict.fromkeys((size + np.flatnonzero(visited)).tolist(), "current")
        predicted, role = word_highlights(scene, 1)[0]
        roles |= dict.fromkeys(np.flatnonzero(predicted).tolist(), role)
        flow.line("The tree, with its root on the left. This step's paths are coloured.")
        flow.row = _draw_branch(flow, tree, len(names) - 1, flow.row, names, roles)
    flow.row += 1


def _draw_branch(flow: Flow, tree: HuffmanTree, entry: int, top: int, names: list[str], roles: dict[int, str]) -> int:
    """Draw an entry as a box as tall as all its words, and return the row below it."""
    code, below = tree.codes[entry], top + 1
    if entry >= tree.size:
        below = top
        for child in tree.children[entry - tree.size]:
            below = _draw_branch(flow, tree, child, below, names, roles)
    column = LEFT + 1 + len(code)
    text = f"{code[-1]}: {names[entry]}" if code else f"root: {names[entry]}"
    flow.grid.label(top, column, text, roles.get(entry, "light_band"), depth=below - top)
    flow.grid.frames.append(Area(top, column, below - 1, column))
    flow.reach(column + 1)
    return below


def prediction(flow: Flow, scene: Scene, h: Item, W2: Item) -> None:
    flow.subheading("Look up W2", "Only the grey columns of W2 take part in this step.")
    W2.highlights = [(np.s_[:, flow.values["picks"]], "band")]
    (block,) = flow.equation(W2)
    numbers = np.arange(len(block.columns))[None, :]
    flow.grid.label(flow.row, LEFT, "column #", "aside")
    flow.grid.put(flow.row, LEFT + 1, numbers, "whole aside")
    if scene.objective == "negative":
        flow.row += 1
        flow.grid.put(flow.row, LEFT + 1, [scene.words], "aside")
    flow.row += 2
    meaning = "the pair is real" if scene.objective == "negative" else "the path takes branch 1"
    flow.subheading(
        "Calculate y_pred",
        "u = np.dot(h, columns).  One score for each column that was looked up.",
        f"y_pred = 1 / (1 + exp(-u)).  The sigmoid turns a score into the probability that {meaning}.",
    )
    flow.equation(
        h,
        "np.dot",
        Item("W2_picked", "Columns of W2", shape="matrix"),
        "=",
        Item("u", "Output Layer", shape="rows"),
        "",
        Item("y_pred", "Sigmoid - y_pred", shape="rows"),
        "",
        _asked_about(scene),
    )


def error_section(flow: Flow, scene: Scene) -> None:
    with flow.section(f"Error For #{scene.record.window}"):
        flow.line(
            "Diff = y_pred - label.  How far each probability is from the right answer.",
            "Loss = sum of -ln(p), where p is y_pred for label 1 and 1 - y_pred for label 0.  Training lowers it.",
            "The formula for -ln(p) starts from u, so that it still works when p is too small to store.",
        )
        flow.equation(
            _asked_about(scene),
            Item("y_pred", "y_pred", shape="columns"),
            "-",
            Item("labels", "Label", "whole", "columns"),
            "=",
            Item("diffs", "Diff", "value diffs", "columns"),
            "",
            Item("loss_terms", "-ln(p)", shape="columns"),
            "",
            Item("loss", "Loss"),
        )
        if scene.objective == "hierarchical":
            flow.line("P(word) = product of p along its path.  Over the whole vocabulary these add up to 1.")
            flow.equation(
                _asked_about(scene),
                Item("branch", "Decision p", shape="columns"),
                "",
                listing("For", predicted_words(scene)),
                Item("path", "P(word)", shape="columns"),
            )
        flow.line("EI = sum of the Diffs that belong to each column of W2.  A column that took no part has no error.")
        flow.equation(
            Item("columns", "Column", "whole"),
            listing("Stands for", column_names(scene.objective, scene.words)),
            "",
            Item("EI", "EI", "sparse EI", "columns"),
        )

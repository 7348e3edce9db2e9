"""The Huffman tree of hierarchical softmax, listed and drawn."""

import numpy as np

from sheetw2v.engine.huffman import HuffmanTree
from sheetw2v.engine.model import WINDOW_AXES, Axis
from sheetw2v.grid.grid import Area
from sheetw2v.layout import captions
from sheetw2v.layout.flow import Flow, Listing, Show, Words
from sheetw2v.layout.notes import notes
from sheetw2v.layout.page import LEFT

_LARGEST_DRAWN_TREE = 64


def tree(flow: Flow) -> None:
    step = flow.step
    huffman, words = HuffmanTree(step.value("counts")), step.axes[Axis.WORDS].tolist()
    names = [*words, *step.axes[Axis.NODES]]
    flow.subheading(captions.QUESTIONS["hierarchical"], *notes(flow, "counts"))
    flow.equation(
        Listing(captions.NUMBER, np.arange(len(words)), "whole"),
        Show("counts", "Count", "whole"),
        Listing("Code", ["".join(map(str, code)) for code in huffman.codes[: len(words)]]),
        Listing("Path", [" > ".join(map(str, path)) for path in huffman.paths[: len(words)]]),
        "",
        Words(Axis.NODES, "Node"),
        Listing("Branch 0", [names[zero] for zero, _ in huffman.children]),
        Listing("Branch 1", [names[one] for _, one in huffman.children]),
        Listing("Total", np.array(huffman.totals), "whole"),
        left=LEFT,
    )
    if len(words) <= _LARGEST_DRAWN_TREE:
        side = step.variant.predicted
        roles = {len(words) + node: "on_path" for node in step.value("picks").tolist()}
        roles |= {words.index(word): side for word in step.axes[WINDOW_AXES[side]]}
        flow.line("The tree, with its root on the left. This step's paths are coloured.")
        flow.row = _draw_branch(flow, huffman, len(names) - 1, flow.row, names, roles) + 1


def _draw_branch(flow: Flow, tree: HuffmanTree, entry: int, top: int, names: list[str], roles: dict[int, str]) -> int:
    """Draw an entry as a box as tall as all its words, and return the row below it."""
    code, below = tree.codes[entry], top + 1
    if entry >= tree.size:
        below = top
        for child in tree.children[entry - tree.size]:
            below = _draw_branch(flow, tree, child, below, names, roles)
    column = LEFT + 1 + len(code)
    text = f"{code[-1]}: {names[entry]}" if code else f"root: {names[entry]}"
    flow.grid.label(top, column, text, f"word {roles.get(entry, 'light_band')}", depth=below - top)
    flow.grid.frames.append(Area(top, column, below - 1, column))
    flow.reach_past(column)
    return below

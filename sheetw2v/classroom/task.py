"""What an exercise asks: which stages, which of their cells, and to how many decimals."""

from collections.abc import Iterable

import numpy as np

from sheetw2v.arrays import Array, as_block
from sheetw2v.compare.recompute import Known, recompute
from sheetw2v.engine.model import WORKING, Stage
from sheetw2v.errors import InputError
from sheetw2v.grid.grid import Block

DECIMALS = 4  # at the usual learning rate, three would hide most of an update
HALF_UNIT = 0.5 * 10.0**-DECIMALS
_USUAL = ("h", "u", "y_pred", "diffs", "EI", "loss", "dW2", "EH", "dW1", "W1_new", "W2_new")


def asked_stages(ask: str | Iterable[str] | None, stages: dict[str, Stage]) -> list[str]:
    if ask is None:
        return list(_USUAL)
    askable = {name.lower(): name for name, stage in stages.items() if stage.operation and name not in WORKING}
    names = ask.replace(",", " ").split() if isinstance(ask, str) else list(ask)
    for name in names or [""]:
        if name.lower() not in askable:
            raise InputError(f"--ask cannot take {name!r}; choose from {', '.join(askable.values())}")
    wanted = {name.lower() for name in names}
    return [name for lower, name in askable.items() if lower in wanted]


def working_cells(stage: str, values: dict[str, Array]) -> Array:
    """False for the rows and columns that a step leaves alone, which nobody should have to copy out."""
    cells = np.ones(as_block(values[stage]).shape, dtype=bool)
    if stage in ("dW1", "W1_new"):
        cells &= as_block(values["w_t"]) != 0
    elif stage in ("EI", "dW2", "W2_new") and "picks" in values:
        picked = np.isin(values["columns"].ravel(), values["picks"])
        cells &= as_block(picked) if stage == "EI" else picked
    return cells


def is_by_hand(block: Block, asked: list[str], working_too: bool) -> bool:
    return not block.copy and (block.stage in asked or (working_too and WORKING.get(block.stage) in asked))


def withheld(blocks: list[Block], asked: list[str], working_too: bool = True) -> set[Block]:
    """The asked stages, their working, and all that is computed from them. `blocks` are in order of computation."""
    hidden: set[Block] = set()
    for block in blocks:
        if is_by_hand(block, asked, working_too) or hidden.intersection(block.operands):
            hidden.add(block)
    return hidden


def is_rounded(block: Block) -> bool:
    """Whether a student meets this block's numbers rounded, as opposed to exact or merely repeated."""
    return block.operation is not None and not block.copy and "whole" not in block.role


def as_shown(values: dict[Block, Array]) -> dict[Block, Known]:
    """The right values, each as sure as its own last decimal."""
    known: dict[Block, Known] = {}
    for block, array in values.items():
        repeated = block.copy and block.operands and block.operands[0] in known
        known[block] = (
            recompute(block, known) if repeated else Known(array, np.full(array.shape, HALF_UNIT * is_rounded(block)))
        )
    return known

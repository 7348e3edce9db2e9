"""What an exercise asks: which stages, which of their cells, and to how many decimals."""

from collections.abc import Iterable, Mapping

from sheetw2v.base.arrays import Array
from sheetw2v.compare.recompute import Known
from sheetw2v.engine.frames import Axes, active_cells
from sheetw2v.engine.model import Kind, Stage, Variant, stages
from sheetw2v.errors import InputError
from sheetw2v.reading.precision import is_fractional

DECIMALS = 4  # at the usual learning rate, three would hide most of an update
HALF_UNIT = 0.5 * 10.0**-DECIMALS
_USUAL = ("h", "u", "y_pred", "diffs", "EI", "loss", "dW2", "EH", "dW1", "W1_new", "W2_new")


def asked_stages(ask: str | Iterable[str] | None, variant: Variant) -> list[str]:
    if ask is None:
        return list(_USUAL)
    askable = {name.lower(): name for name, stage in stages(variant).items() if stage.kind is Kind.RESULT}
    names = ask.replace(",", " ").split() if isinstance(ask, str) else list(ask)
    for name in names or [""]:
        if name.lower() not in askable:
            raise InputError(f"--ask cannot take {name!r}; choose from {', '.join(askable.values())}")
    wanted = {name.lower() for name in names}
    return [name for lower, name in askable.items() if lower in wanted]


def working_cells(stage: Stage, axes: Axes, values: Mapping[str, Array]) -> Array:
    """Nobody should have to copy out the rows and columns that a step leaves alone."""
    return active_cells(stage, axes, values["w_t"], values.get("picks"))


def is_by_hand(stage: Stage, asked: list[str], working_too: bool) -> bool:
    return stage.name in asked or (working_too and stage.serves in asked)


def withheld(variant: Variant, asked: list[str], working_too: bool = True) -> set[str]:
    """The asked stages, their working, and all that is computed from them."""
    hidden: set[str] = set()
    for stage in stages(variant).values():
        if is_by_hand(stage, asked, working_too) or hidden.intersection(stage.operands):
            hidden.add(stage.name)
    return hidden


def is_rounded(stage: Stage, variant: Variant) -> bool:
    """Whether a student meets this stage's numbers rounded, as opposed to exact."""
    return stage.operation is not None and is_fractional(stage, variant)


def as_shown(variant: Variant, values: Mapping[str, Array]) -> dict[str, Known]:
    """The right values, each as sure as its own last decimal."""
    return {
        name: Known.within(values[name], HALF_UNIT if is_rounded(stage, variant) else 0)
        for name, stage in stages(variant).items()
    }

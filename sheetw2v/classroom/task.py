"""What an exercise asks: which stages, which of their cells, and for how many marks."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.compare.recompute import Known, recompute
from sheetw2v.engine.frames import Axes, active_cells
from sheetw2v.engine.model import Axis, Kind, Stage, Variant, stages
from sheetw2v.errors import InputError
from sheetw2v.reading.blocks import BlockId
from sheetw2v.reading.precision import is_fractional
from sheetw2v.reading.sheets import Sheet

_USUAL = ("h", "u", "y_pred", "diffs", "EI", "loss", "dW2", "EH", "dW1", "W1_new", "W2_new")
_WEIGHTS = ("W1", "W2")
_MOST_MARKS = 10_000
_CONSEQUENCES = ("the window", "the draw of negatives")


@dataclass(frozen=True, eq=False)
class Task:
    """All that the keys of a class have in common, which is everything but the weights."""

    axes: Axes
    step: int
    asked: list[str]
    marks: Mapping[str, float]  # of the stages that --marks names
    is_practice: bool
    givens: Mapping[str, Array]
    one_hots: Mapping[BlockId, Array]  # of every window that is drawn
    sections: Mapping[str, str]  # where each stage stands
    sentences: list[str]  # as far as they are quoted
    text_fingerprint: str  # empty in format 1

    @classmethod
    def from_sheet(cls, sheet: Sheet, marks: Mapping[str, float], is_practice: bool) -> "Task":
        given = [name for name, stage in stages(sheet.variant).items() if not stage.operation]
        for name in given:
            if name in sheet.homes:
                sheet.refuse_faults(sheet.homes[name])
            if name not in sheet.homes or np.isnan(sheet.homes[name].values).any():
                raise InputError(
                    f"{sheet.path} lacks numbers of {name}; move it away, and run the same `exercise` again"
                )
        return cls(
            axes=sheet.axes,
            step=sheet.step,
            asked=asked_stages(sheet.outline.preface.asked, sheet.variant),
            marks=marks,
            is_practice=is_practice,
            givens={name: sheet.homes[name].values for name in given if name not in _WEIGHTS},
            one_hots={block.id: block.values for block in sheet.blocks.values() if block.id.section == "one_hot"},
            sections={name: block.section for name, block in sheet.homes.items()},
            sentences=[sentence.value for sentence in sheet.outline.sentences],
            text_fingerprint=sheet.outline.fingerprint.value or "",
        )

    @property
    def variant(self) -> Variant:
        return self.axes.variant

    @property
    def stages(self) -> dict[str, Stage]:
        return stages(self.variant)

    @cached_property
    def facts(self) -> dict[str, object]:
        """What makes it this exercise and no other, in any format, by the name that a message gives it."""
        return {
            "the text": (self.axes[Axis.WORDS].tolist(), self.sentences),
            "--model": self.variant.model,
            "--objective": self.variant.objective,
            "--step": self.step,
            "--vector-size": len(self.axes[Axis.DIMENSIONS]),
            "--learning-rate": float(f"{self.givens['learning_rate'].item():.12g}"),
            "--ask": ",".join(self.asked),
            "--marks": ",".join(f"{name}={marks:g}" for name, marks in self.marks.items()) or "not given",
            "--self-check": "on" if self.is_practice else "off",
            "the window": [self.axes[axis].tolist() for axis in (Axis.TARGET, Axis.CONTEXT)],
            "the draw of negatives": self.axes[Axis.QUESTIONS].tolist(),
        }

    def differences_from(self, earlier: "Task") -> list[str]:
        """In words. Another text or variant changes the window and the draws too, which is not worth saying."""
        changed = [name for name, fact in self.facts.items() if fact != earlier.facts[name]]
        if earlier.text_fingerprint not in ("", self.text_fingerprint) and "the text" not in changed:
            changed.insert(0, "the text")
        causes = [name for name in changed if name not in _CONSEQUENCES] or changed[:1]
        return [
            f"{name} was {earlier.facts[name]} and is now {self.facts[name]}"
            if name.startswith("--")
            else f"{name} differs"
            for name in causes
        ]

    @cached_property
    def label(self) -> str:
        """The same for two tasks if one can stand in for the other."""
        return hashlib.sha256(repr((self.facts, self.fingerprint, self.text_fingerprint)).encode()).hexdigest()[:16]

    @cached_property
    def fingerprint(self) -> str:
        """Of the sums to be done and their marks. Gradebooks store it, so it must never change."""
        givens = {name: values.round(12).tolist() for name, values in sorted(self.givens.items())}
        worth = [(name, float(marks)) for name, marks in self.worth.items()]
        return hashlib.sha256(repr((tuple(self.variant), self.step, givens, worth)).encode()).hexdigest()[:16]

    @cached_property
    def hidden(self) -> set[str]:
        return withheld(self.variant, self.asked)

    @cached_property
    def cells(self) -> dict[str, Array]:
        """For each stage, the cells that a student would work out."""
        w_t = self.givens[self.variant.inputs].mean(axis=1)
        picks = self.givens.get("picks")
        return {name: active_cells(stage, self.axes, w_t, picks) for name, stage in self.stages.items()}

    @cached_property
    def worth(self) -> dict[str, float]:
        """The marks of each asked stage."""
        return {name: self.marks.get(name, int(self.cells[name].sum())) for name in self.asked}

    @property
    def out_of(self) -> float:
        return as_mark(sum(self.worth.values()))

    def solve(self, weights: Array) -> dict[str, Array]:
        """Every stage's right values, from W1 and W2 in one flat row."""
        shapes = [self.axes.shape(self.stages[name]) for name in _WEIGHTS]
        parts = np.split(weights, [math.prod(shapes[0])])
        givens = {name: part.reshape(shape) for name, part, shape in zip(_WEIGHTS, parts, shapes, strict=True)}
        known = {name: Known.within(values) for name, values in {**self.givens, **givens}.items()}
        for name, stage in self.stages.items():
            if name not in known:
                known[name] = recompute(stage, known, self.axes)
        return {name: entry.values for name, entry in known.items()}


def weights_on(sheet: Sheet) -> Array:
    """W1 and W2 in one flat row, with NaN for what is not there."""
    parts = [
        sheet.homes[name].values if name in sheet.homes else np.full(sheet.axes.shape(sheet.stages[name]), np.nan)
        for name in _WEIGHTS
    ]
    return np.concatenate([part.ravel() for part in parts])


def as_mark(amount: float) -> float:
    """To two decimals, and an int where it is whole."""
    rounded = round(float(amount), 2)
    return int(rounded) if rounded.is_integer() else rounded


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


def stage_marks(marks: str | Mapping[str, float] | None, asked: list[str]) -> dict[str, float]:
    """From "h=2,loss=5" or a mapping, in the order of the stages."""
    if isinstance(marks, str):
        pairs = [(name, amount) for name, _, amount in (part.partition("=") for part in marks.split(","))]
    else:
        pairs = [(str(name), str(amount)) for name, amount in (marks or {}).items()]
    spelled = {name.lower(): name for name in asked}
    given: dict[str, float] = {}
    for name, amount in pairs:
        if (stage := spelled.get(name.strip().lower())) is None:
            raise InputError(f"--marks cannot take {name.strip()!r}; choose from the asked stages, {', '.join(asked)}")
        if stage in given:
            raise InputError(f"--marks names {stage} twice; keep one")
        try:
            number = float(amount)
        except ValueError:
            number = math.nan
        if not 0 <= number <= _MOST_MARKS:
            raise InputError(f"--marks needs a number from 0 to {_MOST_MARKS:,} for {stage}, as in {stage}=2")
        given[stage] = as_mark(number)
    if len(given) == len(asked) and not any(given.values()):
        raise InputError("--marks leaves nothing to earn; give one stage more than 0")
    return {name: given[name] for name in asked if name in given}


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

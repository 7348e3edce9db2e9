"""What `Step.check` gives back."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from sheetw2v.compare.records import Record, spelled

_COLOURS = {"equal": "#2e7d32", "rounding": "#2e7d32", "different": "#d32f2f", "follows": "#b26a00"}


class StageLine(NamedTuple):
    stage: str
    verdict: str
    differing: int  # cells
    cells: int
    largest_gap: float


class Report:
    """How your numbers compare with a step's. Print it, or use it in a test: `assert report.agree, report`.

    Attributes:
        agree: Whether every stage that you gave has this step's numbers, to your precision.
        first_difference: None, or a dict with `step`, `stage`, `word`, `cell`, your `value`, this step's
            `other_value` and `verdict`.
        cause: A sentence with the mend, if a known mistake or convention reproduces the first difference; or None.
        is_convention: Whether the numbers differ only by conventions, with nothing wrong.
        notes: Further differences, and hints.
    """

    def __init__(
        self,
        step: int,
        lines: Sequence[StageLine],
        first: Record | None,
        cause: str | None,
        is_convention: bool,
        notes: Sequence[str],
    ) -> None:
        self._step, self._lines, self._first = step, lines, first
        self.agree = first is None
        self.first_difference: dict[str, Any] | None = first._asdict() if first else None
        self.cause, self.is_convention, self.notes = cause, is_convention, list(notes)

    @property
    def stages(self) -> pd.DataFrame:
        """A row for each stage that you gave, in order: its verdict, how many cells differ, and the largest gap."""
        return pd.DataFrame(self._lines, columns=list(StageLine._fields)).set_index("stage")

    def __bool__(self) -> bool:
        return self.agree

    def _headline(self) -> list[str]:
        if (first := self._first) is None:
            return [f"Your numbers agree with step {self._step}: {', '.join(line.stage for line in self._lines)}."]
        word = f" for {first.word!r}" if first.word else ""
        yours, ours = spelled(first.value, first.other_value)
        return [
            f"First difference in step {self._step}, {first.stage}{word}: {first.cell} is {yours}, not {ours}.",
            f"The cause is {self.cause}." if self.cause else "No known cause reproduces your numbers.",
        ]

    def _table(self) -> list[list[str]]:
        table = [["stage", "verdict", "cells that differ", "largest gap"]]
        for stage, verdict, differing, cells, gap in self._lines:
            gap_shown = f"{gap:.2g}" if differing and not pd.isna(gap) else ""
            table.append([stage, verdict, f"{differing:,} of {cells:,}" if differing else "", gap_shown])
        return table

    def __str__(self) -> str:
        lines = [*self._headline(), *self.notes]
        if not self.agree:
            lines += ["{:<15}{:<11}{:>19}{:>14}".format(*row).rstrip() for row in self._table()]
        return "\n".join(lines)

    def __repr__(self) -> str:
        """Short, since pytest cuts a message of more than 240 characters."""
        return "\n".join(self._headline() + ([] if self.cause else self.notes[:1]))

    def _repr_html_(self) -> str:
        first, *rest = map(escape, [*self._headline(), *self.notes])
        parts = [f"<p><strong>{first}</strong></p>", *(f"<p>{line}</p>" for line in rest)]
        if not self.agree:
            header, *rows = self._table()
            parts.append("<table><tr>{}</tr>".format("".join(f"<th>{title}</th>" for title in header)))
            for stage, verdict, *counts in rows:
                cells = [stage, f'<b style="color: {_COLOURS[verdict]}">{verdict}</b>', *counts]
                parts.append("<tr>{}</tr>".format("".join(f"<td>{cell}</td>" for cell in cells)))
            parts.append("</table>")
        # These classes keep MathJax from a word such as $5.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

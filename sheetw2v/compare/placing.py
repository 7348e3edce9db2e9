"""Decides where each stage of a step stands on a sheet that has none of our captions.

Stages look alike: a diff is y_pred but for one cell, the updated W1 is W1 but for one row, and h is a row of W1. So
exact matches are placed first, no cell serves twice, and a larger block takes its cells from a smaller one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sheetw2v.base.arrays import Array, as_block
from sheetw2v.compare.methods import fixed
from sheetw2v.compare.mistakes import departures
from sheetw2v.compare.number_index import Match, NumberIndex
from sheetw2v.compare.recompute import NOISE, Known
from sheetw2v.compare.records import MAIN_STAGES
from sheetw2v.compare.reference import Reference
from sheetw2v.compare.trial import Trial
from sheetw2v.compare.work import Entry, Work, is_rounded, with_rounding
from sheetw2v.engine.frames import natural_form
from sheetw2v.engine.model import WINDOW_AXES

# The diffs come late, or they would take a wrong EI for one of their columns.
_SOUGHT_IF_WRONG = (*MAIN_STAGES, "diffs", "loss")
_NEARLY_ALL, _HALF = 0.9, 0.5
_SURE = 3  # on the scale of Match.surprise: one chance in twenty
_FOR_ALL_MISTAKES = 5  # the same: trying them all gives a hundred times the chance
_MOST_WRONG_IN_A_COPY = 2


class Part(NamedTuple):
    """A stage, or one column of the diffs, which sheets often draw apart."""

    stage: str
    column: int | None = None

    def of(self, block: Array) -> Array:
        return block if self.column is None else block[:, [self.column]]


class _Claim(NamedTuple):
    part: Part | None  # None for another step's
    match: Match


class Placing:
    def __init__(self, index: NumberIndex, reference: Reference) -> None:
        """Places the stages that match exactly. `place_the_rest` does the others."""
        self._index, self._reference, self._right = index, reference, reference.right
        self._claims: list[_Claim] = []  # a part is judged at its first, and its others are copies
        self._inexact: set[str] = set()
        self._worked: tuple[list[Match], Work] = [], {}  # the last `work`, and what it was made of
        self._plain = reference.trial({})
        names = [name for name in _SOUGHT_IF_WRONG if name in reference.names]
        sought = {name: self._plain.expected(name) for name in names}
        sizes = {part: part.of(sought[part.stage].values).size for part in self._parts(names)}
        for size in sorted(set(sizes.values()), reverse=True):
            exact = {part: self._exact(part, sought[part.stage]) for part in sizes if sizes[part] == size}
            for part, matches in exact.items():
                self._take_first(part, matches)
            for part, matches in exact.items():
                self._take_copies(part, matches)

    @property
    def _placed(self) -> dict[Part, Match]:
        return {part: match for part, match in reversed(self._claims) if part}

    def _parts(self, names: Iterable[str]) -> Iterator[Part]:
        for name in names:
            width = as_block(self._right.value(name)).shape[1]
            yield from [Part(name, column) for column in range(width)] if name == "diffs" else [Part(name)]

    @property
    def stages(self) -> dict[str, list[Match]]:
        """The stages that were found whole, in order of computation, each with its parts."""
        parts = {name: list(self._parts([name])) for name in self._reference.names}
        placed = self._placed
        return {name: [placed[part] for part in own] for name, own in parts.items() if placed.keys() >= set(own)}

    @property
    def work(self) -> Work:
        stages = self.stages
        matches = [match for parts in stages.values() for match in parts]
        if list(map(id, matches)) != list(map(id, self._worked[0])):
            self._worked = matches, self._work_of(stages)
        return self._worked[1]

    def _work_of(self, stages: dict[str, list[Match]]) -> Work:
        """An emptied cell is filled with what was sought, once the rounding has been told from the others."""

        def whole(name: str, of_a_part: Callable[[Match], Array]) -> Array:
            return np.hstack([of_a_part(match) for match in stages[name]])

        written = {name: whole(name, lambda match: np.where(match.missing, np.nan, match.values)) for name in stages}
        entries = {name: Entry(block, np.zeros(block.shape), is_upright=True) for name, block in written.items()}
        return {
            name: replace(
                entry,
                values=whole(name, lambda match: match.values),
                half_units=entry.half_units + whole(name, lambda match: match.missing * match.room),
            )
            for name, entry in with_rounding(entries, self._right).items()
        }

    def place_the_rest(self, other_steps: Sequence["Placing"] = ()) -> None:
        """In order of computation, since a wrong stage changes what to seek for those after it."""
        for other in other_steps:
            self._claims += [_Claim(None, match) for part, match in other._claims if part]
        self._place_the_minor_stages()  # first, or the branches' chances would pass for a wrong y_pred
        self._place_all_inexact(_SOUGHT_IF_WRONG)
        for name in MAIN_STAGES:
            if Part(name) in self._placed and name not in self._inexact:
                self._take_a_wrong_copy(Part(name))
        if self._inexact:
            self._place_all_inexact(MAIN_STAGES)  # one may have lost its cells to a later one, or be betrayed by it
        self._place_the_minor_stages()

    def _place_the_minor_stages(self) -> None:
        for name in self._reference.names:
            # Any table of one-hots would have the window's.
            if name not in (*_SOUGHT_IF_WRONG, *WINDOW_AXES) and Part(name) not in self._placed:
                self._place_if_exact(Part(name))

    def _place_all_inexact(self, names: Sequence[str]) -> None:
        for name in names:
            if name in self._reference.names and name not in self.stages:
                self._place_inexact(name)

    def _place_if_exact(self, part: Part) -> None:
        """Ids and the like are too plain to be known for what they are, once they are wrong."""
        may_be_rounded = is_rounded(self._right.stages[part.stage], self._right.variant)
        matches = self._exact(part, self._plain.expected(part.stage))
        sure = (
            match
            for match in matches
            if (match.gaps <= (match.room / 2 if may_be_rounded else NOISE)).all()
            and match.place.neighbours <= max(2, match.size)  # or it is a line of some table
        )
        self._take_first(part, sure, may_evict=False)

    def _place_inexact(self, name: str) -> None:
        order = self._reference.names
        trial = self._reference.trial({key: own for key, own in self.work.items() if key in order[: order.index(name)]})
        own, right, on_paper = trial.expected(name), self._plain.expected(name), trial.expected_from_shown(name)
        expected = [own] if np.array_equal(own.values, right.values) else [own, right]
        searches: list[Callable[[Part], Iterable[Match]]] = [
            lambda part: (
                match for known in (*expected, on_paper) for match in self._exact(part, known, with_blanks=True)
            ),
            lambda part: sorted(
                (match for known in expected for match in self._partial(part, known)),
                key=lambda match: (match.wrong.sum(), match.missing.sum()),
            ),
            lambda part: self._by_a_mistake(part, trial),
        ]
        for search in searches:
            for part in self._parts([name]):
                if part not in self._placed and (match := self._take_first(part, search(part))):
                    self._inexact.add(name)
                    self._take_copies(part, self._exact(Part(name), Known(match.values, match.room / 2)))

    def _exact(self, part: Part, sought: Known, with_blanks: bool = False, doubt: float = 0) -> list[Match]:
        """`doubt` asks for more evidence than that a few numbers match."""
        matches = self._index.matches(Known(*map(part.of, sought)), _NEARLY_ALL)
        return [
            match
            for match in matches
            if not match.wrong.any()
            and (match.size == match.found.size or (with_blanks and match.has_blank_zeros))
            and (self._is_no_accident(match, doubt) or (not doubt and part.stage != "loss"))
        ]

    def _partial(self, part: Part, sought: Known) -> Iterator[Match]:
        for match in self._index.matches(Known(*map(part.of, sought)), _HALF):
            # Otherwise a gradient's one row would match anywhere that has blanks and a few other numbers near.
            is_a_block = match.has_blank_zeros or np.isnan(match.found[match.sought == 0]).sum() < min(
                match.found.shape
            )
            is_half_right = match.wrong.sum() <= max(1, _HALF * match.telling.sum())
            if is_a_block and is_half_right and self._is_no_accident(match):
                yield match

    def _by_a_mistake(self, part: Part, trial: Trial) -> Iterator[Match]:
        """A mistake may change every cell. Then only its own numbers can find the block."""
        name, stages = part.stage, self._right.stages
        if stages[name].operation is None or (name == "diffs" and Part("EI") in self._placed):
            return
        theirs = {key: natural_form(entry.values, stages[key]) for key, entry in self.work.items()}
        method = self._right.departing({key: fixed(theirs[key]) for key in trial.unsound()})
        usual = trial.expected(name)
        is_vouched_for = self.is_vouched_for(name)
        for _, routes in departures(method, theirs):
            # Where later stages are right, another window's numbers are only that.
            if is_vouched_for and not all(route.operands for route in routes.values()):
                continue
            if name == "loss" and name not in routes:
                continue  # one number is too little to tell a mistake in an earlier stage by
            mistaken = method.departing(routes)
            if mistaken.changes(name) and (block := as_block(mistaken.value(name))).shape == usual.values.shape:
                sought = Known.within(block, usual.slack.max() + 1e-6 * np.abs(block).max())
                yield from self._exact(part, sought, with_blanks=True, doubt=_FOR_ALL_MISTAKES)

    def is_vouched_for(self, name: str) -> bool:
        """Whether a stage that rests on this one has exactly the right numbers."""
        reach = self._right.departing({name: fixed(None)})
        exact = {part.stage for part in self._placed} - {name, *self._inexact}
        return any(map(reach.changes, exact))

    def _take_a_wrong_copy(self, part: Part) -> None:
        """A stage that stands twice, once with a slip, is judged by that one."""
        for match in self._partial(part, self._plain.expected(part.stage)):
            wrong, shape = int(match.wrong.sum()), match.found.shape
            is_a_line = min(shape) > 1 and wrong >= min(shape)  # as another step's update would change
            is_a_diff = np.abs(match.gaps - 1) <= match.room
            is_a_slip = match.wrong & ~match.missing & ~is_a_diff & (match.gaps > 3 * match.room)
            is_near = wrong <= min(_MOST_WRONG_IN_A_COPY, match.telling.sum() / 3)
            if is_near and not is_a_line and is_a_slip.any() and self._take_first(part, [match]):
                self._inexact.add(part.stage)
                return

    def _is_no_accident(self, match: Match, doubt: float = 0) -> bool:
        return bool(match.surprise >= np.log(self._index.size) + _SURE + doubt)

    def _take_first(self, part: Part, matches: Iterable[Match], may_evict: bool = True) -> Match | None:
        for match in matches:
            rivals = [claim for claim in self._claims if claim.match.place.overlaps(match.place)]
            if all(may_evict and self._gives_way(rival, match) for rival in rivals):
                kept = [claim for claim in self._claims if not claim.match.place.overlaps(match.place)]
                self._claims = [_Claim(part, match), *kept]
                return match
        return None

    def _gives_way(self, rival: _Claim, match: Match) -> bool:
        """dW1 with its zeros left blank is no larger than EH, and looks the same. It may have one of EH's copies."""
        has_a_copy = sum(claim.part == rival.part for claim in self._claims) > 1
        return rival.match.size < match.size or (match.size < match.found.size and has_a_copy and not match.wrong.any())

    def _take_copies(self, part: Part, matches: Iterable[Match]) -> None:
        for match in matches:
            if not any(claim.match.place.overlaps(match.place) for claim in self._claims):
                self._claims.append(_Claim(part, match))

"""The rules of marking, named as docs/marking.md names them.

A cell earns its mark if one of EARNING holds for it, and none of BARRING does.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sheetw2v.base.arrays import Array
from sheetw2v.classroom.rounding import agrees, is_shortened_alike
from sheetw2v.compare.recompute import Known


@dataclass(frozen=True)
class Attempt:
    """One asked stage of one sheet. Each array has the stage's shape."""

    cells: Array  # those that are asked for
    typed: Array  # NaN where there is no number
    meant: Known  # what each could be a rounding of
    decimals: int  # to which most of the stage was done
    idle: Array  # a zero, or in an update the old weight
    is_update: bool
    in_key: Array
    from_right_cells: Known  # the key's, with all the rounding that honest work can gather
    from_own_cells: list[Known]  # by each honest route
    after_slip: Array  # depends on a cell that earned nothing
    after_void: Array  # depends on a blank, or on a zero that earned nothing
    after_one_number: bool  # the stage is worked from one that has one number all over
    from_classmate: Array  # is a classmate's answer, or depends on one

    @cached_property
    def filled(self) -> Array:
        filled: Array = self.cells & ~np.isnan(self.typed)
        return filled

    @cached_property
    def is_right(self) -> Array:
        return right(self) | back_on_track(self)

    @cached_property
    def earning(self) -> Array:
        earning: Array = self.cells & np.any([rule(self) for rule in EARNING], axis=0)
        return earning

    @cached_property
    def credit(self) -> Array:
        credit: Array = self.earning & ~np.any([rule(self) for rule in BARRING], axis=0)
        return credit


def right(attempt: Attempt) -> Array:
    """The key's number, rounded or cut off."""
    return agrees(attempt.meant, Known.within(attempt.in_key))


def follows(attempt: Attempt) -> Array:
    """What the student's own earlier cells give, so that a slip costs only once."""
    return np.asarray(np.any([agrees(attempt.meant, route) for route in attempt.from_own_cells], axis=0))


def back_on_track(attempt: Attempt) -> Array:
    """A slip may be one of writing down, with the right number used from there on."""
    on_track: Array = attempt.after_slip & agrees(attempt.meant, attempt.from_right_cells)
    return on_track


def nothing_from_nothing(attempt: Attempt) -> Array:
    """A zero or an unchanged weight that comes from a blank or a wrong zero."""
    barred: Array = attempt.idle & attempt.after_void
    return barred


def one_number_all_over(attempt: Attempt) -> Array:
    """A stage filled with one number, even where that happens to fit; and whatever only follows from such a stage."""
    if has_one_number(attempt):
        return attempt.cells
    barred: Array = attempt.after_one_number & ~attempt.is_right
    return barred


def has_one_number(attempt: Attempt) -> bool:
    numbers = attempt.typed[attempt.filled]
    fits = attempt.is_right if attempt.after_one_number else attempt.earning
    return bool(len(numbers) > 1 and (numbers == numbers[0]).all() and not fits[attempt.filled].all())


def old_weights_again(attempt: Attempt) -> Array:
    """An update in which no weight changes, unless at the student's precision none should."""
    cells = attempt.cells
    if not (attempt.is_update and attempt.idle[attempt.filled].all()):
        return np.zeros_like(cells)
    updates = [attempt.in_key, *(route.values for route in attempt.from_own_cells)]
    none_should = any(is_shortened_alike(attempt.typed[cells], update[cells], attempt.decimals) for update in updates)
    return np.full(cells.shape, not none_should)


def a_classmates_answers(attempt: Attempt) -> Array:
    """They earn nothing, nor does what follows from them, unless it is in the student's own key too."""
    barred: Array = attempt.from_classmate & ~right(attempt)
    return barred


EARNING = (right, follows, back_on_track)
BARRING = (nothing_from_nothing, one_number_all_over, old_weights_again, a_classmates_answers)

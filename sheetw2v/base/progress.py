"""A progress bar, for when a job takes long and somebody is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.5


@contextmanager
def progress(job: str, total: int, unit: str, is_long: bool = True) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount of work done."""
    if not (is_long and sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from tqdm import tqdm  # here, to keep it out of every short run's start-up

    with tqdm(total=total, desc=job, unit=unit, delay=_QUIET_SECONDS, leave=False) as bar:
        yield bar.update

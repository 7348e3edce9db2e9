"""The command's entry point."""

import gc
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import NoReturn

INTERRUPTED = 130
_ENDED_BY_SIGNAL = 128  # plus its number, as shells report it


def run(arguments: Sequence[str]) -> int:
    try:
        from sheetw2v.command.cli import run_command  # in here, as Ctrl-C may come while the libraries load

        return run_command(arguments)
    except KeyboardInterrupt:
        print("sheetw2v: interrupted", file=sys.stderr)
        return INTERRUPTED


def _unwind(number: int, frame: FrameType | None) -> NoReturn:
    """Python's default is to die on the spot, which would leave drafts behind."""
    sys.exit(_ENDED_BY_SIGNAL + number)


def main() -> int:
    """Runs the command in a process of its own."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), _unwind)
    # The libraries' many objects live to the end. The collector need not search them as they load, nor on exit.
    gc.set_threshold(200_000)
    status = run(sys.argv[1:])
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(main())

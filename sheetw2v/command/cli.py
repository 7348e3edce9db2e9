"""Picks the command, and turns what goes wrong into one line."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from sheetw2v.command.options import BAD_INPUT
from sheetw2v.errors import InputError

_NAMED_COMMANDS = ("diff", "exercise", "mark")


def run_command(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not know a word's script
    name = "walkthrough"
    if arguments and arguments[0] in _NAMED_COMMANDS:
        name, *arguments = arguments
    try:
        command = import_module(f"sheetw2v.command.{name}")  # only this one, to keep the start quick
        with warnings.catch_warnings():
            warnings.showwarning = _print_warning
            status: int = command.run(command.parser().parse_intermixed_args(arguments))
        sys.stdout.flush()
        return status
    except InputError as error:
        problem = " ".join(str(error).splitlines())
    except MemoryError:
        problem = "out of memory; use a lower --max-vocab, --vector-size or --step range, or smaller files"
    except OSError as error:
        # Python flushes once more on exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BAD_INPUT
        problem = f"{error.filename or 'cannot print'}: {error.strerror}"
    print(f"sheetw2v: {problem}", file=sys.stderr)
    return BAD_INPUT


def _print_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: object = None,
    line: object = None,
) -> None:
    print(f"sheetw2v: {message}", file=sys.stderr)

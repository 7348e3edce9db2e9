"""The options that several commands share."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any, NoReturn

from sheetw2v.engine.settings import CHOICES, USUAL_DRAWS, Settings
from sheetw2v.errors import InputError

SUCCESS, DIFFERENT, BAD_INPUT = 0, 1, 2
_OUTPUTS = Path("outputs")


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str) -> None:
        super().__init__(
            f"sheetw2v {command}".strip(),
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--force", action="store_true", help="replace an output that something else wrote or changed")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def add_model_options(parser: Parser, vector_size: int) -> None:
    usual = Settings()
    parser.add_argument("corpus", metavar="CORPUS", help="a plain text file, or - for standard input")
    parser.add_argument("--theme", metavar="FILE", help="TOML file that overrides colours, fonts and number formats")
    add = parser.add_argument_group("model").add_argument
    add("--window", type=int, metavar="N", help=f"context words on each side (default {usual.window})")
    add("--vector-size", type=int, metavar="N", help=f"numbers in an embedding (default {vector_size})")
    add("--learning-rate", type=float, metavar="X", help=f"default {usual.learning_rate}, more on a long text")
    add("--epochs", type=int, metavar="N", help="passes over the text (default: enough to learn it, time allowing)")
    add("--seed", type=int, metavar="N", help="for the starting weights and the negative samples")
    add("--weights", metavar="FILE", help="continue this walkthrough, or start from W1 and W2 in an .npz file")
    add("--model", type=str.lower, choices=CHOICES["model"], help=f"default {usual.model}")
    add("--objective", type=str.lower, choices=CHOICES["objective"], help=f"default {usual.objective}")
    add("--negative", type=int, metavar="N", help=f"samples for each predicted word (default {USUAL_DRAWS})")
    add = parser.add_argument_group("text").add_argument
    add("--min-count", type=int, metavar="N", help="drop words that occur less often")
    add("--max-vocab", type=int, metavar="N", help="keep only this many of the most frequent words")
    add("--tokens", type=str.lower, choices=CHOICES["tokens"], help="whitespace: a sentence a line, tokens as they are")
    add("--encoding", default="utf-8", metavar="NAME", help="of the corpus (default utf-8)")


def add_starting_options(parser: Parser) -> None:
    add = parser.add_argument_group("starting point").add_argument
    add("--weight-range", type=float, metavar="X", help="draw weights from -X to X (default 1, on a long text 0.1)")
    add("--decimals", type=int, metavar="N", help="round the starting weights (default 3; 1 suits a blackboard)")
    add("--vocabulary", metavar="FILE", help="the words in the order of W1's rows, one a line")
    add("--start", type=int, metavar="K", help="the step that the starting weights belong to, where the run begins")
    add("--negatives", metavar="A,B,C", help="the draws of that first step, for each predicted word in turn")


def given_settings(options: argparse.Namespace) -> dict[str, Any]:
    """The settings that the command line names, by keyword."""
    values = {field.name: getattr(options, field.name, None) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}


def corpus_name(options: argparse.Namespace) -> str:
    return "stdin" if options.corpus == "-" else Path(options.corpus).stem


def output_path(given: str | None, default_name: str) -> Path:
    return _OUTPUTS / default_name if given is None else Path(given)

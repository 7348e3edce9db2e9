"""The command line's grammar and help."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from sheetw2v.classroom.exercises import VECTOR_SIZE
from sheetw2v.engine.settings import CHOICES, Settings
from sheetw2v.errors import InputError

_EXAMPLES = """\
examples:
  sheetw2v corpus.txt                                   write outputs/corpus.xlsx
  sheetw2v corpus.txt --step 1-10 -o lecture.xlsx       ten steps, each feeding the next
  sheetw2v corpus.txt --model cbow --objective negative
  sheetw2v corpus.txt -o page.html                      one page for a browser

other commands, each with its own --help:
  sheetw2v diff SHEET [OTHER]                           name the first stage where two sheets part
  sheetw2v exercise CORPUS --roster FILE                a hand-out and a key for each student
  sheetw2v mark FILE_OR_DIR... --keys DIR               a gradebook and feedback

exit status: 0 success, 1 the sheets differ, 2 bad input"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str) -> None:
        super().__init__(
            f"sheetw2v {command}".strip(),
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--force", action="store_true", help="replace an output that something else wrote or changed")
        self.set_defaults(command=command)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def _step_range(text: str) -> range:
    match = re.fullmatch(r"(\d{1,15})(?:\s*[-–]\s*(\d{1,15}))?", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise argparse.ArgumentTypeError(
            f"give a step from 1 up, such as 3, or a rising range such as 3-7, not {text!r}"
        )
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def _add_model_options(parser: _Parser, vector_size: int) -> None:
    usual = Settings()
    parser.add_argument("corpus", metavar="CORPUS", help="a plain text file, or - for standard input")
    parser.add_argument("--theme", metavar="FILE", help="TOML file that overrides colours, fonts and number formats")
    add = parser.add_argument_group("model").add_argument
    add("--window", type=int, metavar="N", help=f"context words on each side (default {usual.window})")
    add("--vector-size", type=int, metavar="N", help=f"numbers in an embedding (default {vector_size})")
    add("--learning-rate", type=float, metavar="X", help=f"default {usual.learning_rate}")
    add("--epochs", type=int, metavar="N", help="passes over the text (default 50, fewer on a long text)")
    add("--seed", type=int, metavar="N", help="for the starting weights and the negative samples")
    add("--weights", metavar="SHEET", help="start from W1 and W2 in this walkthrough")
    add("--model", type=str.lower, choices=CHOICES["model"], help=f"default {usual.model}")
    add("--objective", type=str.lower, choices=CHOICES["objective"], help=f"default {usual.objective}")
    add("--negative", type=int, metavar="N", help=f"samples for each predicted word (default {usual.negative})")
    add = parser.add_argument_group("text").add_argument
    add("--min-count", type=int, metavar="N", help="drop words that occur less often")
    add("--max-vocab", type=int, metavar="N", help="keep only this many of the most frequent words")
    add("--tokens", type=str.lower, choices=CHOICES["tokens"], help="whitespace: a sentence a line, tokens as they are")
    add("--encoding", default="utf-8", metavar="NAME", help="of the corpus (default utf-8)")


def _walkthrough() -> _Parser:
    parser = _Parser("", "Turn a text into a live spreadsheet that teaches word2vec.", _EXAMPLES)
    parser.add_argument("-o", "--output", metavar="FILE", help=".xlsx or .html (default outputs/NAME.xlsx)")
    parser.add_argument(
        "--step", type=_step_range, default="1", metavar="K[-L]", help="step or steps to show (default 1)"
    )
    parser.add_argument("--vectors", metavar="FILE", help="also write the embeddings in the word2vec text format")
    _add_model_options(parser, Settings().vector_size)
    return parser


def _diff() -> _Parser:
    examples = "examples:\n  sheetw2v diff outputs/corpus.xlsx\n  sheetw2v diff mine.ods theirs.csv -o coloured.xlsx"
    parser = _Parser("diff", "Compare two walkthroughs and name the first stage that goes wrong.", examples)
    parser.add_argument("sheet", metavar="SHEET", help=".xlsx, .xls, .ods, .csv, .tsv or .txt")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="default: Derek Chia's original sheet")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the report")
    parser.add_argument("-o", "--output", metavar="FILE", help="write a workbook coloured by verdict")
    return parser


def _exercise() -> _Parser:
    examples = (
        "examples:\n  sheetw2v exercise corpus.txt --roster class.csv -o week3\n"
        "  sheetw2v exercise corpus.txt --ask h,u,y_pred --self-check"
    )
    parser = _Parser("exercise", "Write DIR/handouts/NAME.xlsx and DIR/keys/NAME.xlsx.", examples)
    parser.add_argument("-o", "--output", metavar="DIR", help="default outputs/NAME-exercise")
    parser.add_argument("--roster", metavar="FILE", help="a list of names, or a CSV or workbook with a name column")
    parser.add_argument("--ask", metavar="STAGE,...", help="stages to leave empty (default: h to the updated weights)")
    parser.add_argument(
        "--self-check", action="store_true", help="for practice: not done / right / wrong by each block"
    )
    parser.add_argument("--step", type=int, default=1, metavar="K", help="step to work out (default 1)")
    _add_model_options(parser, VECTOR_SIZE)
    return parser


def _mark() -> _Parser:
    examples = "example:\n  sheetw2v mark handed-in --keys week3/keys -o week3/grades.xlsx"
    parser = _Parser("mark", "Mark hand-outs: a gradebook, and beside it a folder of feedback copies.", examples)
    parser.add_argument("files", metavar="FILE_OR_DIR", nargs="+", help="students' files, or folders of them")
    parser.add_argument("--keys", metavar="DIR", required=True, help="the keys that `exercise` wrote")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the summary")
    parser.add_argument("-o", "--output", metavar="FILE", help="default outputs/gradebook.xlsx")
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    commands = {"diff": _diff, "exercise": _exercise, "mark": _mark}
    if arguments and arguments[0] in commands:
        return commands[arguments[0]]().parse_intermixed_args(arguments[1:])
    return _walkthrough().parse_args(arguments)

"""`sheetw2v exercise`."""

from argparse import Namespace
from collections import Counter

from sheetw2v.base.files import read_corpus
from sheetw2v.base.saving import WORKBOOK
from sheetw2v.base.wording import counted
from sheetw2v.classroom.exercises import exercise
from sheetw2v.classroom.names import HANDOUTS, KEYS
from sheetw2v.classroom.weights import VECTOR_SIZE
from sheetw2v.command.options import (
    SUCCESS,
    Parser,
    add_model_options,
    add_starting_options,
    corpus_name,
    given_settings,
    output_path,
)
from sheetw2v.errors import InputError

_DESCRIPTION = """\
Write DIR/handouts/NAME.xlsx and "DIR/keys/NAME key.xlsx".
A second run adds the new students; --force makes every file again, even where a key changes."""
_EXAMPLES = """\
examples:
  sheetw2v exercise corpus.txt --roster class.csv -o week3
  sheetw2v exercise corpus.txt --ask h,u,y_pred --self-check"""

_OWN_HELP = {
    "learning_rate": "default 0.01",
    "epochs": "passes over the text, which --step must lie within",
    "encoding": "of the corpus, the roster and the vocabulary (default utf-8)",
    "weight_range": "draw weights between -X and X (default 1)",
    "decimals": "of the starting weights, at most 3 (default 1, more in a narrow range)",
}


def parser() -> Parser:
    parser = Parser("exercise", _DESCRIPTION, _EXAMPLES)
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", help="default outputs/NAME-exercise")
    add("--roster", metavar="FILE", help="a list of names, or a CSV or workbook with a name column")
    add("--name-column", metavar="HEADER", help="the roster's column of names, or two with a comma between them")
    add("--ask", metavar="STAGE,...", help="stages to leave empty (default: h to the updated weights)")
    add("--marks", metavar="STAGE=N,...", help="what whole stages are worth (default: a mark for each cell)")
    add("--self-check", action="store_true", help="for practice: not done / right / wrong by each block")
    add("--paper", action="store_true", help="also write each hand-out and key as a PDF, to print")
    add("--step", type=int, metavar="K", help="step to work out (default: the first)")
    add_model_options(parser, VECTOR_SIZE)
    add_starting_options(parser)
    for option in parser._actions:  # argparse has no public way to reword an option
        option.help = _OWN_HELP.get(option.dest, option.help)
    return parser


def run(options: Namespace) -> int:
    folder = output_path(options.output, f"{corpus_name(options)}-exercise")
    given = given_settings(options)
    if [options.corpus, options.roster, options.vocabulary].count("-") > 1:
        raise InputError("standard input can give only one of the corpus, --roster and --vocabulary; save the others")
    if options.vocabulary:
        given["vocabulary"] = read_corpus(options.vocabulary, options.encoding)
    paths = exercise(
        read_corpus(options.corpus, options.encoding),
        folder,
        roster=options.roster,
        name_column=options.name_column,
        encoding=options.encoding,
        name=corpus_name(options),
        ask=options.ask,
        marks=options.marks,
        self_check=options.self_check,
        paper=options.paper,
        step=options.step,
        weights=options.weights,
        theme=options.theme,
        force=options.force,
        inputs=[path for path in (options.corpus, options.vocabulary) if path],
        notify=print,
        **given,
    )
    written = Counter(path.parent.name for path in paths.written if path.suffix in WORKBOOK)
    if kept := len(set(paths) - set(paths.written)):
        print(f"Kept {counted(kept, 'hand-out')} that {folder / HANDOUTS} already held")
    if written[HANDOUTS]:
        print(f"Wrote {counted(written[HANDOUTS], 'hand-out')} to {folder / HANDOUTS}")
    if written[KEYS]:
        print(f"Wrote {counted(written[KEYS], 'key')} to {folder / KEYS}; keep that folder to yourself")
    if papers := len(paths.written) - written.total():
        print(f"Wrote {counted(papers, 'PDF')} beside the workbooks")
    if options.roster is None:
        print("A whole class can share this hand-out; add --roster to give each student their own weights")
    return SUCCESS

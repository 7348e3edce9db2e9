"""`sheetw2v exercise`."""

from argparse import Namespace

from sheetw2v.base.files import read_corpus
from sheetw2v.base.wording import counted
from sheetw2v.classroom.exercises import VECTOR_SIZE, exercise
from sheetw2v.command.options import SUCCESS, Parser, add_model_options, corpus_name, given_settings, output_path

_EXAMPLES = """\
examples:
  sheetw2v exercise corpus.txt --roster class.csv -o week3
  sheetw2v exercise corpus.txt --ask h,u,y_pred --self-check"""


def parser() -> Parser:
    parser = Parser("exercise", "Write DIR/handouts/NAME.xlsx and DIR/keys/NAME.xlsx.", _EXAMPLES)
    add = parser.add_argument
    add("-o", "--output", metavar="DIR", help="default outputs/NAME-exercise")
    add("--roster", metavar="FILE", help="a list of names, or a CSV or workbook with a name column")
    add("--ask", metavar="STAGE,...", help="stages to leave empty (default: h to the updated weights)")
    add("--self-check", action="store_true", help="for practice: not done / right / wrong by each block")
    add("--step", type=int, default=1, metavar="K", help="step to work out (default 1)")
    add_model_options(parser, VECTOR_SIZE)
    return parser


def run(options: Namespace) -> int:
    folder = output_path(options.output, f"{corpus_name(options)}-exercise")
    paths = exercise(
        read_corpus(options.corpus, options.encoding),
        folder,
        roster=options.roster,
        name=corpus_name(options),
        ask=options.ask,
        self_check=options.self_check,
        step=options.step,
        weights=options.weights,
        theme=options.theme,
        force=options.force,
        inputs=[options.corpus],
        **given_settings(options),
    )
    print(f"Wrote {counted(len(paths), 'hand-out')} to {folder / 'handouts'}")
    print(f"Wrote {counted(len(paths), 'key')} to {folder / 'keys'}; keep that folder to yourself")
    if options.roster is None:
        print("To mark a whole class, add --roster: `mark` takes one file for each key")
    return SUCCESS

"""`sheetw2v mark`."""

import json
import sys
from argparse import Namespace

from sheetw2v.classroom.marking import Marking, feedback_folder
from sheetw2v.command.options import SUCCESS, Parser, output_path

_EXAMPLES = """\
example:
  sheetw2v mark handed-in --keys week3/keys -o week3/grades.xlsx"""


def parser() -> Parser:
    parser = Parser("mark", "Mark hand-outs: a gradebook, and beside it a folder of feedback copies.", _EXAMPLES)
    add = parser.add_argument
    add("files", metavar="FILE_OR_DIR", nargs="+", help="students' files, or folders of them")
    add("--keys", metavar="DIR", required=True, help="the keys that `exercise` wrote")
    add("--json", action="store_true", help="print JSON in place of the summary")
    add("-o", "--output", metavar="FILE", help="default outputs/gradebook.xlsx")
    return parser


def run(options: Namespace) -> int:
    output = output_path(options.output, "gradebook.xlsx")
    marking = Marking(options.files, options.keys, skip=[output, feedback_folder(output)])
    marking.to_excel(output, force=options.force)
    if options.json:
        print(json.dumps(marking.results))
        sys.stderr.writelines(f"{line}\n" for line in marking.left_out)
    else:
        print(f"{marking}\nWrote {output}")
        if marking.results:
            print(f"Wrote feedback to {feedback_folder(output)}")
    return SUCCESS

"""`sheetw2v mark`."""

import json
import sys
from argparse import Namespace

from sheetw2v.base.saving import WORKBOOK, Outputs
from sheetw2v.classroom.gradebook import feedback_folder
from sheetw2v.classroom.marking import CSV, Marking
from sheetw2v.command.options import SUCCESS, Parser, output_path

_DESCRIPTION = """\
Mark hand-outs: a gradebook, and beside it a folder of feedback copies.
Marks are added to those that the gradebook holds; --force discards those."""
_EXAMPLES = """\
examples:
  sheetw2v mark handed-in --keys week3/keys -o week3/grades.xlsx
  sheetw2v mark download.zip --keys week3/keys -o week3/grades.csv"""


def parser() -> Parser:
    parser = Parser("mark", _DESCRIPTION, _EXAMPLES)
    add = parser.add_argument
    add("files", metavar="FILE_OR_DIR_OR_ZIP", nargs="+", help="students' files, or folders or zips of them")
    add("--keys", metavar="DIR", required=True, help="the keys that `exercise` wrote")
    add("--json", action="store_true", help="print JSON in place of the summary")
    add("-o", "--output", metavar="FILE", help=".xlsx, or .csv for a course system (default outputs/gradebook.xlsx)")
    return parser


def run(options: Namespace) -> int:
    output = output_path(options.output, "gradebook.xlsx")
    # Before the long work.
    Outputs(options.force, offers_force=False).reserve(output, WORKBOOK + CSV, sealed=False)
    reports = [output.with_suffix(suffix) for suffix in (output.suffix, *WORKBOOK, *CSV)]
    marking = Marking(options.files, options.keys, skip=[*reports, *map(feedback_folder, reports)])
    save = marking.to_csv if output.suffix.lower() in CSV else marking.to_excel
    saved = save(output, force=options.force)
    asides = [*saved.notes, *marking.left_out(saved.missing)]
    if options.json:
        print(json.dumps(marking.results))
        sys.stderr.writelines(f"{line}\n" for line in asides)
    else:
        print(*marking.scores, *asides, f"Wrote {output}", f"Wrote feedback to {feedback_folder(output)}", sep="\n")
    return SUCCESS

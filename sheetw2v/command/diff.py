"""`sheetw2v diff`."""

import json
from argparse import Namespace

from sheetw2v.command.options import DIFFERENT, SUCCESS, Parser
from sheetw2v.compare.diff import diff

_EXAMPLES = """\
examples:
  sheetw2v diff outputs/corpus.xlsx
  sheetw2v diff mine.ods theirs.csv -o coloured.xlsx
  sheetw2v diff mine.npz walkthrough.xlsx       arrays saved under the stages' names
  sheetw2v diff my-sheet.xlsx walkthrough.xlsx  any layout: stages are found by their numbers"""


def parser() -> Parser:
    parser = Parser(
        "diff",
        "Compare a walkthrough with another, or with your own work, and name the first wrong stage.",
        _EXAMPLES,
    )
    add = parser.add_argument
    add("sheet", metavar="SHEET", help=".xlsx, .xls, .ods, .csv, .tsv, .txt or .npz")
    add("other", metavar="OTHER", nargs="?", help="default: Derek Chia's original sheet")
    add("--json", action="store_true", help="print JSON in place of the report")
    add("-o", "--output", metavar="FILE", help="write a workbook coloured by verdict")
    return parser


def run(options: Namespace) -> int:
    result = diff(options.sheet, options.other)
    if options.output:
        result.to_excel(options.output, force=options.force)
    if options.json:
        print(json.dumps(result.to_dict()))
    else:
        print(result)
        if options.output:
            print(f"Wrote {options.output}")
    return SUCCESS if result.agree else DIFFERENT

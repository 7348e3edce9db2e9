"""What several test files share: corpora, spreadsheet engines and a plain view of a workbook."""

import csv
import os
import shutil
import subprocess
from itertools import product
from pathlib import Path

import ironcalc
import openpyxl
import pytest
from hypothesis import strategies as st
from openpyxl.utils import get_column_letter

ROOT = Path(__file__).parent.parent
ORIGINAL = ROOT / "templates" / "original.tsv"
SENTENCE = "natural language processing and machine learning is fun and exciting"
STORY = "The cat saw the cat. Internationalisation is not for the dog! Hello. The dog and the cat sleep."
AWKWARD = ["=1+1", "#N/A", "007", "TRUE", "nan", "*", "<b>", "_x000D_", "😀", "Apple", "apple", 'a&"b', "EI", "Token"]
VARIANTS = [
    {"model": model, "objective": objective}
    for model, objective in product(("skipgram", "cbow"), ("softmax", "negative", "hierarchical"))
]
every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: "-".join(variant.values()))

_sentences = st.lists(st.sampled_from(["a", "b", "c", "loss", "token", "sum"]), min_size=1, max_size=6).map(" ".join)
corpora = st.lists(_sentences, max_size=2).map(lambda sentences: "\n".join([*sentences, "b a a"]))

_RECALCULATE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode" oor:op="fuse"><value>0</value></prop></item></oor:items>"""


def with_draws(variant, negative):
    """Only negative sampling takes that option."""
    return variant | {"negative": negative} if variant["objective"] == "negative" else variant


def program(name):
    """Outside CI, a test that needs a missing program is skipped."""
    if path := shutil.which(name):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


class LibreOffice:
    def __init__(self, profile):
        self._command = [program("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless"]
        (profile / "user").mkdir()
        (profile / "user" / "registrymodifications.xcu").write_text(_RECALCULATE)

    def convert(self, paths, kind="xlsx"):
        """Recalculate the files and save them again."""
        folder = paths[0].parent / "libreoffice"
        subprocess.run(
            [*self._command, "--convert-to", kind, "--outdir", folder, *paths], check=True, capture_output=True
        )
        return [folder / f"{path.stem}.{kind.partition(':')[0]}" for path in paths]


def cells(path, formulas=False):
    """Every filled cell by (sheet, address), as openpyxl reads it."""
    book = openpyxl.load_workbook(path, data_only=not formulas)
    return {
        (s.title, cell.coordinate): cell.value for s in book for cell in s._cells.values() if cell.value is not None
    }


def edit(path, target, changes, sheet=0):
    """Type into cells. Like any save by openpyxl, this erases every stored value."""
    book = openpyxl.load_workbook(path)
    for address, value in changes.items():
        book.worksheets[sheet][address] = value
    book.save(target)
    return target


def recalculated(path, changes=None, sheet=0):
    """Type into cells in ironcalc, and save what it computes."""
    target = path.with_name(f"{path.stem}-{len(list(path.parent.iterdir()))}.xlsx")
    model = ironcalc.load_from_xlsx(str(path))
    for address, value in (changes or {}).items():
        model.set_user_input(sheet, *openpyxl.utils.coordinate_to_tuple(address), str(value))
    model.evaluate()
    model.save_to_xlsx(str(target))
    return target


def under(path, caption, down=1, right=0, sheet=0):
    """The address at an offset from the first cell that holds a caption."""
    found = openpyxl.load_workbook(path).worksheets[sheet]._cells
    row, column = min(at for at, cell in found.items() if cell.value == caption)
    return f"{get_column_letter(column + right)}{row + down}"


def original_rows():
    return [line.split("\t") for line in ORIGINAL.read_text("utf-8").splitlines()]


def original_cells():
    rows = original_rows()
    return {
        f"{letter}{row[0]}": text
        for row in rows[3:]
        for letter, text in zip(rows[2][1:], row[1:], strict=False)
        if text
    }


def write_rows(path, rows, delimiter="\t", encoding="utf-8"):
    with open(path, "w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path

"""A gradebook keeps its marks, and goes back into a course system."""

import csv
import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from students import CAT, grades, hand_in, make_class, name_cell, slip, snapshot, solve
from support import ROOT, cells, edit

from sheetw2v import exercise

either_format = pytest.mark.parametrize("output", ["grades.xlsx", "grades.csv"])


@pytest.fixture
def files():
    """Each student's work with a slip, and mended; and Di's sheet under Ed's name."""
    Path("class.csv").write_text("Name,ID\nDi,007\nEd,008\n=Flo,009")
    for handout in exercise(CAT, "week", roster="class.csv"):
        hand_in(handout, solve(handout, slip("h")), f"{handout.stem}-67.tsv")
        hand_in(handout, solve(handout), f"{handout.stem}-68.tsv")
        if handout.stem == "Di":
            hand_in(handout, solve(handout) | {name_cell(handout): "Ed"}, "taken.tsv")


@pytest.fixture
def run(command):
    return lambda output, *files: command("mark", *files, "--keys", "week", "-o", output)


def csv_rows(path="grades.csv"):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def scores(output):
    if output.endswith(".csv"):
        return {row[2].lstrip("'"): float(row[3]) for row in csv_rows(output)[1:]}
    return {student: row["Score"] for student, row in grades(output).items() if row["Score"] is not None}


@either_format
def test_late_files_are_added_and_the_best_counts(files, run, output):
    run(output, "Di-67.tsv", "Ed-68.tsv")
    folder = Path("grades-csv-feedback" if output.endswith(".csv") else "grades-feedback")
    eds_feedback = (folder / "Ed feedback.xlsx").read_bytes()
    assert "Missing" not in run(output, "=Flo-67.tsv") and scores(output) == {"Di": 67, "Ed": 68, "=Flo": 67}
    said = run(output, "Di-68.tsv", "Ed-67.tsv")
    assert "Di now has 68 in place of 67" in said and "Ed keeps the 68" in said
    assert scores(output) == {"Di": 68, "Ed": 68, "=Flo": 67}
    assert (folder / "Ed feedback.xlsx").read_bytes() == eds_feedback
    assert "Di: 68 of 68 (100%)." in cells(folder / "Di feedback.xlsx").values()
    before = snapshot()
    run(output, "Di-68.tsv", "Ed-67.tsv")
    assert snapshot() == before
    run(output, "Ed-67.tsv", "--force")
    assert scores(output) == {"Ed": 67}


def test_marking_in_parts_gives_the_gradebook_of_marking_at_once(files, run):
    Path("junk.xlsx").write_text("junk")
    parts = ["Di-67.tsv", "junk.xlsx"], ["Ed-68.tsv", "Di-68.tsv"], ["Ed-67.tsv"]
    for part in parts:
        run("parts.xlsx", *part)
    run("whole.xlsx", *(file for part in parts for file in part))
    assert cells("parts.xlsx") == cells("whole.xlsx") and grades("whole.xlsx")["Di"]["ID"] == "007"


def test_the_lecturers_edits_are_kept(files, run):
    run("grades.xlsx", "Di-67.tsv", "Ed-67.tsv")
    book = openpyxl.load_workbook("grades.xlsx")
    sheet = book["Grades"]
    remarks, notes = [cell.value for cell in sheet[1]].index("Remarks") + 1, sheet.max_column + 1
    sheet["B2"], sheet["B2"].comment, sheet["A6"], sheet["B6"] = 50, Comment("late", "me"), "Mean", "=AVERAGE(B2:B4)"
    for row, column, text in ((1, notes, "Notes"), (3, notes, "ill"), (4, remarks, "has an extension")):
        sheet.cell(row, column, text)
    book.create_sheet("Mine")["A1"] = "kept"
    book.save("grades.xlsx")

    for _ in range(2):
        assert "Di keeps the 50 that was set by hand" in run("grades.xlsx", "Di-68.tsv", "Ed-68.tsv", "=Flo-67.tsv")
        assert scores("grades.xlsx") == {"Di": 50, "Ed": 68, "=Flo": 67, "Mean": "=AVERAGE(B2:B4)"}
    rows, book = grades(), openpyxl.load_workbook("grades.xlsx")
    assert (rows["Ed"]["Notes"], rows["=Flo"]["Remarks"]) == ("ill", "has an extension")
    assert rows["Di"]["Other files"] == "Di-68.tsv: 68 of 68" and book["Grades"]["A4"].data_type == "s"
    assert book["Grades"]["B2"].comment.text == "late" and book["Mine"]["A1"].value == "kept"


def test_a_gradebook_that_libreoffice_saved_is_added_to(files, run, office, tmp_path):
    run("grades.xlsx", "Di-67.tsv")
    shutil.copy(*office.convert([tmp_path / "grades.xlsx"]), "grades.xlsx")
    run("grades.xlsx", "Di-68.tsv", "Ed-67.tsv")
    assert scores("grades.xlsx") == {"Di": 68, "Ed": 67}


def test_what_cannot_be_kept_is_refused(files, run, refusal):
    run("grades.xlsx", "Di-67.tsv")
    book = openpyxl.load_workbook("grades.xlsx")
    (chart := BarChart()).add_data(Reference(book["Grades"], 2, 2, 2, 3))
    book["Grades"].add_chart(chart)
    book.save("grades.xlsx")
    before = snapshot()
    assert "has a chart" in refusal("mark", "Ed-67.tsv", "--keys", "week", "-o", "grades.xlsx")
    assert "may hold your work" in refusal("mark", "Ed-67.tsv", "--keys", "week", "-o", "class.csv")
    assert ".xlsx or .csv" in refusal("mark", "Ed-67.tsv", "--keys", "week", "-o", "grades.ods")
    assert snapshot() == before


def test_a_mark_changed_in_the_csv_is_never_replaced(files, run, refusal):
    run("grades.csv", "Di-67.tsv")
    Path("grades.csv").write_text("Name,ID,Student,Score,Out of,Percent,Note\nDi,7,Di,50,68,98.5,late\n")
    run("grades.csv", "Ed-67.tsv")
    assert csv_rows()[1] == ["Di", "007", "Di", "50", "68", "73.5", "late"] and len(csv_rows()) == 3
    said = refusal("mark", "Di-67.tsv", "--keys", "week", "-o", "grades.csv")
    assert "set by hand" in said and "clear that score" in said and "--force" not in said
    Path("grades.csv").write_text(Path("grades.csv").read_text().replace('"50"', '""'))
    run("grades.csv", "Di-67.tsv")
    assert scores("grades.csv") == {"Di": 67, "Ed": 67}


@contextmanager
def editing(path="grades.xlsx"):
    """The sheet of grades, and its columns' letters by header."""
    book = openpyxl.load_workbook(path)
    yield book.worksheets[0], {cell.value: cell.column_letter for cell in book.worksheets[0][1]}
    book.save(path)


def test_no_refusal_advises_what_would_lose_marks(files, run, refusal):
    def refused():
        before = snapshot()
        said = refusal("mark", "Di-68.tsv", "--keys", "week", "-o", "grades.xlsx")
        assert "--force" not in said and snapshot() == before
        return said

    run("grades.xlsx", "Di-67.tsv", "Ed-67.tsv")
    for path in (Path("grades.xlsx"), copy := Path("grades-feedback/Di feedback.xlsx")):
        path.chmod(0o444)
        assert "make it writable" in refused()
        path.chmod(0o644)
    with editing() as (sheet, _):
        sheet["B1"] = "Mark"
    assert "the headers Student, Score" in refused()
    with editing() as (sheet, _):
        sheet["B1"] = "Score"
    edit(copy, copy, {"A20": "see me"})
    assert "move that file" in refused()
    copy.rename("mine.xlsx")
    run("grades.xlsx", "Di-68.tsv")
    assert scores("grades.xlsx") == {"Di": 68, "Ed": 67}


@pytest.mark.parametrize("deleted", [["h", "u"], ["File", "Out of", "Remarks"], ["As marked"]], ids="+".join)
def test_a_gradebook_with_a_renamed_sheet_and_fewer_columns_is_added_to(files, run, deleted):
    run("grades.xlsx", "Di-67.tsv", "Ed-67.tsv")
    with editing() as (sheet, _):
        sheet.title = "Week 3"
        for title in deleted:
            sheet.delete_cols([cell.value for cell in sheet[1]].index(title) + 1)
    for file in ("Di-68.tsv", "=Flo-67.tsv", "Ed-68.tsv", "=Flo-68.tsv"):
        assert "by hand" not in run("grades.xlsx", file)
    book = openpyxl.load_workbook("grades.xlsx")
    header, *rows = book["Week 3"].values
    assert {row[0]: row[1] for row in rows} == {"Di": 68, "Ed": 68, "=Flo": 68}
    stages = [line[0] for line in book["Hardest stages"].values if line[0]][1:]
    assert len(stages) == len(set(stages)) and set(stages) <= set(header) and ("h" in header) != ("h" in deleted)


def test_formulas_notes_and_respelt_names_stay_and_percent_follows(files, run):
    run("grades.xlsx", "taken.tsv", "Ed-67.tsv")
    with editing() as (sheet, column):
        sheet["A2"], sheet["D2"], sheet["B3"], sheet["B4"] = "Oak, Di", "=B2/C2*100", 34, "=10+20"
        sheet[f"{column['Remarks']}2"].value += "; talked to her"
    run("grades.xlsx", "Di-67.tsv", "=Flo-68.tsv")
    rows = grades()
    assert scores("grades.xlsx") == {"Oak, Di": 67, "Ed": 34, "=Flo": "=10+20"} and len(rows) == 3
    assert (rows["Oak, Di"]["Percent"], rows["Ed"]["Percent"]) == ("=B2/C2*100", 50)
    assert rows["Oak, Di"]["Remarks"] == "talked to her"
    assert rows["Oak, Di"]["Other files"] == "taken.tsv: 68 of 68, the sheet bears the name 'Ed'"


@either_format
@pytest.mark.parametrize("doubtful", ["taken.tsv", "week/keys/Di key.xlsx"])
def test_a_doubtful_mark_gives_way_to_the_owners_late_file(files, run, output, doubtful):
    steps = (doubtful, 68), ("Di-67.tsv", 67), (doubtful, 67), ("Di-68.tsv", 68), (doubtful, 68), ("Di-67.tsv", 68)
    for file, score in steps:
        run(output, file)
        assert scores(output) == {"Di": score}


def test_an_xlsx_and_a_csv_of_one_name_do_not_disturb_each_other(files, run):
    for output, file in (("grades.csv", "Di-67.tsv"), ("grades.xlsx", "Di-68.tsv"), ("grades.csv", "Di-68.tsv")):
        run(output, file)
    assert scores("grades.csv") == scores("grades.xlsx") == {"Di": 68}


def test_a_gradebook_of_format_1_is_added_to(run):
    shutil.copytree(ROOT / "tests/stored/classes/1", "week")
    di, ed = sorted(Path("week/handouts").iterdir())
    run("week/grades.xlsx", hand_in(ed, solve(ed, slip("h"))))
    assert scores("week/grades.xlsx") == {"Di": 0, "Ed": 35}
    run("week/grades.xlsx", hand_in(di, solve(di)))
    assert scores("week/grades.xlsx") == {"Di": 36, "Ed": 35}
    assert sorted(path.name for path in Path("week/grades-feedback").iterdir()) == [
        "Di feedback.xlsx",
        "Ed feedback.xlsx",
    ]


def test_a_file_that_format_1_marked_too_kindly_is_marked_again(run):
    shutil.copytree(ROOT / "tests/stored/classes/1", "class")
    book = openpyxl.load_workbook("class/grades.xlsx")
    book["Grades"]["B2"] = book["Grades"]["D2"] = 2
    book["Grades"].cell(2, book["Grades"].max_column, "Di.xlsx")
    book.save("class/grades.xlsx")
    copy = "class/grades-feedback/Di.xlsx"
    edit(copy, copy, {"B2": "Di: 2 of 36."})
    shutil.copy("class/handouts/Di.xlsx", "Di.xlsx")
    shutil.copytree("class/keys", "week")
    assert "Di now has 0 in place of 2" in run("class/grades.xlsx", "Di.xlsx")
    assert grades("class/grades.xlsx")["Di"]["Other files"] == "Di.xlsx: 2 of 36"


@either_format
def test_the_marks_of_two_exercises_are_not_mixed(files, run, refusal, output):
    run(output, "Di-67.tsv")
    _, ed, _ = exercise(CAT, "next", roster="class.csv", seed=1)
    before = snapshot()
    said = refusal("mark", ed, "--keys", "next", "-o", output)
    assert "other keys" in said and "--force" not in said and snapshot() == before


@either_format
def test_nothing_is_written_when_nothing_could_be_marked(files, run, refusal, output):
    make_class(["Di"], folder="other", seed=1)
    before = snapshot()
    assert "matches no key" in refusal("mark", "Di-67.tsv", "--keys", "other", "-o", output, "--force")
    assert snapshot() == before


def test_a_locked_feedback_copy_leaves_the_gradebook_as_it_was(files, run, refusal):
    run("grades.xlsx", "Di-67.tsv")
    Path("grades-feedback/~$Di feedback.xlsx").touch()
    before = snapshot()
    assert "is open" in refusal("mark", "Di-68.tsv", "--keys", "week", "-o", "grades.xlsx") and snapshot() == before


@pytest.mark.parametrize(
    ("roster", "wanted"),
    [
        (
            "First name,Last name,ID number,Department,Email address / Di,Oak,0042,CS,d@x / Ed,Elm,,CS,e@x",
            '"First name","Last name","ID number","Email address","Student","Score","Out of","Percent" / '
            '"Di","Oak","0042","d@x","Di Oak","68","68","100" / "Ed","Elm","","e@x","Ed Elm","0","68","0"',
        ),
        (
            "Last Name\tFirst Name\tUsername\tAvailability / Oak\t=Di\tdoak\tYes / Elm\tEd\t@ed\tYes",
            '"Last Name","First Name","Username","Student","Score","Out of","Percent" / '
            '"Oak","\'=Di","doak","\'=Di Oak","68","68","100" / "Elm","Ed","\'@ed","Ed Elm","0","68","0"',
        ),
        (
            'Student,ID,SIS User ID,SIS Login ID,Section,Quiz (3) / "Oak, Di",5,0042,doak,A, / "Oak, Di",6,,dio,B,',
            "Student,ID,SIS User ID,SIS Login ID,Section,week /     Points Possible,,,,,68 / "
            '"Oak, Di",5,0042,doak,A,68 / "Oak, Di",6,,dio,B,0',
        ),
        (
            "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator / "
            "#0042,#doak,Oak,Di,d@x,# / #0043,#eelm,Elm,Ed,e@x,#",
            "OrgDefinedId,Username,week Points Grade,End-of-Line Indicator / #0042,#doak,68,# / #0043,#eelm,0,#",
        ),
    ],
    ids=["moodle", "blackboard", "canvas", "brightspace"],
)
def test_the_csv_has_the_form_of_the_rosters_system(run, roster, wanted):
    Path("class.csv").write_text(roster.replace(" / ", "\n"))
    first, second = exercise(CAT, "week", roster="class.csv")
    (result,) = json.loads(run("grades.csv", hand_in(first, solve(first)), "--json"))
    assert len(result["ids"]) >= 1 and all(f"{value}" in roster for value in result["ids"].values())
    for _ in range(2):
        run("grades.csv", second)
        assert Path("grades.csv").read_bytes().decode() == wanted.replace(" / ", "\r\n") + "\r\n"


def test_a_canvas_row_goes_by_its_id_when_the_name_is_respelt(run):
    Path("class.csv").write_text('Student,ID,SIS User ID,SIS Login ID,Section\n"Oak, Di",5,42,doak,A')
    (di,) = exercise(CAT, "week", roster="class.csv")
    run("grades.csv", hand_in(di, solve(di, slip("h"))))
    Path("grades.csv").write_text(Path("grades.csv").read_text().replace("Oak, Di", "Oak-Elm, Di"))
    run("grades.csv", hand_in(di, solve(di)))
    assert [(row[1], row[-1]) for row in csv_rows()[2:]] == [("5", "68")]


def test_a_stored_class_of_format_2_takes_a_newcomer_and_a_late_file(command):
    shutil.copytree(ROOT / "tests/stored/classes/2", "week")
    issued = Path("week/keys/Di key.xlsx").read_bytes()
    _, ed, _ = make_class(["Di", "Ed", "Flo"], "b a c a")
    command("mark", hand_in(ed, solve(ed)), "--keys", "week", "-o", "week/grades.xlsx")
    rows = grades("week/grades.xlsx")
    assert rows["Di"]["Score"] == rows["Ed"]["Score"] == 46
    assert Path("week/keys/Di key.xlsx").read_bytes() == issued

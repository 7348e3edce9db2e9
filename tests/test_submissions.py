"""Which files get marked, and for whom."""

import csv
import gc
import io
import json
import shutil
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from strict_package import check_package
from students import CAT, grades, hand_in, key_of, make_class, name_cell, slip, snapshot, solve
from support import ROOT, SENTENCE, cells, edit

from sheetw2v import exercise, mark
from sheetw2v.base import limits, progress
from sheetw2v.classroom import marking as marking_module
from sheetw2v.reading.sheets import Sheet


def zipped(members):
    with ZipFile(buffer := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def scores(marking):
    return {result["student"]: result["score"] for result in marking.results}


@pytest.mark.parametrize("better", ["a.tsv", "z.tsv"])
def test_the_best_of_a_students_files_counts(better):
    (di,) = make_class(["Di"])
    marking = mark(sorted([hand_in(di, solve(di), better), hand_in(di, solve(di, slip("h")), "m.tsv")]), "week")
    (result,) = marking.results
    assert (result["file"], result["score"]) == (better, 68) and not marking.problems
    assert result["other_files"] == [{"file": "m.tsv", "score": 67, "remarks": []}]
    marking.to_excel("grades.xlsx")
    assert grades()["Di"]["Other files"] == "m.tsv: 67 of 68"
    assert "Di: 68 of 68 (100%)." in cells("grades-feedback/Di feedback.xlsx").values()


def test_a_classmates_file_or_the_key_does_not_displace_the_owners():
    _, ed = make_class(["Di", "Ed"])
    own, taken = hand_in(ed, solve(ed, slip("h")), "own.tsv"), hand_in(ed, solve(ed) | {name_cell(ed): "di"})
    assert scores(mark([taken, key_of(ed), own], "week")) == {"Ed": 67}
    for order in ([own, taken], [taken, own]):
        for number, path in enumerate(order):
            mark(path, "week").to_excel("grades.xlsx", force=not number)
        assert grades()["Ed"]["Score"] == 67 and "bears the name 'di'" in grades()["Ed"]["Other files"]
        assert grades()["Di"]["Remarks"] == "work.tsv bears this name on the sheet of Ed"


def test_a_shared_handout_is_marked_under_each_typed_name_or_path():
    (handout,) = exercise(CAT, "week")
    answers, name = solve(handout), name_cell(handout)
    hand_in(handout, answers | {name: "=Di"}, "in/1.tsv")
    shutil.copy("in/1.tsv", "in/2.tsv")
    hand_in(handout, answers, "in/a/work.tsv")
    hand_in(handout, solve(handout, slip("h")), "in/b/work.tsv")
    marking = mark("in", "week")
    assert scores(marking) == {"=Di": 68, str(Path("in/a/work.tsv")): 68, str(Path("in/b/work.tsv")): 67}
    assert not marking.missing and not any(result["remarks"] for result in marking.results)
    marking.to_excel("grades.xlsx")
    mark(hand_in(handout, {}, "in_a/work.tsv"), "week").to_excel("grades.xlsx")
    assert len(grades()) == len(list(Path("grades-feedback").iterdir())) == 4


def rows_of(output):
    """Each row's score and remarks, by its name."""
    if output.endswith(".csv"):
        with open(output, newline="", encoding="utf-8") as file:
            return {row["Student"]: (int(row["Score"]), row["Remarks"]) for row in csv.DictReader(file)}
    return {student: (row["Score"], row["Remarks"] or "") for student, row in grades(output).items()}


@pytest.mark.parametrize("output", ["grades.xlsx", "grades.csv"])
@pytest.mark.parametrize("parts", [[["in"]], [["in/a.tsv"], ["in/b.tsv"], ["in/a.tsv"]]], ids=["at once", "in parts"])
def test_two_students_who_type_one_name_both_keep_their_marks(command, output, parts):
    (handout,) = exercise(CAT, "week")
    hand_in(handout, solve(handout) | {name_cell(handout): "Wei"}, "in/a.tsv")
    hand_in(handout, solve(handout, slip("h")) | {name_cell(handout): "wei"}, "in/b.tsv")
    for part in parts:
        command("mark", *part, "--keys", "week", "-o", output)
    rows = rows_of(output)
    assert {student: score for student, (score, _) in rows.items()} == {"Wei": 68, "wei (2)": 67}
    assert all("another file bears this name" in remarks for _, remarks in rows.values())
    assert len(list(Path().glob("*-feedback/*"))) == 2


@pytest.mark.parametrize("output", ["grades.xlsx", "grades.csv"])
def test_a_shared_handouts_file_keeps_its_row(command, output):
    def marked_from(folder):
        command("mark", folder, "--keys", "week", "-o", output)
        return rows_of(output)

    (handout,) = exercise(CAT, "week")
    hand_in(handout, solve(handout) | {name_cell(handout): "Di"}, "in/a.tsv")
    unnamed = str(hand_in(handout, solve(handout, slip("h")), "in/b.tsv"))
    assert marked_from("in") == {"Di": (68, ""), unnamed: (67, "")}
    hand_in(handout, solve(handout), unnamed)
    wanted = {"Di": (68, ""), unnamed: (68, "")}
    assert marked_from(Path("in").resolve()) == wanted
    Path("other.txt").write_text("red fox sees old hen")
    command("exercise", "other.txt", "-o", "week")
    assert len(list(Path("week/handouts").iterdir())) == 2
    assert marked_from(Path("in").rename("moved")) == wanted
    assert output.endswith(".csv") or grades()["Di"]["Other files"] is None


def test_two_shared_keys_of_format_1_in_one_folder_are_both_shared():
    shutil.copytree(ROOT / "tests/stored/1/keys", "keys")
    shutil.copy(ROOT / "tests/stored/classes/1/keys/Di.xlsx", "keys")
    files = [shutil.copy(ROOT / "tests/stored/1/answered.xlsx", name) for name in ("a.xlsx", "b.xlsx")]
    marking = mark(files, "keys")
    assert scores(marking) == {"a.xlsx": 46, "b.xlsx": 46} and not marking.missing


def test_a_lone_key_of_format_1_may_be_shared_too():
    files = [shutil.copy(ROOT / "tests/stored/1/answered.xlsx", name) for name in ("a.xlsx", "b.xlsx")]
    assert scores(mark(files, ROOT / "tests/stored/1/keys")) == {"a.xlsx": 46, "b.xlsx": 46}


def test_a_course_systems_zip_is_marked_where_it_lies():
    di, ed, flo = make_class(["Di", "Ed", "Flo"])
    download = {
        "Di_7_assignsubmission_file_/Di.tsv": hand_in(di, solve(di)).read_bytes(),
        "Di_7_assignsubmission_onlinetext_/onlinetext.html": "<p></p>",
        "Week 3_ed_attempt_2026-03-01-09-30-00.txt": "Name: Ed (ed)",
        "Week 3_ed_attempt_2026-03-01-09-30-00_mine.zip": zipped({"Ed.xlsx": ed.read_bytes(), "__MACOSX/x": ""}),
        "../../Flo.xlsx": flo.read_bytes(),
        "index.html": "<table></table>",
        "folder/": "",
        "essay.pdf": b"%PDF-1.7\xff",
    }
    Path("download.ZIP").write_bytes(zipped(download))
    before = snapshot()
    marking = mark("download.ZIP", "week")
    assert scores(marking) == {"Di": 68, "Ed": 0, "Flo": 0} and snapshot() == before
    assert marking.results[0]["file"] == "download.ZIP/Di_7_assignsubmission_file_/Di.tsv"
    assert len(marking.problems) == 1 and "download.ZIP/essay.pdf" in marking.problems[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped(dict.fromkeys("abcd", "")), "holds 4 files and the limit is 3"),
        (zipped({"a": "0" * 2_000_001}), "unpacks to 2 MB and the limit is 2 MB"),
        (zipped({"a.zip": zipped(dict.fromkeys("abc", ""))}), "holds 4 files"),
        (zipped({"a.zip": zipped({"b.zip": zipped({})})}), "a zip within a zip within a zip"),
        (zipped({"index.html": ""}), "holds no student's file"),
        (zipped({"a.xlsx": "text"})[:-9], "damaged"),
        (zipped({"a.xlsx": "text" * 9}).replace(b"a.xlsx", b"b.xlsx", 1), "a.xlsx is damaged"),
    ],
    ids=range(7),
)
def test_a_bad_zip_is_refused(refusal, monkeypatch, data, message):
    monkeypatch.setattr(limits, "ZIP_FILES", 3)
    monkeypatch.setattr(limits, "ZIP_BYTES", 2_000_000)
    make_class(["Di"])
    Path("in.zip").write_bytes(data)
    assert message in refusal("mark", "in.zip", "--keys", "week")


def test_marking_what_spreadsheet_programs_saved(command, office, corpus, tmp_path):
    di, ed, flo, _ = make_class(["Di", "Ed", "=Flo", "Gus"], SENTENCE, tmp_path / "week")
    # Di uses formulas, but types the two stages whose formulas in the key need the optional working.
    in_key = {address: value for (_, address), value in cells(key_of(di), formulas=True).items()}
    formulas = {at: typed if "/" in in_key[at] or "LN" in in_key[at] else in_key[at] for at, typed in solve(di).items()}
    flipped = solve(ed, lambda stage, value, _: -value if stage == "EH" else value)
    (inbox := tmp_path / "inbox").mkdir()
    shutil.move(*office.convert([edit(di, tmp_path / "1.xlsx", formulas)]), inbox)
    shutil.move(*office.convert([edit(ed, tmp_path / "2.xlsx", flipped)], "ods"), inbox)
    shutil.copy(flo, inbox / "3.xlsx")
    (inbox / "4.xlsx").write_text("junk")
    shutil.copy(*exercise(SENTENCE, "other"), inbox / "5.xlsx")

    results = json.loads(command("mark", inbox, "--keys", "week/keys", "--json", "-o", "grades.xlsx"))
    assert {result["student"]: result["score"] for result in results} == {"Di": 112, "Ed": 109, "=Flo": 0}
    rows, book = grades(), openpyxl.load_workbook("grades.xlsx")
    assert rows["Ed"]["EH"] == 0 and "flipped sign" in rows["Ed"]["First mistake"] and rows["Gus"]["File"] == "missing"
    assert [cell.value for cell in book["Hardest stages"][2]] == ["EH", pytest.approx(1 / 3), 3, 9, 2]
    problems = [row[1] for row in book["Not marked"].iter_rows(min_row=2, values_only=True)]
    assert all(part in line for part, line in zip(("damaged", "no key"), problems, strict=True))
    for path in (Path("grades.xlsx"), *Path("grades-feedback").iterdir()):
        check_package(path)


def test_marking_needs_real_keys(refusal, monkeypatch):
    (handout,) = exercise(SENTENCE, Path("week").resolve())
    assert "not an answer key" in refusal("mark", "week/handouts", "--keys", "week/handouts")
    assert "holds no keys" in refusal("mark", "week/handouts", "--keys", "nowhere")
    monkeypatch.chdir("week/keys")
    assert [result["out_of"] for result in mark(handout, ".").results] == [112]


def test_one_sheet_at_a_time_is_in_memory(monkeypatch):
    def sheets():
        gc.collect()
        return sum(type(each) is Sheet for each in gc.get_objects())

    def counting(script):
        held.append(sheets() - before)
        return feedback(script)

    handouts, held, before, feedback = make_class("abc"), [], sheets(), marking_module.feedback
    monkeypatch.setattr(marking_module, "feedback", counting)
    marking = mark(handouts, "week")
    assert held == [1, 1, 1] and sheets() == before and len(marking.results) == 3


def test_progress_shows_on_a_terminal_only(monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    for is_terminal in (True, False):
        monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
        screen.isatty = lambda is_terminal=is_terminal: is_terminal
        mark(make_class("ab", force=True), "week")
        assert [job in screen.getvalue() for job in ("Making hand-outs", "Marking", "0/2")] == [is_terminal] * 3

"""A second `exercise` into a folder loses nothing that was issued."""

import shutil
from pathlib import Path

import pytest
from students import CAT, hand_in, key_of, make_class, snapshot, solve, weights_of
from support import ROOT, edit

from sheetw2v import InputError, exercise, mark

STORED = ROOT / "tests" / "stored" / "1"


def issue(roster, text=CAT, **options):
    Path("class.csv").write_text(roster.replace(" / ", "\n"), "utf-8")
    notes = []
    return exercise(text, "week", roster="class.csv", notify=notes.append, **options), notes


def workbooks():
    return {path: (data, path.stat().st_mtime_ns) for path, data in snapshot("week").items() if path.suffix == ".xlsx"}


def test_no_two_files_have_one_name():
    (handout,) = make_class(["Di"])
    mark(handout, "week").to_excel("week/grades.xlsx")
    names = sorted(path.name for path in Path("week").rglob("Di*"))
    assert names == ["Di feedback.xlsx", "Di key.xlsx", "Di.xlsx"]


@pytest.mark.parametrize(
    ("first", "second", "newcomer"),
    [
        ("Di / Ed / Flo", "Flo / Di / Di", "Di (2)"),
        ("Name,ID / Di,1 / Ed,2 / Flo,3", "Name,ID / Di,4 / Di,1 / Flo,3", "Di (4)"),
        ("Name,Login / Di,a / Ed,b / Flo,c", "Name,Login / Di,d / Di,a / Flo,c", "Di (d)"),
        ("Name,ID / Di,1 / Ed,2 / Flo,3", "Name,ID / Di,1 / Ed,4 / Flo,3", "Ed (4)"),
    ],
)
def test_one_leaves_and_a_namesake_joins(first, second, newcomer):
    (di, ed, _), _ = issue(first)
    edit(di, di, {"A1": "a note of the lecturer's"})
    before = workbooks()
    handouts, notes = issue(second)
    assert before.items() <= workbooks().items() and notes == ["Ed has left the roster, and keeps their key"]
    assert [path.stem for path in handouts.written] == [newcomer, f"{newcomer} key"]
    assert len({str(weights_of(path)) for path in (*handouts, ed)}) == 4
    marking = mark(ed, "week")
    assert marking.results[0]["student"] == "Ed" and sorted(marking.missing) == sorted(["Di", "Flo", newcomer])
    assert "Ed" not in mark(di, "week").missing
    issue(first)
    assert "Ed" in mark(di, "week").missing


@pytest.mark.parametrize(
    "second",
    [
        "Name,ID,Email / Di Oak-Elm,01,new@x / Ed,02,e@x",
        'Student,ID,Section / "Oak, Di",1,A / Ed,02,A',
        "Name,Student number / Dee Oak,01 / Ed,02",
    ],
)
def test_an_id_under_another_name_is_the_same_student(second):
    first, _ = issue("Name,ID,Email / Di Oak,01,d@x / Ed,02,e@x")
    before = workbooks()
    for _ in range(2):
        handouts, notes = issue(second)
        assert handouts == first and workbooks() == before and len(notes) == 1 and "the id of Di Oak" in notes[0]
    marking = mark(first[0], "week")
    assert marking.results[0]["student"] == "Di Oak" and marking.missing == ["Ed"]


def test_an_id_that_passes_to_somebody_else_does_not_take_the_key_along():
    issue("Name,ID,Login / Di,1,d / Ed,2,e")
    before = snapshot("week")
    with pytest.raises(InputError, match="gives Al the id that Ed had"):
        issue("Name,ID / Di,1 / Al,2 / Ed,3")
    assert snapshot("week") == before
    assert issue("Name,ID,Login / Di,1,d / Eve,3,e")[1] == ["Ed has left the roster, and keeps their key"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "starting weights differ"),
        ({"learning_rate": 0.1}, "--learning-rate was 0.01 and is now 0.1"),
        ({"text": "The cat sat on the hat."}, "the text differs"),
        ({"text": "The cat sat on the mat. The mat."}, "the text differs"),
        ({"roster": "Name,ID / Di,71 / Ed,72"}, "or id"),
        ({"window": 1}, "the window differs"),
        ({"ask": "h"}, "--ask was h,u,"),
        ({"marks": "h=1"}, "--marks was not given and is now h=1"),
        ({"self_check": True}, "--self-check was off"),
        ({"roster": "Flo", "model": "cbow"}, "holds another exercise: --model was skipgram"),
    ],
)
def test_a_change_to_a_key_is_refused_and_named(change, message):
    issue("Di / Ed")
    before = snapshot("week")
    with pytest.raises(InputError, match=message):
        issue(**{"roster": "Di / Ed / Flo"} | change)
    assert snapshot("week") == before
    (handout, *_), _ = issue(**{"roster": "Di / Ed / Flo"} | change, force=True)
    assert mark(hand_in(handout, solve(handout)), "week").results[0]["percent"] == 100


def test_a_file_that_was_moved_away_is_made_again_and_only_as_it_was():
    (di, ed), _ = issue("Di / Ed")
    before = snapshot("week")
    shutil.rmtree("week/keys")
    ed.unlink()
    with pytest.raises(InputError, match="starting weights differ"):
        issue("Di / Ed", seed=1)
    assert issue("Di / Ed")[0].written == [key_of(di), ed, key_of(ed)] and snapshot("week") == before


def test_the_command_says_what_it_kept(command, corpus):
    for names in ("Di\nEd", "Di\nFlo"):
        Path("class.txt").write_text(names)
        output = command("exercise", corpus, "--roster", "class.txt", "-o", "week")
    assert all(part in output for part in ("Ed has left", "Kept 1 hand-out ", "Wrote 1 hand-out ", "Wrote 1 key "))


def test_keys_work_without_the_class_list_and_follow_the_roster_with_it(refusal):
    (di, _), _ = issue("Name,ID,Email / Di,01,old@x / Ed,02,e@x", marks="h=7")
    issue("Name,ID,Email / Di,01,new@x / Ed,02,e@x", marks="h=7")
    assert mark(di, "week").results[0]["ids"] == {"ID": "01", "Email": "new@x"}
    Path("week/keys/class.json").write_text("{")
    assert "class.json is damaged" in refusal("mark", di, "--keys", "week")
    Path("week/keys/class.json").unlink()
    (result,) = mark(di, "week").results
    assert result["ids"] == {"ID": "01", "Email": "old@x"} and result["out_of"] == 72


def test_a_key_that_was_swapped_is_read_and_not_taken_from_the_class_list():
    issue("Di / Ed")
    _, other = make_class(["Di", "Ed"], folder="other", seed=5)
    shutil.copy(key_of(other), "week/keys")
    assert [result["student"] for result in mark(other, "week").results] == ["Ed"]


def test_a_format_1_folder_is_added_to():
    shutil.copytree(STORED.parent / "classes" / "1", "week")
    before, options = workbooks(), {"text": "b a c a", "vector_size": 2, "self_check": True}
    for change, message in (({"seed": 1}, "starting weights differ"), ({"self_check": False}, "--self-check was on")):
        with pytest.raises(InputError, match=message):
            issue("Name,ID / Di,07", **options | change)
    for _ in range(2):
        (namesake, di), notes = issue("Name,ID / Di,09 / Di,07", **options)
        assert (
            before.items() <= workbooks().items() and len(workbooks()) == len(before) + 2 and "Ed has left" in notes[0]
        )
    copy = dict(zip(solve(namesake), solve(di).values(), strict=True))  # the two formats have other addresses
    marking = mark([hand_in(di, solve(di), "1.tsv"), hand_in(namesake, copy, "2.tsv")], "week")
    own, copied = marking.results
    assert (own["student"], own["ids"], own["percent"], marking.missing) == ("Di", {"ID": "07"}, 100, [])
    assert copied["student"] == "Di (09)" and "the key of Di " in copied["remarks"][0]
    issue("Name,ID / Di,07", force=True, **options)
    assert sorted(path.name for path in Path("week/keys").glob("*.xlsx")) == [
        "Di (09) key.xlsx",
        "Di key.xlsx",
        "Ed.xlsx",
    ]


def test_either_format_of_handout_is_marked_by_either_format_of_key():
    (new,) = exercise("b a c a", "week", name="student")
    assert mark(STORED / "answered.xlsx", "week").results[0]["percent"] == 100
    (result,) = mark(hand_in(new, solve(new)), STORED / "keys").results
    assert result["percent"] == 100 and not result["changed_givens"]


@pytest.mark.parametrize("locked", ["Di.xlsx", "Ed key.xlsx", "class.json"])
def test_a_locked_file_leaves_all_as_they_were(monkeypatch, locked):
    issue("Di / Ed")
    before, replace = snapshot("week"), Path.replace

    def as_on_windows(source, target):
        if locked in (source.name, Path(target).name):
            raise PermissionError(13, "Permission denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(InputError, match="close it"):
        issue("Di / Ed / Flo", seed=1, force=True)
    assert snapshot("week") == before

"""Every row of a roster becomes a student, is named as skipped, or stops the run."""

from pathlib import Path

import openpyxl
import pytest
from students import CAT, make_class, weights_of

from sheetw2v import InputError, exercise
from sheetw2v.classroom.roster import read_roster


def roster(text, name="class.csv", encoding="utf-8"):
    Path(name).write_bytes(text.replace(" / ", "\r\n").encode(encoding))
    return name


def workbook(**tabs):
    book = openpyxl.Workbook()
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save("class.xlsx")
    return "class.xlsx"


def names(path, **options):
    return [student.name for student in read_roster(path, **options).students]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Di Oak / Ed Elm", ["Di Oak", "Ed Elm"]),
        ('Oak, Di / "Elm, Ed",, / Robert "Bob" Ash', ["Oak, Di", "Elm, Ed", 'Robert "Bob" Ash']),
        ("Name / Oak, Di", ["Oak, Di"]),
        ("Surname / Oak", ["Oak"]),
        ("Name;Vorname / Eiche;Di / Eiche;Ed", ["Di Eiche", "Ed Eiche"]),
        ("Name,Surname / Di,Oak / Ed Elm,Elm / Li,Li", ["Di Oak", "Ed Elm", "Li Li"]),
        ("Full name,Last name,ID / Di Oak,Oak,1", ["Di Oak"]),
        ("Name;Note 1;Note 2 / Oak, Di;1,3;2,0", ["Oak, Di"]),
        ('\ufeffPrénom,"Nom de famille",Groupes / Di,Oak,', ["Di Oak"]),
        ('sep=, / Name, ID / "Oak, Di", 1, / "Ed\nElm",2,', ["Oak, Di", "Ed Elm"]),
        ("Name,ID / Di,1 / Di,2 / Ed, / Ed,n/a", ["Di (1)", "Di (2)", "Ed", "Ed (2)"]),
        ("Name,ID / Di,2 / Di,", ["Di (2)", "Di (2) (2)"]),
        ("Name,ID,Email / Di,-,a@x / Di,-,b@x", ["Di (a@x)", "Di (b@x)"]),
        ('Name,ID,Email / "Oak",Di,1 / Ed Elm,Eelm,e@x / Flo,flo,f@x', ["Oak", "Ed Elm", "Flo"]),
        ("Name, Group / Di Oak, Red", ["Di Oak"]),
        ("Name,ID, / Di Oak,1,late", ["Di Oak"]),
        ("Name,Matric number / Di,07 / Di,08", ["Di (07)", "Di (08)"]),
        ("Name,ID / Points,7 / Test Student,8", ["Points", "Test Student"]),
    ],
)
def test_a_roster_gives_its_students(text, wanted):
    students, notes = read_roster(roster(text))
    assert [student.name for student in students] == wanted and not notes
    assert len({student.identity for student in students}) == len(wanted)


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Week 3 /  / Name,ID / Di Oak,1 / Name,ID / Di Oak,01 / ,,", ["1", "5", "6"]),
        ("Last Name,First Name,Email Address,Quiz / Date,,,May / Points,,,9 / Oak,Di,d@x,", ["2", "3"]),
        ("LastName,FirstName,ID,Section /   Points Possible,,, / Oak,Di,4,A / Student,Test,5,A", ["2", "4"]),
        ('Student,ID,Section,Quiz / ,,,Muted / Di Oak,4,A, / "Student, Test",5,A,', ["2", "4"]),
        ("Di Oak / ---", ["2"]),
        ('Name,ID,Note / Di Oak,1,"late, / see me"', ["3"]),
    ],
)
def test_a_row_that_is_no_student_is_named(text, skipped):
    students, notes = read_roster(roster(text))
    assert [student.name for student in students] == ["Di Oak"]
    assert [note.split()[2] for note in notes] == skipped


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists 0 students"),
        ("1,Di,x / 2,Ed,y", "--name-column"),
        ("Di Oak,Student,a / Ed Elm,Student,b", "headed Name"),
        ("Prénom,Patronyme,Groupe / Di,Oak,A", "Prénom, Patronyme"),
        ("Name,ID,Group / ,7,a", "row 2 has an id and no name"),
        ("Di / Ed / #NAME? / Flo", "row 3 holds the error #NAME"),
        ('Name,ID / Di,1 / "Ed,2 / Flo,3', "row 3 opens a quote"),
        ('Name,ID / Di,1 / "Ed,2', "row 3 opens a quote"),
        ('Name,ID / "Di,1 / Ed",2', "row 2 opens a quote"),
        ('Name,Note / Di,"late / Ed,', "row 2 opens a quote"),
        ('Name,ID,Note / Di,1," / Ed,2," / Flo,3,', "row 2 opens a quote"),
        ('Name,ID,Note / Di,1,"late / Ed,2,x / Flo,3,5" / Gus,4,y', "row 2 opens a quote"),
        ('Name;ID;Note / Di;"1;x / Ed;2";y', "row 2 opens a quote"),
        ('Name,ID,"Note / Di,1,x" / Ed,2,y', "row 1 opens a quote"),
        ("Name,ID, / Oak, Di,1", "row 2, 'Oak, Di' may be one name"),
        ("Name,ID,Email / Oak, Di,1", "'Oak, Di' may be one name"),
        ("Name,ID,Email / Oak,Di,1", "'Oak,Di' may be one name"),
        ("ID,Name,Group / 1,van Oak, Di Jo", "'van Oak, Di Jo' may be one name"),
        ("Di Oak / Ed Elm / Student / Flo Fir", "row 3 .Student. looks like a header"),
        ('Di / "Ed / Flo', "row 2 opens a quote"),
        ("Name,ID / Di,3.10009E+11 / Di,3.10009E+11", "rounded away"),
        ("Name,ID / Oak, Di,1 / Oak, Di,2", "row 2 has more cells than there are headers"),
        ("Name,ID,Group / Ed,1, / Oak, Di,2,", "row 3 has more cells"),
        ("Name,ID,Email / Di,1,a@x / Di,1,b@x", "one Di or two"),
        ("Name,ID,Name / Di,1,Ed", "two columns headed 'Name'"),
        ("Di / " * 5001, "5,001 students"),
    ],
    ids=lambda value: value[:30],
)
def test_an_ambiguous_roster_stops_the_run(text, message):
    with pytest.raises(InputError, match=message):
        read_roster(roster(text))


def test_name_column_settles_it(command, refusal, corpus):
    path = roster("Nr;Rufname;Sippe / 1;Di;Oak")
    assert names(path, name_column="rufname") == ["Di"] and names(path, name_column="Rufname,Sippe") == ["Di Oak"]
    assert "one of: Nr, Rufname, Sippe" in refusal("exercise", corpus, "--roster", path, "--name-column", "Who")
    assert "add --roster" in refusal("exercise", corpus, "--name-column", "Who")
    command("exercise", corpus, "--roster", path, "--name-column", "Sippe", "-o", "week")
    assert Path("week/handouts/Oak.xlsx").exists()


def test_name_column_settles_a_header_below_a_title():
    assert names(roster("Week 3 / Student / Di"), name_column="Student") == ["Di"]


@pytest.mark.parametrize("title", ["Matric number", "Student ID Number", "Candidate no.", "UID", "Student code"])
def test_an_id_is_kept_under_its_usual_headers(title):
    (student,), notes = read_roster(roster(f"Name,{title},Group ID,Paid / Di,007,3,yes"))
    assert student.ids == {title: "007"} and not notes


def test_a_column_that_looks_like_ids_is_not_dropped_in_silence():
    (note,) = read_roster(roster("Name,Kennung,Year,Quiz / Di,s10041,2026,7 / Ed,s10042,2026,9")).notes
    assert "'Kennung' is not kept" in note


def test_every_tab_is_read_or_named():
    path = workbook(A=[["Name", "ID"], ["Di", 1]], B=[["ID", "Name"], [2, "Ed"], [1, "Di"]], Rooms=[["B12"]])
    students, notes = read_roster(path)
    assert [student.name for student in students] == ["Di", "Ed"]
    assert "tab 'Rooms'" in notes[0] and "row 3 of tab 'B'" in notes[1]
    assert names(workbook(A=[["Di"]], B=[[None, "Ed"], [None, "Flo"]])) == ["Di", "Ed", "Flo"]
    with pytest.raises(InputError, match="one Di or two"):
        read_roster(workbook(All=[["Di"], ["Ed"]], A=[["Di"]]))


def test_an_id_keeps_the_zeros_that_a_workbook_shows():
    book = openpyxl.load_workbook(workbook(A=[["Name", "ID"], ["Di", 42], ["Ed", "007"], ["Flo", 310009000001]]))
    book["A"]["B2"].number_format = "00000"
    book.save("class.xlsx")
    assert [student.ids["ID"] for student in read_roster("class.xlsx").students] == ["00042", "007", "310009000001"]


def test_a_byte_order_mark_or_the_encoding_option_decides(command, refusal, corpus):
    assert names(roster('"Last Name"\t"First Name" / "Öz"\t"Di"', "download.xls", "utf-16")) == ["Di Öz"]
    path = roster("Zoë", encoding="cp1252")
    assert "--encoding" in refusal("exercise", corpus, "--roster", path)
    command("exercise", corpus, "--roster", path, "--encoding", "cp1252", "-o", "week")
    assert Path("week/handouts/Zoë.xlsx").exists()


def test_skipped_rows_and_shared_ids_reach_the_user(command, corpus):
    path = roster("Class list / Name,ID / Di,1 / Ed,1")
    output = command("exercise", corpus, "--roster", path)
    assert "Skipped row 1 of the roster (Class list)" in output and "Di and Ed share an id" in output
    with pytest.warns(UserWarning, match="Skipped row 1|share an id"):
        exercise(CAT, "week", roster=path)


def test_weights_depend_on_the_student_and_not_on_the_class_or_the_export():
    awkward = ["José Ñandú", "a/b", "=1+1", "Oak, Di", "Oak, Di", "CON", "a_b key"]
    few = {path.stem: weights_of(path) for path in make_class(awkward, folder="few")}
    more = {path.stem: weights_of(path) for path in make_class(["New", *awkward], folder="more")}
    assert list(few) == ["José Ñandú", "a_b", "=1+1", "Oak, Di", "Oak, Di (2)", "_CON", "a_b key (2)"]
    assert few.items() <= more.items() and len(set(map(str, more.values()))) == 8
    one = read_roster(roster("Name,ID / Di Oak,07")).students[0]
    other = read_roster(workbook(A=[["First name", "SURNAME", "ID number"], ["Di", "Oak", 7]])).students[0]
    assert one.identity == other.identity


def test_a_header_repeated_in_another_order_stops_the_run(refusal, corpus):
    Path("class.csv").write_text("Name,ID\nAnn,1\nID,Name\n2,Bob")
    assert "row 3 repeats the header in another order" in refusal("exercise", corpus, "--roster", "class.csv")

"""Pairs a roster with the keys that a folder already holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.names import FileStems
from sheetw2v.classroom.roster import Student, unused
from sheetw2v.classroom.roster_headers import preference
from sheetw2v.errors import InputError

_TAG = re.compile(r"( \([^()]*\))+$")  # what tells namesakes apart


class Seat(NamedTuple):
    student: Student
    stem: str  # how their files' names begin
    key: Key | None  # the one that they have already
    new_name: str = ""  # where the roster now has another name for their id


def enrol(students: list[Student], keys: list[Key], drew: Callable[[Student, Key], bool], force: bool) -> list[Seat]:
    """`drew` says whether a key has the weights that a student would get. Format 1 keys tell no more than that."""
    waiting, seats = dict(enumerate(students)), dict[int, Seat]()
    unclaimed: dict[str, list[Key]] = defaultdict(list)
    for key in keys:
        if not (key.is_shared and key.task.text_fingerprint):
            unclaimed[_bare(key.student.name)].append(key)

    def seat_where(is_theirs: Callable[[Student, Key], bool], keep_identity: bool = False) -> None:
        for number, student in list(waiting.items()):
            namesakes = unclaimed[_bare(student.name)]
            if key := next((key for key in namesakes if is_theirs(student, key)), None):
                identity = key.student.identity if keep_identity else student.identity
                seats[number] = Seat(replace(student, name=key.student.name, identity=identity), key.stem, key)
                namesakes.remove(key)
                del waiting[number]

    seat_where(lambda student, key: _share_an_id(student, key) and not _ids_differ(student, key), keep_identity=True)
    seat_where(_share_an_id, keep_identity=True)
    seat_where(lambda student, key: student.identity == key.student.identity and not _ids_differ(student, key))
    seat_where(lambda student, key: not key.student.identity and drew(student, key))
    for number, key in _renamed(waiting, [key for group in unclaimed.values() for key in group], force):
        student = waiting.pop(number)
        as_issued = replace(student, name=key.student.name, identity=key.student.identity)
        seats[number] = Seat(as_issued, key.stem, key, new_name=student.name)
        unclaimed[_bare(key.student.name)].remove(key)
    # Whoever is seated from here on would get other weights. If nobody's id fits, the ids are of a new kind.
    ids_tell = bool(seats)
    seat_where(lambda student, key: student.name == key.student.name and not (ids_tell and _ids_differ(student, key)))
    seat_where(lambda student, key: _is_same_name(student, key) and not (ids_tell and _ids_differ(student, key)))

    stems = FileStems(key.stem for key in keys)
    names = {key.student.name.casefold() for key in keys}
    identities = {key.student.identity for key in keys} | {seat.student.identity for seat in seats.values()}
    for number, student in waiting.items():
        name = student.name
        if name.casefold() in names and (tag := next(filter(None, student.ids.values()), "")):
            name = f"{name} ({tag})"
        newcomer = replace(student, name=unused(name, names), identity=unused(student.identity, identities))
        seats[number] = Seat(newcomer, stems.new(newcomer.name), None)
    return [seats[number] for number in range(len(students))]


def _renamed(waiting: Mapping[int, Student], keys: list[Key], force: bool) -> list[tuple[int, Key]]:
    """The students who have a key's id under another name. An id that several have settles nothing."""
    owners: dict[str, list[Key]] = defaultdict(list)
    for key in keys:
        for value in set(key.student.known_ids.values()):
            owners[value].append(key)
    pairs = [(number, key) for number, student in waiting.items() for key in _with_the_id_of(student, owners)]
    claims, names = Counter(each for pair in pairs for each in pair), {each.listed_name for each in waiting.values()}
    pairs = [(number, key) for number, key in pairs if claims[number] == claims[key] == 1]
    for number, key in pairs:
        # As when the ids are row numbers, and a row was put in.
        if key.student.listed_name in names - {waiting[number].listed_name} and not force:
            raise InputError(
                f"the roster gives {waiting[number].name} the id that {key.student.name} had, and "
                f"{key.student.name} another; give each student their earlier id, or use a new folder"
            )
    return [(number, key) for number, key in pairs if key.student.listed_name not in names]


def _with_the_id_of(student: Student, owners: Mapping[str, list[Key]]) -> Iterator[Key]:
    """The preferred header that both have decides, since an email address may change along with the name."""
    ids = student.known_ids
    for key in {key for value in ids.values() for key in owners.get(value, [])}:
        theirs = key.student.known_ids
        title = min((title for title in ids if title in theirs), key=preference, default=None)
        if title is None or ids[title] == theirs[title]:
            yield key


def shared_seat(name: str, keys: list[Key]) -> Seat:
    """For the one hand-out that there is without a roster."""
    stem = FileStems().new(name)
    return Seat(Student(name), stem, next((key for key in keys if key.stem.casefold() == stem.casefold()), None))


def _bare(name: str) -> str:
    return _TAG.sub("", name).casefold()


def _is_same_name(student: Student, key: Key) -> bool:
    return student.listed_name == (key.student.listed_name or _bare(key.student.name))


def _share_an_id(student: Student, key: Key) -> bool:
    return _is_same_name(student, key) and bool(student.known_ids.items() & key.student.known_ids.items())


def _ids_differ(student: Student, key: Key) -> bool:
    theirs = key.student.known_ids
    return any(theirs.get(title, value) != value for title, value in student.known_ids.items())

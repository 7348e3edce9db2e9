"""Pairs a roster with the keys that a folder already holds."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from sheetw2v.classroom.keys import Key
from sheetw2v.classroom.names import FileStems
from sheetw2v.classroom.roster import Student, unused

_TAG = re.compile(r"( \([^()]*\))+$")  # what tells namesakes apart


class Seat(NamedTuple):
    student: Student
    stem: str  # how their files' names begin
    key: Key | None  # the one that they have already


def enrol(students: list[Student], keys: list[Key], drew: Callable[[Student, Key], bool]) -> list[Seat]:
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

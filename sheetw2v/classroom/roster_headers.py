"""Which columns of a roster hold names and ids."""

import re
import unicodedata
from typing import NamedTuple

# Headers in their plain form, the preferred first.
_FULL_NAME = (
    *("fullname", "studentname", "name", "names", "displayname", "student", "students", "participant", "nom"),
    *("nomcomplet", "vollständigername", "nombrecompleto"),
)
_FIRST_NAME = ("firstname", "givenname", "forename", "first", "vorname", "prénom", "nombre", "firstnames", "givennames")
_LAST_NAME = ("lastname", "surname", "familyname", "last", "nachname", "nomdefamille", "nom", "apellido", "apellidos")
_WHOLE_OR_PART = ("name", "names")  # beside a column with one part of the name, these hold the other
# The first of these that a student has goes into their weights. To add one would change hand-outs that were sent.
SEEDING_IDS = (
    *("studentid", "id", "idnumber", "studentnumber", "sisuserid", "orgdefinedid"),
    *("username", "email", "emailaddress"),
)
_IDS = (
    *SEEDING_IDS,
    *("sisloginid", "integrationid", "identifier", "userid", "loginid", "login", "netid", "studentno", "studentemail"),
    *("mail", "matrikelnummer", "idnummer", "anmeldename", "emailadresse"),
    *("numérodidentification", "nomdutilisateur", "adressedecourriel", "courriel"),
    *("númerodeid", "nombredeusuario", "direccióndecorreo", "correoelectrónico"),
)
_OTHER_IDS = re.compile(
    r"(student|candidate|learner|participant|user|matric(ulation)?|matrikel|reg(istration)?|enroll?ment|roll|exam"
    r"|university|campus)(id|(id)?(number|num|no|nr|code)|login|username|email(address)?)|[su]id|idno|matric"
)
_FOR_IMPORT = ("section", "rootaccount", "endoflineindicator")  # Canvas and Brightspace want these back


class Header(NamedTuple):
    """Columns count from 0."""

    titles: list[str]
    names: list[int]  # the given name first

    @property
    def ids(self) -> list[int]:
        """The preferred first."""
        plains = list(map(plain, self.titles))
        columns = [plains.index(title) for title in sorted(dict.fromkeys(filter(is_id, plains)), key=preference)]
        return [column for column in columns if column not in self.names]

    @property
    def remembered(self) -> list[int]:
        """In the roster's order."""
        return sorted({*self.names, *self.ids, *_columns(self.titles, _FOR_IMPORT)})

    def name_in(self, cells: list[str]) -> str:
        parts = [cells[column] for column in self.names]
        for column, part in zip(self.names, parts, strict=True):
            words = set(part.replace(",", " ").split())
            is_whole = len(words) > 1 and words.issuperset(" ".join(parts).replace(",", " ").split())
            if is_whole and plain(self.titles[column]) in _WHOLE_OR_PART:
                return part
        return " ".join(filter(None, parts))


def plain(title: str) -> str:
    """A header without case, spaces or punctuation. `#NAME?` is an error value and no header, so `#` stays."""
    return re.sub(r"(?!^#)[\W_]", "", unicodedata.normalize("NFC", title)).casefold()


def is_id(title: str) -> bool:
    return plain(title) in _IDS or bool(_OTHER_IDS.fullmatch(plain(title)))


def preference(title: str) -> int:
    """Of an id's header; the lowest is preferred."""
    return _IDS.index(plain(title)) if plain(title) in _IDS else len(_IDS)


def is_canvas(titles: list[str]) -> bool:
    plains = list(map(plain, titles))
    return "section" in plains and (plains[:2] == ["student", "id"] or plains[:3] == ["lastname", "firstname", "id"])


def is_brightspace(titles: list[str]) -> bool:
    return not {"orgdefinedid", "endoflineindicator"}.isdisjoint(map(plain, titles))


def as_header(cells: list[str], name_column: str | None) -> Header | None:
    """None if this row heads no names."""
    names = _name_columns(cells) if name_column is None else _chosen_columns(cells, name_column)
    return Header(cells, names) if names else None


def _name_columns(titles: list[str]) -> list[int]:
    first, last, full = (_columns(titles, wanted)[:1] for wanted in (_FIRST_NAME, _LAST_NAME, _FULL_NAME))
    if first and last:
        return first + last
    if full and plain(titles[full[0]]) in _WHOLE_OR_PART:
        return first + full + last
    if not full and sum(map(bool, titles)) == 1:
        return first + last
    return full


def _chosen_columns(titles: list[str], name_column: str) -> list[int]:
    """One header, or several with commas between them."""
    for wanted in ([name_column], name_column.split(",")):
        columns = _columns(titles, tuple(map(plain, wanted)))
        if len(columns) == len(wanted):
            return columns
    return []


def _columns(titles: list[str], wanted: tuple[str, ...]) -> list[int]:
    plains = list(map(plain, titles))
    return [plains.index(title) for title in wanted if title and title in plains]

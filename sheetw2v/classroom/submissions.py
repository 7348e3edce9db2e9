"""The files that were handed in: named one by one, in folders, or in a course system's zip."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from sheetw2v.base import limits
from sheetw2v.base.files import PathLike, read_bytes
from sheetw2v.base.saving import real_path
from sheetw2v.classroom.names import is_litter
from sheetw2v.classroom.records import CLASS_LIST
from sheetw2v.errors import InputError
from sheetw2v.reading.archive import DamagedError, decoding

# Brightspace's index, Moodle's page for an empty text box, and Blackboard's receipt.
_PAPERWORK = re.compile(r"index\.html?|(.*_)?onlinetext\.html|.*_attempt_\d{4}(-\d\d){5}\.txt", re.IGNORECASE)
_DEEPEST = 2  # a student's own zip inside the course system's
_ENCRYPTED = 1  # a bit of a member's flags


class Submission(NamedTuple):
    name: str  # its path, which may lead into a zip
    data: bytes = b""
    problem: str = ""  # why there is no data


def gather(sources: Iterable[PathLike], skip: list[Path]) -> list[Path]:
    """A folder's search passes over our own keys, hand-outs and reports, unless it starts among them."""
    files: dict[Path, Path] = {}
    for source in map(Path, sources):
        if not source.exists():
            raise InputError(f"cannot read {source}: no such file or folder; check the path")
        skipped = [path for path in map(real_path, skip) if not real_path(source).is_relative_to(path)]
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            place = real_path(path)
            if path.is_file() and not _is_passed_over(path.as_posix()) and not any(map(place.is_relative_to, skipped)):
                files.setdefault(place, path)
    if not files:
        raise InputError("there are no files to mark; name the students' files, or the folder or zip that holds them")
    return list(files.values())


def count(path: Path) -> int:
    """How many files this one holds, for a progress bar."""
    if _is_zip(path.name):
        with suppress(DamagedError), decoding(), ZipFile(path) as archive:
            return len(_members(archive))
    return 1


def submissions(path: Path) -> Iterator[Submission]:
    """One at a time. Nothing is unpacked onto the disk."""
    try:
        if _is_zip(path.name):
            yield from _Unpacking().files_in(path, str(path), depth=1)
        else:
            yield Submission(str(path), read_bytes(path, limits.UNPACKED_BYTES))
    except InputError as error:
        yield Submission(str(path), problem=str(error))


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_passed_over(path: str) -> bool:
    *folders, name = path.split("/")
    return is_litter(name) or name == CLASS_LIST or "__MACOSX" in folders or bool(_PAPERWORK.fullmatch(name))


def _name_of(member: ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def _members(archive: ZipFile) -> list[ZipInfo]:
    files = [member for member in archive.infolist() if not _name_of(member).endswith("/")]
    return sorted((member for member in files if not _is_passed_over(_name_of(member))), key=_name_of)


class _Unpacking:
    """Counts a zip against the limits, along with the zips inside it."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def files_in(self, source: Path | IO[bytes], name: str, depth: int) -> Iterator[Submission]:
        if depth > _DEEPEST:
            raise InputError(f"{name} is a zip within a zip within a zip; unpack it")
        try:
            with decoding():
                archive = ZipFile(source)
        except DamagedError:
            raise InputError(f"{name} is damaged or is not a zip; download it again") from None
        with archive:
            self._admit(archive.infolist(), name)
            if not (members := _members(archive)):
                raise InputError(f"{name} holds no student's file")
            for member in members:
                inner = f"{name}/{_name_of(member)}"
                try:
                    if _is_zip(inner):
                        yield from self.files_in(BytesIO(_unpacked(archive, member, inner)), inner, depth + 1)
                    else:
                        yield Submission(inner, _unpacked(archive, member, inner))
                except InputError as error:
                    yield Submission(inner, problem=str(error))

    def _admit(self, members: list[ZipInfo], name: str) -> None:
        files, size = self._files + len(members), self._bytes + sum(member.file_size for member in members)
        if files > limits.ZIP_FILES:
            raise InputError(f"{name} holds {files:,} files and the limit is {limits.ZIP_FILES:,}; mark it in parts")
        if size > limits.ZIP_BYTES:
            raise InputError(
                f"{name} unpacks to {size // 10**6:,} MB and the limit is {limits.ZIP_BYTES // 10**6:,} MB; "
                "mark it in parts"
            )
        self._files, self._bytes = files, size


def _unpacked(archive: ZipFile, member: ZipInfo, name: str) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise InputError(f"{name} is password-protected; unpack it with the password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile puts no bound on what the others give
        raise InputError(f"{name} is packed by an unusual method; unpack the zip, and mark its folder")
    if member.file_size > limits.DENSE_BYTES:
        raise InputError(f"{name} is over {limits.DENSE_BYTES // 10**6} MB, which no hand-out is; ask for it again")
    try:
        with decoding(), archive.open(member) as file:
            return file.read(member.file_size + 1)  # the size may be a lie
    except DamagedError:
        raise InputError(f"{name} is damaged; download the zip again") from None

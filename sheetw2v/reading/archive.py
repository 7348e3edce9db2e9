"""The parts of a zipped workbook."""

import posixpath
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile

_CHUNK = 1 << 16
# What zipfile and the XML parser raise for a garbled file.
_GARBLED = (
    *(BadZipFile, zlib.error, struct.error, ParseError, EOFError, OSError),
    *(ValueError, LookupError, NotImplementedError, RuntimeError, OverflowError),
)


class DamagedError(Exception):
    """The file is at fault, not our code."""


class LockedError(Exception):
    """The file needs a password."""


@contextmanager
def decoding() -> Iterator[None]:
    """For calls that only decode the file's bytes. Around anything else it would pass off our bugs as damage."""
    try:
        yield
    except _GARBLED as error:
        raise DamagedError from error


def _plain(name: str) -> str:
    """Programs differ in a part name's slashes and letter case."""
    return posixpath.normpath("/" + name.replace("\\", "/").lstrip("/")).lower()


class Archive:
    def __init__(self, data: bytes, advance: Callable[[float], object] | None = None) -> None:
        """`advance` is told each further share of the archive that has been read."""
        self._advance = advance
        with decoding():
            self._zip = ZipFile(BytesIO(data))
        members = self._zip.infolist()
        self._members = {_plain(member.filename): member for member in members}
        self.unpacked_size = sum(member.file_size for member in members)
        self.is_encrypted = any(member.flag_bits & 1 for member in members)

    def __contains__(self, name: str) -> bool:
        return _plain(name) in self._members

    def chunks(self, name: str) -> Iterator[bytes]:
        if name not in self:
            raise DamagedError(f"no part {name}")
        with decoding(), self._zip.open(self._members[_plain(name)]) as part:
            while chunk := part.read(_CHUNK):
                yield chunk
                if self._advance:
                    self._advance(len(chunk) / self.unpacked_size)

    def read(self, name: str) -> bytes:
        return b"".join(self.chunks(name))

    def xml(self, name: str) -> Element:
        data = self.read(name)
        with decoding():
            return fromstring(data)

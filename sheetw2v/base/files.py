"""Reads users' files, with a plain message for what can go wrong."""

import codecs
import os
import sys

import webencodings

from sheetw2v.base import limits
from sheetw2v.errors import InputError

PathLike = str | os.PathLike[str]
_DOCUMENTS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word or other office file",
    b"\xd0\xcf\x11\xe0": "a Word or other office file",
    b"{\\rtf": "an RTF file",
}


def read_bytes(path: PathLike, limit: int) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}; check the path") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit // 10**6} MB; use a part of it")
    return data


def decode(data: bytes, path: PathLike, encoding: str = "utf-8", remedy: str = "save it as UTF-8") -> str:
    """A byte-order mark overrides the encoding."""
    try:
        "".encode(encoding)  # refuses a codec that is not for text, such as hex
        text: str = webencodings.decode(data, webencodings.Encoding(encoding, codecs.lookup(encoding)), "strict")[0]
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not a text encoding; try utf-8, utf-16 or cp1252") from None
    except UnicodeError:
        raise InputError(f"{path} is not {encoding} text; {remedy}") from None
    if "\0" in text:
        raise InputError(f"{path} is not {encoding} text, as it holds zero bytes; {remedy}")
    return text


def read_corpus(path: PathLike, encoding: str) -> str:
    data = read_bytes(path, limits.TEXT_BYTES)
    name = "standard input" if path == "-" else path
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}; save or copy its text as plain text (.txt) and use that")
    return decode(data, name, encoding, "name its encoding, as in --encoding cp1252 or --encoding utf-16")

"""Reading users' files and saving ours, with a plain message for what can go wrong."""

import hashlib
import os
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sheetw2v import limits
from sheetw2v.errors import InputError

PathLike = str | os.PathLike[str]
WORKBOOK, PAGE = (".xlsx",), (".html", ".htm")
_SEAL_TEMPLATE = b"<!-- sheetw2v %s -->"
SEAL_LENGTH = len(_SEAL_TEMPLATE % (b"0" * 64))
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
    try:
        text = data.decode(encoding)
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not a text encoding; try utf-8, utf-16 or cp1252") from None
    except UnicodeError:
        raise InputError(f"{path} is not {encoding} text; {remedy}") from None
    if "\0" in text:
        raise InputError(f"{path} is not {encoding} text, as it holds zero bytes; {remedy}")
    return text.removeprefix("\ufeff")


def read_corpus(path: PathLike, encoding: str) -> str:
    data = read_bytes(path, limits.TEXT_BYTES)
    name = "standard input" if path == "-" else path
    for signature, kind in _DOCUMENTS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}; save or copy its text as plain text (.txt) and use that")
    return decode(data, name, encoding, "name its encoding, as in --encoding cp1252 or --encoding utf-16")


def sealed(data: bytes) -> bytes:
    """End a file with its own checksum, which no program that edits it will keep true."""
    return data + _SEAL_TEMPLATE % hashlib.sha256(data).hexdigest().encode()


def is_sealed(data: bytes) -> bool:
    return sealed(data[:-SEAL_LENGTH]) == data


def check_output(
    path: PathLike,
    force: bool,
    inputs: Iterable[PathLike | None],
    suffixes: tuple[str, ...] = WORKBOOK,
    is_ours: Callable[[bytes], bool] = is_sealed,
) -> None:
    """Refuse a path where writing would lose something, or whose name would misstate its format."""
    target = Path(path)
    if suffixes and target.suffix.lower() not in suffixes:
        raise InputError(f"the output {path} must be a file whose name ends in {' or '.join(suffixes)}")
    with _writing(target):
        if not target.exists():
            return
        if not target.is_file():
            raise InputError(f"{path} is not a regular file; give a file name")
        if any(source and os.path.exists(source) and target.samefile(source) for source in inputs):
            raise InputError(f"{path} is an input of this run; choose another name for the output")
        if force:
            return
        if any(target.with_name(lock).exists() for lock in (f"~${target.name}", f".~lock.{target.name}#")):
            raise InputError(f"{path} is open in a spreadsheet program; close it, or choose another name")
        if not target.stat().st_mode & 0o200:
            raise InputError(f"{path} is read-only; choose another name, or replace it with --force")
        if not is_ours(target.read_bytes()):
            raise InputError(
                f"{path} was written or changed by something else and may hold your work; "
                "choose another name, or replace it with --force"
            )


def save(contents: Mapping[Path, bytes] | Iterator[tuple[Path, bytes]]) -> None:
    """Write every file beside its place first, so that a failure or Ctrl-C replaces none of them."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items() if isinstance(contents, Mapping) else contents:
            with _writing(path):
                folder = path.resolve().parent
                folder.mkdir(parents=True, exist_ok=True)
                drafts[path] = folder / f".sheetw2v-{secrets.token_hex(8)}.tmp"
                drafts[path].write_bytes(data)
        for path, draft in drafts.items():
            with _writing(path):
                if path.exists():
                    draft.chmod(path.stat().st_mode)
                draft.replace(path.resolve())
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "a part of its path is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write {path}: {cause}; close it if it is open, or choose another place") from None
    except UnicodeEncodeError:
        raise InputError(f"cannot write {path}: the locale cannot spell its name; set PYTHONUTF8=1") from None

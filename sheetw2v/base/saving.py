"""Saves a set of files wholly or not at all, and never over somebody's work."""

import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sheetw2v.base.files import PathLike
from sheetw2v.errors import InputError

WORKBOOK, PAGE = (".xlsx",), (".html", ".htm")
_SEAL_TEMPLATE = b"<!-- sheetw2v %s -->"
SEAL_LENGTH = len(_SEAL_TEMPLATE % (b"0" * 64))


def sealed(data: bytes) -> bytes:
    """End a file with its own checksum, which no program that edits it will keep true."""
    return data + _SEAL_TEMPLATE % hashlib.sha256(data).hexdigest().encode()


def is_sealed(data: bytes) -> bool:
    return sealed(data[:-SEAL_LENGTH]) == data


class Outputs:
    """The files that one job writes. `reserve` each before the work starts, and `save` them together at its end."""

    def __init__(self, force: bool, inputs: Iterable[PathLike | None] = (), *, offers_force: bool = True) -> None:
        """A job in which `force` would cost more than the one file never `offers_force` as a remedy."""
        self._force, self._offers_force = force, offers_force
        self._inputs = {_identity(path) for path in inputs if path and os.path.exists(path)}
        self._carried_over: dict[Path, bytes] = {}

    def carry_over(self, path: PathLike, old: bytes) -> None:
        """The new file takes in all that `old` holds. It may replace exactly that, sealed or not, and nothing else."""
        self._carried_over[Path(path)] = old

    def reserve(self, path: PathLike, suffixes: tuple[str, ...] = (), sealed: bool = True) -> None:
        """Refuse a path where writing would lose something, or whose name would misstate its format.

        A format that is not `sealed` has no place for a checksum. Such a file is judged only by `save`.
        """
        target = Path(path)
        if suffixes and target.suffix.lower() not in suffixes:
            raise InputError(f"the output {path} must be a file whose name ends in {' or '.join(suffixes)}")
        if self._needs_a_look(target) and sealed:
            with _writing(target):
                if not self._may_go(target, target.read_bytes()):
                    raise self._not_ours(target)

    def save(self, contents: Mapping[Path, bytes] | Iterator[tuple[Path, bytes]], remove: Iterable[Path] = ()) -> None:
        """Write every file beside its place first, so that a failure or Ctrl-C replaces or removes none of them."""
        drafts: dict[Path, Path] = {}
        try:
            for path, data in contents.items() if isinstance(contents, Mapping) else contents:
                with _writing(path):
                    drafts[path] = _hidden_name_beside(path)
                    drafts[path].parent.mkdir(parents=True, exist_ok=True)
                    drafts[path].write_bytes(data)
            # Again, since somebody may have saved a file while the job was running.
            for path, draft in drafts.items():
                self._refuse_loss(path, draft)
            _put_in_place(drafts, remove)
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()

    def _may_go(self, target: Path, content: bytes) -> bool:
        return content == self._carried_over[target] if target in self._carried_over else is_sealed(content)

    def _refuse_loss(self, target: Path, draft: Path) -> None:
        if self._needs_a_look(target):
            with _writing(target):
                old = target.read_bytes()
                if not self._may_go(target, old) and old != draft.read_bytes():
                    raise self._not_ours(target)

    def _needs_a_look(self, target: Path) -> bool:
        """Whether there is a file whose content decides. Refuses one that may not be replaced whatever it holds."""
        with _writing(target):
            try:
                mode = target.stat().st_mode
            except FileNotFoundError:
                return False
            if not target.is_file():
                raise InputError(f"{target} is not a regular file; give a file name")
            if _identity(target) in self._inputs:
                raise InputError(f"{target} is an input of this run; choose another name for the output")
            if self._force:
                return False
            if any(os.path.exists(target.with_name(lock)) for lock in (f"~${target.name}", f".~lock.{target.name}#")):
                raise InputError(f"{target} is open in another program; close it, or choose another name")
            if not mode & 0o200:
                raise InputError(f"{target} is read-only; {self._remedy('make it writable')}")
            return True

    def _not_ours(self, path: Path) -> InputError:
        return InputError(
            f"{path} differs from what sheetw2v would write there, and may hold your work; "
            + self._remedy("move that file elsewhere, and run this again")
        )

    def _remedy(self, without_force: str) -> str:
        return "choose another name, or replace it with --force" if self._offers_force else without_force


def _put_in_place(drafts: dict[Path, Path], remove: Iterable[Path]) -> None:
    """Old files are set aside until every new one is in, and come back if one cannot be."""
    set_aside: dict[Path, Path] = {}
    created: list[Path] = []
    last = next(reversed(drafts), None)
    try:
        for path in remove:
            with _writing(path):
                set_aside[path] = _hidden_name_beside(path)
                path.replace(set_aside[path])
        for path, draft in drafts.items():
            with _writing(path):
                place = real_path(path)
                if not place.exists():
                    created.append(place)
                else:
                    draft.chmod(place.stat().st_mode)
                    if path != last:  # nothing can fail after the last, so it is replaced in one move
                        set_aside[place] = _hidden_name_beside(place)
                        place.replace(set_aside[place])
                draft.replace(place)
    except BaseException:
        for place in created:
            with suppress(OSError):
                place.unlink()
        for place, old in set_aside.items():
            with suppress(OSError):
                old.replace(place)
        raise
    for old in set_aside.values():
        with suppress(OSError):
            old.unlink()


def real_path(path: PathLike) -> Path:
    """Unlike Path.resolve, this leaves a loop of links to be reported by whatever opens it."""
    return Path(os.path.realpath(path))


def _hidden_name_beside(path: Path) -> Path:
    return real_path(path).parent / f".sheetw2v-{secrets.token_hex(8)}.tmp"


def _identity(path: PathLike) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "a part of its path is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"cannot write {path}: {cause}; close it if it is open, or choose another place") from None
    except UnicodeEncodeError:
        raise InputError(f"cannot write {path}: the locale cannot spell its name; set PYTHONUTF8=1") from None

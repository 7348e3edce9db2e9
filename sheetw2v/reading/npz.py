"""Arrays that `numpy.savez` wrote. Nothing is ever unpickled."""

import zlib
from collections.abc import Collection
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from numpy.lib.format import read_array

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import PathLike, read_bytes
from sheetw2v.errors import InputError


def read_arrays(path: PathLike, names: Collection[str]) -> dict[str, Array]:
    """The arrays of these names, in any letter case. The file must have them all, and its others are not opened."""
    remedy = f"save it with numpy.savez(path, {', '.join(f'{name}={name}' for name in names)})"
    try:
        with ZipFile(BytesIO(read_bytes(path, limits.UNPACKED_BYTES))) as archive:
            members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}
            found = {name.lower(): member for name, member in members.items()} | members
            arrays = {}
            for name in names:
                if not (member := found.get(name) or found.get(name.lower())):
                    raise InputError(f"{path} has no array {name}, only {', '.join(list(members)[:8])}; {remedy}")
                if member.file_size > limits.UNPACKED_BYTES:
                    raise InputError(f"{name} in {path} is over the limit of {limits.UNPACKED_BYTES // 10**6} MB")
                try:
                    arrays[name] = read_array(archive.open(member), allow_pickle=False)
                except (ValueError, MemoryError):
                    raise InputError(f"{name} in {path} is not an array of plain numbers; {remedy}") from None
    except (BadZipFile, EOFError, zlib.error):
        raise InputError(f"{path} is not an .npz file, or is damaged; {remedy}") from None
    return arrays

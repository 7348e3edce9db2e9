"""Arrays that `numpy.savez` wrote. Nothing is ever unpickled."""

from collections.abc import Collection
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from numpy.lib.format import read_array

from sheetw2v.base import limits
from sheetw2v.base.arrays import Array
from sheetw2v.base.files import PathLike, read_bytes
from sheetw2v.errors import InputError
from sheetw2v.reading.archive import DamagedError, decoding

_OTHER_STORES = (".npy", ".pt", ".pth", ".pkl", ".pickle")


def holds_arrays(path: PathLike) -> bool:
    """By its name. True also of Python's other stores, so that they are refused with the remedy."""
    return Path(path).suffix.lower() in (".npz", *_OTHER_STORES)


def read_arrays(path: PathLike, names: Collection[str]) -> dict[str, Array]:
    """The arrays of these names. The file must have them all."""
    remedy = f"save it with numpy.savez(path, {', '.join(f'{name}={name}' for name in names)})"
    arrays, others = arrays_among(path, read_bytes(path, limits.UNPACKED_BYTES), names, remedy)
    for name in names:
        if name not in arrays:
            raise InputError(f"{path} has no array {name}, only {', '.join([*arrays, *others][:8])}; {remedy}")
    return arrays


def arrays_among(
    path: PathLike, data: bytes, names: Collection[str], remedy: str
) -> tuple[dict[str, Array], list[str]]:
    """Those of the names that the file has, in any letter case; and its other names, whose arrays are not opened."""
    try:
        if Path(path).suffix.lower() in _OTHER_STORES:
            raise DamagedError("some of these are zips too")
        with decoding():
            archive = ZipFile(BytesIO(data))
    except DamagedError:
        raise InputError(f"{path} is not an .npz file, or is damaged; {remedy}") from None
    members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}
    spellings = {name.lower(): member for name, member in members.items()} | members
    wanted = {name: member for name in names if (member := spellings.get(name) or spellings.get(name.lower()))}
    if sum(member.file_size for member in wanted.values()) > limits.UNPACKED_BYTES:
        raise InputError(f"the arrays in {path} are over the limit of {limits.UNPACKED_BYTES // 10**6} MB")
    arrays = {}
    for name, member in wanted.items():
        try:
            with decoding(), archive.open(member) as part:
                arrays[name] = read_array(part, allow_pickle=False)
        except (DamagedError, MemoryError):  # a header may claim any size
            raise InputError(f"{name} in {path} is not an array of plain numbers; {remedy}") from None
    return arrays, [name for name, member in members.items() if member not in wanted.values()]

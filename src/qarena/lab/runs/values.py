"""values.npz: the checkpoint, what was learned, and what training needs in order to go on.

One file holds them all and is replaced whole, so they always belong together.
"""

import contextlib
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.files.arrays import array_names, naming_damage, read_member
from qarena.files.disk import write_atomically
from qarena.lab.runs.store import VALUES, Checkpoint

MAX_BYTES = 12 * 2**30
"""It lies above the sum of the limits on a learner's arrays, its experience and its worlds."""
EXPERIENCE = "experience/"
SNAPSHOT = "snapshot.bin"
SAMPLES, SAMPLE_BYTES = 64, 1024
PIECE_BYTES = 2**22

Arrays = Mapping[str, NDArray[Any]]


def named_under(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """Return arrays by the names under which they are stored beside others of the same learner."""
    return {prefix + name: array for name, array in arrays.items()}


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.reshape(-1).view(np.uint8)


def _is_mostly_empty(parts: Sequence[NDArray[Any]]) -> bool:
    """Whether deflating would pay. Deflating learned floats takes long and saves little."""
    data = _bytes_of(max(parts, key=lambda part: part.nbytes))
    starts = range(0, len(data), max(SAMPLE_BYTES, len(data) // SAMPLES))
    sample = b"".join(data[start : start + SAMPLE_BYTES].tobytes() for start in starts)
    return len(zlib.compress(sample, 1)) < len(sample) / 4


def _without_empty_end(array: NDArray[Any]) -> NDArray[Any]:
    data = _bytes_of(array)
    for start in reversed(range(0, len(data), PIECE_BYTES)):
        if (piece := data[start : start + PIECE_BYTES]).any():
            last = start + len(piece) - 1 - int(np.argmax(piece[::-1] != 0))
            return array[: last // array.itemsize + 1]
    return array[:0]


def _member(archive: zipfile.ZipFile, name: str, parts: Sequence[NDArray[Any]]) -> IO[bytes]:
    archive.compression = zipfile.ZIP_DEFLATED if _is_mostly_empty(parts) else zipfile.ZIP_STORED
    return archive.open(name, "w", force_zip64=True)


def write_values(
    folder: Path,
    checkpoint: Checkpoint,
    arrays: Arrays,
    experience: Arrays | None = None,
    snapshot: Sequence[NDArray[np.uint8]] = (),
) -> None:
    named = {"checkpoint": np.array(checkpoint.model_dump_json()), **arrays}
    named |= {EXPERIENCE + name: _without_empty_end(view) for name, view in (experience or {}).items()}
    with write_atomically(folder / VALUES) as file, zipfile.ZipFile(file, "w", compresslevel=1) as archive:
        for name, array in named.items():
            with _member(archive, f"{name}.npy", [array]) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
        if snapshot:
            with _member(archive, SNAPSHOT, snapshot) as member:
                member.writelines(part.data for part in snapshot)


class Values:
    """An open values file. All that is read through one of these is of the same checkpoint."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"It unpacks to more than the limit of {MAX_BYTES:,} bytes.")
        self._archive, self.names = archive, array_names(archive)
        self.checkpoint = Checkpoint.model_validate_json(read_member(archive, "checkpoint").item())

    def arrays(self, names: Iterable[str], prefix: str = "") -> dict[str, NDArray[Any]]:
        return {name: read_member(self._archive, prefix + name) for name in names}

    def has(self, prefix: str) -> bool:
        """Say whether the name of any array starts so."""
        return any(name.startswith(prefix) for name in self.names)

    def experience(self) -> dict[str, NDArray[Any]]:
        """Each array ends where only zeros would follow."""
        names = (name.removeprefix(EXPERIENCE) for name in self.names if name.startswith(EXPERIENCE))
        return self.arrays(names, EXPERIENCE)

    def read_snapshot(self, parts: Sequence[NDArray[np.uint8]]) -> None:
        """Fill `parts` with the bytes of the snapshot."""
        size = sum(map(len, parts))
        if SNAPSHOT not in self._archive.namelist() or self._archive.getinfo(SNAPSHOT).file_size != size:
            raise InputError("Its snapshot is damaged, so training cannot go on from it.")
        with self._archive.open(SNAPSHOT) as member:
            assert isinstance(member, io.BufferedIOBase)
            for part in parts:
                member.readinto(part.data)


@contextlib.contextmanager
def open_values(folder: Path) -> Iterator[Values]:
    """Any fault that is found while the file is open is reported with the file's name."""
    try:
        with naming_damage(), zipfile.ZipFile(folder / VALUES) as archive:
            yield Values(archive)
    except InputError as error:
        raise InputError(f"{folder / VALUES}: {error}") from None

"""Read what NumPy saved. Nothing is unpickled, and an array is measured before it is made."""

import contextlib
import math
import zipfile
import zlib
from collections.abc import Iterator
from tokenize import TokenError
from typing import IO, Any

from numpy.lib import format as npy
from numpy.typing import NDArray

from qarena.errors import InputError

SUFFIX = ".npy"

# What NumPy's header parser and zipfile raise for a damaged file.
_DAMAGE = (
    *(ValueError, TypeError, OverflowError, SyntaxError, TokenError),
    *(OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error),
)


@contextlib.contextmanager
def naming_damage() -> Iterator[None]:
    """Read inside this, so that any damage becomes an InputError."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"The file is missing, damaged or cut short ({cause}).") from None


def read_array(file: IO[bytes], size: int, max_cells: float = math.inf) -> NDArray[Any]:
    """The array in a .npy file of `size` bytes."""
    read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError("An array holds Python objects, not plain numbers. Pickled objects are never loaded.")
    if (cells := math.prod(shape)) > max_cells:
        raise InputError(f"An array has {cells:,} cells, and the limit is {max_cells:,}.")
    # An archive's checksum is tested only if its member is read to the very end.
    if (needed := file.tell() + cells * dtype.itemsize) != size:
        raise ValueError(f"an array of shape {shape} takes {needed:,} bytes, not {size:,}")
    file.seek(0)
    array: NDArray[Any] = npy.read_array(file, allow_pickle=False)
    return array


def array_names(archive: zipfile.ZipFile) -> list[str]:
    return [name.removesuffix(SUFFIX) for name in archive.namelist() if name.endswith(SUFFIX)]


def read_member(archive: zipfile.ZipFile, name: str, max_cells: float = math.inf) -> NDArray[Any]:
    """An array of a .npz file."""
    if name not in array_names(archive):
        raise ValueError(f"it has no array called {name!r}")
    with archive.open(name + SUFFIX) as file:
        return read_array(file, archive.getinfo(name + SUFFIX).file_size, max_cells)

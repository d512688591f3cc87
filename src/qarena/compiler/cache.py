"""Machine code for plain functions: found in the cache, or else compiled, and loaded into this process.

Numba's own cache misses edits to the functions that a function calls, and takes most of a second to start.
This one is keyed by fingerprint, and loading from it needs only llvmlite.
"""

import contextlib
import ctypes
import functools
import hashlib
import importlib.metadata
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from qarena.compiler.fingerprint import Fingerprints
from qarena.compiler.loader import load
from qarena.core.links import Link
from qarena.core.machine import cache_folder, cores
from qarena.core.records import layout
from qarena.files import expiring
from qarena.files.disk import write_atomically

CHECKSUM_BYTES = 32
ONLY_FOR_USERS_CODE = ("checker", "passes", "python", "for_numba", "stand_ins", "java")
"""The folders of the compiler without which the library's own code compiles. A test deletes them to prove it."""

_lock = threading.RLock()
_loaded: dict[str, int] = {}


@functools.cache
def versions() -> str:
    """The tools that make machine code here, and the machine that they make it for."""
    return (
        f"Python {sys.version.split()[0]}, Numba {importlib.metadata.version('numba')}, "
        f"llvmlite {llvmlite.__version__} and NumPy {np.__version__} "
        f"on {llvm.get_process_triple()} ({llvm.get_host_cpu_name()})"
    )


@functools.cache
def _toolchain(for_users_code: bool) -> str:
    """A digest of all that decides on machine code, apart from the function and its records."""
    compiler = Path(__file__).parent
    core = Path(str(sys.modules[Link.__module__].__file__)).parent
    left_out = set() if for_users_code else {compiler / name for name in ONLY_FOR_USERS_CODE}
    paths = [path for folder in (compiler, core) for path in sorted(folder.rglob("*.py"))]
    sources = [hashlib.sha256(path.read_bytes()).digest() for path in paths if left_out.isdisjoint(path.parents)]
    return _digest(sources, _offsets(Link), versions(), sys.version, llvm.get_host_cpu_features().flatten())


@functools.cache
def _offsets(kind: Any) -> str:
    """A digest of the size of a ctypes type and the place of all that it holds or points to."""
    members = [member for base in kind.__mro__ for member in vars(base).get("_fields_", ())]
    parts = [(name, getattr(kind, name).offset, _offsets(member)) for name, member, *_ in members]
    item = getattr(kind, "_type_", None)  # a type in an array or a pointer, and a letter in a number
    return _digest(ctypes.sizeof(kind), parts, _offsets(item) if isinstance(item, type) else item)


def _digest(*facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def _path(function: Any, records: Sequence[type], prints: Fingerprints, checked: bool) -> Path:
    """The cache file, whose name is also the symbol that it defines."""
    fingerprint = prints.of(function)
    layouts = [(prints.of_record(kind), _offsets(kind)) for kind in records]
    key = _digest(fingerprint, _toolchain(prints.met_untrusted_code), checked, layouts)
    return cache_folder() / "code" / expiring.entry_name(function.__name__, key)


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    expiring.mark_used(path)
    checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def _write(path: Path, code: bytes) -> None:
    with contextlib.suppress(OSError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        expiring.remove_unused(path.parent)
        with write_atomically(path) as file:
            file.write(hashlib.sha256(code).digest() + code)


class _Parts:
    """Users' programs function by function, not yet optimised, so that an edit sends only what it changed to Numba."""

    def __init__(self) -> None:
        self._folder = cache_folder() / "parts"
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            expiring.remove_unused(self._folder)

    def name(self, facts: Any, types: Sequence[type]) -> str:
        layouts = [(layout(kind), _offsets(kind)) for kind in types]
        return expiring.entry_name("part", _digest(facts, layouts, _toolchain(True)))

    def read(self, name: str) -> bytes | None:
        return _read(self._folder / name)

    def write(self, name: str, code: bytes) -> None:
        with contextlib.suppress(OSError):  # there are too many to wait for the disk; the checksum tells a torn one
            (self._folder / name).write_bytes(hashlib.sha256(code).digest() + code)


def _compile(
    function: FunctionType, records: Sequence[type], symbol: str, prints: Fingerprints, checked: bool
) -> bytes:
    if checked and prints.met_untrusted_code:
        from qarena.compiler import for_numba

        return for_numba.machine_code(function, records, symbol, _Parts())

    from qarena.compiler.jit.compiler import machine_code

    return machine_code(function, records, symbol, prints)


def address(
    function: Any, records: Sequence[type], checked: bool = False, before_compiling: Callable[[], None] = lambda: None
) -> int:
    """Where the machine code of `function` for these types of record starts."""
    prints = Fingerprints()
    path = _path(function, records, prints, checked)
    symbol = path.name
    with _lock:
        if symbol not in _loaded:
            code = _read(path)
            if code is None:
                before_compiling()
                code = _compile(function, records, symbol, prints, checked)
                _write(path, code)
            _loaded[symbol] = load(code, symbol)
        return _loaded[symbol]


@contextlib.contextmanager
def compiling_aside(function: Any, records: Sequence[type]) -> Iterator[None]:
    """Have a second process fill the cache for one of the library's functions, while this one compiles others.

    Numba compiles on one thread at a time. Should that process fail, `address` compiles the function as usual.
    """
    path = _path(function, records, Fingerprints(), False)
    if cores() == 1 or path.name in _loaded or path.exists():
        yield
        return
    names = [f"{item.__module__}:{item.__qualname__}" for item in (function, *records)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([sys.executable, "-P", "-m", __name__, *names], stdout=quiet, stderr=quiet) as process:
        try:
            yield
            process.wait()
        finally:
            process.kill()


if __name__ == "__main__":
    wanted, *kinds = map(pkgutil.resolve_name, sys.argv[1:])
    address(wanted, kinds)

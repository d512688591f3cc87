"""Machine code for plain functions: found in the cache, or else compiled, and loaded into this process.

Numba's own cache misses edits to the functions that a function calls, and takes most of a second to start.
This one is keyed by fingerprint, and loading from it needs only llvmlite.
"""

import contextlib
import functools
import hashlib
import importlib.metadata
import pkgutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm

from qarena.compiler.fingerprint import Fingerprints
from qarena.compiler.loader import load
from qarena.core.machine import cache_folder, cores
from qarena.core.records import layout
from qarena.files.disk import write_atomically

KEPT_SECONDS = 30 * 24 * 3600
CHECKSUM_BYTES = 32

_lock = threading.RLock()
_loaded: dict[str, Any] = {}


@functools.cache
def _toolchain(checked: bool) -> str:
    """All that decides on machine code apart from the function itself."""
    patterns = ["jit/*.py", "constants.py", "guards.py", "lists.py", "loader.py", "../core/records.py", "source.py"]
    patterns += ["checker/*.py"] if checked else []
    sources = [path.read_bytes() for pattern in patterns for path in sorted(Path(__file__).parent.glob(pattern))]
    versions = [sys.version, importlib.metadata.version("numba"), llvm.llvm_version_info]
    machine = [llvm.get_process_triple(), llvm.get_host_cpu_features().flatten()]
    return hashlib.sha256(repr([sources, versions, machine]).encode()).hexdigest()


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:CHECKSUM_BYTES], stored[CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == checksum else None


def _write(path: Path, code: bytes) -> None:
    with contextlib.suppress(OSError):  # a cache that cannot be written costs only time
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path) as file:
            file.write(hashlib.sha256(code).digest() + code)
        for old in path.parent.iterdir():
            if time.time() - old.stat().st_atime > KEPT_SECONDS:
                old.unlink()


def _compile(
    function: FunctionType, records: Sequence[type], symbol: str, prints: Fingerprints, checked: bool
) -> bytes:
    if checked and prints.met_untrusted_code:
        from qarena.compiler.checker import check

        check(function, records)

    from qarena.compiler.jit.compiler import machine_code

    return machine_code(function, records, symbol, prints)


def _path(function: Any, records: Sequence[type], prints: Fingerprints, checked: bool) -> Path:
    """The cache file, whose name is also the symbol that it defines."""
    facts = [_toolchain(checked), prints.of(function), *map(layout, records)]
    return cache_folder() / "code" / f"{function.__name__}_{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}"


def address(function: Any, records: Sequence[type], checked: bool = False) -> int:
    """Where the machine code of `function` for these types of record starts."""
    prints = Fingerprints()
    path = _path(function, records, prints, checked)
    symbol = path.name
    with _lock:
        if symbol not in _loaded:
            code = _read(path)
            if code is None:
                code = _compile(function, records, symbol, prints, checked)
                _write(path, code)
            _loaded[symbol] = load(code, symbol)
        return int(_loaded[symbol][symbol])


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

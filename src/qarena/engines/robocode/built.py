"""Our own Java, compiled on first use and kept in the cache."""

import atexit
import functools
import hashlib
import shutil
import tempfile
import threading
import uuid
from pathlib import Path

from qarena.core.machine import cache_folder
from qarena.engines.robocode.install import class_path, compile_java
from qarena.files import expiring

_JAVA_SOURCES = Path(__file__).parent / "java"
_building = threading.Lock()


def engine_cache() -> Path:
    """Return the folder for compiled Java and for notes. If the cache is read-only, it lasts for this process."""
    return _writable(cache_folder().absolute() / "engine")


@functools.cache
def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (trial := folder / uuid.uuid4().hex).touch()  # on Windows only trying tells
        trial.unlink()
        return folder
    except OSError:
        stand_in = Path(tempfile.mkdtemp(prefix="qarena-"))
        atexit.register(shutil.rmtree, stand_in, ignore_errors=True)
        return stand_in


def built_jar(name: str) -> Path:
    """Return the jar of the sources in java/`name`, which is compiled on first use."""
    sources = _JAVA_SOURCES / name
    digest = hashlib.sha256(class_path().encode(errors="replace"))
    for source in sorted(sources.iterdir()):
        digest.update(source.read_bytes())
    jar = engine_cache() / expiring.entry_name(name, digest.hexdigest(), ".jar")
    expiring.mark_used(jar)
    with _building:
        if jar.exists():
            return jar
        expiring.remove_unused(jar.parent)
        with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
            classes = Path(scratch, "classes")
            compile_java(sources, classes)
            for properties in sources.glob("*.properties"):
                shutil.copy(properties, classes / "qarena")
            Path(shutil.make_archive(str(classes), "zip", classes)).replace(jar)
    return jar

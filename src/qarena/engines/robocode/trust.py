"""Which jars may run where Java has no security manager, so that a robot can do all that its user can.

A mark inside a jar could be copied. So qarena keeps a digest of each jar that it exports, in this user's cache.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from qarena.engines.robocode.built import engine_cache
from qarena.engines.robocode.install import engine_jdk
from qarena.errors import InputError


def remember_export(content: bytes) -> None:
    """Note that qarena made a jar of these bytes for this user."""
    note = _note_of(content)
    note.parent.mkdir(exist_ok=True)
    note.touch()


def refuse_strangers(contents: Mapping[Path, bytes]) -> None:
    """Refuse a jar that is no export of this user's, unless Java can confine it.

    `contents` maps each jar to the bytes that the engine will run, which are the ones that are checked.
    """
    jdk = engine_jdk()
    if jdk.has_security_manager:
        return
    if strangers := [str(jar) for jar, content in contents.items() if not _note_of(content).exists()]:
        raise InputError(
            f"qarena did not export {', '.join(strangers)} on this computer, and Java {jdk.version} has no security "
            "manager. Such a robot could read and change all of your files. If you trust it, add --trust-robots "
            "(in Python, trust_robots=True). Otherwise set JAVA_HOME to the folder of a JDK 17 or 21."
        )


def _note_of(content: bytes) -> Path:
    return engine_cache() / "exported" / hashlib.sha256(content).hexdigest()

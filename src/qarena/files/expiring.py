"""Entries of the cache, which are removed after a month without use.

Users may point the cache at a folder that holds their own files, so an entry is known by the form of its name.
"""

import contextlib
import os
import re
import time
from pathlib import Path

DAY = 24 * 3600
KEPT_SECONDS = 30 * DAY

_ENTRY = re.compile(r"qarena_\w*_[0-9a-f]{32}(\.\w+)?")


def entry_name(subject: str, digest: str, suffix: str = "") -> str:
    """The name of the entry for a hexadecimal digest. It is valid on every system, whatever the subject is."""
    return f"qarena_{re.sub(r'[^A-Za-z0-9]', '_', subject)[:40]}_{digest[:32]}{suffix}"


def mark_used(entry: Path) -> None:
    """Keep this entry for another month. This sets its time of change, as many disks keep no time of reading."""
    with contextlib.suppress(OSError):
        if time.time() - entry.stat().st_mtime > DAY:
            os.utime(entry)


def remove_unused(folder: Path) -> None:
    """Remove the entries of `folder` that have expired, and nothing else."""
    for path in folder.iterdir():
        with contextlib.suppress(OSError):  # another process has removed it, or has it open
            if _ENTRY.fullmatch(path.name) and time.time() - path.stat().st_mtime > KEPT_SECONDS:
                path.unlink()

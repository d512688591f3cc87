"""Reading files within a limit, and writing them so that a crash or a full disk never leaves half of one.

A file is written as a draft, whose writer holds a lock beside it. The system lets go of the lock when the writer dies,
which tells an abandoned draft from one in progress.
"""

import contextlib
import errno
import itertools
import os
import re
import time
import uuid
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from qarena.errors import InputError

PATIENCE_SECONDS = 5.0
"""How long a file may be held by another program, such as a virus scanner, before writing it fails."""
RETRY_SECONDS = 0.05

_DRAFT = re.compile(r"\.qarena-[0-9a-f]{16}\.draft")


class FileHeldError(PermissionError):
    """A file could not be replaced. Windows replaces none that a program has open, so a later try may work."""


@contextlib.contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that replaces `path` only once it is whole and on the disk. An OSError names `path`."""
    draft = path.parent / f".qarena-{uuid.uuid4().hex[:16]}.draft"
    try:
        if path.is_dir():
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        discard_drafts(path.parent)
        with _owning(draft):
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
    except OSError as error:
        if error.errno and (error.filename is None or draft.stem in str(error.filename)):
            raise type(error)(error.errno, error.strerror, str(path)) from error
        raise


@contextlib.contextmanager
def _owning(draft: Path) -> Iterator[None]:
    """Hold the lock of a draft, and remove both in the end. Raises TimeoutError if another writer holds it."""
    import filelock

    lock = draft.with_suffix(".lock")
    lock.touch()  # filelock would make a missing folder, and on Windows it takes any refusal for another's lock
    with contextlib.ExitStack() as stack:
        held = filelock.FileLock(lock, timeout=0).acquire()
        stack.callback(_remove, lock)
        stack.enter_context(held)
        stack.callback(_remove, draft)
        yield


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _replace(draft: Path, path: Path) -> None:
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            draft.replace(path)
            return
        except PermissionError as error:
            if time.monotonic() > give_up_at:
                cause = "Another program has this file open, or it is read-only. Close it there, and try again"
                raise FileHeldError(errno.EACCES, cause) from error
        time.sleep(RETRY_SECONDS)


@contextlib.contextmanager
def write_for_user(path: Path) -> Iterator[BinaryIO]:
    """`write_atomically` for a file that users name, with an InputError that says why it cannot be written."""
    check_outside_runs(path)
    try:
        with write_atomically(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from None


def check_outside_runs(path: Path) -> None:
    """Nothing but training writes into a run, or over the files of a sweep."""
    resolved = path.parent.resolve() / path.name
    for folder in resolved.parents:
        if (folder / "run.json").is_file() and (folder / "values.npz").is_file():
            raise InputError(f"{path} is inside the run {folder}, where only training writes. Name a file outside it.")
    if path.name.lower() in ("sweep.json", "ranking.csv", "runs.csv") and (resolved.parent / "sweep.json").is_file():
        raise InputError(f"{path} is a part of the sweep {resolved.parent}. Name another file.")


def set_aside(path: Path) -> None:
    """Keep a file that qarena is about to write again under another name, because someone has changed it."""
    copies = (path.with_stem(f"{path.stem}-edited-{number}") for number in itertools.count(1))
    kept = path.rename(next(copy for copy in copies if not copy.exists()))
    warnings.warn(f"{path} may have been edited, so that version is now {kept.name}.", stacklevel=1)


def discard_drafts(folder: Path) -> None:
    """Remove the drafts that killed writers have left in `folder`. Those of living writers stay."""
    for draft in folder.glob(".qarena-*.draft"):
        if _DRAFT.fullmatch(draft.name):
            with contextlib.suppress(OSError), _owning(draft):
                pass


def read_limited(path: Path, limit: int) -> bytes:
    """The bytes of a file that users name, or an InputError that says why not."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    if len(content) > limit:
        raise InputError(f"{path}: the file is larger than the limit of {limit:,} bytes.")
    return content

"""Reading files within a limit, and writing them so that a crash or a full disk never leaves half of one."""

import contextlib
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from qarena.errors import InputError


@contextlib.contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that replaces `path` only once it is whole and on the disk."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def write_for_user(path: Path) -> Iterator[BinaryIO]:
    """`write_atomically` for a file that users name, with an InputError that says why it cannot be written."""
    try:
        with write_atomically(path) as file:
            yield file
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def discard_drafts(folder: Path) -> None:
    """Remove what killed writers have left. Nobody else may be writing in `folder`."""
    for draft in folder.glob(".*.draft"):
        draft.unlink()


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

"""Results that are written down as they come, so that work which is repeated finds what is done."""

import hashlib
import threading
import warnings
from pathlib import Path
from typing import Generic, TypeVar

import pydantic

from qarena.errors import InputError
from qarena.files.disk import read_limited
from qarena.lab.runs.folders import check_no_part_of_a_run, is_taken

MAX_BYTES = 200_000_000


class Line(pydantic.BaseModel):
    """One result. Its `key` is a digest of all that decides it, so no other is ever taken for it."""

    model_config = pydantic.ConfigDict(defer_build=True, allow_inf_nan=False)

    key: str


L = TypeVar("L", bound=Line)


def key_of(*facts: object) -> str:
    """Return the key of the result that these facts decide."""
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:24]


class Ledger(Generic[L]):
    """A file with a line of JSON for each result, to which any thread may add. It is made with the first result."""

    def __init__(self, path: Path, kind: type[L]) -> None:
        check_no_part_of_a_run(path.parent)
        if not path.is_file() and is_taken(path.parent):
            raise InputError(f"{path.parent} is in use for something else. Choose a new or empty folder with --out.")
        self.path, self._lock = path, threading.Lock()
        self.lines: dict[str, L] = {}
        content = read_limited(path, MAX_BYTES) if path.is_file() else b""
        self._is_cut_off = bool(content) and not content.endswith(b"\n")
        damaged = []
        for number, text in enumerate(content.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
            try:
                if text.strip():
                    line = kind.model_validate_json(text)
                    self.lines[line.key] = line
            except pydantic.ValidationError:
                damaged.append(number)
        if damaged:
            warnings.warn(
                f"{path}, line {damaged[0]}: this line is cut off or damaged. Such lines ({len(damaged):,}) are left "
                "out, and their work is done again where it is needed.",
                stacklevel=1,
            )

    def add(self, line: L) -> None:
        """Keep a result."""
        text = line.model_dump_json(exclude_defaults=True) + "\n"
        with self._lock:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write((f"\n{text}" if self._is_cut_off else text).encode())
            self.lines[line.key], self._is_cut_off = line, False

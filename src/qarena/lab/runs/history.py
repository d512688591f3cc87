"""rounds.csv: one line for each training round."""

import csv
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError, unknown
from qarena.files.csv_numbers import read_columns
from qarena.files.disk import write_atomically
from qarena.files.spreadsheet import csv_line
from qarena.games.game import DRAW

COLUMNS = ("round", "opponent", "outcome", "score", "opponent_score", "reward", "length")
WIN, TIE, LOSS = 1, 0, -1
_ADVICE = "Let a spreadsheet save only a copy."


def header(extra_columns: Sequence[str]) -> bytes:
    return f"{csv_line([*COLUMNS, *extra_columns])}\n".encode()


def _check_unchanged(path: Path, length: int, first_line: bytes) -> None:
    """Writing goes on at byte `length`, which in a file that was saved anew would cut into its rounds."""
    stored = path.read_bytes() if path.is_file() else b""
    content = stored.replace(b"\r\n", b"\n")  # as Git checks it out on Windows
    if not content.startswith(first_line) or content[length - 1 : length] != b"\n":
        raise InputError(f"{path}: the file is missing, cut short or edited, so training cannot add to it. {_ADVICE}")
    if len(content) < len(stored):
        with write_atomically(path) as file:
            file.write(content)


class HistoryWriter:
    """Appends to the file, from where the last checkpoint left it."""

    def __init__(
        self, path: Path, length: int, opponents: Sequence[str], tallies: Sequence[str], figures: Sequence[str]
    ) -> None:
        _check_unchanged(path, length, header([*tallies, *figures]))
        self.path, self.length = path, length
        self._opponents = np.array([csv_line([name or "none"]) for name in opponents], object)
        self._tallies, self._figures = len(tallies), figures
        self._format = "%d,%s,%d" + ",%.10g" * (len(COLUMNS) - 3 + len(tallies) + len(figures)) + "\n"
        self._pending: list[bytes] = []

    def add(self, rounds: NDArray[Any], rounds_done: int) -> None:
        """Take the loop's log of the latest rounds."""
        winners, results = rounds["winner"], rounds["results"]
        columns = [
            np.arange(rounds_done - len(rounds), rounds_done) + 1,
            self._opponents[rounds["lineup"]],
            np.select([winners == 0, winners == DRAW], [WIN, TIE], LOSS),
            results["score"][:, 0],
            results["score"][:, 1:].sum(axis=1),
            rounds["reward"],
            rounds["length"],
            *results["tallies"][:, 0, : self._tallies].T,
            *(rounds["progress"][figure] for figure in self._figures),
        ]
        lines = zip(*(column.tolist() for column in columns), strict=True)
        self._pending.append("".join([self._format % line for line in lines]).encode())

    def flush(self) -> int:
        """Put all lines on the disk, and return the length of the file."""
        with self.path.open("r+b") as file:
            file.seek(self.length)
            file.writelines(self._pending)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
            self.length, self._pending = file.tell(), []
        return self.length


def read_history(path: Path, rounds: int, columns: Sequence[str] | None = None) -> dict[str, NDArray[Any]]:
    """The first `rounds` lines of the numeric columns, or of those named."""
    try:
        content = path.read_bytes()
        if (lines := content.count(b"\n") - 1) < rounds:
            raise ValueError(f"it is cut short, with {max(lines, 0):,} of {rounds:,} rounds")
        if lines > rounds or not content.endswith(b"\n"):  # more was written after the last checkpoint
            content = content.rsplit(b"\n", lines - rounds + 1)[0] + b"\n"
        first_line = content[: content.index(b"\n")].decode("utf-8-sig")
        names = dict.fromkeys([*COLUMNS, *next(csv.reader([first_line]))])
        numeric = [name for name in names if name != "opponent"]
        wanted = numeric if columns is None else list(columns)
        if strange := [name for name in wanted if name not in numeric]:
            raise unknown("column of numbers", strange[0], numeric)
        asked = list(dict.fromkeys(["round", *wanted]))
        found = dict(zip(asked, read_columns(content, asked), strict=True))
        if not np.array_equal(found["round"], np.arange(1, rounds + 1)):
            raise ValueError(f"its lines are not the rounds from 1 to {rounds:,}, in order")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, ValueError, KeyError, csv.Error) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{path}: the file is missing, damaged or edited ({cause}). {_ADVICE}") from None
    return {name: found[name] for name in wanted}

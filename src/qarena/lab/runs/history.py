"""A run's history: a row of numbers for each training round.

qarena reads it from rounds.bin, which has a line of column names and then rows of 64-bit floats. rounds.csv shows the
same rows to people. Either file is made again from the other if it is lost.
"""

import contextlib
import csv
import os
import re
import warnings
import zlib
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError, unknown
from qarena.files.disk import set_aside, write_atomically
from qarena.files.spreadsheet import csv_line, plain_text
from qarena.games.game import DRAW
from qarena.lab.runs.store import HISTORY, HISTORY_TABLE, Checkpoint

COLUMNS = ("round", "opponent", "outcome", "score", "opponent_score", "reward", "length")
WIN, TIE, LOSS = 1, 0, -1
NUMBER = np.dtype("<f8")
BLOCK_ROUNDS = 10_000

Columns = dict[str, NDArray[np.float64]]


def header(extra_columns: Sequence[str]) -> bytes:
    return f"{csv_line([*COLUMNS, *extra_columns])}\n".encode()


def _read_rows(folder: Path, rounds: int) -> Columns:
    with (folder / HISTORY).open("rb") as file:
        names = next(csv.reader([file.readline().decode()]))
        if os.fstat(file.fileno()).st_size < file.tell() + rounds * len(names) * NUMBER.itemsize:
            raise ValueError("it is cut short")
        rows = np.fromfile(file, NUMBER, rounds * len(names)).reshape(rounds, len(names))
    return _in_order(dict(zip(names, rows.T, strict=True)), rounds)


def _read_table(folder: Path, rounds: int, wanted: Collection[str] | None, opponents: Sequence[str]) -> Columns:
    """A spreadsheet may have sorted the file, added a title or empty rows, and saved it with decimal commas."""
    text = (folder / HISTORY_TABLE).read_text("utf-8-sig", errors="replace")
    if not (heading := re.search(r"(?im)^.*\bopponent_score\b.*$", text)):
        raise ValueError("no line has the names of its columns")
    separator, body = re.findall(r"[,;\t]", f"{heading[0]},")[0], text[heading.end() :]
    body = re.sub(r'\n[ ,;\t"]*(?=\n)', "", body).removeprefix("\n")
    names = [name.strip().lower() for name in next(csv.reader([heading[0]], delimiter=separator))]
    wanted = set(names) - {"opponent"} if wanted is None else wanted  # names take longer to read than all the numbers
    used = [place for place, name in enumerate(names) if name in ("round", *wanted)]
    lines = (body if separator == "," else body.replace(",", ".")).splitlines()[:rounds]
    if len(lines) < rounds:
        raise ValueError(f"it is cut short, with {len(lines):,} of {rounds:,} rounds")
    numbers = {name: number for number, name in enumerate(opponents)}
    converters: Any = {names.index("opponent"): lambda name: numbers.get(plain_text(name.strip()), 0)}
    options: Any = {"delimiter": separator, "quotechar": '"', "comments": None, "converters": converters}
    rows = np.loadtxt(lines, usecols=used, ndmin=2, **options) if rounds else np.zeros((0, len(used)))
    found = dict(zip((names[place] for place in used), rows.T, strict=True))
    order = np.argsort(found["round"])
    return _in_order({name: column[order] for name, column in found.items()}, rounds)


def _in_order(found: Columns, rounds: int) -> Columns:
    if not np.array_equal(found["round"], np.arange(1, rounds + 1)):
        raise ValueError(f"its lines are not the rounds from 1 to {rounds:,}")
    return found


def _read(folder: Path, rounds: int, wanted: Collection[str] | None, opponents: Sequence[str] = ()) -> Columns:
    damage = (OSError, ValueError, KeyError, csv.Error)
    with contextlib.suppress(*damage):
        return _read_rows(folder, rounds)
    try:
        return _read_table(folder, rounds, wanted, opponents)
    except damage as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{folder / HISTORY_TABLE}: the file is missing, damaged or edited ({cause}).") from None


def read_history(folder: Path, rounds: int, columns: Sequence[str] | None = None) -> Columns:
    """The first `rounds` rows of the numeric columns, or of those named."""
    found = _read(folder, rounds, columns)
    if columns is not None and not found.keys() - {"opponent"} >= set(columns):
        known = read_history(folder, rounds)
        raise unknown("column of numbers", next(name for name in columns if name not in known), known)
    wanted = [name for name in found if name != "opponent"] if columns is None else columns
    return {name: found[name].copy() for name in wanted}


def is_shown(folder: Path, checkpoint: Checkpoint) -> bool:
    """Whether rounds.csv has the size that the checkpoint left it with."""
    table = folder / HISTORY_TABLE
    return table.is_file() and table.stat().st_size == checkpoint.history_bytes


def _write_at(path: Path, offset: int, pieces: Iterable[bytes]) -> None:
    try:
        with path.open("r+b" if offset else "wb") as file:
            file.seek(offset)
            file.writelines(pieces)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        error.filename = str(path)  # a full disk names no file
        raise


def _counted_so_far(folder: Path, tallies: Sequence[str]) -> Sequence[str]:
    """A game adds tallies at the end of its list. A run that was begun before that keeps the columns that it has."""
    with contextlib.suppress(InputError):
        begun = _read(folder, 0, None)
        while tallies and tallies[-1] not in begun:
            tallies = tallies[:-1]
    return tallies


class HistoryWriter:
    """Adds rounds to both files, from where the last checkpoint left them."""

    def __init__(
        self, folder: Path, start: Checkpoint, opponents: Sequence[str], tallies: Sequence[str], figures: Sequence[str]
    ) -> None:
        self._folder, self._table, self._rounds = folder, folder / HISTORY_TABLE, start.rounds
        tallies = _counted_so_far(folder, tallies)
        self._names, self._header = [*COLUMNS, *tallies, *figures], header([*tallies, *figures])
        self._opponents = np.array([csv_line([name or "none"]) for name in opponents], object)
        self._tallies, self._figures = len(tallies), figures
        self._new_rows: list[NDArray[np.float64]] = []
        self._new_lines: list[bytes] = []
        self.table_bytes, self.table_checksum = start.history_bytes, start.history_checksum
        self.table_is_behind = False
        """Whether another program kept the last `flush` from writing rounds.csv."""
        shown = self._table.read_bytes() if self._table.is_file() else b""
        self._table_is_ours = zlib.crc32(shown[: self.table_bytes]) == self.table_checksum
        if not self._has_rows():
            self._recover_rows(opponents)
        elif self._table_is_ours and (folder / HISTORY).stat().st_size > self._size():
            with contextlib.suppress(PermissionError):  # a crash left rounds that no checkpoint knows of
                os.truncate(self._table, self.table_bytes)

    def _size(self) -> int:
        return len(self._header) + self._rounds * len(self._names) * NUMBER.itemsize

    def _has_rows(self) -> bool:
        with contextlib.suppress(FileNotFoundError), (self._folder / HISTORY).open("rb") as file:
            return file.readline() == self._header and file.seek(0, os.SEEK_END) >= self._size()
        return False

    def _recover_rows(self, opponents: Sequence[str]) -> None:
        found: Columns = {"round": np.arange(1.0, self._rounds + 1)}
        try:
            found = _read(self._folder, self._rounds, self._names, opponents)
        except InputError as error:
            if self._rounds:
                warnings.warn(f"{error} The curves will start after round {self._rounds:,}.", stacklevel=1)
        rows = np.column_stack([found.get(name, np.full(self._rounds, np.nan)) for name in self._names])
        with write_atomically(self._folder / HISTORY) as file:
            file.writelines([self._header, rows.astype(NUMBER).tobytes()])
        self._table_is_ours = False

    def add(self, rounds: NDArray[Any], rounds_done: int) -> None:
        """Take the loop's log of the latest rounds."""
        winners, results = rounds["winner"], rounds["results"]
        columns = [
            np.arange(rounds_done - len(rounds), rounds_done) + 1,
            rounds["lineup"],
            np.select([winners == 0, winners == DRAW], [WIN, TIE], LOSS),
            results["score"][:, 0],
            results["score"][:, 1:].sum(axis=1),
            rounds["reward"],
            rounds["length"],
            *results["tallies"][:, 0, : self._tallies].T,
            *(rounds["progress"][figure] for figure in self._figures),
        ]
        rows = np.column_stack(columns).astype(NUMBER)
        self._new_rows.append(rows)
        self._new_lines.append(self._lines(rows))

    def flush(self) -> None:
        """Put all rounds on the disk."""
        _write_at(self._folder / HISTORY, self._size(), (rows.tobytes() for rows in self._new_rows))
        self._rounds += sum(map(len, self._new_rows))
        lines, self._new_rows, self._new_lines = self._new_lines, [], []
        try:
            if self._table_is_ours and self._table.is_file() and self._table.stat().st_size == self.table_bytes:
                self._extend_table(lines)
            else:
                self._write_table_again()
            self._table_is_ours, self.table_is_behind = True, False
        except PermissionError:  # Windows lets nobody write a file that a spreadsheet has open
            self._table_is_ours, self.table_is_behind = False, True
            self.table_bytes, self.table_checksum = 0, None

    def _extend_table(self, pieces: Sequence[bytes]) -> None:
        _write_at(self._table, self.table_bytes, pieces)
        for piece in pieces:
            self.table_bytes += len(piece)
            self.table_checksum = zlib.crc32(piece, self.table_checksum or 0)

    def _write_table_again(self) -> None:
        rows = np.column_stack(list(_read_rows(self._folder, self._rounds).values()))
        whole = self._header + self._lines(rows)
        shown = self._table.read_bytes() if self._table.is_file() else b""
        if not whole.startswith(shown.replace(b"\r\n", b"\n")):
            set_aside(self._table)
        self.table_bytes, self.table_checksum = 0, None
        self._extend_table([whole])

    def _lines(self, rows: NDArray[np.float64]) -> bytes:
        rows = rows[np.isfinite(rows[:, : COLUMNS.index("outcome") + 1]).all(axis=1)]  # lost rounds have no line
        line, blocks = "%d,%s,%d" + ",%.10g" * (len(self._names) - 3) + "\n", []
        for start in range(0, len(rows), BLOCK_ROUNDS):
            numbers, opponents, *others = rows[start : start + BLOCK_ROUNDS].T
            names = self._opponents.take(opponents.astype(int), mode="clip")
            cells = zip(*(column.tolist() for column in (numbers, names, *others)), strict=True)
            blocks.append("".join([line % row for row in cells]).encode())
        return b"".join(blocks)

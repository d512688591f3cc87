"""Turn a text file into columns of numbers, whatever separates them and whatever stands above them."""

import bisect
import io
import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.files.csv_numbers import read_numbers
from qarena.qtables.cuts import check_last_number
from qarena.qtables.dialect import STARTS_WITH_NUMBER, UNNAMED, Dialect
from qarena.qtables.notes import Notes, find_notes
from qarena.qtables.table import MAX_AXES, MAX_CELLS, VALUE_NAMES

Column = NDArray[Any]

_BLOCK_CHARACTERS = 1 << 20
_BLOCK_LINES = 20_000
_SAMPLE_LINES = 2000
_MAX_COLUMNS = MAX_AXES + 2

_FILLER = ' \t\n\N{NO-BREAK SPACE},;|"'
_COUNT = re.compile(r"[1-9]\d{0,9}")


@dataclass(frozen=True)
class Rows:
    """These are the numbers in a file. A column has an unsigned type if it holds only whole numbers from 0 up.

    `names` are the columns' headings. `counts` are the lone whole numbers that come first, up to two, if
    they cannot be rows or may not be: in a file of one column they are in `columns` as well.
    `may_be_split` says that commas part the fields and no number has a decimal point, so that a value with
    a decimal comma would look like two.
    """

    path: Path
    first_line: int
    columns: list[Column]
    names: list[str] | None
    counts: list[int]
    may_be_split: bool
    notes: Notes | None

    def line_of(self, row: int) -> int:
        """Return the number of the line that holds a row. This reads the file again, so it is for messages only."""
        lines = itertools.islice(enumerate(_lines(_blocks(self.path, self.notes)), 1), self.first_line - 1, None)
        filled = (number for number, line in lines if line.strip(_FILLER))
        return next(itertools.islice(filled, row, None))


def read_rows(path: Path, axes: int | None, needed: Collection[str] = ()) -> Rows:
    """Read the file in blocks, so that memory stays near the table's own size.

    `axes` is a hint. A column with a `needed` name is never taken for notes.
    """
    notes = find_notes(list(itertools.islice(_lines(_blocks(path)), _SAMPLE_LINES)), needed)
    blocks = _blocks(path, notes)
    lines = next(blocks, "").split("\n")
    heading, counts, start = _preamble(lines)
    sample = [line for line in lines[start : start + _SAMPLE_LINES] if line.strip(_FILLER)]
    dialect = Dialect(sample, heading, counts[1] if len(counts) == 2 else axes)
    width = dialect.width(sample)
    if width > _MAX_COLUMNS:
        raise InputError(f"Line {start + 1} has {width:,} fields. A table has one value on each line.")

    pieces: list[list[Column]] = [[] for _ in range(width)]
    line, rows = start + 1, 0
    for block in itertools.chain(["\n".join(lines[start:])], blocks):
        numbers = _numbers(dialect.spaced(block), width, line)
        for parts, column in zip(pieces, numbers, strict=True):
            parts.append(_compact(column))
        line += block.count("\n")
        rows += len(numbers[0])
        if rows > MAX_CELLS + len(counts):
            raise InputError(f"The table has more than {MAX_CELLS:,} cells, which is the limit.")
    dialect.check_marks()
    check_last_number(path, dialect.separator)
    columns = [np.concatenate(pieces.pop(0)) for _ in range(width)]
    may_be_split = dialect.separator == "," and not dialect.marks
    names = dialect.names(width)
    if names and names[0] == UNNAMED and (np.diff(columns[0]) == 1).all():
        columns, names = columns[1:], names[1:]
    return Rows(path, start + 1, columns, names, counts, may_be_split, notes)


def _lines(blocks: Iterator[str]) -> Iterator[str]:
    return itertools.chain.from_iterable(map(io.StringIO, blocks))


def _blocks(path: Path, notes: Notes | None = None) -> Iterator[str]:
    """Yield the file's text in blocks of whole lines, without the columns of notes."""
    if notes:
        lines = notes.left_out_of(_lines(_blocks(path)))
        while block := "".join(itertools.islice(lines, _BLOCK_LINES)):
            yield block
        return
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        while block := file.read(_BLOCK_CHARACTERS):
            rest_of_line = file.readline(_BLOCK_CHARACTERS)
            if len(rest_of_line) == _BLOCK_CHARACTERS:
                raise InputError("A line has over a million characters. A table has one value on each line.")
            yield block + rest_of_line


def _preamble(lines: list[str]) -> tuple[str, list[int], int]:
    """Return the heading, the counts, and the index of the line where rows start.

    The heading is the last line of text above the numbers, unless that could be the units under a header.
    """
    heading = ""
    counts: list[tuple[int, int]] = []
    for index, line in enumerate(lines):
        text = line.strip(_FILLER)
        if _COUNT.fullmatch(text) and len(counts) < 2:
            counts.append((index, int(text)))
        elif STARTS_WITH_NUMBER.match(text) or (_is_header(heading) and _is_mostly_numbers(text)):
            one_column = not re.search(r'[\s;|"]|,.*[.,]', text)
            return heading, [count for _, count in counts], counts[0][0] if counts and one_column else index
        elif text and (_is_header(line) or not _is_header(heading)):
            heading = line
    if counts:
        return heading, [], counts[0][0]
    raise InputError("Found no line that starts with a number, alone or before a comma, semicolon, tab, bar or space.")


def _fields(line: str) -> list[str]:
    return [field.strip(_FILLER) for field in re.split(r"[,;|\t]", line.strip(_FILLER).lower())]


def _is_header(line: str) -> bool:
    return len(_fields(line)) > 2 and not VALUE_NAMES.isdisjoint(_fields(line))


def _is_mostly_numbers(line: str) -> bool:
    """Tell a first row with a mistake in its first field from a row of units."""
    return len(list(filter(STARTS_WITH_NUMBER.fullmatch, _fields(line)))) > len(_fields(line)) / 2


def _numbers(text: str, width: int, first_line: int) -> list[Column]:
    """Return the columns of `text`, whose rows must each hold `width` finite numbers."""
    if columns := _parse(text, width):
        return columns
    lines = text.split("\n")
    bad = bisect.bisect(range(len(lines)), False, key=lambda last: not _parse("\n".join(lines[: last + 1]), width))
    fields = lines[bad].split(" ")
    for field in fields[:_MAX_COLUMNS]:
        if not _parse(field, 1):
            raise InputError(
                f"Line {first_line + bad:,} has {field[:40]!r} where a finite number should be. "
                "A table has no gaps, totals or thousands separators, and its notes need a column with a heading."
            )
    raise InputError(
        f"Line {first_line + bad:,} has {len(fields)} numbers where a row should have {width}. "
        "A field is empty or split in two, or the file is cut short."
    )


def _parse(text: str, width: int) -> list[Column] | None:
    try:
        numbers = read_numbers(text, width)
    except ValueError:
        return None
    return list(np.ascontiguousarray(numbers.T)) if np.isfinite(numbers).all() else None


def _compact(column: NDArray[np.float64]) -> Column:
    largest = column.max(initial=0)
    if largest < 2**53 and not np.signbit(column).any() and (column == np.floor(column)).all():
        return column.astype(np.min_scalar_type(int(largest)))
    return column.copy()  # a view would keep the whole block in memory

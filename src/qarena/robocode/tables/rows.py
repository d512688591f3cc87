"""Turn a text file into columns of numbers, whatever separates them and whatever stands above them."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.lab.spreadsheet import plain_text
from qarena.robocode.tables.table import MAX_AXES, MAX_CELLS, VALUE_NAMES

Column = NDArray[Any]

_BLOCK_CHARACTERS = 1 << 20
_SAMPLE_LINES = 2000
_MAX_COLUMNS = MAX_AXES + 2
_MINUS_SIGN = "\N{MINUS SIGN}"

_FILLER = ' \t\n,;|"'
_STARTS_WITH_NUMBER = re.compile(rf'[-+{_MINUS_SIGN}]?(\.?\d[\d.e+-]*|nan|inf|infinity)([\s,;|"]|$)', re.I)
_COUNT = re.compile(r"[1-9]\d{0,9}")
_SEPARATOR_OTHER_THAN_COMMA = re.compile(rf'[;|]|[\d"][^\S\n]+[-+{_MINUS_SIGN}"\d]')
_QUOTED_DECIMAL_COMMA = re.compile(r'"([^",\n]*\d),(\d[^",\n]*)"')
# A mark that cannot be grouping thousands, as the one in 1,234 or 1.234 could.
_SURELY_DECIMAL = re.compile(r"(?<!\d)0?[.,]\d|\d{4}[.,]\d|\d[.,](?!\d{3}(?![\dEe]))\d")


@dataclass(frozen=True)
class Rows:
    """The numbers in a file. A column has an unsigned type if it holds only whole numbers from 0 up.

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

    def line_of(self, row: int) -> int:
        """The number of the line that holds a row. This reads the file again, so it is for messages only."""
        with _open(self.path) as file:
            lines = itertools.islice(enumerate(file, 1), self.first_line - 1, None)
            filled = (number for number, line in lines if line.strip(_FILLER).strip())
            return next(itertools.islice(filled, row, None))


def read_rows(path: Path, axes: int | None) -> Rows:
    """Read the file in blocks, so that memory stays near the table's own size. `axes` is a hint."""
    blocks = _blocks(path)
    lines = next(blocks, "").split("\n")
    heading, counts, start = _preamble(lines)
    sample = [line for line in lines[start : start + _SAMPLE_LINES] if line.strip(_FILLER)]
    dialect = _Dialect(sample, heading, counts[1] if len(counts) == 2 else axes)
    width = len(dialect.spaced(lines[start]).split())
    if width > _MAX_COLUMNS:
        raise InputError(f"Line {start + 1} has {width:,} fields. A table has one value on each line.")

    pieces: list[list[Column]] = []
    line, rows = start + 1, 0
    for block in itertools.chain(["\n".join(lines[start:])], blocks):
        numbers = _numbers(dialect.spaced(block), width, line)
        pieces.append([_compact(column) for column in numbers.T])
        line += block.count("\n")
        rows += len(numbers)
        if rows > MAX_CELLS + len(counts):
            raise InputError(f"The table has more than {MAX_CELLS:,} cells, which is the limit.")
    dialect.check_marks()
    columns = [np.concatenate(parts) for parts in zip(*pieces, strict=True)]
    may_be_split = dialect.separator == "," and not dialect.marks
    return Rows(path, start + 1, columns, dialect.names(width), counts, may_be_split)


def _open(path: Path) -> io.TextIOWrapper:
    return path.open(encoding="utf-8-sig", errors="replace")


def _blocks(path: Path) -> Iterator[str]:
    with _open(path) as file:
        while block := file.read(_BLOCK_CHARACTERS):
            rest_of_line = file.readline(_BLOCK_CHARACTERS)
            if len(rest_of_line) == _BLOCK_CHARACTERS:
                raise InputError("A line has over a million characters. A table has one value on each line.")
            yield block + rest_of_line


def _preamble(lines: list[str]) -> tuple[str, list[int], int]:
    """The last line of text above the numbers, the counts, and the index of the line where rows start."""
    heading = ""
    counts: list[tuple[int, int]] = []
    for index, line in enumerate(lines):
        text = line.strip(_FILLER).strip()
        if _COUNT.fullmatch(text) and len(counts) < 2:
            counts.append((index, int(text)))
        elif _STARTS_WITH_NUMBER.match(text):
            one_column = not re.search(r'[\s;|"]|,.*[.,]', text)
            return heading, [count for _, count in counts], counts[0][0] if counts and one_column else index
        elif text:
            heading = line
    if counts:
        return heading, [], counts[0][0]
    raise InputError("Found no line that starts with a number.")


class _Dialect:
    """How a file parts its fields and marks its decimals, as its first rows show."""

    def __init__(self, sample: list[str], heading: str, axes: int | None) -> None:
        text = "\n".join(sample)
        commas = max(line.count(",") for line in sample)
        self.heading = heading
        self.marks: set[str] = set()
        self.surely_decimal = False
        # Lines such as 0,5 are single values, unless a heading or a key of several digits says otherwise.
        pairs = "." in text or "," in heading or all(re.match(r"\d\d+,", line) for line in sample)
        if commas and not _SEPARATOR_OTHER_THAN_COMMA.search(text) and (commas > 1 or pairs):
            self.separator = ","
        else:
            self.separator = next((mark for mark in ";|\t" if mark in text), " ")

        # Java's printf writes 0,39 in many locales, even between commas. One field too many gives it away.
        self.split_value = None
        if self.separator == "," and axes and commas == axes + 2 and "." not in text and not heading:
            self.split_value = re.compile(rf"^((?:[^,\n]*,){{{axes}}}[^,\n]*),(?=\d[^,\n]*,\s?\d+$)", re.M)

    def spaced(self, text: str) -> str:
        """`text` with blanks between fields and decimal points. An empty field vanishes: its row is short."""
        if self.separator == ",":
            if self.split_value:
                text = self.split_value.sub(r"\1.", text)
            if "." in text:
                self.marks.add(".")
            if '"' in text:
                text, quoted = _QUOTED_DECIMAL_COMMA.subn(r"\1.\2", text)
                self.marks.update("," if quoted else "")
            text = text.replace(",", " ")
        else:
            self.marks.update(mark for mark in ".," if mark in text)
            text = text.replace(",", ".")
        if self.marks and not self.surely_decimal:
            self.surely_decimal = bool(_SURELY_DECIMAL.search(text))
        for filler in ';|"':
            text = text.replace(filler, " ")
        return text.replace(_MINUS_SIGN, "-")

    def check_marks(self) -> None:
        """Refuse numbers whose commas or points may be grouping thousands."""
        advice = "Save the numbers without thousands separators"
        if len(self.marks) == 2:
            raise InputError(f"Some numbers have a point and some a comma. {advice}, with one decimal mark.")
        if self.marks and not self.surely_decimal and ("," in self.marks or self.separator == ";"):
            (mark,) = self.marks
            raise InputError(
                f"Numbers like 1{mark}234 could be decimals or thousands. {advice}, and with four decimals."
            )

    def names(self, width: int) -> list[str] | None:
        """The heading's fields if there is one for each column. Otherwise it was a title."""
        heading = self.heading.removeprefix("# ").strip()[: csv.field_size_limit()]
        if self.separator == " ":
            heading = heading.replace("\t", " ")
        fields = next(csv.reader([heading], delimiter=self.separator, skipinitialspace=True), [])
        names = [plain_text(field.strip()) for field in fields if field.strip()]
        if len(names) == width:
            if sum(bool(_STARTS_WITH_NUMBER.fullmatch(name)) for name in names) > width // 2:
                raise InputError(f"The first row starts with {names[0][:40]!r} where a number should be.")
            return names
        if width > 1 and len(names) > 2 and VALUE_NAMES.intersection(map(str.lower, names[-2:])):
            raise InputError(f"The header names {len(names)} columns, but the first row has {width} numbers.")
        return None


def _numbers(text: str, width: int, first_line: int) -> NDArray[np.float64]:
    """The rows in `text`, which must each hold `width` finite numbers."""
    numbers = _parse(text, width)
    if numbers is not None:
        return numbers
    number, line = next(
        (number, line) for number, line in enumerate(text.split("\n"), first_line) if _parse(line, width) is None
    )
    for field in line.split():
        if _parse(field, 1) is None:
            raise InputError(
                f"Line {number:,} has {field[:40]!r} where a finite number should be. "
                "Below its header, a table has no notes, gaps or thousands separators."
            )
    raise InputError(
        f"Line {number:,} has {len(line.split())} numbers and the first row has {width}. "
        "A field is empty or split in two, or the file is cut short."
    )


def _parse(text: str, width: int) -> NDArray[np.float64] | None:
    if not text.strip():
        return np.empty((0, width))
    try:
        numbers = np.loadtxt(io.StringIO(text), comments=None, ndmin=2)
    except ValueError:
        return None
    return numbers if numbers.shape[1] == width and np.isfinite(numbers).all() else None


def _compact(column: NDArray[np.float64]) -> Column:
    largest = column.max(initial=0)
    if largest < 2**53 and not np.signbit(column).any() and (column == np.floor(column)).all():
        return column.astype(np.min_scalar_type(int(largest)))
    return column.copy()

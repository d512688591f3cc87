"""Find the columns of notes that someone has added to a table, and leave them out."""

import csv
import io
import itertools
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from qarena.errors import InputError
from qarena.qtables.dialect import STARTS_WITH_NUMBER
from qarena.qtables.table import VALUE_NAMES, VISITS_NAMES

_NOTE_NAMES = {"note", "notes", "comment", "comments", "remark", "remarks", "description"}
_SEPARATORS = ";|\t, "


class Notes(NamedTuple):
    """This says where a file's notes stand."""

    header_line: int  # counted from 0
    separator: str
    header: list[str]
    columns: list[int]

    def left_out_of(self, lines: Iterator[str]) -> Iterator[str]:
        """Yield a file's lines without the notes. Each row stays on the line where it starts."""
        yield from itertools.islice(lines, self.header_line)
        reader, lines_read = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True), 0
        try:
            for row in reader:
                line = io.StringIO()
                csv.writer(line, delimiter=self.separator).writerow(self._kept(row))
                yield " ".join(line.getvalue().splitlines()) + "\n" * (reader.line_num - lines_read)
                lines_read = reader.line_num
        except csv.Error as error:
            line_number = self.header_line + lines_read + 1
            raise InputError(f"Line {line_number:,} has a quotation mark out of place ({error}).") from None

    def _kept(self, row: list[str]) -> list[str]:
        last = len(self.header) - 1
        if len(row) > len(self.header) and last in self.columns:
            if STARTS_WITH_NUMBER.fullmatch(row[last]):  # a number may be split in two, so the row will be refused
                return row
            if row[last].strip():  # a note with separators in it, and no quotes round it
                row = row[:last]
        return [cell for column, cell in enumerate(row) if column not in self.columns]


def find_notes(lines: list[str], needed: Collection[str]) -> Notes | None:
    """Find the columns of text under the header in a file's first lines. One with a `needed` name is never a note."""
    try:
        found = _header(lines)
        if found is None:
            return None
        number, separator = found
        header, *rows = csv.reader(lines[number:], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        return None
    rows = [row for row in rows if any(map(str.strip, row))]
    needed = {"action", *VALUE_NAMES, *VISITS_NAMES, *map(str.lower, needed)}
    notes, numeric = [], 0
    for column, (heading, *cells) in enumerate(itertools.zip_longest(header, *rows, fillvalue="")):
        name, numbers = heading.strip().lower(), _count_numbers(cells)
        is_text = numbers == 0 or (name in _NOTE_NAMES and numbers < len(rows) / 2)
        if not is_text:
            numeric += 1
        elif name not in needed and (name or any(map(str.strip, cells))):
            notes.append(column)
    return Notes(number, separator, header, notes) if notes and numeric > 1 else None


def _header(lines: list[str]) -> tuple[int, str] | None:
    """Return the last line above the numbers that names a column of values or of notes, and its separator."""
    found = None
    for number, line in enumerate(lines):
        separator = next((mark for mark in _SEPARATORS if mark in line), ",")
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        names = {field.strip().lower() for field in fields}
        if len(fields) > 2 and names & (VALUE_NAMES | _NOTE_NAMES) and _count_numbers(fields) < 2:
            found = number, separator
        elif found and _count_numbers(fields) > 1:
            break
    return found


def _count_numbers(cells: Iterable[str]) -> int:
    return len([cell for cell in cells if STARTS_WITH_NUMBER.match(cell.strip())])

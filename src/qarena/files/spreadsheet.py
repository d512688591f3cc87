"""Keep users' text as text in the CSV files that spreadsheets open."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@")
_TEXT_MARK = "'"


def spreadsheet_text(text: str) -> str:
    """`text` for a CSV cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    risky = text.lstrip().startswith((*_FORMULA_STARTS, _TEXT_MARK))
    return _TEXT_MARK + text if risky else text


def csv_line(texts: Sequence[str]) -> str:
    """One line of CSV, without its end."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(spreadsheet_text(" ".join(text.splitlines())) for text in texts)
    return line.getvalue()


def csv_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """A CSV file with a column for each key that any row has."""
    text = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines: list[list[Any]] = [columns, *([row.get(column) for column in columns] for row in rows)]
    csv.writer(text).writerows([spreadsheet_text(c) if isinstance(c, str) else c for c in line] for line in lines)
    return text.getvalue().encode()


def plain_text(cell: str) -> str:
    """The text that `spreadsheet_text` was given."""
    return cell.removeprefix(_TEXT_MARK)

"""Keep users' text as text in the CSV files that spreadsheets open."""

_FORMULA_STARTS = ("=", "+", "-", "@")
_TEXT_MARK = "'"


def spreadsheet_text(text: str) -> str:
    """`text` for a CSV cell, behind an apostrophe if a spreadsheet would run it as a formula."""
    risky = text.lstrip().startswith((*_FORMULA_STARTS, _TEXT_MARK))
    return _TEXT_MARK + text if risky else text


def plain_text(cell: str) -> str:
    """The text that `spreadsheet_text` was given."""
    return cell.removeprefix(_TEXT_MARK)

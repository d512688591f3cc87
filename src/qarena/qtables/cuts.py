"""Notice a text file that was cut short at a place where it still looks whole."""

import re
from pathlib import Path

from qarena.errors import InputError

ROBOCODE_QUOTA = 200_000
_LONGEST_LINE = 100
_BUFFER_BYTES = 4096  # a program that is stopped has written a whole number of buffers
_ENOUGH_LINES = 10
_LAST_DECIMALS = re.compile(rb"\d(?:[.,](\d*))?\r?$")


def is_at_quota(path: Path) -> bool:
    """Say whether the file ends where Robocode stops a robot from writing."""
    return ROBOCODE_QUOTA - _LONGEST_LINE < path.stat().st_size <= ROBOCODE_QUOTA


def check_last_number(path: Path, separator: str) -> None:
    """Refuse a file whose last line has no end, if its size or the lines above show that a number was cut."""
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(0, size - _BUFFER_BYTES))
        *above, last = file.read().split(b"\n")
    if not last[-1:].isdigit() and not last.endswith(b"."):
        return
    usual = {_decimals(line, separator) for line in above[1:][-5 * _ENOUGH_LINES :]}
    lacks_decimals = len(above) > _ENOUGH_LINES and len(usual) == 1 and _decimals(last, separator) < min(usual)
    if lacks_decimals or is_at_quota(path) or size % _BUFFER_BYTES == 0:
        raise InputError(
            f"The file seems to be cut short inside its last line, {last[-40:].decode(errors='replace')!r}. "
            "If that line is whole, add a line break after it."
        )


def _decimals(line: bytes, separator: str) -> int:
    """Count the decimals of a line's last number."""
    found = _LAST_DECIMALS.search(line.rpartition(separator.encode())[2][-_LONGEST_LINE:])
    return len(found[1] or b"") if found else 0

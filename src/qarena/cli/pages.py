"""Where a report or a replay goes, and showing it."""

import itertools
import os
import sys
import webbrowser
from pathlib import Path


def unused(name: str) -> Path:
    """NAME.html, or NAME-2.html and so on, so that no earlier page is lost."""
    paths = (Path(f"{name}-{number}.html" if number > 1 else f"{name}.html") for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def present(path: Path) -> None:
    """Print the path, and open it for a person at a desktop. With no display, a text browser would take over."""
    print(path)
    has_display = sys.platform in ("darwin", "win32") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_display and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())

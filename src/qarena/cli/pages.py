"""Where a report or a replay goes, and showing it."""

import contextlib
import itertools
import os
import sys
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING

from qarena.cli.text import harmless

if TYPE_CHECKING:
    from qarena.views.page import View


def save_as_new(view: "View", name: str) -> Path:
    """Save as NAME.html, or else as NAME-2.html and so on, so that no other page is lost."""
    for number in itertools.count(1):
        path = Path(f"{name}-{number}.html" if number > 1 else f"{name}.html")
        with contextlib.suppress(FileExistsError):
            path.touch(exist_ok=False)  # from now on, a command that runs at the same time takes another name
            break
    try:
        return view.save(path)
    except BaseException:
        path.unlink()
        raise


def present(path: Path) -> None:
    """Print the path, and open it for a person at a desktop. With no display, a text browser would take over."""
    print(harmless(path))
    has_display = sys.platform in ("darwin", "win32") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_display and sys.stdout.isatty():
        webbrowser.open(path.resolve().as_uri())

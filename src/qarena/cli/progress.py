"""The progress bar, on standard error."""

import contextlib
import sys
from collections.abc import Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from qarena.cli.text import harmless
from qarena.errors import Interrupted
from qarena.lab.watcher import Watcher


class _Bar(Watcher):
    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self.progress, self.task = progress, progress.add_task("", total=None)

    def begin(self, stage: str, total: int | None = None) -> None:
        self.progress.remove_task(self.task)
        self.task = self.progress.add_task(stage, total=total)

    def advance(self, count: int) -> None:
        self.progress.advance(self.task, count)


@contextlib.contextmanager
def shown(hidden: bool = False) -> Iterator[Watcher]:
    """A watcher that draws a bar while there is a terminal to draw it on."""
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    try:
        with Progress(*columns, console=console, transient=True, disable=hidden or not console.is_terminal) as progress:
            yield _Bar(progress)
    except Interrupted as interruption:
        print(harmless(interruption), file=sys.stderr)
        raise

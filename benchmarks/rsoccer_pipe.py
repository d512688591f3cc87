"""Reach the real rSoccer, which needs an old Python. docs/how-to/soccer.md says how to install it."""

import contextlib
import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any


@contextlib.contextmanager
def rsoccer(python: Path) -> Iterator[Callable[[str, Any], Any]]:
    """Yields `ask(name, argument)`, which calls `reset`, `step` or `speed` in rsoccer_server.py."""
    command = [python, Path(__file__).with_name("rsoccer_server.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as server:

        def ask(name: str, argument: Any) -> Any:
            print(json.dumps([name, argument]), file=server.stdin)
            if not (reply := server.stdout.readline()):
                raise SystemExit(f"rSoccer has stopped. Is it installed for {python}?")
            return json.loads(reply)

        yield ask

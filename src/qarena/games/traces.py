"""Checking a recording of a real engine against the simulator of its game."""

import pkgutil
from pathlib import Path
from typing import Any

from qarena.files.json_lines import trace_lines
from qarena.games import all_games


def verify_trace(path: Path) -> Any:
    """Give the trace to the game that it is of, and return that game's verdict."""
    first = next(trace_lines(path))
    for game in all_games():
        if game.traces and first.has(game.traces.mark):
            return pkgutil.resolve_name(game.traces.verifier)(path)
    raise first.error("this is not a trace's header, in any game that qarena knows.")

"""`qarena verify` with no file: record new rounds in a real engine, and replay them in the simulator."""

import secrets
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from qarena.engines.engine import Engine
from qarena.errors import InputError


def verify_fresh(engine: Engine, verify: Callable[[Path], Any], rounds: int | None, seed: int | None) -> list[Any]:
    """Return the verdict of `verify` on each fresh trace. A verdict's `difference` says how to get it again.

    Without a seed, every call records different rounds.
    """
    if engine.record is None:
        raise InputError("The simulator is not a copy of that engine, so it has no rounds to check.")
    rounds = engine.fresh_rounds if rounds is None else rounds
    seed = secrets.randbelow(10**9) if seed is None else seed
    with tempfile.TemporaryDirectory(prefix="qarena-") as folder:
        verdicts = [verify(path) for path in engine.record(Path(folder), rounds, seed)]
    again = f"(see it again with --rounds {rounds} --seed {seed})"
    return [each if each.ok else replace(each, difference=f"{each.difference} {again}") for each in verdicts]

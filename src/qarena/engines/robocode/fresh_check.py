"""`qarena verify` with no file: record new rounds in the real engine, and replay them in the simulator."""

import secrets
import tempfile
from dataclasses import replace
from pathlib import Path

from qarena.engines.robocode.recorder import record
from qarena.games.tanks.classic.recordings.verify import RoundVerdict, verify_trace

ROUNDS = 36
"""A third of them are against samples, so each of the twelve plays once."""


def verify_fresh(rounds: int | None = None, seed: int | None = None) -> list[RoundVerdict]:
    """Without a seed, every call records different rounds. A difference says how to get it again."""
    rounds, seed = ROUNDS if rounds is None else rounds, secrets.randbelow(10**9) if seed is None else seed
    with tempfile.TemporaryDirectory(prefix="qarena-") as folder:
        verdicts = [verify_trace(path) for path in record(Path(folder), rounds, seed)]
    again = f"(see it again with --rounds {rounds} --seed {seed})"
    return [v if v.ok else replace(v, difference=f"{v.difference} {again}") for v in verdicts]

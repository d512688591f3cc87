"""The verbs that fetch a real game, and that check the simulator against it."""

from pathlib import Path
from typing import Any

from qarena import engines
from qarena.api.arguments import check_apart
from qarena.errors import InputError, explaining_files


@explaining_files()
def install(engine: str) -> str:
    """Download a real game, such as "robocode", into qarena's cache. Return words that say what is installed."""
    download = engines.engine_named(engine).install
    if download is None:
        raise InputError(f"qarena cannot download {engine}. Its page in the manual says how to install it.")
    return download()


@explaining_files()
def verify(
    *traces: str | Path, engine: str | None = None, rounds: int | None = None, seed: int | None = None
) -> list[Any]:
    """Replay recordings of Robocode or rSim, or folders of them, and say for each whether the simulator matches.

    With none, `rounds` fresh ones are recorded in `engine`, which is Robocode unless it is given.
    """
    from qarena.games.traces import verify_trace

    check_apart("verify", traces)
    if not traces:
        from qarena.engines.fresh_check import verify_fresh

        return verify_fresh(engines.engine_named(engine), verify_trace, rounds, seed)
    if (engine, rounds, seed) != (None, None, None):
        raise InputError("--engine, --rounds and --seed are for recording fresh rounds. Give them without a file.")
    return [verify_trace(file) for path in map(Path, traces) for file in sorted(path.rglob("*.jsonl*")) or [path]]

"""The files of a run: what they are called, and how its JSON is read and written."""

import json
from pathlib import Path
from typing import Any

import pydantic

from qarena.core.settings import Settings
from qarena.errors import InputError
from qarena.files.disk import read_limited, write_atomically
from qarena.lab.task.files import BUILT_IN

FORMAT = 2
DESCRIPTION, VALUES, EVALUATION = "run.json", "values.npz", "evaluation.json"
HISTORY, HISTORY_TABLE = "rounds.bin", "rounds.csv"
TASK, LEARNER, OPPONENTS, MATES = "task", "learner", "opponents", "mates"
LATEST, PAST = "latest/", "past/"
"""In the values file, these start the names of the arrays that train on if others play, and of past selves' arrays."""
MAX_JSON_BYTES = 10_000_000


class Check(Settings):
    """How the frozen learner played after `round` rounds and `steps` steps of training."""

    round: int
    steps: int
    means: dict[str, float]  # of each of the game's measures, over all opponents
    errors: dict[str, float]  # their standard errors, as if all rounds were independent


class PastSelf(Settings):
    """The record of the learner against the copy of it that was frozen after `round` rounds."""

    round: int
    hardness: float = pydantic.Field(0.5, gt=0, lt=1)  # the share of rounds lost, as of the pool's last change
    met: float = pydantic.Field(0.0, ge=0)
    lost_to: float = pydantic.Field(0.0, ge=0)  # a draw counts half


class Checkpoint(Settings):
    """How far a run has come. It is kept inside the values file, so the two always agree."""

    rounds: int = pydantic.Field(0, ge=0)
    goal: int = pydantic.Field(0, ge=0)
    steps: int = pydantic.Field(0, ge=0)
    seconds: float = 0.0
    trained: bool = False  # whether the values mean anything: learned here, or brought in
    history_bytes: int = pydantic.Field(0, ge=0)  # the size of rounds.csv
    history_checksum: int | None = None  # of those bytes
    layout: str = ""  # of the snapshot
    leg: int = pydantic.Field(0, ge=0)  # the round after which the present stage began, or the pool last grew
    checks: list[Check] = pydantic.Field([])
    kept: int | None = None  # the round of the check whose values the run plays, if it keeps its best
    pool: list[PastSelf] = pydantic.Field([])


def is_run(folder: Path) -> bool:
    return (folder / DESCRIPTION).is_file()


def shipped_runs() -> dict[str, Path]:
    """The trained robots that come with qarena."""
    return {path.parent.name: path.parent for path in sorted(BUILT_IN.glob(f"trained/*/{DESCRIPTION}"))}


def unmistakable(folder: Path) -> str:
    """The path of a run as a text that is never taken for the name of a shipped robot."""
    return f"./{folder}" if str(folder).lower() in shipped_runs() else str(folder)


def write_json(path: Path, content: Any) -> None:
    with write_atomically(path) as file:
        file.write(json.dumps(content, indent=2).encode())


def read_json(path: Path) -> dict[str, Any]:
    text = read_limited(path, MAX_JSON_BYTES)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the file is damaged ({error}).") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: this is not a file that qarena wrote.")
    return content

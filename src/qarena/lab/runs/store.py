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
MAX_JSON_BYTES = 10_000_000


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

"""The files of a run: what they are called, and how they are written."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pydantic

from qarena.core.settings import Settings
from qarena.errors import InputError
from qarena.files.disk import read_limited, write_atomically
from qarena.lab.task.files import BUILT_IN

FORMAT = 1
DESCRIPTION, VALUES, HISTORY, EVALUATION = "run.json", "values.npz", "rounds.csv", "evaluation.json"
TASK, OPPONENTS = "task", "opponents"
MAX_JSON_BYTES = 10_000_000


class Checkpoint(Settings):
    """How far a run has come. It is kept inside the values file, so the two always agree."""

    rounds: int = pydantic.Field(0, ge=0)
    goal: int = pydantic.Field(0, ge=0)
    steps: int = pydantic.Field(0, ge=0)
    seconds: float = 0.0
    trained: bool = False  # whether the values mean anything: learned here, or brought in
    history_bytes: int = pydantic.Field(0, ge=0)  # lines past this were written after the checkpoint
    layout: str = ""  # of the snapshot


def is_run(folder: Path) -> bool:
    return (folder / DESCRIPTION).is_file()


def shipped_runs() -> dict[str, Path]:
    """The trained robots that come with qarena."""
    return {path.parent.name: path.parent for path in sorted(BUILT_IN.glob(f"trained/*/{DESCRIPTION}"))}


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


def write_values(folder: Path, checkpoint: Checkpoint, arrays: dict[str, Any]) -> None:
    with write_atomically(folder / VALUES) as file:
        np.savez(file, checkpoint=np.array(checkpoint.model_dump_json()), **arrays)

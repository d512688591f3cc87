"""Storing a robot as a new run."""

import importlib.metadata
import platform
import zlib
from collections.abc import Mapping
from pathlib import Path

from qarena.files.disk import write_atomically
from qarena.lab.recipes import Recipe
from qarena.lab.runs import store
from qarena.lab.runs.folders import copy_player, making
from qarena.lab.runs.history import header
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import Checkpoint
from qarena.lab.runs.values import write_values
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.interface import INTERFACE
from qarena.lab.task.meanings import Meanings
from qarena.lab.task.seal import seal_of
from qarena.learn.learner import Learner


def create_run(
    folder: Path,
    recipe: Recipe,
    learner: Learner,
    origin: str = "",
    task: TaskFiles | None = None,
    opponents: Mapping[str, Run] | None = None,
    more_files: Mapping[str, bytes] | None = None,
    learners_files: TaskFiles | None = None,
    meanings: Meanings | None = None,
) -> Run:
    """`origin` stands for the values that the learner was given, and is empty if it is untrained.

    `opponents` are copied to the paths that are their keys, since the originals may move or go on learning.
    `more_files` are written at the paths that are their keys.
    """
    game, versions = recipe.game_and_settings()[0], ("qarena", "numba", "numpy")
    columns = header([*game.tallies, *learner.figures])
    files = {store.HISTORY: columns, store.HISTORY_TABLE: columns, **(more_files or {})}
    files |= {f"{store.TASK}/{name}": content for name, content in (task.encoded() if task else {}).items()}
    checkpoint = Checkpoint(
        goal=recipe.rounds, trained=bool(origin), history_bytes=len(columns), history_checksum=zlib.crc32(columns)
    )
    description = {
        "format": store.FORMAT,
        "versions": {name: importlib.metadata.version(name) for name in versions}
        | {"python": platform.python_version()},
        "rules": game.rules,
        "recipe": recipe.model_dump(mode="json"),
        "space": learner.space.to_json(),
        "meanings": meanings.model_dump() if meanings else {},
        "origin": origin,
        "task": {"interface": INTERFACE, "seal": seal_of(task) if task else None},
    }
    if learners_files:
        files |= {f"{store.LEARNER}/{name}": content for name, content in learners_files.encoded().items()}
        description["learner"] = {"seal": seal_of(learners_files), "outline": learner.outline()}
    learner.prepare_to_store()
    with making(folder):
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(folder / name) as file:
                file.write(content)
        for name, opponent in (opponents or {}).items():
            copy_player(opponent, folder / name)
        write_values(folder, checkpoint, learner.arrays)
        store.write_json(folder / store.DESCRIPTION, description)
    return Run(folder)

"""A task with nothing to learn, which plays as it is."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import Field

from qarena.core.settings import Settings, validated
from qarena.errors import InputError
from qarena.games.game import Game
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.runs.store import read_json
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.interface import DECLARATIONS
from qarena.lab.task.seal import Seal, check_seal, seal_of
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.task import Task
from qarena.learn import LearnerSettings, new_learner

DESCRIPTION = "robot.json"
"""It marks the folder in which a run keeps a robot that it trains against, or a tuning keeps its winner."""


class _Description(Settings):
    main: str
    interface: int
    seal: Seal
    settings: dict[str, Any] = Field({})


@dataclass(frozen=True, eq=False)
class RobotFile:
    """A robot in a user's .py file, or a run's copy of one. Only `player` and what uses it run the code."""

    files: TaskFiles
    is_new: bool = True
    settings: dict[str, Any] = field(default_factory=dict)  # those of a recipe's [task] that replace its own

    @classmethod
    def at(cls, path: Path) -> "RobotFile | None":
        """Return the robot in a .py file or in a run's copy, or None if the path is neither."""
        if path.suffix.lower() == ".py" and not path.is_dir():
            return cls(TaskFiles.read(path))
        if not (path / DESCRIPTION).is_file():
            return None
        stored = validated(_Description, read_json(path / DESCRIPTION), str(path / DESCRIPTION))
        if stored.interface not in DECLARATIONS:
            raise InputError(f"{path} was stored by a newer qarena. Upgrade qarena to play it.")
        files = TaskFiles.read(path / Path(stored.main).name, stored.interface)
        check_seal(files, stored.seal)
        return cls(files, is_new=False, settings=stored.settings)

    @property
    def name(self) -> str:
        return Path(self.files.main).stem

    def player(self, game: Game, debug: bool = False) -> TaskPlayer:
        """Return the robot, ready to take a seat in `game`."""
        settings = validated(TaskSettings, self.settings, "task")
        task = Task(game, settings, self.files, self.files.run(), debug, self.is_new)
        if len(task.space.actions) > 1:
            raise InputError(
                f"{self.files.main} has ACTIONS to choose from, so it must learn first. Name it as task.source in a "
                "recipe, train that, and give the run here."
            )
        return TaskPlayer(self.name, task, new_learner(task.space, LearnerSettings()) if task.space.actions else None)

    def identity(self) -> str:
        """Return a text that differs between two robots if their files or their settings do."""
        facts = (self.files.texts, self.files.interface, *self.settings.items())
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def kept(self, game: Game) -> "RobotFile":
        """Return the same robot in files that read nothing outside themselves, as a run keeps it."""
        return replace(self, files=self.player(game).task.stored_files, is_new=False)

    def contents(self) -> dict[str, bytes]:
        """Return each file of a run's copy, by its name."""
        files = self.files
        description = _Description(
            main=files.main, interface=files.interface, seal=seal_of(files), settings=self.settings
        )
        return files.encoded() | {DESCRIPTION: json.dumps(description.model_dump(), indent=2).encode()}

"""What is tuned: a recipe that must be trained for each trial, or a robot with nothing to learn."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.lab.joining import has_the_learner
from qarena.lab.opponents.lookup import Who, is_path
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import Recipe, flattened, locate, read_recipe, with_settings
from qarena.lab.sweeps.cluster import write_files
from qarena.lab.sweeps.planning import Job, plan, refuse_unread
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.task import Task
from qarena.lab.training.setup import Setup

Values = Mapping[str, Any]


class Subject(ABC):
    """A robot at its starting point, from which others can be made with some settings changed."""

    start: dict[str, Any]
    """Its settings by their dotted names."""
    identity: str
    """It differs between two subjects whose trials may come out differently."""
    has_rounds_given = False
    """Whether the caller gave the rounds of a trial."""
    rules: dict[str, Any]
    """The game's settings under which every trial is judged."""

    def __init__(self, recipe: Recipe, opponents_beside: Path) -> None:
        self.recipe, self.game = recipe, recipe.game_and_settings()[0]
        self.rounds = recipe.evaluation_rounds  # against each opponent in a trial, if the user has said
        self.opponents: list[Who] = [
            opponents_beside / name if is_path(name, self.game) and (opponents_beside / name).exists() else name
            for name in recipe.opponents
            if not has_the_learner(name)  # against itself, every robot is equally good
        ]

    @abstractmethod
    def check(self, values: Values) -> None:
        """Refuse values that its settings cannot have."""

    @abstractmethod
    def check_range(self, key: str, low: float, high: float) -> None:
        """Refuse a range that its setting cannot have, or that would change nothing."""

    @abstractmethod
    def write(self, values: Values, seed: int | None, folder: Path) -> None:
        """Store the robot with these values. A run is yet to be trained: for a trial with `seed`, or else to keep."""


class Learning(Subject):
    """A recipe with something to learn."""

    def __init__(self, path: Path, fixed: Values, recipe: Recipe, opponents_beside: Path, trust: bool) -> None:
        super().__init__(recipe, opponents_beside)
        self.path, self.fixed, self.trust = path, fixed, trust
        setup = self._setup({})
        self.start, self.identity = flattened(setup.recipe.model_dump()), Job({}, setup).digest
        # As in an evaluation, the short battles that mix the opponents in training are not kept.
        kept = {
            key: value for key, value in setup.recipe.game.items() if key != "battle_rounds" or f"game.{key}" in fixed
        }
        self.rules = flattened(kept, "game.")

    def _setup(self, values: Values) -> Setup:
        return Setup.of(self.path, {**self.fixed, **values}, trust=self.trust)

    def check(self, values: Values) -> None:
        self._setup(values)

    def check_range(self, key: str, low: float, high: float) -> None:
        plan(self.path, {key: [low, high]}, self.fixed, 1, None, self.trust)

    def write(self, values: Values, seed: int | None, folder: Path) -> None:
        if Job({}, self._setup({})).digest != self.identity:
            raise InputError(f"{self.path}, or a file that it uses, has changed during the tuning. Start it again.")
        trial = {} if seed is None else {"seed": seed, "evaluation_rounds": 0}
        Job({}, self._setup({**values, **trial})).open(folder)


class Plain(Subject):
    """A robot that plays as it is."""

    def __init__(self, robot: RobotFile, fixed: Values, recipe: Recipe, opponents_beside: Path) -> None:
        super().__init__(recipe, opponents_beside)
        if idle := [key for key in fixed if key.startswith(("learner.", "worlds"))]:
            raise InputError(f"{idle[0]} does nothing, since {robot.files.main} has nothing to learn.")
        own = recipe.task.model_dump(exclude_defaults=True, exclude={"source"})
        self.files, self.robot = robot.files, replace(robot, settings=robot.settings | own).kept(self.game)
        usual = self.robot.player(self.game).task.numbers | TaskSettings().model_dump(include={"hold"})
        self.start = flattened(usual | self.robot.settings, "task.")
        self.identity, self.rules = self.robot.identity(), flattened(recipe.game, "game.")
        if "rounds" in fixed:  # with no training, they can only be those of a trial
            self.rounds, self.has_rounds_given = recipe.rounds, True

    def _with(self, values: Values) -> RobotFile:
        return replace(self.robot, settings=with_settings({"task": self.robot.settings}, values)["task"])

    def check(self, values: Values) -> None:
        self._with(values).player(self.game)

    def check_range(self, key: str, low: float, high: float) -> None:
        if not key.startswith("task."):
            example = next(iter(self.start))
            raise InputError(
                f"{self.files.main} has nothing to learn, so only its Settings can be tuned, as {example}."
            )
        self.check({key: low})
        self.check({key: high})
        if key.removeprefix("task.") not in TaskSettings.model_fields:
            refuse_unread(key, self.files)

    def write(self, values: Values, seed: int | None, folder: Path) -> None:
        write_files(folder, self._with(values).contents())


def subject_of(source: str | Path, fixed: Values, trust: bool) -> Subject:
    """Return what a recipe, or the file or folder of a robot, stands for with these settings."""
    fixed = flattened(fixed)
    if robot := RobotFile.at(Path(source)):
        return Plain(robot, fixed, validated(Recipe, with_settings({"name": robot.name}, fixed)), Path())
    path = locate(source)
    recipe = read_recipe(path, fixed)
    task_beside, opponents_beside = (Path() if key in fixed else path.parent for key in ("task.source", "opponents"))
    if recipe.task.source:
        files = TaskFiles.find(recipe.task.source, task_beside)
        task = Task(recipe.game_and_settings()[0], recipe.task, files, files.run(), is_new=True)
        if len(task.space.actions) <= 1:
            return Plain(RobotFile(files), fixed, recipe, opponents_beside)
    return Learning(path, fixed, recipe, opponents_beside, trust)

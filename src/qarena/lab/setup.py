"""A recipe made ready: its game, task and opponents found and checked, and a run folder made for it."""

import contextlib
import importlib.metadata
import itertools
import platform
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from qarena.errors import InputError
from qarena.games.game import Game, GameSettings
from qarena.kernel.files import discard_drafts
from qarena.lab import runs
from qarena.lab.arena import Arena, Lineup, Player, check_lineup
from qarena.lab.history import header
from qarena.lab.league import league
from qarena.lab.live_task import files_of, names_of
from qarena.lab.names import LEAGUE, SAMPLES, SELF, BuiltIn, find, player_for
from qarena.lab.players import TaskPlayer
from qarena.lab.recipes import Recipe, locate, read_recipe, validated, with_settings
from qarena.lab.runs import Checkpoint, Run
from qarena.lab.task import Task
from qarena.lab.task_files import TaskFiles
from qarena.learn.kinds import fit_to_table, new_learner
from qarena.learn.learner import Learner, Mode
from qarena.tasks.league import MEMBERS

LOCK = ".lock"
TRIAL_STEPS = 2000

Opponent = BuiltIn | Run | None
"""None stands for the learner itself."""


@dataclass(frozen=True)
class Setup:
    recipe: Recipe  # with every default filled in
    game: Game
    game_settings: GameSettings
    task: Task
    opponents: list[Opponent]

    @classmethod
    def of(cls, recipe: str | Path, settings: Mapping[str, Any], task: Any = None, debug: bool = False) -> "Setup":
        """`task` replaces the recipe's: a .py file, or a module, class or dictionary with its definitions."""
        path = locate(recipe)
        if isinstance(task, str | Path):
            settings, task = {**settings, "task.source": str(task)}, None
        read = read_recipe(path, settings)
        game, game_settings = read.game_and_settings()
        if task is not None:
            files, names = files_of(task), names_of(task)
        elif read.task.source:
            files = TaskFiles.find(read.task.source, Path() if "task.source" in settings else path.parent)
            names = files.run()
        else:
            raise InputError(f"{path}: the recipe names no task. Set `source` under [task].")
        made = Task(game, read.task, files, names, debug)
        if not made.space.actions:
            raise InputError(f"{files.main}: the task has no ACTIONS, so there is nothing to learn.")
        opponents = _opponents(read.opponents, game, Path() if "opponents" in settings else path.parent)
        filled = {
            "game": {"name": game.name, **game_settings.model_dump(mode="json")},
            "task": {"source": files.main, **made.numbers},
            "opponents": [_stored_name(number, opponent) for number, opponent in enumerate(opponents)],
            "evaluation_rounds": game.evaluation_rounds if read.evaluation_rounds is None else read.evaluation_rounds,
        }
        return cls(validated(Recipe, with_settings(read.model_dump(), filled)), game, game_settings, made, opponents)

    @classmethod
    def stored(cls, run: Run, debug: bool = False) -> "Setup":
        game, game_settings = run.recipe.game_and_settings()
        return cls(run.recipe, game, game_settings, run.task(debug), _opponents(run.recipe.opponents, game, run.folder))

    def lineups(self, player: Player, itself: Player | None = None) -> list[Lineup]:
        """`player` with each opponent in turn, or with all at once."""
        others = [player_for(opponent) if opponent else itself or player for opponent in self.opponents]
        lineups: list[Lineup] = [[player, other] for other in others]
        if self.recipe.melee or not others:
            lineups = [[player, *others]]
        for lineup in lineups:
            check_lineup(self.game, lineup)
        return lineups

    def with_seed(self, seed: int) -> "Setup":
        return replace(self, recipe=validated(Recipe, self.recipe.model_dump() | {"seed": seed}))

    def new_learner(self) -> Learner:
        return new_learner(self.task.space, self.recipe.learner, self.recipe.seed)

    def first_learner(self) -> Learner:
        """What training starts from: a new learner, fitted to a table if the recipe names one."""
        learner = self.new_learner()
        if table := self.recipe.learner.network.from_table:
            try:
                fit_to_table(learner, Run(table).learner)
            except InputError as error:
                raise InputError(f"learner.network.from_table = {table!r}: {error}") from None
        return learner

    def try_out(self, learner: Learner) -> None:
        """Play a few turns, so that most mistakes show before a folder is made."""
        lineups = self.lineups(TaskPlayer("", self.task, learner, Mode.UNIFORM))
        Arena(self.game, self.game_settings, lineups, self.recipe.seed).run(1, TRIAL_STEPS)

    def create(self, folder: Path, learner: Learner, trained: bool = False) -> Run:
        """Store the setup and the learner's present values as a new run."""
        trained = trained or bool(self.recipe.learner.network.from_table)
        with creating(folder, self.recipe, learner, trained, self.game.tallies):
            (folder / runs.TASK).mkdir()
            for name, text in self.task.files.texts.items():
                (folder / runs.TASK / name).write_text(text, "utf-8")
            for name, opponent in zip(self.recipe.opponents, self.opponents, strict=True):
                if isinstance(opponent, Run):  # a copy, since the original may move or go on learning
                    left_out = shutil.ignore_patterns(runs.OPPONENTS, runs.HISTORY, runs.EVALUATION, ".*")
                    shutil.copytree(opponent.folder, folder / name, ignore=left_out)
        return Run(folder)


def _opponents(names: list[str], game: Game, beside: Path) -> list[Opponent]:
    found: list[Opponent] = []
    for name in names:
        if name.lower() == SAMPLES:
            found += [find(script, game) for script in game.scripts]
        elif name.lower() == LEAGUE:
            found += league()
        elif name.lower() == SELF:
            found.append(None)
        else:
            is_path = Path(name).name != name or name.lower() not in map(str.lower, [*game.scripts, *MEMBERS])
            found.append(find(beside / name if is_path and runs.is_run(beside / name) else name, game))
    return found


def _stored_name(number: int, opponent: Opponent) -> str:
    if isinstance(opponent, Run):
        return f"{runs.OPPONENTS}/{number}/{opponent.name}"
    return opponent.name if opponent else SELF


def free_folder(name: str) -> Path:
    """runs/NAME-1, or the next that does not exist yet. It is made here, so that no other process takes it."""
    Path("runs").mkdir(exist_ok=True)
    for number in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            (folder := Path("runs", f"{Path(name).name}-{number}")).mkdir()
            break
    return folder


def own_copy_if_shipped(run: Run) -> Run:
    """Training never changes a robot that comes with qarena: it goes on with a copy under runs/."""
    if run.folder not in runs.shipped_runs().values():
        return run
    folder = free_folder(run.name)
    for path in (path for path in run.folder.rglob("*") if path.is_file()):
        target = folder / path.relative_to(run.folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)  # without its permissions, since an installation may be read-only
    return Run(folder)


def check_free(folder: Path) -> None:
    if runs.is_run(folder):
        raise InputError(f"{folder} already holds a run. Choose another --out, or go on with --resume {folder}.")
    if folder.exists() and not (folder.is_dir() and all(path.name == LOCK for path in folder.iterdir())):
        raise InputError(f"{folder} is in use for something else. Choose a new or empty folder.")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other processes from writing here. The system lets go of the lock if this one dies."""
    import filelock

    try:
        lock = filelock.FileLock(folder / LOCK, timeout=0).acquire()
    except filelock.Timeout:
        raise InputError(f"{folder} is being written by another process.") from None
    with lock:
        discard_drafts(folder)
        yield


@contextlib.contextmanager
def creating(
    folder: Path, recipe: Recipe, learner: Learner, trained: bool, tallies: Sequence[str] = ()
) -> Iterator[None]:
    """Make a run. The description is written last, so a folder that has one is whole."""
    check_free(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        check_free(folder)
        yield
        length = (folder / runs.HISTORY).write_bytes(header([*tallies, *learner.figures]))
        runs.write_values(folder, Checkpoint(goal=recipe.rounds, trained=trained, history_bytes=length), learner.arrays)
        versions = {name: importlib.metadata.version(name) for name in ("qarena", "numba", "numpy")}
        description = {
            "format": runs.FORMAT,
            "versions": versions | {"python": platform.python_version()},
            "recipe": recipe.model_dump(mode="json"),
            "space": learner.space.to_json(),
        }
        runs.write_json(folder / runs.DESCRIPTION, description)

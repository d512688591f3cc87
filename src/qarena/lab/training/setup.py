"""A recipe made ready: its game, task and opponents found and checked."""

import inspect
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from qarena.core.settings import validated
from qarena.errors import InputError, explaining_files, has_diverged
from qarena.files.shell import command
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.arena import Lineup, Player, check_lineup
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.arena.room import check_free_memory
from qarena.lab.opponents.league import league
from qarena.lab.opponents.lookup import LEAGUE, SAMPLES, SELF, Found, built_in, find, player_for
from qarena.lab.opponents.real import game_of_robots, made_playable, real_robots
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import Recipe, flattened, locate, read_recipe, with_settings
from qarena.lab.runs import store
from qarena.lab.runs.creation import create_run, digest_of
from qarena.lab.runs.run import Run
from qarena.lab.task.files import BUILT_IN, TaskFiles
from qarena.lab.task.freezing import storable
from qarena.lab.task.task import Task
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Learner, Mode
from qarena.learn.own.code import DECLARATIONS as LEARNERS_DECLARATIONS
from qarena.learn.own.code import LearnerCode

TRIAL_STEPS = 2000
REAL_EVALUATION_BATTLES, MOST_REAL_BATTLES_EACH = 20, 10
"""Real battles are slow. Unless a recipe says otherwise, its opponents share this many, with at least one each."""

Opponent = Found | RealRobot | None
"""None stands for the learner itself."""


@dataclass(frozen=True)
class Setup:
    recipe: Recipe  # with every default filled in
    game: Game
    game_settings: GameSettings
    task: Task
    opponents: list[Opponent]
    learners_code: LearnerCode | None = None

    @classmethod
    @explaining_files()
    def of(
        cls, recipe: str | Path, settings: Mapping[str, Any], task: Any = None, debug: bool = False, trust: bool = False
    ) -> "Setup":
        """`task` replaces the recipe's: a .py file, or a module, class or dictionary with its definitions.

        `trust` is the user's consent to running real robots that nothing confines.
        """
        path = locate(recipe)
        if isinstance(task, str | Path):
            settings, task = {**settings, "task.source": str(task)}, None
        read, asked = read_recipe(path, settings), flattened(settings)

        def base(key: str) -> Path:
            """A path in the recipe starts at the recipe, and one that the caller gave at the working folder."""
            return Path() if key in asked else path.parent

        game, game_settings = read.game_and_settings()
        if "game.name" not in asked and (home := game_of_robots(read.opponents, game, base("opponents"))) is not game:
            return cls.of(recipe, {**settings, "game.name": home.name}, task, debug, trust)
        if task is not None:
            files = TaskFiles(Path(), "task.py", {})
            names = task if isinstance(task, Mapping) else dict(inspect.getmembers(task))
        elif read.task.source:
            files = TaskFiles.find(read.task.source, base("task.source"))
            names = files.run()
        else:
            raise InputError(f"{path}: the recipe names no task. Set `source` under [task].")
        made = Task(game, read.task, files, names, debug, is_new=True)
        if not made.space.actions:
            raise InputError(
                f"{files.main}: the task has no ACTIONS, so there is nothing to learn. "
                f"It plays as it is: {command('play', files.folder / files.main, *read.opponents[:1])}"
            )
        opponents = opponents_named(read.opponents, game, base("opponents"), trust)
        evaluation_rounds = game.evaluation_rounds
        if any(isinstance(opponent, RealRobot) for opponent in opponents):
            usual = game.settings().battle_rounds
            battles = REAL_EVALUATION_BATTLES // (1 if read.melee else len(opponents))
            evaluation_rounds = usual * min(max(battles, 1), MOST_REAL_BATTLES_EACH)
            # Some built-in recipes mix opponents in very short battles, in which a real robot could learn nothing.
            if path.parent == BUILT_IN and "game.battle_rounds" not in asked:
                game_settings = game_settings.model_copy(update={"battle_rounds": usual})
        filled: dict[str, Any] = {
            "game": {"name": game.name, **game_settings.model_dump(mode="json")},
            "task": {"source": files.main, **made.numbers},
            "opponents": [_stored_name(number, opponent) for number, opponent in enumerate(opponents)],
            "evaluation_rounds": evaluation_rounds if read.evaluation_rounds is None else read.evaluation_rounds,
        }
        values, code = read.model_dump(), None
        if name := read.learner.source_file():
            learners_files = TaskFiles.read(base("learner.source") / name)
            code = LearnerCode(lambda: learners_files)
            # A recipe that was written for another learner has settings that this one may lack.
            others = {key for key in values["learner"] if f"learner.{key}" not in asked}
            values["learner"] = code.filled(read.learner, others if "learner.source" in asked else ())
        if source := read.learner.source_run():
            key, folder = source
            filled[key] = store.unmistakable(base(key) / folder) if store.is_run(base(key) / folder) else folder
        return cls(validated(Recipe, with_settings(values, filled)), game, game_settings, made, opponents, code)

    @classmethod
    def stored(cls, run: Run, debug: bool = False, trust: bool = False) -> "Setup":
        game, game_settings = run.recipe.game_and_settings()
        names = [name if Path(name).name == name else str(run.folder / name) for name in run.recipe.opponents]
        opponents = opponents_named(names, game, Path(), trust)
        return cls(run.recipe, game, game_settings, run.task(debug), opponents, run.learners_code())

    @property
    def meets_real_robots(self) -> bool:
        """Whether any opponent needs a real game."""
        return any(isinstance(opponent, RealRobot) for opponent in self.opponents)

    def _player(self, opponent: Found | RealRobot) -> Player:
        return opponent if isinstance(opponent, RealRobot) else player_for(opponent, self.game)

    def lineups(self, player: Player, itself: Player | None = None) -> list[Lineup]:
        """`player` with each opponent in turn, or with all at once."""
        others = [self._player(opponent) if opponent else itself or player for opponent in self.opponents]
        lineups: list[Lineup] = [[player, other] for other in others]
        if self.recipe.melee or not others:
            lineups = [[player, *others]]
        for lineup in lineups:
            check_lineup(self.game, lineup)
        return [made_playable(lineup, self.game_settings) for lineup in lineups]

    @property
    def is_trusting(self) -> bool:
        """Whether the user has consented to running its real robots where nothing confines them."""
        return any(isinstance(opponent, RealRobot) and opponent.is_trusted for opponent in self.opponents)

    def with_seed(self, seed: int) -> "Setup":
        return replace(self, recipe=validated(Recipe, self.recipe.model_dump() | {"seed": seed}))

    def new_learner(self) -> Learner:
        learner = new_learner(self.task.space, self.recipe.learner, self.recipe.seed, self.learners_code)
        learner.debug = self.task.kernel.interpreted
        return learner

    def learners_files(self) -> TaskFiles | None:
        """Return what a run keeps of a user's learner."""
        if (code := self.learners_code) is None:
            return None
        return storable(cast(TaskFiles, code.source), code.declarations, LEARNERS_DECLARATIONS)

    def first_learner(self) -> Learner:
        """What training starts from: a new learner, started from another run if the recipe names one."""
        learner = self.new_learner()
        if source := self.recipe.learner.source_run():
            key, folder = source
            try:
                learner.start_from(Run(folder).learner)
            except InputError as error:
                raise InputError(f"{key} = {folder!r}: {error}") from None
        return learner

    def runs_used(self) -> list[Run | RobotFile | RealRobot]:
        """The other runs and robots that the result depends on."""
        source = self.recipe.learner.source_run()
        stored = [other for other in self.opponents if isinstance(other, Run | RobotFile | RealRobot)]
        return stored + ([Run(source[1])] if source else [])

    def try_out(self, learner: Learner) -> None:
        """Play a few turns, so that most mistakes show before a folder is made."""
        lineups = self.lineups(TaskPlayer("", self.task, learner, Mode.UNIFORM))
        arena = arena_for(self.game, self.game_settings, lineups, self.recipe.seed)
        arena.check_room(self.recipe.worlds)
        needed = sum(array.nbytes for array in (*learner.arrays.values(), *learner.experience().values()))
        check_free_memory(needed, "That learner", "Make its table, its replay memory or its case base smaller.")
        with closing(arena):
            arena.run(1, TRIAL_STEPS)
        if learner.runs_users_code:
            self._try_learning()
        _ = self.task.stored_files, self.learners_files()

    def _try_learning(self) -> None:
        lineups = self.lineups(TaskPlayer("", self.task, self.new_learner(), Mode.LEARN))
        try:
            with closing(arena_for(self.game, self.game_settings, lineups, self.recipe.seed)) as arena:
                arena.run(1, TRIAL_STEPS)
        except InputError as error:
            if not has_diverged(error):  # a sweep takes that as a result
                raise

    def create(self, folder: Path, learner: Learner, trained: bool = False) -> Run:
        """Store the setup and the learner's present values as a new run."""
        source = self.recipe.learner.source_run()
        origin = digest_of(Run(source[1]).learner) if source else digest_of(learner) if trained else ""
        named = dict(zip(self.recipe.opponents, self.opponents, strict=True))
        runs = {name: opponent for name, opponent in named.items() if isinstance(opponent, Run)}
        robots = {name: opponent for name, opponent in named.items() if isinstance(opponent, RobotFile)}
        files = {f"{name}/{file}": content for name in robots for file, content in robots[name].contents().items()}
        for name, real in named.items():
            if isinstance(real, RealRobot):
                files |= {f"{name.rpartition('/')[0]}/{file}": content for file, content in real.files.items()}
        task, learners_files = self.task.stored_files, self.learners_files()
        return create_run(folder, self.recipe, learner, origin, task, runs, files, learners_files, self.task.meanings)


def opponents_named(names: list[str], game: Game, beside: Path, trust: bool) -> list[Opponent]:
    """Return each opponent that these names, paths and groups stand for."""
    found: list[Opponent] = []
    for name in names:
        if name.lower() == SAMPLES:
            found += [find(script, game) for script in game.scripts]
        elif name.lower() == LEAGUE:
            if not game.league:
                raise InputError(f"The game {game.name} has no league of sparring partners.")
            found += league(game)
        elif name.lower() == SELF:
            found.append(None)
        elif real := real_robots(name, game, beside):
            found += [replace(robot, is_trusted=trust) for robot in real]
        else:
            known = {*store.shipped_runs(), *(each.name.lower() for each in built_in(game))}
            is_path = Path(name).name != name or name.lower() not in known
            is_beside = store.is_run(beside / name) or name.lower().endswith(".py")
            other = find(beside / name if is_path and is_beside else name, game)
            found.append(other.kept(game) if isinstance(other, RobotFile) and other.is_new else other)
    return found


def _stored_name(number: int, opponent: Opponent) -> str:
    if isinstance(opponent, Run | RobotFile):
        return f"{store.OPPONENTS}/{number}/{opponent.name}"
    if isinstance(opponent, RealRobot) and opponent.files:
        return f"{store.OPPONENTS}/{number}/{opponent.top}"
    return opponent.name if opponent else SELF

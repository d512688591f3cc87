"""A recipe made ready: its game, task and opponents found and checked."""

import functools
import math
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from qarena.core.settings import validated
from qarena.errors import InputError, explaining_files, has_diverged
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.lineup import Lineup, Side, check_lineup
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_arena import MAX_ENGINES, RealArena, arena_for
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.arena.room import check_free_memory
from qarena.lab.arena.sharded_arena import ShardedArena
from qarena.lab.joining import SELF
from qarena.lab.opponents.lookup import Squad, kept_team, lone_ones, player_for, team_around
from qarena.lab.opponents.named import (
    Opponent,
    any_is_real,
    copies,
    kept_opponent,
    opponents_named,
    stored_name,
    team_named,
)
from qarena.lab.opponents.real import game_of_robots, made_playable
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import Recipe, with_settings
from qarena.lab.runs import store
from qarena.lab.runs.contents import digest_of
from qarena.lab.runs.creation import create_run
from qarena.lab.runs.run import Run
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.freezing import storable
from qarena.lab.task.task import Task
from qarena.lab.training.defaults import defaults_for
from qarena.lab.training.reading import Reading
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Learner, Mode
from qarena.learn.own.code import DECLARATIONS as LEARNERS_DECLARATIONS
from qarena.learn.own.code import LearnerCode
from qarena.learn.shards import Merger

TRIAL_STEPS = 2000


@dataclass(frozen=True)
class Setup:
    recipe: Recipe  # with every default filled in
    game: Game
    game_settings: GameSettings
    task: Task
    opponents: list[Opponent]
    team: Squad  # the learner's own
    learners_code: LearnerCode | None = None

    @classmethod
    @explaining_files()
    def of(
        cls, recipe: str | Path, settings: Mapping[str, Any], task: Any = None, debug: bool = False, trust: bool = False
    ) -> "Setup":
        """`task` replaces the recipe's: a .py file, or a module, class or dictionary with its definitions.

        `trust` is the user's consent to running real robots that nothing confines.
        """
        if isinstance(task, str | Path):
            settings, task = {**settings, "task.source": str(task)}, None
        reading = Reading.of(recipe, settings)
        read, base = reading.recipe, reading.base
        game, game_settings = read.game_and_settings()
        if (
            "game.name" not in reading.asked
            and (home := game_of_robots(read.opponents, game, base("opponents"))) is not game
        ):
            return cls.of(recipe, {**settings, "game.name": home.name}, task, debug, trust)
        made = reading.task(game, task, debug)
        opponents = opponents_named(read.opponents, game, base("opponents"), trust)
        team = team_named(read.team, game, base("team"))
        if not read.share_learner and team.members.count(None) == 1:
            raise InputError('share_learner does nothing unless the team has several, as in team = "self+self".')
        filled: dict[str, Any] = {
            "game": {"name": game.name, **game_settings.model_dump(mode="json")},
            "task": {"source": made.files.main, **made.numbers},
            "opponents": [stored_name(f"{store.OPPONENTS}/{n}", opponent) for n, opponent in enumerate(opponents)],
            "team": stored_name(store.MATES, team),
            **defaults_for(reading, game, opponents),
        }
        if source := read.learner.source_run():
            filled[source[0]] = reading.run_at(*source)
        section, code = reading.learner()
        whole = validated(Recipe, with_settings(read.model_dump() | {"learner": section}, filled))
        return cls(whole, game, whole.game_and_settings()[1], made, opponents, team, code)

    @classmethod
    def stored(cls, run: Run, debug: bool = False, trust: bool = False) -> "Setup":
        game, game_settings = run.recipe.game_and_settings()
        opponents = [kept_opponent(run, name, trust) for name in run.recipe.opponents]
        team = kept_team(run, run.recipe.team)
        return cls(run.recipe, game, game_settings, run.task(debug), opponents, team, run.learners_code())

    @property
    def meets_real_robots(self) -> bool:
        """Whether any opponent needs a real game."""
        return any_is_real(self.opponents)

    def team_of(self, player: TaskPlayer) -> Side:
        """Return the recipe's team, with `player` in each place that is the learner's."""
        return team_around(player, self.team)

    def _side(self, opponent: Opponent, itself: TaskPlayer) -> Side:
        if opponent is None:
            return self.team_of(itself)
        return opponent if isinstance(opponent, RealRobot) else player_for(opponent, self.game, learner=itself)

    def lineups(self, player: TaskPlayer, itself: TaskPlayer | None = None) -> list[Lineup]:
        """The team of `player` with each opponent in turn, or with all at once."""
        ours, others = self.team_of(player), [self._side(opponent, itself or player) for opponent in self.opponents]
        lineups: list[Lineup] = [[ours, other] for other in others]
        if self.recipe.melee or not others:
            lineups = [[ours, *others]]
        for lineup in lineups:
            check_lineup(self.game, lineup)
        return [made_playable(lineup, self.game_settings) for lineup in lineups]

    def arena(self, name: str, learner: Learner, jobs: int, rounds: int) -> Arena:
        """Return the arena in which a learner of this name trains for so many rounds. Close it after use."""
        game, settings, recipe = self.game, self.game_settings, self.recipe

        def lineups_with(seated: Learner) -> list[Lineup]:
            player = TaskPlayer(name, self.task, seated, Mode.LEARN)
            return self.lineups(player, replace(player, name=SELF))

        if self.meets_real_robots:  # each world has an engine, and each engine keeps a core busy
            engines = max(1, min(jobs, math.ceil(rounds / settings.battle_rounds), MAX_ENGINES))
            return RealArena(game, settings, lineups_with(learner), recipe.seed, engines, learner)
        if (merger := self._merger(learner)) is None:
            return Arena(game, settings, lineups_with(learner), recipe.seed, recipe.worlds, learner)
        sizes = (recipe.worlds, learner, merger, recipe.shards, jobs)
        return ShardedArena(game, settings, lineups_with, recipe.seed, *sizes)

    def _merger(self, learner: Learner) -> Merger | None:
        shards = self.recipe.shards
        if (merger := learner.merger(shards, self.recipe.worlds)) is None and shards > 1:
            raise InputError(f"shards = {shards}: this learner learns one step after another, so it has one shard.")
        return merger

    @property
    def is_trusting(self) -> bool:
        """Whether the user has consented to running its real robots where nothing confines them."""
        return any(isinstance(opponent, RealRobot) and opponent.is_trusted for opponent in self.opponents)

    def with_seed(self, seed: int) -> "Setup":
        return replace(self, recipe=validated(Recipe, self.recipe.model_dump() | {"seed": seed}))

    def new_learner(self) -> Learner:
        recipe = self.recipe
        learner = new_learner(self.task.space, recipe.learner, recipe.seed, self.learners_code, recipe.learners)
        learner.debug = self.task.kernel.interpreted
        return learner

    @functools.cached_property
    def learners_files(self) -> TaskFiles | None:
        """What a run keeps of a user's learner."""
        if (code := self.learners_code) is None:
            return None
        return storable(cast(TaskFiles, code.source), code.declarations, LEARNERS_DECLARATIONS)

    def first_learner(self) -> tuple[Learner, str]:
        """Return what training starts from, and the digest of the run that gave it its values, if one did."""
        learner = self.new_learner()
        if not (source := self.recipe.learner.source_run()):
            return learner, ""
        key, folder = source
        try:
            learner.start_from(other := Run(folder).learner)
        except InputError as error:
            raise InputError(f"{key} = {folder!r}: {error}") from None
        return learner, digest_of(other)

    def runs_used(self) -> list[Run | RobotFile | RealRobot]:
        """The other runs and robots that the result depends on."""
        source = self.recipe.learner.source_run()
        others = lone_ones([self.team, *self.opponents])
        stored = [other for other in others if isinstance(other, Run | RobotFile | RealRobot)]
        return stored + ([Run(source[1])] if source else [])

    def try_out(self, learner: Learner) -> None:
        """Play a few turns, so that most mistakes show before a folder is made."""
        lineups = self.lineups(TaskPlayer("", self.task, learner, Mode.UNIFORM))
        arena = arena_for(self.game, self.game_settings, lineups, self.recipe.seed)
        arena.check_room(self.recipe.worlds)
        self._merger(learner)
        needed = sum(array.nbytes for array in (*learner.arrays.values(), *learner.experience().values()))
        check_free_memory(needed, "That learner", "Make its table, its replay memory or its case base smaller.")
        with closing(arena):
            arena.run(1, TRIAL_STEPS)
        if learner.runs_users_code:
            self._try_learning()
        _ = self.task.stored_files, self.learners_files

    def _try_learning(self) -> None:
        lineups = self.lineups(TaskPlayer("", self.task, self.new_learner(), Mode.LEARN))
        try:
            with closing(arena_for(self.game, self.game_settings, lineups, self.recipe.seed)) as arena:
                arena.run(1, TRIAL_STEPS)
        except InputError as error:
            if not has_diverged(error):  # a sweep takes that as a result
                raise

    def create(self, folder: Path, learner: Learner, origin: str = "") -> Run:
        """Store the setup and the learner's present values as a new run. A trained learner has an `origin`."""
        kept = copies(store.MATES, self.team)
        for number, opponent in enumerate(self.opponents):
            kept |= copies(f"{store.OPPONENTS}/{number}", opponent)
        runs = {path: copy for path, copy in kept.items() if isinstance(copy, Run)}
        files = {path: copy for path, copy in kept.items() if isinstance(copy, bytes)}
        task, learners_files = self.task.stored_files, self.learners_files
        return create_run(folder, self.recipe, learner, origin, task, runs, files, learners_files, self.task.meanings)

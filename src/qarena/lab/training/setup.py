"""A recipe made ready: its game, task and opponents found and checked."""

import functools
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from qarena.core.settings import validated
from qarena.errors import InputError, explaining_files
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.lineup import Lineup, Side, check_lineup
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_arena import MAX_ENGINES, arena_for
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.arena.sharded_arena import ShardedArena
from qarena.lab.joining import PAST, SELF
from qarena.lab.opponents.lookup import Squad, kept_team, lone_ones, player_for, team_around
from qarena.lab.opponents.named import (
    Opponent,
    Past,
    any_is_real,
    copies,
    kept_opponent,
    opponents_named,
    stored_name,
    team_named,
)
from qarena.lab.opponents.real import game_of_robots, made_playable
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import Recipe, naming_stage, with_settings
from qarena.lab.runs import store
from qarena.lab.runs.creation import create_run
from qarena.lab.runs.run import Run
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.freezing import storable
from qarena.lab.task.task import Task
from qarena.lab.training.defaults import defaults_for
from qarena.lab.training.origins import give_first_values, source_of, source_settings
from qarena.lab.training.reading import Reading
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Learner, Mode
from qarena.learn.own.code import DECLARATIONS as LEARNERS_DECLARATIONS
from qarena.learn.own.code import LearnerCode
from qarena.learn.shards import Merger


@dataclass(frozen=True)
class Setup:
    recipe: Recipe  # with every default filled in
    game: Game
    game_settings: GameSettings
    task: Task
    opponents: list[Opponent]
    team: Squad  # the learner's own
    learners_code: LearnerCode | None = None
    stage_opponents: Sequence[list[Opponent] | None] = ()  # None where a stage names none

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
        home = game if "game.name" in reading.asked else game_of_robots(read.opponents, game, base("opponents"))
        if home is not game:
            return cls.of(recipe, {**settings, "game.name": home.name}, task, debug, trust)
        made = reading.task(game, task, debug)
        opponents = opponents_named(read.opponents, game, base("opponents"), trust)
        in_stages = _for_stages(read, lambda names: opponents_named(names, game, base("stages"), trust))
        team = team_named(read.team, game, base("team"))
        if not read.share_learner and team.members.count(None) == 1:
            raise InputError('share_learner does nothing unless the team has several, as in team = "self+self".')
        filled: dict[str, Any] = {
            "game": {"name": game.name, **game_settings.model_dump(mode="json")},
            "task": {"source": made.files.main, **made.numbers},
            "opponents": _stored_names(_places(opponents, None)),
            "team": stored_name(store.MATES, team),
            "stages": [
                stage.model_dump() | ({} if own is None else {"opponents": _stored_names(_places(own, number))})
                for number, (stage, own) in enumerate(zip(read.stages, in_stages, strict=True))
            ],
            **defaults_for(reading, game, opponents, [own or [] for own in in_stages]),
            **source_settings(reading),
        }
        section, code = reading.learner()
        whole = validated(Recipe, with_settings(read.model_dump() | {"learner": section}, filled))
        return cls(whole, game, whole.game_and_settings()[1], made, opponents, team, code, in_stages)

    @classmethod
    def stored(cls, run: Run, debug: bool = False, trust: bool = False) -> "Setup":
        game, game_settings = run.recipe.game_and_settings()
        opponents = [kept_opponent(run, name, trust) for name in run.recipe.opponents]
        in_stages = _for_stages(run.recipe, lambda names: [kept_opponent(run, name, trust) for name in names])
        team = kept_team(run, run.recipe.team)
        return cls(run.recipe, game, game_settings, run.task(debug), opponents, team, run.learners_code(), in_stages)

    @functools.cached_property
    def stages(self) -> list["Setup"]:
        """The setup of each stage, and last this one, which holds after them."""
        return [*map(self._in_stage, range(len(self.recipe.stages))), self]

    def _in_stage(self, number: int) -> "Setup":
        recipe, own, task = self.recipe.in_stage(number), self.stage_opponents[number], self.task
        if recipe.task != self.recipe.task:
            with naming_stage(number):
                task = Task(self.game, recipe.task, task.stored_files, task.stored_files.run(), task.kernel.interpreted)
        opponents = self.opponents if own is None else own
        return Setup(recipe, self.game, recipe.game_and_settings()[1], task, opponents, self.team, self.learners_code)

    def stage_after(self, rounds: int) -> int:
        """Return the place among `stages` of the one that holds after so many rounds."""
        return sum(stage.until <= rounds for stage in self.recipe.stages)

    @property
    def all_opponents(self) -> dict[str, Opponent]:
        """The opponents of the recipe and of its stages, by the folders in which a run would keep them."""
        each = (_places(own or [], number) for number, own in enumerate(self.stage_opponents))
        return functools.reduce(operator.or_, each, _places(self.opponents, None))

    @property
    def evaluation_settings(self) -> GameSettings:
        """The game's settings for frozen play. Short battles would wipe what the other players have learned."""
        return self.game_settings.model_copy(update={"battle_rounds": self.game.settings().battle_rounds})

    @property
    def meets_real_robots(self) -> bool:
        """Whether any opponent needs a real game."""
        return any_is_real(self.opponents)

    def team_of(self, player: TaskPlayer) -> Side:
        """Return the recipe's team, with `player` in each place that is the learner's."""
        return team_around(player, self.team)

    @functools.cached_property
    def _fixed_sides(self) -> dict[int, Side]:
        """The opponents in which the learner has no part, by their numbers. Making a run's player runs its code."""
        return {
            number: opponent if isinstance(opponent, RealRobot) else player_for(opponent, self.game)
            for number, opponent in enumerate(self.opponents)
            if not (opponent is None or isinstance(opponent, Past) or None in lone_ones([opponent]))
        }

    def _side(self, number: int, itself: TaskPlayer) -> Side:
        if number in self._fixed_sides:
            return self._fixed_sides[number]
        if isinstance(opponent := self.opponents[number], Squad):
            return player_for(opponent, self.game, learner=itself)
        return self.team_of(replace(itself, name=PAST) if opponent else itself)

    def _met_together(self) -> list[range]:
        """Return the numbers of the opponents in each line-up."""
        count = len(self.opponents)
        return [range(count)] if self.recipe.melee or not count else [range(n, n + 1) for n in range(count)]

    def places_of_past(self) -> list[list[int]]:
        """Return the places for past selves in each line-up. In `lineups`, the player itself fills them."""
        numbers = {number for number, opponent in enumerate(self.opponents) if isinstance(opponent, Past)}
        return [[place for place, number in enumerate(met, 1) if number in numbers] for met in self._met_together()]

    def lineups(self, player: TaskPlayer, itself: TaskPlayer | None = None) -> list[Lineup]:
        """The team of `player` with each opponent in turn, or with all at once."""
        ours = self.team_of(player)
        lineups = [[ours, *(self._side(number, itself or player) for number in met)] for met in self._met_together()]
        for lineup in lineups:
            check_lineup(self.game, lineup)
        return [made_playable(lineup, self.game_settings) for lineup in lineups]

    def distinct_lineups(self, player: TaskPlayer) -> list[tuple[list[Opponent], Lineup]]:
        """Return each line-up once, with its opponents. One may be listed several times, to be met more often."""
        found = {
            tuple(self.recipe.opponents[n] for n in met): ([self.opponents[n] for n in met], lineup)
            for met, lineup in zip(self._met_together(), self.lineups(player), strict=True)
        }
        return list(found.values())

    def arena(
        self,
        name: str,
        learner: Learner,
        jobs: int,
        rounds: int,
        seed: int | None = None,
        recast: Callable[[list[Lineup]], list[Lineup]] = list,
    ) -> Arena:
        """Return the arena in which a learner of this name trains for so many rounds. Close it after use."""
        game, settings, recipe = self.game, self.game_settings, self.recipe
        seed = recipe.seed if seed is None else seed

        def lineups_with(seated: Learner) -> list[Lineup]:
            player = TaskPlayer(name, self.task, seated, Mode.LEARN)
            return recast(self.lineups(player, replace(player, name=SELF)))

        if self.meets_real_robots or settings.arena:  # each world has an engine, and each engine keeps a core busy
            engines = max(1, min(jobs, math.ceil(rounds / settings.battle_rounds), MAX_ENGINES))
            return arena_for(game, settings, lineups_with(learner), seed, engines, learner)
        if (merger := self.merger_of(learner)) is None:
            return Arena(game, settings, lineups_with(learner), seed, recipe.worlds, learner)
        return ShardedArena(game, settings, lineups_with, seed, recipe.worlds, learner, merger, recipe.shards, jobs)

    def merger_of(self, learner: Learner) -> Merger | None:
        """Return how a learner learns in the recipe's shards, or None if it learns one step after another."""
        shards = self.recipe.shards
        if (merger := learner.merger(shards, self.recipe.worlds)) is None and shards > 1:
            raise InputError(f"shards = {shards}: this learner learns one step after another, so it has one shard.")
        return merger

    @property
    def is_trusting(self) -> bool:
        """Whether the user has consented to running its real robots where nothing confines them."""
        return any(isinstance(opponent, RealRobot) and opponent.is_trusted for opponent in self.all_opponents.values())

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
        return learner, give_first_values(learner, self.recipe)

    def runs_used(self) -> list[Run | RobotFile | RealRobot]:
        """The other runs and robots that the result depends on."""
        source = source_of(self.recipe)
        others = lone_ones([self.team, *self.all_opponents.values()])
        stored = [other for other in others if isinstance(other, Run | RobotFile | RealRobot)]
        return stored + ([Run(source[1])] if source else [])

    def create(self, folder: Path, learner: Learner, origin: str = "") -> Run:
        """Store the setup and the learner's present values as a new run. A trained learner has an `origin`."""
        kept = copies(store.MATES, self.team)
        for place, opponent in self.all_opponents.items():
            kept |= copies(place, opponent)
        runs = {path: copy for path, copy in kept.items() if isinstance(copy, Run)}
        files = {path: copy for path, copy in kept.items() if isinstance(copy, bytes)}
        task, learners_files = self.task.stored_files, self.learners_files
        return create_run(folder, self.recipe, learner, origin, task, runs, files, learners_files, self.task.meanings)


def _for_stages(recipe: Recipe, find: Callable[[list[str]], list[Opponent]]) -> list[list[Opponent] | None]:
    found = []
    for number, stage in enumerate(recipe.stages):
        with naming_stage(number):
            found.append(None if stage.opponents is None else find(stage.opponents))
    return found


def _places(opponents: Sequence[Opponent], stage: int | None) -> dict[str, Opponent]:
    folder = store.OPPONENTS if stage is None else f"{store.OPPONENTS}/stage-{stage + 1}"
    return {f"{folder}/{number}": opponent for number, opponent in enumerate(opponents)}


def _stored_names(places: Mapping[str, Opponent]) -> list[str]:
    return [stored_name(place, opponent) for place, opponent in places.items()]

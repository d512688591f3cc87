"""From what users ask for to the players that record, and to those that run over recordings."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.games import game_named
from qarena.lab import recipes
from qarena.lab.arena.lineup import Lineup, check_lineup
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.opponents.lookup import Squad, Who, find, player_for
from qarena.lab.opponents.named import Past, opponents_named
from qarena.lab.opponents.real import made_playable
from qarena.lab.opponents.request import game_for, requested
from qarena.lab.runs.run import Run
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.settings import TaskSettings
from qarena.lab.task.task import Task
from qarena.lab.training.setup import Setup
from qarena.learn import LearnerSettings, new_learner
from qarena.learn.learner import Mode


def duels(
    player: Who, opponents: Sequence[Who], settings: Mapping[str, Any], trust: bool
) -> tuple[recipes.Recipe, list[Lineup]]:
    """Return the rounds, the seed and the game's settings, and a line-up for each opponent."""
    if not opponents:
        raise InputError("Name the opponents with --vs.")
    settings = recipes.flattened(settings)
    game = game_for([player], settings)
    found = find(player, game)
    rules = requested(game, [found], settings)
    game_settings = rules.game_and_settings()[1]
    if "rounds" not in settings:
        rules = rules.model_copy(update={"rounds": game_settings.battle_rounds})
    ours, lineups = player_for(found, game), []
    if not isinstance(getattr(ours, "player", ours), TaskPlayer):
        raise InputError(f"{ours.name} is a script or a team. Only a run, a .py robot or one of the league can record.")
    for other in opponents_named(recipes.plain(opponents), game, Path(), trust):
        if isinstance(other, Squad):
            raise InputError(f"{other.name} is a team, and only duels can be recorded.")
        if isinstance(other, Past):
            raise InputError(f'"{other.name}" is an opponent only in training.')
        lineup = [ours, other if isinstance(other, RealRobot) else player_for(other, game) if other else ours]
        check_lineup(game, lineup)
        lineups.append(made_playable(lineup, game_settings))
    return rules, lineups


def listener(task: Who, settings: Mapping[str, Any], debug: bool, game_name: str) -> TaskPlayer:
    """Return the player of a run, a task's .py file or a recipe. An untrained one chooses at random."""
    game, name = game_named(game_name), str(task).lower()
    if not isinstance(task, Run) and (name.endswith(".toml") or (isinstance(task, str) and name in recipes.built_in())):
        made = Setup.of(task, settings, debug=debug).task
    elif not isinstance(task, Run) and name.endswith(".py"):
        if stray := [key for key in recipes.flattened(settings) if not key.startswith("task.")]:
            raise InputError(f"{stray[0]} cannot be set here: only the task's settings can, such as task.hold.")
        files, own = TaskFiles.read(Path(task)), recipes.with_settings({"task": {}}, settings)["task"]
        made = Task(game, validated(TaskSettings, own, "task"), files, files.run(), debug, is_new=True)
    elif settings:
        raise InputError("A run keeps its settings. To change them, give its recipe or its task's file.")
    else:
        return (task if isinstance(task, Run) else Run(task)).player(debug).joining(game)
    learner = new_learner(made.space, LearnerSettings()) if made.space.actions else None
    return TaskPlayer(made.files.main, made, learner, Mode.UNIFORM).joining(game)

"""`qarena play --engine robocode`: runs, jars and built-in opponents in the real engine."""

import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from qarena.engines.onboard import board
from qarena.engines.robocode.battle import play_battle
from qarena.engines.robocode.entrants import Entrant
from qarena.engines.robocode.export import default_name, write_jar
from qarena.engines.robocode.install import engine_jdk, find_robocode
from qarena.engines.robocode.results import BattleResult
from qarena.errors import InputError
from qarena.games import game_named
from qarena.games.tanks.classic import versions
from qarena.games.tanks.classic.game import TankSettings
from qarena.games.tanks.robot import Robot
from qarena.lab.arena.arena import Player
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.league import LeaguePlayer
from qarena.lab.opponents.lookup import Who, find, is_jar, player_for
from qarena.lab.opponents.request import requested
from qarena.lab.watcher import Watcher


def play_in_engine(
    players: Sequence[Who],
    settings: Mapping[str, Any],
    watcher: Watcher,
    trust: bool = False,
    turn_limit: float | None = None,
) -> dict[str, Any]:
    """Return what playing in the simulator does, with each player's `skipped_turns`, `errors` and `messages`."""
    game = game_named("tanks")
    found = [Path(str(who)) if is_jar(who) else find(who, game) for who in players]
    lineup = [who if isinstance(who, Path) else player_for(who, game) for who in found]
    if stranger := next((p for p in lineup if not isinstance(p, Path) and p.game.name != game.name), None):
        raise InputError(f"{stranger.name} plays {stranger.game.name}, and Robocode is for tanks.")
    request = requested(game, found, settings)
    tanks = cast(TankSettings, request.game_and_settings()[1])
    engine_jdk()  # a pair that cannot play is refused before anything is exported
    version = find_robocode().version
    _warn_of_other_rules(version, tanks.version if "game.version" in settings else version)
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        entrants = [_entrant(player, number, Path(scratch)) for number, player in enumerate(lineup, 1)]
        watcher.begin("Playing in Robocode", request.rounds)
        result = play_battle(
            entrants,
            request.rounds,
            tanks.size,
            tanks.cooling,
            tanks.inactivity,
            request.seed,
            tanks.starts,
            on_round=lambda _: watcher.advance(1),
            battle_rounds=tanks.battle_rounds,
            turn_limit=turn_limit,
            trust=trust,
        )
    if skipped := sum(robot.skipped_turns for robot in result.robots):
        warnings.warn(
            f"Robots overran Robocode's limit of {1000 * result.turn_limit:.1f} ms and skipped turns ({skipped:,}), "
            "which may change the result. If the machine was busy, play again when it is quiet.",
            stacklevel=3,
        )
    remembered = any(isinstance(player, Path) or player.remembers for player in lineup)  # any jar may
    totals = Totals(game, tanks, request.rounds, remembered)
    return _summary(result, [player.name for player in lineup], totals) | {"engine_version": version}


def _warn_of_other_rules(installed: str, asked: str) -> None:
    if problem := versions.strangeness(installed):
        warnings.warn(f"{problem}. Its rules may differ from the simulator's.", stacklevel=4)
    if versions.rules_of(asked) != versions.rules_of(installed):
        warnings.warn(f"game.version is {asked}, but the rules are those of your Robocode, {installed}.", stacklevel=4)


def _entrant(player: Player | Path, number: int, folder: Path) -> Entrant:
    if isinstance(player, Path):
        return player
    player = player.player if isinstance(player, LeaguePlayer) else player
    if not isinstance(player, TaskPlayer):
        return f"sample.{player.name}"
    jar = folder / f"{number}.jar"
    write_jar(player, board(player, Robot()), jar, default_name(f"Player{number} {player.name}"))
    return jar


def _summary(result: BattleResult, names: Sequence[str], totals: Totals) -> dict[str, Any]:
    columns = zip(*((played.winner, played.turns, played.scores) for played in result.rounds), strict=True)
    winners, lengths, scores = map(np.array, columns)
    totals.add(0, winners, lengths, scores)
    summary = totals.summary(names, result.seconds)
    for player, robot in zip(summary["players"], result.robots, strict=True):
        player |= {"skipped_turns": robot.skipped_turns, "errors": robot.errors, "messages": robot.messages}
    return summary | {"turns": result.turns, "turn_limit": result.turn_limit}

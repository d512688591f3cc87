"""A request to play, checked: who, how many rounds, and under which settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.games import game_named
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.lineup import Lineup, check_lineup
from qarena.lab.opponents.lookup import Who, built_in, find, lone_ones, player_for
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import DEFAULT_GAME, Recipe, flattened, with_settings
from qarena.lab.runs.run import Run


@dataclass(frozen=True)
class PlayRequest:
    game: Game
    settings: GameSettings
    lineup: Lineup
    rounds: int
    seed: int

    @classmethod
    def of(cls, players: Sequence[Who], settings: Mapping[str, Any], debug: bool = False) -> "PlayRequest":
        """`settings` may hold `rounds`, `seed` and the game's. The first run among the players gives the rest."""
        if not players:
            raise InputError("Name the players, as in: qarena play Fire Walls")
        settings = flattened(settings)
        game = game_for(players, settings)
        found = [find(player, game) for player in players]
        lineup = [player_for(player, game, debug) for player in found]
        check_lineup(game, lineup)
        request = requested(game, found, settings)
        return cls(game, request.game_and_settings()[1], lineup, request.rounds, request.seed)


def game_for(players: Sequence[Who], settings: Mapping[str, Any]) -> Game:
    """Return the game that the settings name, or else the likeliest.

    That is the first run's game, or else the first player's, but one with the same body that has them all is preferred.
    """
    if "game.name" in settings:
        return game_named(str(settings["game.name"]))
    found = [each for each in lone_ones(map(find, players)) if not isinstance(each, RobotFile)]
    if not found:
        return game_named(DEFAULT_GAME)
    names = {player.name for player in found if not isinstance(player, Run)}
    games = [player.recipe.game_and_settings()[0] for player in found if isinstance(player, Run)]
    games += [player.game for player in found if not isinstance(player, Run)]
    first = games[0] if isinstance(found[0], Run) else found[0].game
    kin = [game for game in games if first.admits(game)]
    return next((game for game in kin if names <= {*game.aliases, *(each.name for each in built_in(game))}), kin[0])


def requested(game: Game, found: Sequence[object], settings: Mapping[str, Any]) -> Recipe:
    """The rounds, the seed and the game's settings, checked and filled in."""
    if stray := [key for key in settings if key.partition(".")[0] not in ("rounds", "seed", "game")]:
        raise InputError(f"{stray[0]} cannot be set when playing: only the game's settings can, such as game.field.")
    trained_in = next((run.recipe.game for run in lone_ones(found) if isinstance(run, Run)), {})
    # Short battles mix the opponents in training. Here they would wipe what the other players have learned.
    kept = {key: value for key, value in trained_in.items() if key != "battle_rounds"}
    defaults = with_settings({"rounds": game.evaluation_rounds, "game": kept}, {"game.name": game.name})
    request: Recipe = validated(Recipe, with_settings(defaults, settings))
    if request.game.get("name") != game.name:
        raise InputError(f"These players play {game.name} here, and not {request.game.get('name')}.")
    if request.rounds == 0:
        raise InputError("rounds = 0: there must be at least one round to play.")
    return request

"""A request to play, checked: who, how many rounds, and under which settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.arena import Lineup, check_lineup
from qarena.lab.opponents.lookup import Who, find, player_for
from qarena.lab.recipes import Recipe, with_settings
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
        found = [find(player) for player in players]
        lineup = [player_for(player, debug) for player in found]
        game = lineup[0].game
        check_lineup(game, lineup)
        request = requested(game, found, settings)
        return cls(game, request.game_and_settings()[1], lineup, request.rounds, request.seed)


def requested(game: Game, found: Sequence[object], settings: Mapping[str, Any]) -> Recipe:
    """The rounds, the seed and the game's settings, checked and filled in."""
    if stray := [key for key in settings if key.partition(".")[0] not in ("rounds", "seed", "game")]:
        raise InputError(f"{stray[0]} cannot be set when playing: only the game's settings can, such as game.field.")
    trained_in = next((run.recipe.game for run in found if isinstance(run, Run)), {})
    # Short battles mix the opponents in training. Here they would wipe what the other players have learned.
    kept = {key: value for key, value in trained_in.items() if key != "battle_rounds"}
    defaults = {"rounds": game.evaluation_rounds, "game": kept | {"name": game.name}}
    request: Recipe = validated(Recipe, with_settings(defaults, settings))
    if request.game.get("name") != game.name:
        raise InputError(f"game.name cannot be set when playing: these players play {game.name}.")
    if request.rounds == 0:
        raise InputError("rounds = 0: there must be at least one round to play.")
    return request

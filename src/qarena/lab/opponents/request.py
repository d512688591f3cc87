"""A request to play, checked: who, how many rounds, and under which settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from qarena.core.settings import validated
from qarena.errors import InputError
from qarena.games import game_named
from qarena.games.game import Game, GameSettings
from qarena.lab.arena.lineup import Lineup, check_lineup
from qarena.lab.opponents.lookup import Found, Who, built_in, find, lone_ones, player_for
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

    That is the first run's game, or else the first player's. But among their games with the same body, one is preferred
    that has all their names, and then one that has a seat for each of them.
    """
    if "game.name" in settings:
        return game_named(str(settings["game.name"]))
    sides = list(map(find, players))
    found = [each for each in lone_ones(sides) if not isinstance(each, RobotFile)]
    if not found:
        return game_named(DEFAULT_GAME)
    names = {player.name for player in found if not isinstance(player, Run)}
    games = [player.recipe.game_and_settings()[0] for player in found if isinstance(player, Run)]
    games += [player.game for player in found if not isinstance(player, Run)]
    first = games[0] if isinstance(found[0], Run) else found[0].game
    kin = list({game.name: game for game in games if first.admits(game)}.values())
    kin = [game for game in kin if names <= {*game.aliases, *(each.name for each in built_in(game))}] or kin
    return next((game for game in kin if len(kin) == 1 or _has_seats(game, sides)), kin[0])


def _has_seats(game: Game, sides: Sequence[Found]) -> bool:
    sizes = [len(lone_ones([side])) for side in sides]
    if len(sizes) not in game.players:
        return False
    try:
        teams = game.bodies(game.world_for(requested(game, sides, {}).game_and_settings()[1], sizes))
    except InputError:
        return False
    return all(size in (1, len(team)) for size, team in zip(sizes, teams, strict=True))


def _carried_over(found: Sequence[object], game: Game) -> dict[str, Any]:
    """Return the settings of the first run of this game. Failing that, those that a run of another has changed."""
    recipes = [run.recipe for run in lone_ones(found) if isinstance(run, Run)]
    if own := [recipe for recipe in recipes if recipe.game_and_settings()[0] is game]:
        return own[0].game
    if not recipes:
        return {}
    changed = recipes[0].game_and_settings()[1].model_dump(exclude_defaults=True).keys() - {"version"}
    return {key: value for key, value in recipes[0].game.items() if key in changed & game.settings.model_fields.keys()}


def requested(game: Game, found: Sequence[object], settings: Mapping[str, Any]) -> Recipe:
    """The rounds, the seed and the game's settings, checked and filled in."""
    if stray := [key for key in settings if key.partition(".")[0] not in ("rounds", "seed", "game")]:
        raise InputError(f"{stray[0]} cannot be set when playing: only the game's settings can, such as game.field.")
    # Short battles mix the opponents in training. Here they would wipe what the other players have learned.
    dropped = ("battle_rounds", *game.settings.engine_keys)
    kept = {key: value for key, value in _carried_over(found, game).items() if key not in dropped}
    defaults = with_settings({"rounds": game.evaluation_rounds, "game": kept}, {"game.name": game.name})
    request: Recipe = validated(Recipe, with_settings(defaults, settings))
    if request.game.get("name") != game.name:
        raise InputError(f"These players play {game.name} here, and not {request.game.get('name')}.")
    if request.rounds == 0:
        raise InputError("rounds = 0: there must be at least one round to play.")
    return request

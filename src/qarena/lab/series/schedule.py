"""The plan of a series: who meets whom in each battle, and with which seed."""

import functools
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qarena.core.random import Rng, below, derive
from qarena.errors import InputError
from qarena.games.game import Game, GameSettings
from qarena.lab.joining import SELF
from qarena.lab.opponents.league import league
from qarena.lab.opponents.lookup import LEAGUE, SAMPLES, Who, is_path
from qarena.lab.opponents.request import requested
from qarena.lab.recipes import MAX_SEED, Recipe, flattened
from qarena.lab.series.battles import Battle
from qarena.lab.series.ledger import key_of
from qarena.lab.series.venue import Contestant, OnRounds, Venue, named_apart

MAX_BATTLES = 200_000
USUAL_BATTLES = 5
"""Against each opponent in a real engine. It is the fewest that give an interval."""
FIELD_STREAM = -2


@dataclass(frozen=True)
class Fixture:
    """One battle that is to be played."""

    venue: Venue
    lineup: tuple[Contestant, ...]
    rules: Recipe  # the game's settings, the seed, and this battle's rounds
    first: int  # the number of its first round

    @functools.cached_property
    def key(self) -> str:
        who, rules = [each.identity for each in self.lineup], self.rules
        game, settings = rules.game_and_settings()
        played = (game.name, game.rules, settings.model_dump_json(), rules.seed, self.first, rules.rounds)
        return key_of(self.venue.label, who, played)

    def play(self, on_rounds: OnRounds) -> Battle:
        """Play it."""
        result = self.venue.battle(self.lineup, self.rules, self.first, on_rounds)
        return Battle.of(self.key, [each.name for each in self.lineup], self.rules.game_and_settings()[0], result)


@dataclass(frozen=True)
class Schedule:
    """The battles that any player gets, so that those of two players are paired."""

    venue: Venue
    rules: Recipe  # its rounds are those against each opponent, or of all melees together
    opponents: Sequence[Contestant]
    melee: int | None = None  # how many players a battle has, if it is no duel

    @functools.cached_property
    def game(self) -> Game:
        return self.rules.game_and_settings()[0]

    @functools.cached_property
    def settings(self) -> GameSettings:
        return self.rules.game_and_settings()[1]

    @functools.cached_property
    def identity(self) -> str:
        """It differs between two schedules whose battles may come out differently for the same player."""
        who = [(each.name, each.identity) for each in self.opponents]
        rules = (self.game.name, self.game.rules, self.settings.model_dump_json(), self.rules.seed, self.rules.rounds)
        return key_of(self.venue.label, who, self.melee, rules)

    def fixtures(self, player: Contestant) -> list[list[Fixture]]:
        """Return a list of battles for each opponent, or a single list of melees."""
        firsts = range(0, self.rules.rounds, self.settings.battle_rounds)
        if self.melee:
            return [[self._fixture(player, self._field(first, self.melee - 1), first) for first in firsts]]
        return [[self._fixture(player, [opponent], first) for first in firsts] for opponent in self.opponents]

    def _fixture(self, player: Contestant, others: Sequence[Contestant], first: int) -> Fixture:
        seed, rounds = self.rules.seed, min(self.settings.battle_rounds, self.rules.rounds - first)
        if not self.venue.shares_starts:
            names = zlib.crc32(repr([other.name for other in others]).encode())
            seed = derive(derive(seed, names), first) & MAX_SEED
        rules = self.rules.model_copy(update={"seed": seed, "rounds": rounds})
        return Fixture(self.venue, (player, *others), rules, first)

    def _field(self, first: int, count: int) -> list[Contestant]:
        rng, left = Rng(state=derive(derive(self.rules.seed, FIELD_STREAM), first)), list(self.opponents)
        return [left.pop(below(rng, len(left))) for _ in range(count)]


def plan_series(
    venue: Venue,
    players: Sequence[Who],
    vs: Sequence[Who],
    settings: Mapping[str, Any],
    battles: int | None,
    melee: int | None,
) -> tuple[list[Contestant], Schedule]:
    """Check a request for a series. Return its players, and the battles that each of them gets."""
    if len(players) not in (1, 2):
        raise InputError(f"--vs takes one player, or two versions of a robot to compare, and not {len(players)}.")
    settings = flattened(settings)
    if battles and "rounds" in settings:
        raise InputError("Give the length of a series with --battles or with --rounds, not with both.")
    game = venue.game_for([*players, *(who for who in vs if not _is_group(who))], settings)
    versions = named_apart([venue.enter(who, game) for who in players])
    opponents = entered(venue, vs, game)
    _check_size(game, melee, len(opponents))
    rules = requested(game, [each.found for each in (*versions, *opponents)], settings)
    battle_rounds = rules.game_and_settings()[1].battle_rounds
    if "rounds" not in settings:
        rounds = battles * battle_rounds if battles else venue.usual_rounds(rules, USUAL_BATTLES)
        rules = rules.model_copy(update={"rounds": rounds})
    check_length(-(-rules.rounds // battle_rounds) * len(versions) * (1 if melee else len(opponents)))
    return versions, Schedule(venue, rules, opponents, melee)


def check_length(battles: int) -> None:
    """Refuse a series that is too long to keep."""
    if battles > MAX_BATTLES:
        raise InputError(f"That series has {battles:,} battles, and the limit is {MAX_BATTLES:,}.")


def entered(venue: Venue, vs: Sequence[Who], game: Game, repeats: bool = False) -> list[Contestant]:
    """Return the opponents that `vs` stands for, ready to play. Each comes once, unless `repeats` are wanted."""
    found = [venue.enter(member, game) for who in map(venue.unmarked, vs) for member in _members(venue, who, game)]
    different: dict[str, Contestant] = {}
    for each in found:
        different.setdefault(each.identity, each)
    return named_apart(found if repeats else list(different.values()))


def _is_group(who: Who) -> bool:
    return isinstance(who, str) and who.lower() in (SAMPLES, LEAGUE, SELF)


def _members(venue: Venue, who: Who, game: Game) -> Sequence[Who]:
    if not _is_group(who):
        return venue.own_robots(Path(who)) or [who] if is_path(who, game) else [who]
    if str(who).lower() == SELF:
        raise InputError('"self" is for training. To let a robot meet itself, name it again after --vs.')
    members = list(game.scripts) if str(who).lower() == SAMPLES else [each.name for each in league(game)]
    if not members:
        raise InputError(f"The game {game.name} has no {str(who).lower()}.")
    return members


def _check_size(game: Game, melee: int | None, opponents: int) -> None:
    most = game.players[-1]
    if melee is None:
        if 2 not in game.players:
            raise InputError(f"A round of {game.name} is no duel, so it cannot be played with --vs.")
    elif not 3 <= melee <= most:
        sizes = f"takes 3 to {most} robots" if most >= 3 else "cannot be played"
        raise InputError(f"--melee {melee}: a melee of {game.name} {sizes}.")
    elif opponents < melee - 1:
        raise InputError(f"A melee of {melee} needs {melee - 1} different opponents to draw from, and has {opponents}.")

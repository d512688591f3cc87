"""Where the battles of a series are played. The simulator is one such place, and each real engine gives another."""

import importlib.metadata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from qarena.games.game import Game
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.lineup import Side, check_lineup, members
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.league import LeaguePlayer
from qarena.lab.opponents.lookup import Found, Squad, Who, find, player_for
from qarena.lab.opponents.request import game_for
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import Recipe
from qarena.lab.runs.run import Run

OnRounds = Callable[[int], None]
"""It hears of finished rounds, and raises to end a battle early."""


@dataclass(frozen=True, eq=False)
class Contestant:
    """A player that is ready for its battles."""

    name: str
    who: Who  # as it was asked for
    found: Found | Path  # a path is one of a real game's own robots
    identity: str  # it differs between two players that may play differently
    entry: object = None  # what the venue has made of it


class Venue(ExitStack, ABC):
    """A place to play in, from several threads at once. Leaving its `with` block frees whatever it has started."""

    label: str
    """All about it that decides a result."""
    shares_starts: bool
    """Whether a battle of a given number starts alike against every opponent."""

    @abstractmethod
    def game_for(self, players: Sequence[Who], settings: Mapping[str, Any]) -> Game:
        """Return the game that these players play here."""

    @abstractmethod
    def usual_rounds(self, rules: Recipe, battles: int) -> int:
        """Return the rounds to play against an opponent if none were asked for. A slow venue plays `battles`."""

    @abstractmethod
    def enter(self, who: Who, game: Game) -> Contestant:
        """Find a player, check it, and make it ready."""

    @abstractmethod
    def battle(self, lineup: Sequence[Contestant], rules: Recipe, first: int, on_rounds: OnRounds) -> dict[str, Any]:
        """Play one battle, and return what `play` does. `first` is the number of its first round, counted from 0."""

    def unmarked(self, who: Who) -> Who:
        """Return a player without the mark that asks for the real game's original, if this is that game."""
        return who

    def own_robots(self, path: Path) -> list[Path]:
        """Return the real game's own robots that a path stands for, if any."""
        return []


def seated(found: Found, game: Game, debug: bool = False) -> Side:
    """Return the player for `game`, or refuse one of another game."""
    player = player_for(found, game, debug)
    check_lineup(game, [player, *members(player)[:1] * (game.players[0] - 1)])
    return player


def identity_of(found: Found) -> str:
    """Return a text that differs between two of qarena's own players if they may play differently."""
    if isinstance(found, Squad):
        return repr([member and identity_of(member) for member in found.members])
    if isinstance(found, Run | RobotFile):
        return found.identity()
    return repr(
        (found.name, found.member, found.player.task.files.texts) if isinstance(found, LeaguePlayer) else found.name
    )


def named_apart(contestants: Sequence[Contestant]) -> list[Contestant]:
    """Call different players that have the same name by their paths, as two versions of a robot often need."""
    counts = Counter(name for name, _ in {(each.name, each.identity) for each in contestants})
    return [replace(each, name=str(Path(each.who))) if counts[each.name] > 1 else each for each in contestants]


class Simulator(Venue):
    """qarena's own simulator. It plays the very rounds that `play` does with the same seed."""

    shares_starts = True

    def __init__(self, debug: bool = False) -> None:
        super().__init__()
        self.label, self.debug = f"qarena {importlib.metadata.version('qarena')}", debug

    def game_for(self, players: Sequence[Who], settings: Mapping[str, Any]) -> Game:
        return game_for(players, settings)

    def usual_rounds(self, rules: Recipe, battles: int) -> int:
        return rules.game_and_settings()[0].evaluation_rounds

    def enter(self, who: Who, game: Game) -> Contestant:
        found = find(who, game)
        player = seated(found, game, self.debug)
        return Contestant(player.name, who, found, identity_of(found), player)

    def battle(self, lineup: Sequence[Contestant], rules: Recipe, first: int, on_rounds: OnRounds) -> dict[str, Any]:
        game, settings = rules.game_and_settings()
        arena = Arena(game, settings, [[cast(Side, each.entry) for each in lineup]], rules.seed)
        arena.record.worlds[0].rounds = first
        logs = []
        for log in arena.stints(rules.rounds):
            logs.append(log)
            on_rounds(len(log))
        totals = Totals(game, settings, rules.rounds, remembered=True)
        totals.add_log(0, np.concatenate(logs), len(lineup))
        return totals.summary([each.name for each in lineup], arena.seconds)

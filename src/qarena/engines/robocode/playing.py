"""`qarena play --engine robocode`: runs, Java robots and built-in opponents in the real engine."""

import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np

from qarena.engines.onboard import board
from qarena.engines.robocode.battle import play_battle
from qarena.engines.robocode.entrants import Entrant, data_folder, label_of, packed_in, robot_in, sample_classes
from qarena.engines.robocode.export import DATA_FILE, default_name, in_robocode, member_name, write_jar
from qarena.engines.robocode.install import engine_jdk, find_robocode
from qarena.engines.robocode.packing import pack, renamed, robots_at
from qarena.engines.robocode.trust import refuse_strangers
from qarena.engines.venue import RealVenue, digest_of, entries_of
from qarena.errors import InputError
from qarena.files.disk import check_outside_runs
from qarena.games.game import Game
from qarena.games.tanks.classic import versions
from qarena.games.tanks.classic.game import TankSettings
from qarena.games.tanks.robot import Robot
from qarena.lab.arena.lineup import Player
from qarena.lab.arena.totals import Totals
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.opponents.lookup import Who, find, lone_ones, player_for, players_at
from qarena.lab.opponents.request import requested
from qarena.lab.recipes import Recipe
from qarena.lab.series.venue import Contestant, OnRounds, named_apart
from qarena.lab.watcher import Watcher

SERIES_TURN_LIMIT = 0.05
"""Seconds. The limit is wall time and a series keeps every core busy, so at the engine's own, robots skip turns."""


class RobocodeVenue(RealVenue):
    """It makes a jar of each player once, and keeps the engines running from one battle to the next."""

    def __init__(self, trust: bool = False, turn_limit: float | None = SERIES_TURN_LIMIT) -> None:
        super().__init__("tanks", robots_at, play_in_engine, trust)
        engine_jdk()  # a pair that cannot play is refused before anything is exported
        self.turn_limit, self.version = turn_limit, find_robocode().version
        self.label = f"Robocode {self.version}"
        self._scratch = self.enter_context(tempfile.TemporaryDirectory(prefix="qarena-"))
        self._renamed: dict[tuple[Path, int], Path] = {}
        self._lock = threading.Lock()
        self.enter_context(keeping_engines_warm())

    def _new_jar(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch), "robot.jar")

    def enter_member(self, who: Who, game: Game, number: int) -> Contestant:
        if robot := self.own_robot(who, game):
            pack(robot, jar := self._new_jar())  # a copy, so that rebuilding the robot does not change a series
            if not self.trust:
                refuse_strangers({robot: jar.read_bytes()})
            return Contestant(robot.name, robot, robot, digest_of(jar), jar)
        found = find(who, game)
        players = players_at(number, found, game)
        if players[0].game.name != game.name:
            raise InputError(f"{found.name} plays {players[0].game.name}, and Robocode is for tanks.")
        entries = tuple(self._entry(player, place) for place, player in enumerate(players, number))
        identity = "+".join(digest_of(entry) if isinstance(entry, Path) else entry for entry in entries)
        return Contestant(found.name, who, found, identity, entries if len(entries) > 1 else entries[0])

    def _entry(self, player: Player, number: int) -> str | Path:
        if isinstance(robot := in_robocode(player), str):
            return robot
        name = default_name(player.name)
        name = member_name(name, number) if number else name
        write_jar(robot, board(robot, Robot()), jar := self._new_jar(), name, number=number)
        return jar

    def entrants(self, lineup: Sequence[Contestant]) -> list[Entrant]:
        """Robocode tells robots and their data apart by class name, so each robot's jar gets one that no other has."""
        taken = set(sample_classes())

        def own(entry: str | Path) -> str | Path:
            if isinstance(entry, str) or packed_in(entry).members:
                return entry
            jar, number = entry, 1
            while robot_in(jar) in taken:
                jar = self._twin(entry, number := number + 1)
            taken.add(robot_in(jar))
            return jar

        teams = [tuple(map(own, entries_of([each]))) for each in lineup]
        if versions.numbers(self.version) < versions.NAMES_MATES:
            _check_mates(teams, self.version)
        return [team if len(team) > 1 else team[0] for team in teams]

    def _twin(self, jar: Path, number: int) -> Path:
        with self._lock:
            if (jar, number) not in self._renamed:
                self._renamed[jar, number] = self._new_jar()
                self._renamed[jar, number].write_bytes(renamed(jar, number))
            return self._renamed[jar, number]

    def battle(
        self,
        lineup: Sequence[Contestant],
        rules: Recipe,
        first: int,
        on_rounds: OnRounds,
        home: Path | None = None,
        film: Callable[[dict[str, Any]], object] | None = None,
    ) -> dict[str, Any]:
        game, settings = rules.game_and_settings()
        tanks, entrants = cast(TankSettings, settings), self.entrants(lineup)
        tanks.check_for_real_game()
        try:
            result = play_battle(
                entrants,
                rules.rounds,
                tanks.size,
                tanks.cooling,
                tanks.inactivity,
                rules.seed,
                tanks.starts,
                home,
                on_round=lambda _: on_rounds(1),
                battle_rounds=tanks.battle_rounds,
                turn_limit=self.turn_limit,
                trust=True,  # each jar was checked when it was entered
                film=film,
            )
        except InputError as error:
            message = str(error)
            for entrant, contestant in zip(entrants, lineup, strict=True):
                message = message.replace(f"{label_of(entrant)}:", f"{Path(contestant.who)}:")
            raise InputError(message) from None
        # Any Java robot may remember.
        everyone = lone_ones(each.found for each in lineup)
        remembered = any(isinstance(found, Path) or player_for(found, game).remembers for found in everyone)
        totals = Totals(game, tanks, rules.rounds, remembered)
        columns = zip(*((played.winner, played.turns, played.scores) for played in result.rounds), strict=True)
        totals.add(0, *map(np.array, columns))
        summary = totals.summary([each.name for each in lineup], result.seconds)
        for player, robot, entrant in zip(summary["players"], result.robots, entrants, strict=True):
            player |= {"skipped_turns": robot.skipped_turns, "errors": robot.errors, "messages": robot.messages}
            if home is not None:
                player["saved"] = _saved_files(home, entrant)
        return summary | {"turns": result.turns, "turn_limit": result.turn_limit, "engine_version": self.version}


def _check_mates(teams: Sequence[tuple[str | Path, ...]], version: str) -> None:
    """Refuse a team in which a robot would have to tell a sample from its namesake."""
    everyone = [entry for team in teams for entry in team]
    for team in (team for team in teams if any(isinstance(entry, Path) for entry in team)):
        if twice := next((entry for entry in team if everyone.count(entry) > 1 and isinstance(entry, str)), None):
            raise InputError(
                f"{twice} plays twice, and Robocode {version} cannot tell its mates which one is theirs. "
                "Choose another sample, or use a newer Robocode."
            )


def _saved_files(home: Path, entrant: Entrant) -> list[str]:
    jars = [each for each in (entrant if isinstance(entrant, tuple) else [entrant]) if isinstance(each, Path)]
    classes = [name for jar in jars for name in packed_in(jar).classes]
    files = [file for name in classes for file in sorted(data_folder(home, name).glob("*"))]
    return [str(file) for file in files if file.name != DATA_FILE]


def play_in_engine(
    players: Sequence[Who],
    settings: Mapping[str, Any],
    watcher: Watcher,
    trust: bool = False,
    turn_limit: float | None = None,
    keep: Path | None = None,
) -> dict[str, Any]:
    """Return what playing in the simulator does, with each player's `skipped_turns`, `errors` and `messages`.

    Robots start with the files that they have saved in `keep`, and leave there what they save now.
    """
    if keep is not None:
        check_outside_runs(keep / "robots")
        keep.mkdir(parents=True, exist_ok=True)
    with RobocodeVenue(trust, turn_limit) as venue:
        game = venue.game_for(players, settings)
        lineup = named_apart([venue.enter(who, game) for who in players])
        rules = requested(game, [each.found for each in lineup], settings)
        asked = cast(TankSettings, rules.game_and_settings()[1]).version
        _warn_of_other_rules(venue.version, asked if "game.version" in settings else venue.version)
        watcher.begin("Playing in Robocode", rules.rounds)
        result = venue.battle(lineup, rules, 0, watcher.advance, keep)
    if skipped := sum(player["skipped_turns"] for player in result["players"]):
        warnings.warn(
            f"Robots overran Robocode's limit of {1000 * result['turn_limit']:.1f} ms and skipped turns ({skipped:,}), "
            "which may change the result. If the machine was busy, play again when it is quiet.",
            stacklevel=3,
        )
    return result


def _warn_of_other_rules(installed: str, asked: str) -> None:
    if problem := versions.strangeness(installed):
        warnings.warn(f"{problem}. Its rules may differ from the simulator's.", stacklevel=4)
    if versions.rules_of(asked) != versions.rules_of(installed):
        warnings.warn(f"game.version is {asked}, but the rules are those of your Robocode, {installed}.", stacklevel=4)

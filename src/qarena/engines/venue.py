"""A real game as the place of a series."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from qarena.engines.engine import Play
from qarena.errors import InputError
from qarena.games import game_named
from qarena.games.game import Game
from qarena.lab.joining import JOIN
from qarena.lab.opponents.lookup import Squad, Who, check_messages, find, is_path, members_of, players_at
from qarena.lab.opponents.real import MARK
from qarena.lab.recipes import Recipe, flattened
from qarena.lab.series.venue import Contestant, OnRounds, Venue, identity_of, seated
from qarena.lab.watcher import Watcher


class _Relay(Watcher):
    def __init__(self, on_rounds: OnRounds) -> None:
        super().__init__()
        self.on_rounds = on_rounds

    def advance(self, count: int) -> None:
        self.on_rounds(count)


class RealVenue(Venue):
    """It plays each battle with the engine's `play`. An engine that can save work between battles extends it."""

    shares_starts = False

    def __init__(self, game: str, robots_at: Callable[[Path], list[Path]], play: Play, trust: bool) -> None:
        super().__init__()
        self.game, self.robots_at, self.play, self.trust = game_named(game), robots_at, play, trust
        self.label = f"the real {game}"

    def game_for(self, players: Sequence[Who], settings: Mapping[str, Any]) -> Game:
        return self.game

    def usual_rounds(self, rules: Recipe, battles: int) -> int:
        return battles * rules.game_and_settings()[1].battle_rounds

    def unmarked(self, who: Who) -> Who:
        return who[len(MARK) :] if isinstance(who, str) and who.lower().startswith(MARK) else who

    def own_robots(self, path: Path) -> list[Path]:
        return self.robots_at(path)

    def own_robot(self, who: Who, game: Game) -> Path | None:
        """Return the one robot of the game's own that a player stands for, or None if it is one of qarena's."""
        robots = self.own_robots(Path(who)) if is_path(who, game) else []
        if len(robots) > 1:
            raise InputError(f"{who} holds {len(robots)} robots, and a player is one. Name one, such as {robots[0]}.")
        return robots[0] if robots else None

    def enter(self, who: Who, game: Game) -> Contestant:
        if len(names := members_of(who)) == 1:
            return self.enter_member(who, game, 0)
        entered: list[Contestant] = []
        for name in names:
            entered.append(self.enter_member(name, game, len(entries_of(entered))))
        found: Any = tuple(each.found for each in entered)
        check_messages(player for each in found if not isinstance(each, Path) for player in players_at(0, each, game))
        name, identity = JOIN.join(each.name for each in entered), repr([each.identity for each in entered])
        return Contestant(name, who, Squad(found), identity, entries_of(entered))

    def enter_member(self, who: Who, game: Game, number: int) -> Contestant:
        """Enter a player that no "+" joins. If it is in a team, its first robot has this `number` there."""
        if robot := self.own_robot(who, game):
            return Contestant(robot.resolve().name, robot, robot, digest_of(robot))
        found = find(who, game)
        return Contestant(seated(found, game).name, who, found, identity_of(found))

    def battle(self, lineup: Sequence[Contestant], rules: Recipe, first: int, on_rounds: OnRounds) -> dict[str, Any]:
        settings = flattened(rules.model_dump(include={"rounds", "seed", "game"}))
        return self.play([each.who for each in lineup], settings, _Relay(on_rounds), self.trust)


def entries_of(contestants: Sequence[Contestant]) -> tuple[Any, ...]:
    """Return what a venue has made of these, with the members of each team in its place."""
    entries = (each.entry for each in contestants)
    return tuple(member for entry in entries for member in (entry if isinstance(entry, tuple) else [entry]))


def digest_of(path: Path) -> str:
    """Return a text that changes with the content of a file, or of any file in a folder."""
    digest = hashlib.sha256()
    for file in sorted(path.rglob("*")) or [path]:
        if file.is_file() and file.parent.name != "__pycache__":
            with file.open("rb") as content:
                digest.update(bytes(file.relative_to(path)) + hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()

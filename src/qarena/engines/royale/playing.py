"""`qarena play --engine royale`: runs, built-in opponents and bots' folders on the real server."""

import re
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from qarena.engines.royale.battle import Entrant, Table, seated
from qarena.engines.royale.bots import check_library, command_for, own_file
from qarena.engines.royale.controller import STARTED, TICK
from qarena.engines.royale.export import write_bot
from qarena.engines.royale.processes import Program
from qarena.engines.royale.server import Message, server_command
from qarena.engines.royale.timing import TURN_LIMIT
from qarena.errors import InputError
from qarena.games import game_named
from qarena.games.game import DRAW
from qarena.games.tanks.game import Start
from qarena.games.tanks.royale.game import RoyaleSettings
from qarena.games.tanks.royale.scoring import TALLIES
from qarena.lab.arena.lineup import Player
from qarena.lab.arena.players import ScriptPlayer, TaskPlayer
from qarena.lab.arena.totals import Totals
from qarena.lab.opponents.league import LeaguePlayer
from qarena.lab.opponents.lookup import Who, find, is_path, is_stored, player_for
from qarena.lab.opponents.request import requested
from qarena.lab.watcher import Watcher

GAME = game_named("royale")
ERROR_MARKS = ("Traceback (most recent call last)", "Exception in thread", "Unhandled exception")
"""How Python, Java and .NET begin to print an error."""


class Request(NamedTuple):
    """A request to play on the server, checked."""

    lineup: list[Player | Path]
    settings: RoyaleSettings
    rounds: int

    @classmethod
    def of(cls, players: Sequence[Who], settings: Mapping[str, Any]) -> "Request":
        """Check all that can be checked before anything is started."""
        found = [Path(str(who)) if _is_bot_folder(who) else find(who, GAME) for who in players]
        lineup = [who if isinstance(who, Path) else cast(Player, player_for(who, GAME)) for who in found]
        if stranger := next((p for p in lineup if not isinstance(p, Path) and p.game.name != GAME.name), None):
            raise InputError(f"{stranger.name} plays {stranger.game.name}, so it cannot play in Tank Royale.")
        if len(lineup) not in GAME.players:
            raise InputError(f"A round of royale takes 2 to {GAME.players[-1]} players, not {len(lineup)}.")
        recipe = requested(GAME, found, settings)
        royale = cast(RoyaleSettings, recipe.game_and_settings()[1])
        for number, folder in enumerate(lineup):
            if isinstance(folder, Path):
                command_for(folder)
                if number < len(royale.starts):
                    raise InputError(f"game.starts cannot place {folder}, since a bot asks for its own start.")
        server_command()
        check_library()
        return cls(lineup, royale, recipe.rounds)

    @contextmanager
    def seated(self, turn_limit: float = TURN_LIMIT) -> Iterator[Table]:
        """Export the players that are not folders yet, and start them all."""
        poses = self.settings.poses
        with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
            entrants = []
            for number, player in enumerate(self.lineup):
                start = poses[number] if number < len(poses) else None
                entrants.append(_entrant(player, Path(scratch, f"Player{number + 1}"), start, turn_limit))
            with seated(entrants, turn_limit, bool(poses)) as table:
                yield table


def _is_bot_folder(who: Who) -> bool:
    """A bare name that is built in never leads to a stranger's code. Write ./Fire for a folder of that name."""
    if not is_path(who, GAME) or is_stored(Path(who)):
        return False
    return Path(who).is_dir() and any(own_file(Path(who), suffix).is_file() for suffix in (".json", ".sh", ".py"))


def bots_at(path: Path) -> list[Path]:
    """Return a bot's folder, or else the bots' folders that are inside a folder."""
    if _is_bot_folder(path):
        return [path]
    inside = sorted(path.iterdir()) if path.is_dir() and not is_stored(path) else []
    return [folder for folder in inside if _is_bot_folder(folder) and own_file(folder, ".json").is_file()]


def _entrant(player: Player | Path, folder: Path, start: Start | None, turn_limit: float) -> Entrant:
    if isinstance(player, Path):
        return Entrant(player.resolve().name, player, is_ours=False)
    exported = cast(TaskPlayer | ScriptPlayer, player.player if isinstance(player, LeaguePlayer) else player)
    write_bot(exported, folder, start=start, turn_limit=turn_limit)
    return Entrant(player.name, folder, is_ours=True)


class Round(NamedTuple):
    """One round's result. The lists have an entry for each player."""

    winner: int
    length: int
    scores: list[float]
    tallies: list[list[int]]


def play_on_server(
    players: Sequence[Who],
    settings: Mapping[str, Any],
    watcher: Watcher,
    trust: bool = False,
    turn_limit: float = TURN_LIMIT,
) -> dict[str, Any]:
    """Return what playing in the simulator does, with each player's `skipped_turns`, `errors` and `messages`.

    Nothing confines a bot, so naming its folder is the consent, and `trust` changes nothing.
    """
    request = Request.of(players, settings)
    played: list[Round] = []
    with request.seated(turn_limit) as table:
        watcher.begin("Playing in Tank Royale", request.rounds)
        started = time.perf_counter()
        while left := request.rounds - len(played):
            for result in rounds_in(table.battle(request.settings, min(left, request.settings.battle_rounds))):
                played.append(result)
                watcher.advance(1)
        seconds = time.perf_counter() - started
    remembered = any(isinstance(player, Path) or player.remembers for player in request.lineup)  # any folder may
    totals = Totals(GAME, request.settings, request.rounds, remembered)
    totals.add(0, *map(np.array, zip(*played, strict=True)))
    summary = totals.summary([entrant.name for entrant in table.entrants], seconds)
    for player, program in zip(summary["players"], table.programs, strict=True):
        player |= conduct_of(program)
    if skipped := sum(player["skipped_turns"] or 0 for player in summary["players"]):
        warnings.warn(
            f"Bots overran the server's limit of {1000 * turn_limit:g} ms and skipped turns ({skipped:,}), "
            "which may change the result. If the machine was busy, play again when it is quiet.",
            stacklevel=3,
        )
    return summary | {"turn_limit": turn_limit, "engine_version": table.controller.server.version}


def rounds_in(battle: Iterable[Message]) -> Iterator[Round]:
    """Yield each round's result. The server publishes running totals, rounded to whole points."""
    ids: list[int] = []
    living: list[int] = []
    counts: Counter[tuple[int, str]] = Counter()
    before: dict[int, Counter[str]] = {}
    for message in battle:
        if message["type"] == STARTED:
            ids = [bot["id"] for bot in message["participants"]]
            before = {id_: Counter() for id_ in ids}
        elif message["type"] == TICK:
            living = [bot["id"] for bot in message["botStates"] if bot["energy"] >= 0]
            counts.update(filter(None, map(_tally_of, message["events"])))
        else:
            now = {row["id"]: row for row in message["results"]}
            counts.update({(id_, "first_places"): now[id_]["firstPlaces"] - before[id_]["firstPlaces"] for id_ in ids})
            scores = [now[id_]["totalScore"] - before[id_]["totalScore"] for id_ in ids]
            tallies = [[counts[id_, tally] for tally in TALLIES] for id_ in ids]
            yield Round(ids.index(living[0]) if len(living) == 1 else DRAW, message["turnNumber"] - 1, scores, tallies)
            before, counts = now, Counter()


def _tally_of(event: Message) -> tuple[int, str] | None:
    match event["type"]:
        case "BotHitWallEvent":
            return event["victimId"], "wall_hits"
        case "BotHitBotEvent":
            return event["botId"], "collisions"
        case "BulletFiredEvent":
            return event["bullet"]["ownerId"], "shots"
        case "BulletHitBotEvent":
            return event["bullet"]["ownerId"], "hits"
    return None


def conduct_of(program: Program) -> dict[str, Any]:
    """Return what the end of a bot's output tells. Only a bot that qarena exported counts its skipped turns."""
    lines = list(program.lines.copy())
    skipped = [int(found[1]) for line in lines if (found := re.fullmatch(r"Turns skipped so far: (\d{1,9})", line))]
    starts = [number for number, line in enumerate(lines) if line.startswith(ERROR_MARKS)]
    messages = []
    if starts:  # an error's first line is followed by indented ones, and in Python then by its cause
        cause = next((line for line in lines[starts[0] + 1 :] if not line[:1].isspace()), "")
        messages = [cause if lines[starts[0]].startswith(ERROR_MARKS[0]) else lines[starts[0]]]
    return {"skipped_turns": skipped[-1] if skipped else None, "errors": len(starts), "messages": messages}

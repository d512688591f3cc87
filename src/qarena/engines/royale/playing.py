"""`qarena play --engine royale`: runs, built-in opponents and bots' folders on the real server."""

import re
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from qarena.engines.royale.battle import Entrant, Table, seated
from qarena.engines.royale.bots import check_library, command_for, own_file, team_members
from qarena.engines.royale.controller import STARTED, TICK
from qarena.engines.royale.export import as_bot, write_bot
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
from qarena.lab.arena.totals import Totals
from qarena.lab.joining import JOIN
from qarena.lab.opponents.lookup import Found, Who, check_messages, find, is_path, is_stored, members_of, players_at
from qarena.lab.opponents.request import requested
from qarena.lab.watcher import Watcher

GAME = game_named("royale")
ERROR_MARKS = ("Traceback (most recent call last)", "Exception in thread", "Unhandled exception")
"""How Python, Java and .NET begin to print an error."""


class Request(NamedTuple):
    """A request to play on the server, checked."""

    names: list[str]
    teams: list[list[Player | Path]]
    settings: RoyaleSettings
    rounds: int

    @classmethod
    def of(cls, players: Sequence[Who], settings: Mapping[str, Any]) -> "Request":
        """Check all that can be checked before anything is started."""
        found = [[Path(str(who)) if _is_bot_folder(who) else find(who, GAME) for who in members_of(p)] for p in players]
        names = [JOIN.join(who.resolve().name if isinstance(who, Path) else who.name for who in each) for each in found]
        teams = list(map(_bots_of, found))
        bots = [bot for team in teams for bot in team]
        if stranger := next((p for p in bots if not isinstance(p, Path) and p.game.name != GAME.name), None):
            raise InputError(f"{stranger.name} plays {stranger.game.name}, so it cannot play in Tank Royale.")
        if len(teams) not in GAME.players or len(bots) not in GAME.players:
            count = len(bots) if len(teams) > 1 else len(teams)
            raise InputError(f"A round of royale takes 2 to {GAME.players[-1]} players, not {count}.")
        recipe = requested(GAME, [who for team in found for who in team], settings)
        royale = cast(RoyaleSettings, recipe.game_and_settings()[1])
        royale.check_for_real_game()
        for number, folder in enumerate(bots):
            if isinstance(folder, Path):
                command_for(folder)
                if number < len(royale.starts):
                    raise InputError(f"game.starts cannot place {folder}, since a bot asks for its own start.")
        server_command()
        check_library()
        return cls(names, teams, royale, recipe.rounds)

    @contextmanager
    def seated(self, turn_limit: float = TURN_LIMIT) -> Iterator[Table]:
        """Export the players that are not folders yet, and start them all."""
        poses = iter(self.settings.poses)
        with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
            entrants: list[Entrant] = []
            for side, team in enumerate(self.teams):
                for number, player in enumerate(team):
                    folder = Path(scratch, f"Player{len(entrants) + 1}")
                    entrant = _entrant(player, folder, number, next(poses, None), turn_limit)
                    entrants.append(entrant._replace(team=side if len(team) > 1 else None))
            with seated(entrants, turn_limit, bool(self.settings.poses)) as table:
                yield table


def _bots_of(team: Sequence[Found | Path]) -> list[Player | Path]:
    bots: list[Player | Path] = []
    for who in team:
        bots += (team_members(who) or [who]) if isinstance(who, Path) else players_at(len(bots), who, GAME)
    check_messages(bots)
    return bots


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


def _entrant(player: Player | Path, folder: Path, number: int, start: Start | None, turn_limit: float) -> Entrant:
    if isinstance(player, Path):
        return Entrant(player.resolve().name, player, is_ours=False)
    write_bot(as_bot(player), folder, start=start, turn_limit=turn_limit, number=number)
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
    remembered = any(isinstance(bot, Path) or bot.remembers for team in request.teams for bot in team)  # any folder may
    totals = Totals(GAME, request.settings, request.rounds, remembered)
    totals.add(0, *map(np.array, zip(*played, strict=True)))
    summary = totals.summary(request.names, seconds)
    conducts = map(conduct_of, table.programs)
    for player, team in zip(summary["players"], request.teams, strict=True):
        player |= _together(list(islice(conducts, len(team))))
    if skipped := sum(player["skipped_turns"] or 0 for player in summary["players"]):
        warnings.warn(
            f"Bots overran the server's limit of {1000 * turn_limit:g} ms and skipped turns ({skipped:,}), "
            "which may change the result. If the machine was busy, play again when it is quiet.",
            stacklevel=3,
        )
    return summary | {"turn_limit": turn_limit, "engine_version": table.controller.server.version}


def side_of(bot: int, team: int | None) -> tuple[int, bool]:
    """Return how the server's results know a bot with these ids: by an id, and whether that is a team's."""
    return (bot, False) if team is None else (team, True)


def rounds_in(battle: Iterable[Message]) -> Iterator[Round]:
    """Yield each round's result. The server publishes running totals, rounded to whole points."""
    sides: dict[int, tuple[int, bool]] = {}  # by bot
    living: set[tuple[int, bool]] = set()
    counts: Counter[tuple[tuple[int, bool], str]] = Counter()
    before: dict[tuple[int, bool], Counter[str]] = {}
    for message in battle:
        if message["type"] == STARTED:
            sides = {bot["id"]: side_of(bot["id"], bot.get("teamId")) for bot in message["participants"]}
            before = {side: Counter() for side in sides.values()}
        elif message["type"] == TICK:
            living = {sides[bot["id"]] for bot in message["botStates"] if bot["energy"] >= 0}
            counts.update((sides[bot], tally) for bot, tally in filter(None, map(_tally_of, message["events"])))
        else:
            now, order = {(row["id"], row.get("isTeam", False)): row for row in message["results"]}, list(before)
            counts.update({(s, "first_places"): now[s]["firstPlaces"] - before[s]["firstPlaces"] for s in order})
            scores = [now[side]["totalScore"] - before[side]["totalScore"] for side in order]
            tallies = [[counts[side, tally] for tally in TALLIES] for side in order]
            winner = order.index(living.pop()) if len(living) == 1 else DRAW
            yield Round(winner, message["turnNumber"] - 1, scores, tallies)
            before, counts = {side: now[side] for side in order}, Counter()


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


def _together(conducts: Sequence[dict[str, Any]]) -> dict[str, Any]:
    skipped = [each["skipped_turns"] for each in conducts if each["skipped_turns"] is not None]
    messages = list(dict.fromkeys(message for each in conducts for message in each["messages"]))
    errors = sum(each["errors"] for each in conducts)
    return {"skipped_turns": sum(skipped) if skipped else None, "errors": errors, "messages": messages}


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

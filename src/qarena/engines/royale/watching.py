"""Pictures of a round on the real server, from what an observer was told: live, or in a .battle.gz recording."""

import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from qarena.engines.engine import Film
from qarena.engines.royale.controller import ROUND_ENDED, STARTED, TICK
from qarena.engines.royale.playing import Request, side_of
from qarena.errors import InputError
from qarena.files.json_lines import Line, trace_lines
from qarena.games.tanks.picture import BulletView, Hit, TankPicture, TankView, View, survivor
from qarena.games.tanks.royale.recordings.traces import Message, Side
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.lab.opponents.lookup import Who

MAX_RECORDING_BYTES = 2**30
MAX_TURNS = 50_000
STRIKES = ("BulletHitBotEvent", "BulletHitBulletEvent")
Number = Annotated[float, Field(ge=-1e6, le=1e6)]


class _Setup(Message):
    arena_width: Side
    arena_height: Side


class _Participant(Message):
    id: int
    name: str = Field(max_length=255)
    team_id: int | None = None
    team_name: str | None = Field(None, max_length=255)


class Start(Message):
    """The first message of a battle."""

    game_setup: _Setup
    participants: list[_Participant] = Field(min_length=1, max_length=MAX_ROBOTS)

    def teams(self) -> list[int]:
        """Return the number of each participant's team, from 0."""
        sides = [side_of(bot.id, bot.team_id) for bot in self.participants]
        return [list(dict.fromkeys(sides)).index(side) for side in sides]


class _Bot(Message):
    id: int
    x: Number
    y: Number
    direction: Number
    gun_direction: Number
    radar_direction: Number
    radar_sweep: Number
    energy: Number
    is_droid: bool = False


class _Bullet(Message):
    owner_id: int
    x: Number
    y: Number
    direction: Number
    power: Number


class _Event(Message):
    type: str
    bullet: _Bullet | None = None
    victim_id: int | None = None


class Tick(Message):
    """One turn, as an observer is told it. A bot that died earlier is left out."""

    turn_number: int
    bot_states: list[_Bot] = Field(max_length=MAX_ROBOTS)
    bullet_states: list[_Bullet] = Field(max_length=5000)
    events: list[_Event] = Field(max_length=5000)


def watch_on_server(players: Sequence[Who], settings: Mapping[str, Any], trust: bool = False) -> Film:
    """Play a battle on the server, and return its last round. Naming a bot is the consent, whatever `trust` is."""
    request = Request.of(players, settings)
    with request.seated() as table:
        messages = table.battle(request.settings, request.rounds)
        lines = (Line(Path("The server"), number, message) for number, message in enumerate(messages, 1))
        film = _film_of(lines, request.rounds, f"Tank Royale {table.controller.server.version}", request.names)
    assert film
    return film


def open_recording(path: Path, number: int) -> Film:
    """Return the round of this number in a recording that the game made."""
    film = _film_of(trace_lines(path, MAX_RECORDING_BYTES), number, path.name)
    if film is None:
        raise InputError(f"{path} has no round {number:,}.")
    return film


def _film_of(lines: Iterable[Line], number: int, source: str, names: Sequence[str] = ()) -> Film | None:
    start: Start | None = None
    views: list[View] = []
    ended = False
    for line in lines:
        kind = line.content["type"] if line.has("type") else None
        if start is None:
            if kind != STARTED:
                raise line.error("a recording of Tank Royale begins with the start of a battle, and this does not.")
            start = line.as_a(Start)
        elif kind in (TICK, ROUND_ENDED) and line.content.get("roundNumber") == number:
            if (ended := kind == ROUND_ENDED) or len(views) == MAX_TURNS:
                break
            views.append(_view(line, start, views[-1] if views else None))
    if start is None or not views:
        return None
    named = zip(start.teams(), start.participants, strict=True)
    names = names or list({team: bot.team_name or bot.name for team, bot in named}.values())
    shown = views[0]
    picture, frames = TankPicture(start.game_setup.arena_width, start.game_setup.arena_height, lambda: shown), []
    for shown in views:  # noqa: B007 (the picture looks at it)
        frames.append(picture.frame())
    outcome = f"{winner} wins" if (winner := survivor(shown, names)) else "Draw"
    return Film(
        names, f"{source} · round {number}", picture.scene, frames, outcome if ended else "The recording ends here"
    )


def _view(line: Line, start: Start, before: View | None) -> View:
    tick, ids = line.as_a(Tick), [bot.id for bot in start.participants]
    bots = {bot.id: bot for bot in tick.bot_states}
    if any(bullet.owner_id not in ids for bullet in tick.bullet_states) or (before is None and bots.keys() != set(ids)):
        raise line.error("the bots in this turn are not those that began the battle.")
    tanks = [tank._replace(alive=False) for tank in before.tanks] if before else []
    for place, (id_, team) in enumerate(zip(ids, start.teams(), strict=True)):
        if id_ in bots:
            tanks[place : place + 1] = [_tank(bots[id_], team)]
    flying = [
        BulletView(ids.index(b.owner_id), b.x, b.y, math.radians(b.direction), b.power) for b in tick.bullet_states
    ]
    places: dict[int | None, int] = {id_: place for place, id_ in enumerate(ids)}
    hits = [
        Hit(places[bullet.owner_id], places.get(event.victim_id), bullet.x, bullet.y, bullet.power)
        for event in tick.events
        if event.type in STRIKES and (bullet := event.bullet) and bullet.owner_id in places
    ]
    return View(tick.turn_number, tanks, flying, hits)


def _tank(bot: _Bot, team: int) -> TankView:
    body, gun, radar, sweep = map(
        math.radians, (bot.direction, bot.gun_direction, bot.radar_direction, bot.radar_sweep)
    )
    beam = None if bot.is_droid else sweep
    return TankView(bot.energy >= 0, bot.x, bot.y, body, gun, radar, beam, bot.energy, team, bot.is_droid)

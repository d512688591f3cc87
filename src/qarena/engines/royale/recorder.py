"""Recording fresh rounds on the real server, among bots that are driven from here and try every rule at random."""

import gzip
import json
import math
import random
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from qarena.core.settings import validated
from qarena.engines.royale.controller import ROUND_ENDED, STARTED, Controller
from qarena.engines.royale.server import PATIENCE, Message, Server, serving
from qarena.games.tanks.degrees import wrapped
from qarena.games.tanks.royale.game import LONGEST_MESSAGE, RoyaleSettings
from qarena.games.tanks.royale.recordings.plain_state import STATE

FLAGS = ("adjustGunForBodyTurn", "adjustRadarForBodyTurn", "adjustRadarForGunTurn", "fireAssist")
BULLET = ("bulletId", "ownerId", "power", "x", "y", "direction")
SPACING = 80
"""Of the places from which starts are drawn."""


class Daredevil:
    """A bot that changes its mood now and then. It mostly hunts, so that rounds end soon."""

    def __init__(self, server: Server, luck: random.Random, x: float, y: float, team: int | None) -> None:
        start = {"x": x, "y": y, "direction": luck.choice([luck.uniform(0, 360), 90.0 * luck.randrange(4)])}
        self.facts: Message = {} if team is None else {"teamId": team, "isDroid": luck.random() < 0.25}
        names = {} if team is None else {"teamName": f"Team {team}", "teamVersion": "1"}
        self.connection, self.session = server.join("Bot", "Scripted", initialPosition=start, **self.facts, **names)
        self.mates: list[int] = []
        self._luck, self._mood, self._hunting = luck, Message(), False
        self._target: Message | None = None
        self.ending: Message | None = None  # the end of the round, if that came in place of a tick

    def intent(self, tick: Message) -> Message:
        """Return the answer to a tick. Now and then it has more or longer messages than old servers pass on."""
        count = self._luck.choice([0, 0, 0, 1, 1, 2, 7]) if self.mates else 0
        return self._orders(tick) | ({"teamMessages": [self._message() for _ in range(count)]} if count else {})

    def _message(self) -> Message:
        length = self._luck.choice([LONGEST_MESSAGE, LONGEST_MESSAGE + 1]) if self._luck.random() < 0.01 else 0
        message = {"message": str(self._luck.getrandbits(40)).ljust(length), "messageType": "int"}
        return message | {"receiverId": self._luck.choice(self.mates)} if self._luck.random() < 0.5 else message

    def _orders(self, tick: Message) -> Message:
        luck, own = self._luck, tick["botState"]
        if not self._mood or luck.random() < 0.06:
            self._hunting = luck.random() < 0.7
            self._mood = {
                "targetSpeed": luck.choice([8, -8, 0, luck.uniform(-9, 9)]),
                "turnRate": luck.choice([0, luck.uniform(-12, 12)]),
                "gunTurnRate": luck.choice([0, luck.uniform(-25, 25)]),
                "radarTurnRate": luck.choice([0, 45, luck.uniform(-50, 50)]),
                "firepower": luck.choice([3, 3, 0, luck.uniform(0, 3.5)]),
                "rescan": luck.random() < 0.3,
                **{flag: luck.random() < 0.5 for flag in FLAGS},
            }
        scans = [event for event in tick["events"] if event["type"] == "ScannedBotEvent"]
        self._target = min(scans, key=lambda scan: scan["scannedBotId"], default=self._target)
        if not (self._hunting and self._target):
            return self._mood
        direction = math.degrees(math.atan2(self._target["y"] - own["y"], self._target["x"] - own["x"]))
        turns = {"turnRate": "direction", "gunTurnRate": "gunDirection"}
        return self._mood | {rate: round(wrapped(direction - own[part]), 2) for rate, part in turns.items()}


def record(folder: Path, rounds: int, seed: int) -> list[Path]:
    """Record so many rounds, each as a trace of its own. Every third has teams.

    The server's order of the bots does not follow the seed.
    """
    luck, paths = random.Random(seed), []
    rounds = validated(PositiveInt, rounds, "rounds")
    with serving(given_starts=True) as server:
        controller = Controller(server)
        for number in range(1, rounds + 1):
            paths.append(folder / f"round-{number}.jsonl.gz")
            with gzip.open(paths[-1], "wt", compresslevel=1) as file:
                file.writelines(f"{json.dumps(line)}\n" for line in _one_round(controller, luck, number % 3 == 0))
    return paths


def _one_round(controller: Controller, luck: random.Random, has_teams: bool) -> Iterator[Message]:
    server = controller.server
    field, cooling = (luck.randint(400, 900), luck.randint(400, 700)), luck.choice([0.1, 0.1, 0.25, 1.0, 3.0])
    settings = RoyaleSettings.model_validate({"field": field, "cooling": cooling, "inactivity": luck.choice([20, 450])})
    places = [(x, y) for x in range(20, field[0] - 40, SPACING) for y in range(20, field[1] - 40, SPACING)]
    starts = luck.sample(places, luck.choice([3, 4, 4, 5, 10] if has_teams else [2, 2, 2, 2, 3, 4, 6, 10]))
    teams = cycle([1, 2, 1, 2, None] if has_teams else [None])
    bots = [Daredevil(server, random.Random(luck.random()), x + 20 * luck.random(), y, next(teams)) for x, y in starts]
    for bot in bots:
        controller.wait_for_bot(bot.session)
    controller.start([bot.session for bot in bots], settings, 1, PATIENCE)  # so that no intent is ever late
    by_id = {}
    for bot in bots:
        started = server.receive(bot.connection, ["GameStartedEventForBot"])
        by_id[started["myId"]], bot.mates = bot, sorted(started.get("teammateIds") or ())
        server.send(bot.connection, "BotReady")

    order: list[int] = []
    intents: dict[int, Message] = {}
    for message in controller.follow():
        if message["type"] == ROUND_ENDED:
            told = [
                by_id[id_].ending or server.receive(by_id[id_].connection, ["RoundEndedEventForBot"]) for id_ in order
            ]
            ending = {"turns": message["turnNumber"], "results": message["results"]}
            yield {"type": "result", "round": 1, **ending, "bots": [each["results"] for each in told]}
        elif message["type"] != STARTED:
            states = {state["id"]: state for state in message["botStates"]}
            if not order:
                order = list(states)
                yield _header(server.version, settings, {id_: by_id[id_] for id_ in order})
            ticks = {id_: _tick_for(server, by_id[id_], states[id_]) for id_ in states}
            yield _turn(
                message, [_part(intents.get(id_), states[id_], ticks[id_]) if id_ in states else None for id_ in order]
            )
            intents = {id_: by_id[id_].intent(tick) for id_, tick in ticks.items() if tick}
            for id_, intent in intents.items():
                server.send(by_id[id_].connection, "BotIntent", **intent)
    for bot in bots:
        bot.connection.close()


def _tick_for(server: Server, bot: Daredevil, state: Message) -> Message | None:
    """A bot that has just died may get no tick. If it gets one, that was sent before the observer's."""
    if state["energy"] >= 0:
        return server.receive(bot.connection, ["TickEventForBot"])
    try:
        message: Message = json.loads(bot.connection.recv(1.0))
    except TimeoutError:
        return None
    if message["type"] == "TickEventForBot":
        return message
    bot.ending = message
    return None


def _header(version: str, settings: RoyaleSettings, bots: dict[int, Daredevil]) -> Message:
    return {
        "type": "header",
        "format": 1,
        "version": version,
        "arenaWidth": settings.size[0],
        "arenaHeight": settings.size[1],
        "gunCoolingRate": settings.cooling,
        "maxInactivityTurns": settings.inactivity,
        "numberOfRounds": 1,
        "bots": [{"id": id_, "name": "Scripted", "scripted": True, **bot.facts} for id_, bot in bots.items()],
    }


def _turn(observed: Message, bots: list[Message | None]) -> Message:
    bullets = sorted(map(_bullet, observed["bulletStates"]), key=lambda bullet: bullet["bulletId"])
    events = list(map(_event, observed["events"]))
    return {
        "type": "turn",
        "round": 1,
        "turn": observed["turnNumber"],
        "bots": bots,
        "bullets": bullets,
        "events": events,
    }


def _part(intent: Message | None, observed: Message, tick: Message | None) -> Message:
    state = tick["botState"] if tick else observed
    events = list(map(_event, tick["events"])) if tick else None
    return {"intent": intent, "state": {key: state[key] for key in STATE.values()}, "events": events}


def _bullet(bullet: Message) -> dict[str, Any]:
    return {key: bullet[key] for key in BULLET}


def _event(event: Message) -> Message:
    """Leave out the turn's number and the bullets' colours."""
    kept = {key: value for key, value in event.items() if key != "turnNumber"}
    return kept | {key: _bullet(event[key]) for key in ("bullet", "hitBullet") if key in event}

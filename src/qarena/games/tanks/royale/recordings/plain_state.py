"""The simulator's state as plain data, in the words of the server's protocol. `ids` gives each bot's id."""

from collections.abc import Sequence
from typing import Any

from pydantic.alias_generators import to_camel

from qarena.games.tanks import events
from qarena.games.tanks.royale.client import BULLET_FIRED, BotEvent, BulletState, Client
from qarena.games.tanks.royale.world import World
from qarena.games.tanks.rules import bullet_damage

Data = dict[str, Any]

_ANGLES = ("direction", "gun_direction", "radar_direction", "radar_sweep", "turn_rate", "gun_turn_rate")
STATE = {
    name: to_camel(name)
    for name in ("x", "y", *_ANGLES, "radar_turn_rate", "speed", "energy", "gun_heat", "enemy_count")
}
"""The fields of a bot's state, and their keys in the protocol."""


def state_of(client: Client) -> Data:
    """Return a bot's own state."""
    state = {key: getattr(client, name) for name, key in STATE.items()}
    # A direction can round up to 360. The server keeps that, but reports 0.
    return state | {key: state[key] % 360.0 for key in ("direction", "gunDirection", "radarDirection")}


def bullet_of(bullet: BulletState, ids: Sequence[int]) -> Data:
    """Return a bullet, in flight or in an event."""
    numbers = {name: getattr(bullet, name) for name in ("power", "x", "y")} | {"direction": bullet.direction % 360.0}
    return {"bulletId": bullet.number, "ownerId": ids[bullet.owner]} | numbers


def event_of(event: BotEvent, own_id: int, ids: Sequence[int]) -> Data:
    """Return an event, as the bot with `own_id` is told it."""
    other = {"energy": event.energy, "x": event.x, "y": event.y}
    match event.kind:
        case events.SCANNED_ROBOT:
            other |= {"direction": event.direction, "speed": event.speed}
            return {"type": "ScannedBotEvent", "scannedByBotId": own_id, "scannedBotId": ids[event.other]} | other
        case events.HIT_ROBOT:
            other |= {"rammed": event.rammed}
            return {"type": "BotHitBotEvent", "botId": own_id, "victimId": ids[event.other]} | other
        case events.HIT_WALL:
            return {"type": "BotHitWallEvent", "victimId": own_id}
        case events.DEATH | events.ROBOT_DEATH:
            return {"type": "BotDeathEvent", "victimId": ids[event.other]}
        case events.WIN:
            return {"type": "WonRoundEvent"}
    bullet = {"bullet": bullet_of(event.bullet, ids)}
    if event.kind == events.BULLET_HIT_BULLET:
        return {"type": "BulletHitBulletEvent", "hitBullet": bullet_of(event.other_bullet, ids)} | bullet
    if event.kind in (events.BULLET_HIT, events.HIT_BY_BULLET):
        hit = {"victimId": ids[event.other], "damage": bullet_damage(event.bullet.power), "energy": event.energy}
        return {"type": "BulletHitBotEvent"} | hit | bullet
    return {"type": "BulletFiredEvent" if event.kind == BULLET_FIRED else "BulletHitWallEvent"} | bullet


def observed_events(world: World, ids: Sequence[int]) -> list[Data]:
    """Return the last turn's events as an observer is told them: each once, and no win."""
    told = []
    for bot, own_id in zip(world.bots, ids, strict=True):
        told += [event_of(event, own_id, ids) for event in bot.events[: bot.event_count] if _is_observed(event)]
        if bot.death_turn == world.turn:
            told.append({"type": "BotDeathEvent", "victimId": own_id})
    return told


def _is_observed(event: BotEvent) -> bool:
    if event.kind == events.BULLET_HIT_BULLET:
        return event.bullet.number < event.other_bullet.number
    return event.kind not in (events.HIT_BY_BULLET, events.WIN, events.DEATH, events.ROBOT_DEATH)


def identity(event: Data) -> str:
    """Return a text that tells an event from the others of its turn, to sort them by."""
    bullets = [event.get(key) for key in ("bullet", "hitBullet")]
    numbers = [bullet.get("bulletId") for bullet in bullets if isinstance(bullet, dict)]
    keys = ("type", "botId", "victimId", "scannedByBotId", "scannedBotId", "senderId", "messageType", "message")
    return repr([*map(event.get, keys), numbers])

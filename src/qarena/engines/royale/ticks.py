"""The server's ticks and a bot's intents, between the protocol's JSON and the record that the edge reads."""

from typing import Any

from pydantic.alias_generators import to_camel

from qarena.core.records import fields
from qarena.engines.royale.server import Message
from qarena.games.tanks import events
from qarena.games.tanks.royale.client import BULLET_FIRED, SPARE, BulletState, Client, Intent

_KINDS = {
    "ScannedBotEvent": events.SCANNED_ROBOT,
    "BotHitBotEvent": events.HIT_ROBOT,
    "BotHitWallEvent": events.HIT_WALL,
    "BulletFiredEvent": BULLET_FIRED,
    "BulletHitBotEvent": events.BULLET_HIT,
    "BulletHitBulletEvent": events.BULLET_HIT_BULLET,
    "BulletHitWallEvent": events.BULLET_MISSED,
    "BotDeathEvent": events.ROBOT_DEATH,
}
_WHEN_ONESELF_IS_THE_VICTIM = {events.BULLET_HIT: events.HIT_BY_BULLET, events.ROBOT_DEATH: events.DEATH}
_STATE = {
    name: to_camel(name)
    for name in (
        "enemy_count",
        "x",
        "y",
        "direction",
        "gun_direction",
        "radar_direction",
        "speed",
        "energy",
        "gun_heat",
    )
}
_INTENT = {name: to_camel(name) for name in fields(Intent)}


def read_tick(tick: Message, own_id: int, client: Client) -> None:
    """Copy a tick into a record. There, bots are numbered from 0."""
    client.turn, client.event_count = tick["turnNumber"], 0
    for name, key in _STATE.items():
        setattr(client, name, tick["botState"][key])
    for event in [event for event in tick["events"] if event["type"] in _KINDS][:SPARE]:
        record, kind = client.events[client.event_count], _KINDS[event["type"]]
        client.event_count += 1
        other = event.get("scannedBotId", event.get("victimId", own_id))
        record.kind = _WHEN_ONESELF_IS_THE_VICTIM.get(kind, kind) if other == own_id else kind
        record.other, record.rammed = other - 1, event.get("rammed", False)
        for name in ("energy", "x", "y", "direction", "speed"):
            setattr(record, name, event.get(name, 0.0))
        for state, key in ((record.bullet, "bullet"), (record.other_bullet, "hitBullet")):
            if key in event:
                _read_bullet(event[key], state)


def _read_bullet(bullet: Message, state: BulletState) -> None:
    state.number, state.owner, state.power = bullet["bulletId"], bullet["ownerId"] - 1, bullet["power"]
    state.x, state.y, state.direction = bullet["x"], bullet["y"], bullet["direction"]


def intent_of(client: Client) -> dict[str, Any]:
    """Return the content of the message that gives a bot's orders."""
    intent = client.intent
    return {key: getattr(intent, name) for name, key in _INTENT.items()}

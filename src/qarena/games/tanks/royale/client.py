"""What passes between the server and one bot: a tick with its events, and the intent that answers it.

Angles are degrees, anticlockwise from east. The fields have the names that the server's protocol gives them.
"""

from typing import Annotated

from qarena.core.primitives import fail
from qarena.core.records import Record
from qarena.games.tanks.events import DEATH, MAX_EVENTS
from qarena.games.tanks.robot import Robot

BULLET_FIRED = DEATH + 1
"""The one kind of event that classic Robocode lacks. WIN here means the highest score, and not survival."""
SPARE = MAX_EVENTS - 1
"""The last place among a tick's events is kept free for shuffling them."""
LEAST_ENERGY = 1e-6
"""A bot with less is disabled. It is dead only below 0."""


class BulletState(Record):
    """A bullet, as an event shows it."""

    number: int  # from 1 in each round
    owner: int
    power: float
    x: float
    y: float
    direction: float


class BotEvent(Record):
    """An event of a tick. Fields that its kind does not fill mean nothing."""

    kind: int
    other: int  # the bot that was seen, hit or killed
    energy: float  # from here to `speed`, all is that bot's
    x: float
    y: float
    direction: float
    speed: float
    rammed: bool
    bullet: BulletState
    other_bullet: BulletState


class Intent(Record):
    """A bot's orders for a turn. The server repeats them until others arrive."""

    target_speed: float
    turn_rate: float
    gun_turn_rate: float
    radar_turn_rate: float
    firepower: float
    rescan: bool
    fire_assist: bool = True
    adjust_gun_for_body_turn: bool
    adjust_radar_for_body_turn: bool
    adjust_radar_for_gun_turn: bool


class Client(Record):
    """All that one bot is told, and all that it answers."""

    arena_width: float
    arena_height: float
    gun_cooling_rate: float

    turn: int  # from 1
    enemy_count: int
    x: float
    y: float
    direction: float
    gun_direction: float
    radar_direction: float
    radar_sweep: float
    speed: float
    turn_rate: float
    gun_turn_rate: float
    radar_turn_rate: float
    energy: float
    gun_heat: float

    intent: Intent
    direct: bool  # its player reads the tick and writes the intent itself, as a sample does
    overshooting: bool  # a note of the edge's: see `count_down`

    event_count: int
    events: Annotated[list[BotEvent], MAX_EVENTS]
    robot: Robot  # the same in the terms of a task. It also has the bot's mates and messages


def tell(client: Client, kind: int) -> BotEvent:
    """Add an event to the tick, for the caller to fill in."""
    if not 0 <= client.event_count < SPARE:
        fail("One bot has more than {} events in a turn, which the simulator has no room for.", SPARE)
    event = client.events[client.event_count]
    client.event_count += 1
    event.kind = kind
    return event

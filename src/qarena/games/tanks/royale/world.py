"""All that a round of Tank Royale consists of."""

import math
from typing import Annotated, Any

from qarena.core.random import Rng
from qarena.core.records import Buffer, Record, address_of, offset_of
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.royale.client import BulletState, Client
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.games.tanks.tallies import Tallies
from qarena.games.tanks.teams import Roster


class Harm(Record):
    """What one bot has done to another in this round."""

    bullet_damage: float
    rams: int
    shot_dead: bool
    rammed_dead: bool


class Score(Record):
    """A bot's points for a round. All but the first two are worked out when the round ends."""

    survival: float
    last_survivor_bonus: float
    bullet_damage: float
    bullet_kill_bonus: float
    ram_damage: float
    ram_kill_bonus: float
    rank: int  # by the total, from 1; it is 0 if nobody has scored


class Bot(Client):
    """A bot as the server knows it. A task sees only `robot`, and a sample only the part that is a Client."""

    alive: bool = True  # until the end of the turn in which its energy falls below 0
    death_turn: int
    wall_turn: int = -1  # of its last wall event
    scanning: bool
    last_x: float  # where it began the turn
    last_y: float
    reached_x: float  # where it got to, and how fast, before any collision put it back
    reached_y: float
    reached_speed: float
    course: float = math.inf  # the direction in which it last drove, whose cosine and sine follow
    east: float
    north: float
    turned: bool  # body, gun or radar points elsewhere than before, if only in the last bit
    radar_east: float  # where the radar's sweep ended
    radar_north: float
    sweep_east: float  # where it began
    sweep_north: float
    tallies: Tallies
    score: Score
    harms: Annotated[list[Harm], MAX_ROBOTS]  # by victim


class Bullet(BulletState):
    """A bullet in flight. Its place is worked out afresh from its age in each turn."""

    start_x: float
    start_y: float
    east: float
    north: float
    speed: float
    age: float
    next_x: float  # it hits what lies between here and (x, y)
    next_y: float
    ended: bool


class Entry(Record):
    """How a bot enters each round. NaN stands for a part of its start that is left to chance."""

    x: float = math.nan
    y: float = math.nan
    direction: float = math.nan


class _Arena(Record):
    width: float
    height: float
    cooling_rate: float
    inactivity_time: int
    tells_of_deaths: bool
    most_messages: int  # from one bot in a turn
    replaying: bool  # `order` is given, and not drawn

    rng: Rng
    turn: int
    idle_turns: int
    bullets_fired: int
    bullet_count: int
    bullets: Buffer[Bullet]  # the first `bullet_count`, oldest first
    order: Annotated[list[int], MAX_ROBOTS]  # of the bots, by chance and for a whole battle
    entries: Annotated[list[Entry], MAX_ROBOTS]
    roster: Roster


class Duel(_Arena):
    """The same rules are compiled once more for exactly two bots, and run faster for knowing it."""

    bots: Annotated[list[Bot], 2]


class Melee(_Arena):
    """Any number of bots."""

    bots: Buffer[Bot]


World = Duel | Melee


def client_of(robot: Robot) -> Client:
    """Return the tick and the intent of the bot that `robot` is a part of."""
    view: Any = Client
    client: Client = view.from_address(address_of(robot) - offset_of(Client, "robot"))
    return client

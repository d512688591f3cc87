"""All that a round of Robocode consists of."""

import math
from typing import Annotated

from qarena.core.random import Rng
from qarena.core.records import Buffer, Record
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.rules import MAX_ROBOTS, START_ENERGY, START_GUN_HEAT
from qarena.games.tanks.tallies import Tallies
from qarena.games.tanks.teams import Roster


class Score(Record):
    survival: float
    last_survivor_bonus: float
    bullet_damage: float
    bullet_kill_bonus: float
    ram_damage: float
    ram_kill_bonus: float
    place: int  # of its team, which only the last member to die or the winners' leader is given
    dealt: Annotated[list[float], MAX_ROBOTS]  # to each victim, of which a kill bonus is a share


class Tank(Record):
    """The truth about one robot. Its code sees only `robot`, so no mistake there can move or heal it."""

    alive: bool = True
    x: float
    y: float
    box_x: float  # the centre of the hit box, which is rounded and can lag behind
    box_y: float
    heading: float
    gun_heading: float
    radar_heading: float
    velocity: float
    energy: float = START_ENERGY
    gun_heat: float = START_GUN_HEAT
    overshooting: bool  # too fast to stop where it was told to
    rammed: bool  # it ran into a robot in its last move
    scanning: bool  # the radar works in this turn
    radar_on_gun: bool  # they pointed the same way before and after the last move
    sweep_start: float
    course: float = math.inf  # the heading in which it last drove, whose sine and cosine follow
    east: float
    north: float
    death_time: int
    score: Score
    tallies: Tallies
    robot: Robot


class Bullet(Record):
    x: float
    y: float
    last_x: float  # from here to (x, y) is its stored segment
    last_y: float
    step_x: float
    step_y: float
    heading: float
    power: float
    owner: int
    number: int  # in firing order
    safe_until: int  # before this turn it can meet neither a wall nor a bullet that is in flight
    ended: bool  # in this turn; it is dropped in the next


class Place(Record):
    rank: int
    index: int


class Pose(Record):
    """Where a robot starts. NaN stands for a part that is left to chance."""

    x: float = math.nan
    y: float = math.nan
    heading: float = math.nan


class _Battlefield(Record):
    width: float
    height: float
    cooling_rate: float
    inactivity_time: int
    start_count: int  # this many tanks start every round of a battle in the same pose
    box_follows_ram: bool  # these four are the version's: see `versions.Rules`
    both_walls: bool
    corners_stays_put: bool
    c_library_angles: bool
    replaying: bool  # loops follow these recorded ranks, and not chance
    tank_ranks: Buffer[int]
    bullet_ranks: Buffer[int]  # by number

    rng: Rng
    time: int
    alive_count: int
    idle_turns: int
    idle_energy: float
    bullets_fired: int
    bullet_count: int
    bullets: Buffer[Bullet]  # the first `bullet_count`, in no order
    some_ended: bool
    line_length: int
    line: Buffer[Place]  # see `order`

    roster: Roster
    given_starts: Annotated[list[Pose], MAX_ROBOTS]
    starts: Annotated[list[Pose], MAX_ROBOTS]  # the same, with this battle's draws filled in
    drawn_start: Pose  # for a tank that has none, or whose own is taken


class Duel(_Battlefield):
    """The same rules are compiled once more for exactly two tanks, and run a fifth faster for knowing it."""

    tanks: Annotated[list[Tank], 2]


class Melee(_Battlefield):
    tanks: Buffer[Tank]


World = Duel | Melee

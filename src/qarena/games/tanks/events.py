"""What the game tells a robot about a turn."""

from qarena.core.records import Record

MAX_EVENTS = 64

# The kinds of event, from the highest priority to the lowest, with the fields that each one fills.
WIN = 0
ROBOT_DEATH = 1  # other
BULLET_MISSED = 2  # bullet
BULLET_HIT_BULLET = 3  # bullet (one's own), other_bullet, other (its owner)
BULLET_HIT = 4  # bullet, other, energy
HIT_ROBOT = 5  # other, bearing, energy, my_fault
HIT_WALL = 6  # bearing
HIT_BY_BULLET = 7  # bullet, other, bearing
SCANNED_ROBOT = 8  # other, bearing, distance, heading, velocity, energy
DEATH = 9

HANDLERS = {
    "on_win": WIN,
    "on_robot_death": ROBOT_DEATH,
    "on_bullet_missed": BULLET_MISSED,
    "on_bullet_hit_bullet": BULLET_HIT_BULLET,
    "on_bullet_hit": BULLET_HIT,
    "on_hit_robot": HIT_ROBOT,
    "on_hit_wall": HIT_WALL,
    "on_hit_by_bullet": HIT_BY_BULLET,
    "on_scanned_robot": SCANNED_ROBOT,
    "on_death": DEATH,
}
"""The function of a task that is given each kind of event."""


class Shot(Record):
    """This is a bullet at the place where it ended. It has `x`, `y`, `heading` and `power`."""

    x: float
    y: float
    heading: float
    power: float


class Event(Record):
    """This is one entry of `robot.events`. Its `kind` says which fields are filled, and the others are zero."""

    _read_only = True

    kind: int
    other: int  # the other robot: a number below MAX_ROBOTS that stands for it all through the battle
    bearing: float  # relative to one's own body, from -pi to pi
    distance: float
    heading: float
    velocity: float
    energy: float  # the other robot's, afterwards
    my_fault: bool
    bullet: Shot
    other_bullet: Shot

"""The sizes of the fields, the robots and the ball. The constants are those of three a side, with rSim's robots."""

import math

from qarena.core.records import Record

HALF_LENGTH = 0.75
HALF_WIDTH = 0.65
GOAL_HALF_WIDTH = 0.20
AREA_HALF_WIDTH = 0.35
AREA_DEPTH = 0.15
CORNER_CUT = 0.082  # what a 45-degree piece takes off both walls at each corner

BALL_RADIUS = 0.0215
ROBOT_SIZE = 0.075
ROBOT_REACH = ROBOT_SIZE / math.sqrt(2.0)  # from the centre to a corner
WHEEL_RADIUS = 0.026
TOP_WHEEL_SPEED = 440.0 * math.tau / 60.0  # rad/s
TOP_SPEED = TOP_WHEEL_SPEED * WHEEL_RADIUS
ACCELERATION = 7.6  # m/s2 that the two wheels' grip can give along the heading
HALF_TRACK = 0.0388  # from the centre to where a wheel grips

TEAM_SIZE = 3
MAX_TEAM_SIZE = 5
MAX_ROBOTS = 2 * MAX_TEAM_SIZE
STEP_SECONDS = 0.025


class Field(Record):
    """This holds the sizes of the field that is being played on."""

    team_size: int = TEAM_SIZE
    half_length: float = HALF_LENGTH
    half_width: float = HALF_WIDTH
    goal_half_width: float = GOAL_HALF_WIDTH
    goal_depth: float = 0.10
    area_half_width: float = AREA_HALF_WIDTH
    area_depth: float = AREA_DEPTH
    big_area_half_width: float = AREA_HALF_WIDTH  # only five a side has a big area round the goal area
    big_area_depth: float = AREA_DEPTH
    centre_radius: float = 0.20


FIELDS = {
    3: Field(),
    5: Field(
        team_size=5,
        half_length=1.1,
        half_width=0.9,
        goal_depth=0.15,
        area_half_width=0.25,
        big_area_half_width=0.40,
        big_area_depth=0.35,
        centre_radius=0.25,
    ),
}


def in_goal_area(field: Field, x: float, y: float) -> bool:
    """Return whether a point is in the goal area at -x, or in the goal behind it."""
    return x < field.area_depth - field.half_length and abs(y) < field.area_half_width


def in_big_area(field: Field, x: float, y: float) -> bool:
    """Return whether a point is in the big area at -x. With three a side, that is the goal area."""
    return x < field.big_area_depth - field.half_length and abs(y) < field.big_area_half_width


def in_own_area(x: float, y: float) -> bool:
    """Return what `in_goal_area` does on the field for three a side."""
    return x < AREA_DEPTH - HALF_LENGTH and abs(y) < AREA_HALF_WIDTH


def is_on_field(field: Field, x: float, y: float) -> bool:
    """Return whether a point lies between the walls, or in a goal."""
    end = field.half_length + (field.goal_depth if abs(y) < field.goal_half_width else 0.0)
    return abs(x) < end and abs(y) < field.half_width

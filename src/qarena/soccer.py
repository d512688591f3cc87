"""All that a soccer task may use: the robot with its senses and wheels, the field's sizes, and the skills."""

from qarena.games.soccer.field import (
    AREA_DEPTH,
    AREA_HALF_WIDTH,
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HALF_WIDTH,
    ROBOT_SIZE,
    TOP_SPEED,
    in_own_area,
)
from qarena.games.soccer.robot import Mover, Robot
from qarena.games.soccer.senses import (
    GAP,
    SENSOR_RANGE,
    ahead_of,
    bearing,
    distance,
    gap_towards,
    gaps,
    left_of,
    mates_further_back,
    mates_nearer_ball,
    other_robot,
)
from qarena.games.soccer.skills import SKILLS, drive, perform, push, spin_kick, take_post

__all__ = [
    "AREA_DEPTH",
    "AREA_HALF_WIDTH",
    "GAP",
    "GOAL_HALF_WIDTH",
    "HALF_LENGTH",
    "HALF_WIDTH",
    "ROBOT_SIZE",
    "SENSOR_RANGE",
    "SKILLS",
    "TOP_SPEED",
    "Mover",
    "Robot",
    "ahead_of",
    "bearing",
    "distance",
    "drive",
    "gap_towards",
    "gaps",
    "in_own_area",
    "left_of",
    "mates_further_back",
    "mates_nearer_ball",
    "other_robot",
    "perform",
    "push",
    "spin_kick",
    "take_post",
]

"""This module has all that a soccer task may use: the robot, its senses, the skills, and the sizes of the field.

Lengths are in metres, and times are in seconds. Angles are in radians, anticlockwise. A robot attacks towards +x.
"""

from qarena.games.soccer.field import (
    AREA_DEPTH,
    AREA_HALF_WIDTH,
    GOAL_HALF_WIDTH,
    HALF_LENGTH,
    HALF_WIDTH,
    ROBOT_SIZE,
    STEP_SECONDS,
    TOP_SPEED,
    TOP_WHEEL_SPEED,
    Field,
    in_big_area,
    in_goal_area,
    in_own_area,
)
from qarena.games.soccer.prediction import predict
from qarena.games.soccer.reality import Reality
from qarena.games.soccer.robot import (
    CALLS,
    FREE_BALL,
    GOAL_KICK,
    KICK_OFF,
    PENALTY,
    REFUSALS,
    Mover,
    Player,
    Robot,
    end_round,
    place_at,
)
from qarena.games.soccer.rsoccer import BOUND as OBSERVATION_BOUND
from qarena.games.soccer.rsoccer import NAMES as OBSERVATION_NAMES
from qarena.games.soccer.rsoccer import PLACE_SCALE, SPEED_SCALE, SPIN_SCALE
from qarena.games.soccer.rules.vss import past_dead_zone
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

__all__ = [  # noqa: RUF022  # by subject, which is the order of the reference
    # What a robot senses
    "Robot", "Player", "Mover", "Field", "Reality", "predict",
    "distance", "bearing", "ahead_of", "left_of", "gaps", "gap_towards", "GAP", "SENSOR_RANGE",
    "mates_nearer_ball", "mates_further_back", "other_robot", "in_goal_area", "in_big_area", "in_own_area",
    # The referee
    "CALLS", "KICK_OFF", "FREE_BALL", "PENALTY", "GOAL_KICK", "place_at", "REFUSALS", "end_round",
    # Skills
    "SKILLS", "perform", "drive", "push", "take_post", "spin_kick",
    # Sizes and speeds with three a side and the default settings
    "HALF_LENGTH", "HALF_WIDTH", "GOAL_HALF_WIDTH", "AREA_DEPTH", "AREA_HALF_WIDTH", "ROBOT_SIZE", "TOP_SPEED",
    "TOP_WHEEL_SPEED", "STEP_SECONDS",
    # rSoccer's VSS-v0
    "OBSERVATION_NAMES", "OBSERVATION_BOUND", "PLACE_SCALE", "SPEED_SCALE", "SPIN_SCALE", "past_dead_zone",
]  # fmt: skip

"""The sizes of the 3v3 field, the robots and the ball."""

import math

HALF_LENGTH = 0.75
HALF_WIDTH = 0.65
GOAL_HALF_WIDTH = 0.20
GOAL_DEPTH = 0.10
AREA_HALF_WIDTH = 0.35
AREA_DEPTH = 0.15
CORNER_CUT = 0.082  # what a 45-degree piece takes off both walls at each corner

BALL_RADIUS = 0.0215
ROBOT_SIZE = 0.075
ROBOT_REACH = ROBOT_SIZE / math.sqrt(2.0)  # from the centre to a corner
WHEEL_RADIUS = 0.026
TOP_WHEEL_SPEED = 440.0 * math.tau / 60.0  # rad/s
TOP_SPEED = TOP_WHEEL_SPEED * WHEEL_RADIUS

TEAM_SIZE = 3
ROBOTS = 2 * TEAM_SIZE
STEP_SECONDS = 0.025


def in_own_area(x: float, y: float) -> bool:
    """Return whether a point is in the goal area at -x, or in the goal behind it."""
    return x < AREA_DEPTH - HALF_LENGTH and abs(y) < AREA_HALF_WIDTH

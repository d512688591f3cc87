"""Handy things to work out from what a robot sees. Tasks call these as they need them."""

import math

from qarena.core.axes import Range
from qarena.core.geometry import clamp, length
from qarena.core.primitives import fail
from qarena.games.soccer.field import CORNER_CUT, ROBOT_SIZE
from qarena.games.soccer.robot import Mover, Robot

SENSOR_RANGE = 2.0 * ROBOT_SIZE
SAFE_DISTANCE = 0.010
GAP = Range(0, SENSOR_RANGE, bins=(SAFE_DISTANCE, ROBOT_SIZE / 3, 2 * ROBOT_SIZE / 3, ROBOT_SIZE), unit="m")
"""The axis of a gap, in five grades: danger, near, medium, safe and far."""
RUBBING = 0.002  # a wall that the robot's side rubs against is not ahead of it


def distance(one: Mover, other: Mover) -> float:
    """Return the distance between the centres of two bodies."""
    return length(other.x - one.x, other.y - one.y)


def ahead_of(robot: Mover, dx: float, dy: float) -> float:
    """Return the part of the vector (dx, dy) that lies along the robot's heading."""
    return dx * robot.cos + dy * robot.sin


def left_of(robot: Mover, dx: float, dy: float) -> float:
    """Return the part of the vector (dx, dy) that lies to the robot's left."""
    return dy * robot.cos - dx * robot.sin


def bearing(robot: Mover, other: Mover) -> float:
    """Return the angle from the robot's heading to another body. It is from -pi to pi, and positive to the left."""
    dx, dy = other.x - robot.x, other.y - robot.y
    return math.atan2(left_of(robot, dx, dy), ahead_of(robot, dx, dy))


def mates_nearer_ball(robot: Robot) -> int:
    """Return how many team-mates are nearer to the ball than this robot is."""
    own, count = distance(robot, robot.ball), 0
    for mate in range(len(robot.mates)):
        if distance(robot.mates[mate], robot.ball) < own:
            count += 1
    return count


def mates_further_back(robot: Robot) -> int:
    """Return how many team-mates are nearer to the team's own goal than this robot is."""
    end = robot.field.half_length
    own, count = length(robot.x + end, robot.y), 0
    for mate in range(len(robot.mates)):
        if length(robot.mates[mate].x + end, robot.mates[mate].y) < own:
            count += 1
    return count


def other_robot(robot: Robot, index: int) -> Mover:
    """Return one of the other robots. With three a side, the opponents are 0 to 2, and the team-mates are 3 and 4."""
    size = len(robot.opponents)
    if not 0 <= index < 2 * size - 1:
        fail("other_robot() takes an index from 0 to {}, not {}.", 2 * size - 2, index)
    return robot.opponents[index] if index < size else robot.mates[index - size]


def _gap_to_edge(half: float, start_out: float, start_across: float, end_out: float, end_across: float) -> float:
    """From a face to an edge, whose ends are measured from the robot's centre: out through the face, and across."""
    strip = half - RUBBING
    if min(start_across, end_across) >= strip or max(start_across, end_across) <= -strip:
        return SENSOR_RANGE
    if start_across != end_across:
        slope = (end_out - start_out) / (end_across - start_across)
        start_out += slope * (clamp(start_across, -strip, strip) - start_across)
        end_out += slope * (clamp(end_across, -strip, strip) - end_across)
    return max(min(start_out, end_out) - half, 0.0) if max(start_out, end_out) > 0.0 else SENSOR_RANGE


def _gap_to_walls(robot: Robot, cos: float, sin: float) -> float:
    end, side, post = robot.field.half_length, robot.field.half_width, robot.field.goal_half_width
    back, half = end + robot.field.goal_depth, robot.reality.robot_size / 2.0
    # The walls that a robot in the first quadrant can sense, as a chain of points.
    xs, ys = (-end, end - CORNER_CUT, end, end, back, back), (side, side, side - CORNER_CUT, post, post, -post)
    east, north = math.copysign(1.0, robot.x), math.copysign(1.0, robot.y)
    gap, last_out, last_across = SENSOR_RANGE, 0.0, 0.0
    for point in range(len(xs)):
        dx, dy = east * xs[point] - robot.x, north * ys[point] - robot.y
        out, across = dx * cos + dy * sin, dy * cos - dx * sin
        if point > 0:
            gap = min(gap, _gap_to_edge(half, last_out, last_across, out, across))
        last_out, last_across = out, across
    return gap


def _gap_to_robot(robot: Robot, other: Mover, cos: float, sin: float) -> float:
    dx, dy, half = other.x - robot.x, other.y - robot.y, robot.reality.robot_size / 2.0
    out, across, gap = dx * cos + dy * sin, dy * cos - dx * sin, SENSOR_RANGE
    within_reach = (1.0 + math.sqrt(2.0)) * half
    if 0.0 < out < within_reach + SENSOR_RANGE and abs(across) < within_reach:
        dx, dy = half * (other.cos - other.sin), half * (other.sin + other.cos)  # to a corner
        a, b = dx * cos + dy * sin, dy * cos - dx * sin
        for _ in range(4):
            gap = min(gap, _gap_to_edge(half, out + a, across + b, out - b, across + a))
            a, b = -b, a
    return gap


def gap_towards(robot: Robot, cos: float, sin: float) -> float:
    """Return the free space before the face that looks along this unit vector, in a strip as wide as the robot.

    Walls and robots count, but the ball does not. Nothing is sensed beyond SENSOR_RANGE.
    """
    gap = _gap_to_walls(robot, cos, sin)
    for index in range(2 * len(robot.opponents) - 1):
        gap = min(gap, _gap_to_robot(robot, other_robot(robot, index), cos, sin))
    return gap


def gaps(robot: Robot) -> tuple[float, float, float, float]:
    """Return the free space ahead, behind, to the left and to the right. `GAP` is an axis for each of them."""
    cos, sin = robot.cos, robot.sin
    ahead, behind = gap_towards(robot, cos, sin), gap_towards(robot, -cos, -sin)
    return ahead, behind, gap_towards(robot, -sin, cos), gap_towards(robot, sin, -cos)

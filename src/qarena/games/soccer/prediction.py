"""The state predictor: from what a robot sees now to how things will stand when its next command takes effect."""

import math

from qarena.core.geometry import clamp, length
from qarena.games.soccer.field import BALL_RADIUS, HALF_TRACK, ROBOT_SIZE
from qarena.games.soccer.robot import COMMANDS_KEPT, Mover, Robot, command_before
from qarena.games.soccer.senses import ahead_of, left_of

SPIN_EASE = 1.34  # grip speeds up a spinning robot's rims this much faster than those of one that drives straight
REBOUND = 0.3  # the share of its speed with which a ball rolls back from a wall
SHORTEST_STEP = 1e-4  # seconds


def predict(robot: Robot) -> None:
    """Move all that the robot sees ahead by `robot.lag`, and set that to 0. Call it first in `observe`.

    The robot follows the commands that are still on their way, and pushes the ball. All else keeps its velocity.
    """
    if robot.lag < SHORTEST_STEP:
        return
    step = robot.reality.step_seconds
    left = min(robot.lag, (COMMANDS_KEPT - 2) * step)
    robot.lag = 0.0
    for mate in range(len(robot.mates)):
        _coast(robot.mates[mate], left)
    for opponent in range(len(robot.opponents)):
        _coast(robot.opponents[opponent], left)
    pending = math.ceil((left - SHORTEST_STEP / 2.0) / step)
    half_track = HALF_TRACK * robot.reality.robot_size / ROBOT_SIZE
    # The velocities that it sees are means, so they lag by another half step.
    speed, swing = ahead_of(robot, robot.vx, robot.vy), robot.omega * half_track
    speed, swing = _after_grip(robot, speed, swing, pending, step / 2.0)
    for later in range(pending - 1, -1, -1):
        seconds = left - later * step
        middle_speed, middle_swing = _after_grip(robot, speed, swing, later, seconds / 2.0)
        speed, swing = _after_grip(robot, speed, swing, later, seconds)
        _drive(robot, middle_speed, middle_swing / half_track, seconds)
        _roll(robot, seconds)
        left -= seconds


def _coast(mover: Mover, seconds: float) -> None:
    mover.x += mover.vx * seconds
    mover.y += mover.vy * seconds


def _after_grip(robot: Robot, speed: float, swing: float, steps_ago: int, seconds: float) -> tuple[float, float]:
    """Return the mean of its rims' speeds and half their difference, after some time under an earlier command."""
    reality = robot.reality
    left, right = command_before(robot, steps_ago)
    left = 0.0 if abs(left) * reality.top_speed < reality.dead_zone else left * reality.top_speed
    right = 0.0 if abs(right) * reality.top_speed < reality.dead_zone else right * reality.top_speed
    faster, turning = (left + right) / 2.0 - speed, ((right - left) / 2.0 - swing) / SPIN_EASE
    most = reality.acceleration * seconds
    left_gain, right_gain = clamp(faster - turning, -most, most), clamp(faster + turning, -most, most)
    return speed + (left_gain + right_gain) / 2.0, swing + SPIN_EASE * (right_gain - left_gain) / 2.0


def _turn(robot: Robot, cos: float, sin: float) -> None:
    robot.cos, robot.sin = robot.cos * cos - robot.sin * sin, robot.sin * cos + robot.cos * sin


def _drive(robot: Robot, speed: float, omega: float, seconds: float) -> None:
    cos, sin = math.cos(omega * seconds / 2.0), math.sin(omega * seconds / 2.0)
    _turn(robot, cos, sin)
    x, y = _within_walls(
        robot,
        robot.x + speed * robot.cos * seconds,
        robot.y + speed * robot.sin * seconds,
        robot.reality.robot_size / 2.0,
    )
    robot.vx, robot.vy, robot.omega = (x - robot.x) / seconds, (y - robot.y) / seconds, omega
    robot.x, robot.y = x, y
    _turn(robot, cos, sin)


def _within_walls(robot: Robot, x: float, y: float, radius: float) -> tuple[float, float]:
    field = robot.field
    end = field.half_length - radius + (field.goal_depth if abs(y) < field.goal_half_width else 0.0)
    return clamp(x, -end, end), clamp(y, radius - field.half_width, field.half_width - radius)


def _roll(robot: Robot, seconds: float) -> None:
    ball = robot.ball
    _coast(ball, seconds)
    _push_ball(robot)
    x, y = _within_walls(robot, ball.x, ball.y, BALL_RADIUS)
    if (ball.x - x) * ball.vx > 0.0:
        ball.vx *= -REBOUND
    if (ball.y - y) * ball.vy > 0.0:
        ball.vy *= -REBOUND
    ball.x, ball.y = x, y


def _push_ball(robot: Robot) -> None:
    """Put a ball that is inside the robot's outline back on it, and let it move with that part of the robot."""
    ball, half = robot.ball, robot.reality.robot_size / 2.0
    dx, dy = ball.x - robot.x, ball.y - robot.y
    ahead, left = ahead_of(robot, dx, dy), left_of(robot, dx, dy)
    out_ahead, out_left = ahead - clamp(ahead, -half, half), left - clamp(left, -half, half)
    gap = length(out_ahead, out_left)
    if gap >= BALL_RADIUS:
        return
    if gap == 0.0:  # its centre is inside, so it leaves by the nearest face
        gap = max(abs(ahead), abs(left)) - half
        out_ahead = math.copysign(1.0, ahead) if abs(ahead) >= abs(left) else 0.0
        out_left = math.copysign(1.0, left) if abs(ahead) < abs(left) else 0.0
    out = length(out_ahead, out_left)
    x, y = (out_ahead * robot.cos - out_left * robot.sin) / out, (out_ahead * robot.sin + out_left * robot.cos) / out
    closing = max((robot.vx - robot.omega * dy - ball.vx) * x + (robot.vy + robot.omega * dx - ball.vy) * y, 0.0)
    ball.x, ball.y = ball.x + (BALL_RADIUS - gap) * x, ball.y + (BALL_RADIUS - gap) * y
    ball.vx, ball.vy = ball.vx + closing * x, ball.vy + closing * y

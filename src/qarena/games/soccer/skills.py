"""The four skills: controllers that see the whole field and set the wheels. Call one on every step.

A robot is the same at both ends, so each skill drives with whichever face needs less turning.
"""

import math

from qarena.core.geometry import clamp, length
from qarena.games.soccer.field import ROBOT_REACH
from qarena.games.soccer.robot import Robot
from qarena.games.soccer.senses import ahead_of, distance, left_of

SKILLS = ("shoot", "pass", "intercept", "keep_goal")
SHOOT, PASS, INTERCEPT, KEEP_GOAL = range(len(SKILLS))

TINY = 1e-9  # keeps a length that is divided by above zero
TURN_GAIN = 0.35  # the wheels' difference per radian off course
BRAKING_DISTANCE = 0.12
ON_THE_LINE = 0.04  # a robot this near to its post's line steers along it
LOOK_AHEAD = 0.15
LEAD_SECONDS = 0.1
BERTH = 0.11  # the room that a robot leaves as it drives round the ball
KICKING_DISTANCE = 0.07  # within this, a spinning robot's corners strike the ball
WALL_STRIP = 0.07  # a ball this near to a wall cannot be got behind
DIGGING_DISTANCE = 0.085  # a robot that arrives at speed starts its spin early
TARGET_DEPTH = 0.05  # shots are aimed this far into the goal
PUSHING_SPEED = 0.7  # any faster, and the robot skids wide as it comes round the ball
KEEPER_DEPTH, KEEPER_MARGIN = 0.07, 0.02  # from the goal line, and from a post
GUARD_MARGIN = 0.07  # outside the area, in which one defender too many is a foul
GUARD_DISTANCE = 0.3


def target_x(robot: Robot) -> float:
    """Return the x at which shots are aimed."""
    return robot.field.half_length + TARGET_DEPTH


def drive(robot: Robot, dx: float, dy: float, speed: float) -> None:
    """Turn towards the direction (dx, dy). The better the robot is lined up, the nearer to `speed` it drives."""
    ahead, left = ahead_of(robot, dx, dy), left_of(robot, dx, dy)
    ahead += math.copysign(TINY, ahead)
    forward = speed * ahead * abs(ahead) / (ahead * ahead + left * left)
    turn = TURN_GAIN * math.atan(left / ahead)
    robot.left, robot.right = forward - turn, forward + turn


def take_post(robot: Robot, x: float, y: float) -> None:
    """Drive to a point, and wait there side-on to the goals, ready to slide either way across the field."""
    dx, dy = x - robot.x, y - robot.y
    if abs(dx) > ON_THE_LINE:
        drive(robot, dx, dy, min(length(dx, dy) / BRAKING_DISTANCE, 1.0))
    else:
        drive(robot, dx, math.copysign(max(abs(dy), LOOK_AHEAD), dy), min(abs(dy) / BRAKING_DISTANCE, 1.0))


def push(robot: Robot, x: float, y: float) -> None:
    """Curve in behind the ball and drive it towards a point."""
    ball_x, ball_y = robot.ball.x + LEAD_SECONDS * robot.ball.vx, robot.ball.y + LEAD_SECONDS * robot.ball.vy
    dx, dy, aim_x, aim_y = ball_x - robot.x, ball_y - robot.y, x - ball_x, y - ball_y
    away = length(dx, dy) + TINY
    # Veer by the angle between the approach and the aim, but no wider than it takes to pass the ball.
    scale = 1.0 / (away * length(aim_x, aim_y) + TINY)
    cos, sin = (aim_x * dx + aim_y * dy) * scale, (aim_x * dy - aim_y * dx) * scale
    widest = min(BERTH / away, 1.0)
    if cos < 0.0 or abs(sin) > widest:
        cos, sin = math.sqrt(1.0 - widest * widest), math.copysign(widest, sin)
    drive(robot, dx * cos - dy * sin, dx * sin + dy * cos, PUSHING_SPEED)


def spin_kick(robot: Robot, x: float, y: float) -> None:
    """Spin on the spot, in the way that flicks the ball more nearly towards a point."""
    ball = robot.ball
    turn = math.copysign(1.0, (ball.x - robot.x) * (y - ball.y) - (ball.y - robot.y) * (x - ball.x))
    robot.left, robot.right = -turn, turn


def _ball_at_wall(robot: Robot) -> bool:
    x, y, field = abs(robot.ball.x), abs(robot.ball.y), robot.field
    return y > field.half_width - WALL_STRIP or (x > field.half_length - WALL_STRIP and y > field.goal_half_width)


def _play_ball(robot: Robot, x: float, y: float) -> None:
    if not _ball_at_wall(robot):
        push(robot, x, y)
    elif distance(robot, robot.ball) < DIGGING_DISTANCE:
        # Along its own end wall, the way to the target leads past its own goal.
        at_home = robot.ball.x < WALL_STRIP - robot.field.half_length
        spin_kick(robot, x, 10.0 * robot.ball.y if at_home else y)
    else:
        drive(robot, robot.ball.x - robot.x, robot.ball.y - robot.y, PUSHING_SPEED)


def shoot(robot: Robot) -> None:
    """Drive the ball at the goal."""
    _play_ball(robot, target_x(robot), 0.0)


def pass_ball(robot: Robot) -> None:
    """Play the ball to just in front of the team-mate that is furthest upfield."""
    furthest, beyond = 0, robot.field.half_width + robot.field.half_length
    for number in range(1, len(robot.mates)):
        is_playing = abs(robot.mates[number].y) < beyond  # a drill puts its spare robots far beyond the walls
        if is_playing and robot.mates[number].x > robot.mates[furthest].x:
            furthest = number
    mate = robot.mates[furthest]
    _play_ball(robot, mate.x + 2.0 * ROBOT_REACH, mate.y)


def _block(robot: Robot, x: float, y: float) -> None:
    """Wait at a point, and clear the ball if it comes within reach."""
    if distance(robot, robot.ball) < KICKING_DISTANCE and robot.ball.x > robot.x - ROBOT_REACH / 2.0:
        spin_kick(robot, target_x(robot), robot.ball.y)
    else:
        take_post(robot, x, y)


def _crossing(robot: Robot, x: float) -> float:
    """The y at which the ball will reach this x, or be in half a second if that is sooner."""
    ball = robot.ball
    return ball.y + ball.vy * (clamp((x - ball.x) / ball.vx, 0.0, 0.5) if ball.vx < -0.05 else 0.0)


def intercept(robot: Robot) -> None:
    """Get into the ball's way on the side of the own goal, but keep out of the goal area."""
    ball, field = robot.ball, robot.field
    x = max(ball.x - GUARD_DISTANCE, field.big_area_depth + GUARD_MARGIN - field.half_length)
    if ball.vx < -0.3 and ball.x > x:
        y = _crossing(robot, x)
    else:  # on the line from the ball to the middle of the goal
        y = ball.y * min((x + target_x(robot)) / max(ball.x + target_x(robot), TINY), 1.0)
    _block(robot, x, clamp(y, -field.big_area_half_width - 0.2, field.big_area_half_width + 0.2))


def keep_goal(robot: Robot) -> None:
    """Slide along the goal line to where the ball will cross it."""
    x, widest = KEEPER_DEPTH - robot.field.half_length, robot.field.goal_half_width - KEEPER_MARGIN
    _block(robot, x, clamp(_crossing(robot, x), -widest, widest))


def perform(robot: Robot, skill: int) -> None:
    """Set the wheels by one of SKILLS, given by its number."""
    robot.skill = skill
    if skill == SHOOT:
        shoot(robot)
    elif skill == PASS:
        pass_ball(robot)
    elif skill == INTERCEPT:
        intercept(robot)
    else:
        keep_goal(robot)

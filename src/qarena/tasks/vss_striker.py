"""Drive the wheels directly to score in rSoccer's VSS-v0. It uses nothing that rSoccer's observation lacks.

The robot is the same at both ends, and the field on both wings. So the task always takes the face that looks at the
ball as the front, and the ball's wing as the left one, and each lesson serves four situations.
"""

import math

from qarena import Range, Record, clamp, soccer
from qarena.soccer import HALF_LENGTH, HALF_WIDTH, Mover, Robot

UNIT = Range(-1, 1)
CLOSE = 0.15  # metres within which places are also given on a fine scale
NEARBY = 0.35  # robots further off than this are not sensed
STATE = {
    "x": Range(-HALF_LENGTH, HALF_LENGTH, unit="m"),
    "y": Range(-HALF_WIDTH, HALF_WIDTH, unit="m"),
    "heading_x": UNIT,
    "heading_y": UNIT,
    "speed": Range(-1, 1, unit="m/s"),
    "skid": Range(-0.5, 0.5, unit="m/s"),
    "spin": Range(-15, 15, unit="rad/s"),
    "ball_x": Range(-HALF_LENGTH, HALF_LENGTH, unit="m"),
    "ball_y": Range(0, HALF_WIDTH, unit="m"),
    "ball_vx": Range(-0.7, 0.7, unit="m/s"),
    "ball_vy": Range(-0.7, 0.7, unit="m/s"),
    "ball_to_side_wall": Range(0, CLOSE, unit="m"),
    "ball_to_end_wall": Range(0, CLOSE, unit="m"),
    "ball_distance": Range(0, 0.8, unit="m"),
    "ball_close": Range(0.05, CLOSE, unit="m"),
    "ball_ahead": Range(0, 1),
    "ball_left": Range(-0.7, 0.7),
    "ball_speed_ahead": Range(-0.7, 0.7, unit="m/s"),
    "ball_speed_left": Range(-0.5, 0.5, unit="m/s"),
    # The direction from the ball to the goal, against the heading and against the way to the ball.
    "shot_ahead": UNIT,
    "shot_left": UNIT,
    "approach_along": UNIT,
    "approach_across": UNIT,
    "ball_speed_across": Range(-0.5, 0.5, unit="m/s"),
    # The nearest robot to this one and to the ball, as vectors that grow from 0 as it comes closer.
    "obstacle_ahead": Range(-0.6, 0.6),
    "obstacle_left": Range(-0.6, 0.6),
    "marker_along": Range(-0.6, 0.6),
    "marker_across": Range(-0.6, 0.6),
    "gap_ahead": Range(0, soccer.SENSOR_RANGE, unit="m"),
    "gap_behind": Range(0, soccer.SENSOR_RANGE, unit="m"),
}
# The forward speed and the turn, as shares of the wheels' top speed.
MOVES = (
    (1.0, 0.0), (0.9, 0.1), (0.9, -0.1), (0.7, 0.3), (0.7, -0.3),
    (0.5, 0.0), (0.45, 0.12), (0.45, -0.12), (0.3, 0.35), (0.3, -0.35),
    (0.0, 0.2), (0.0, -0.2), (0.0, 1.0), (0.0, -1.0),
    (-0.6, 0.0), (-0.5, 0.3), (-0.5, -0.3),
)  # fmt: skip
ACTIONS = [f"speed {speed:g} turn {turn:g}" for speed, turn in MOVES]
STATE_MEANINGS = {
    "x": "How far upfield it is from the halfway line.",
    "y": "How far it is from the middle, towards the ball's wing.",
    "heading_x": "How far its front points upfield, from -1 to 1. Its front is the face that looks at the ball.",
    "heading_y": "How far its front points to the ball's wing, from -1 to 1.",
    "speed": "Its velocity forwards.",
    "skid": "Its velocity sideways.",
    "spin": "How fast it turns.",
    "ball_x": "How far upfield the ball is from the halfway line.",
    "ball_y": "How far out the ball is towards the nearer side wall.",
    "ball_vx": "The ball's velocity upfield.",
    "ball_vy": "The ball's velocity towards the nearer side wall.",
    "ball_to_side_wall": "From the ball to the nearer side wall, on a fine scale.",
    "ball_to_end_wall": "From the ball to the nearer end wall, on a fine scale.",
    "ball_distance": "From it to the ball.",
    "ball_close": "From it to the ball, on a fine scale.",
    "ball_ahead": "The cosine of the ball's bearing.",
    "ball_left": "The sine of the ball's bearing.",
    "ball_speed_ahead": "The ball's velocity along its heading.",
    "ball_speed_left": "The ball's velocity across its heading.",
    "shot_ahead": "The cosine of the angle from its heading to the ball's way to the goal.",
    "shot_left": "The sine of that angle.",
    "approach_along": "The cosine of the angle between its way to the ball and the ball's way to the goal.",
    "approach_across": "The sine of that angle.",
    "ball_speed_across": "The ball's velocity across its way to the goal.",
    "obstacle_ahead": "The nearest robot, along its heading. This grows from 0 as that robot comes closer.",
    "obstacle_left": "The nearest robot, across its heading.",
    "marker_along": "The robot nearest to the ball, along the ball's way to the goal.",
    "marker_across": "The robot nearest to the ball, across that way.",
    "gap_ahead": "The free space in front of it.",
    "gap_behind": "The free space behind it.",
}
ACTION_MEANINGS = {"action": "The forward speed and the turn, as shares of the wheels' top speed."}
GOAL_DEPTH = 0.05  # shots are aimed this far behind the goal line


class Settings(Record):
    goal: float = 1.0  # Reward for a goal scored, and cost of a goal conceded.
    progress: float = 0.5  # Reward for each metre by which the ball nears the goal.
    approach: float = 0.25  # Reward for each metre by which the robot nears the spot behind the ball.


class Memory(Record):
    potential: float
    gain: float


def face(robot: Robot) -> float:
    return math.copysign(1.0, soccer.ahead_of(robot, robot.ball.x - robot.x, robot.ball.y - robot.y))


def wing(robot: Robot) -> float:
    return math.copysign(1.0, robot.ball.y)


def towards(dx: float, dy: float) -> tuple[float, float, float]:
    """A vector's direction, as a unit vector, and its length."""
    size = math.sqrt(dx * dx + dy * dy) + 1e-9
    return dx / size, dy / size, size


def shot(robot: Robot) -> tuple[float, float, float]:
    """From the ball to the other team's goal."""
    return towards(robot.field.half_length + GOAL_DEPTH - robot.ball.x, -robot.ball.y)


def nearness(robot: Robot, centre: Mover) -> tuple[float, float]:
    """Towards the other robot that is nearest to `centre`."""
    x, y, least = 0.0, 0.0, NEARBY
    for index in range(len(robot.mates) + len(robot.opponents)):
        other = soccer.other_robot(robot, index)
        if soccer.distance(centre, other) < least:
            x, y, least = towards(other.x - centre.x, other.y - centre.y)
    return x * (1.0 - least / NEARBY), y * (1.0 - least / NEARBY)


def observe(robot: Robot, settings: Settings, memory: Memory) -> None:
    soccer.predict(robot)
    ball = robot.ball
    shot_x, shot_y, to_goal = shot(robot)
    _, _, to_spot = towards(ball.x - 0.06 * shot_x - robot.x, ball.y - 0.06 * shot_y - robot.y)
    potential = -settings.progress * to_goal - settings.approach * to_spot
    memory.gain, memory.potential = potential - memory.potential, potential


def state(robot: Robot) -> tuple[float, ...]:
    ball, front, side = robot.ball, face(robot), wing(robot)
    cos, sin = front * robot.cos, front * robot.sin
    way_x, way_y, distance = towards(ball.x - robot.x, ball.y - robot.y)
    shot_x, shot_y, _ = shot(robot)
    obstacle_x, obstacle_y = nearness(robot, robot)
    marker_x, marker_y = nearness(robot, ball)
    return (
        robot.x,
        side * robot.y,
        cos,
        side * sin,
        robot.vx * cos + robot.vy * sin,
        side * (robot.vy * cos - robot.vx * sin),
        side * robot.omega,
        ball.x,
        side * ball.y,
        ball.vx,
        side * ball.vy,
        min(robot.field.half_width - side * ball.y, CLOSE),
        clamp(robot.field.half_length - abs(ball.x), 0.0, CLOSE),
        distance,
        min(distance, CLOSE),
        way_x * cos + way_y * sin,
        side * (way_y * cos - way_x * sin),
        ball.vx * cos + ball.vy * sin,
        side * (ball.vy * cos - ball.vx * sin),
        shot_x * cos + shot_y * sin,
        side * (shot_y * cos - shot_x * sin),
        way_x * shot_x + way_y * shot_y,
        side * (way_y * shot_x - way_x * shot_y),
        side * (ball.vy * shot_x - ball.vx * shot_y),
        obstacle_x * cos + obstacle_y * sin,
        side * (obstacle_y * cos - obstacle_x * sin),
        marker_x * shot_x + marker_y * shot_y,
        side * (marker_y * shot_x - marker_x * shot_y),
        soccer.gap_towards(robot, cos, sin),
        soccer.gap_towards(robot, -cos, -sin),
    )


def act(robot: Robot, action: int) -> None:
    speed, turn = MOVES[action]
    speed, turn = face(robot) * speed, wing(robot) * turn
    robot.left, robot.right = speed - turn, speed + turn


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    return settings.goal * (int(robot.scored) - int(robot.conceded)) + memory.gain

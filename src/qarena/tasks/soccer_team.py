"""Choose one of the four skills. The recipe picks the paper's state and signal, the repaired ones, or any mixture."""

import math

from qarena import Angle, Choice, Range, Record, soccer
from qarena.soccer import GAP, HALF_LENGTH, HALF_WIDTH, SKILLS, Mover, Robot

LENGTHWISE = Range(-HALF_LENGTH, HALF_LENGTH, unit="m")
SPEED = Range(-0.7, 0.7, unit="m/s")
REACH = 0.2  # offsets are squashed, so that centimetres count near the ball and little counts beyond this
OFFSET = Range(-0.6, 0.6)
STATE = {
    "ahead": GAP,
    "behind": GAP,
    "left": GAP,
    "right": GAP,
    "place_to_ball": Choice(["nearest", "second", "furthest"]),
    "place_in_team": Choice(["back", "middle", "front"]),
    "zone": Choice(["own area", "own half", "their half", "their area"]),  # of the ball
    "ball_distance": Range(0, 0.6, bins=[0.12, 0.25, 0.5], unit="m"),
    "ball_bearing": Angle(4),
    # The rest is too much for a table. The field is mirrored so that the ball is on its left wing.
    "ball_x": LENGTHWISE,
    "ball_y": Range(0, HALF_WIDTH, unit="m"),
    "ball_vx": SPEED,
    "ball_vy": SPEED,
    "vx": SPEED,
    "vy": SPEED,
    "lined_up": Range(0, 1),
    # From the ball to this robot, to the team-mate nearest to the ball, and to the opponents, nearest first.
    "own_dx": OFFSET,
    "own_dy": OFFSET,
    "mate_dx": OFFSET,
    "mate_dy": OFFSET,
    "rival_dx": OFFSET,
    "rival_dy": OFFSET,
    "cover_dx": OFFSET,
    "cover_dy": OFFSET,
    "rival_distance": Range(0, 0.6, unit="m"),
    "rival_vx": SPEED,
    "rival_vy": SPEED,
}
ACTIONS = SKILLS
STATE_MEANINGS = {
    "ahead": "The free space in front of it.",
    "behind": "The free space behind it.",
    "left": "The free space to its left.",
    "right": "The free space to its right.",
    "place_to_ball": "Its rank in its team by distance from the ball.",
    "place_in_team": "Its rank in its team from its own goal to the other.",
    "zone": "The part of the field that the ball is in.",
    "ball_distance": "From it to the ball.",
    "ball_bearing": "Where the ball lies, against its own heading.",
    "ball_x": "How far upfield the ball is from the halfway line.",
    "ball_y": "How far out the ball is towards the nearer side wall.",
    "ball_vx": "The ball's velocity upfield.",
    "ball_vy": "The ball's velocity towards the nearer side wall.",
    "vx": "Its own velocity upfield.",
    "vy": "Its own velocity towards the ball's side wall.",
    "lined_up": "It is 1 when its front or back points at the ball, and 0 when it stands side-on.",
    "own_dx": "How far upfield of the ball it is, squashed to between -1 and 1.",
    "own_dy": "How far outside the ball it is, squashed likewise.",
    "mate_dx": "How far upfield of the ball the team-mate nearest to the ball is, squashed.",
    "mate_dy": "How far outside the ball that team-mate is, squashed.",
    "rival_dx": "How far upfield of the ball the opponent nearest to the ball is, squashed.",
    "rival_dy": "How far outside the ball that opponent is, squashed.",
    "cover_dx": "How far upfield of the ball the second nearest opponent is, squashed.",
    "cover_dy": "How far outside the ball the second nearest opponent is, squashed.",
    "rival_distance": "From the ball to the nearest opponent.",
    "rival_vx": "The nearest opponent's velocity upfield.",
    "rival_vy": "The nearest opponent's velocity towards the ball's side wall.",
}
ACTION_MEANINGS = {
    "shoot": "Drive the ball at the goal.",
    "pass": "Play the ball to just in front of a team-mate upfield.",
    "intercept": "Get into the ball's way, on the side of the own goal.",
    "keep_goal": "Slide along the goal line to where the ball will cross it.",
}


class Settings(Record):
    goal: float = 1.0  # Reward for a goal scored, and cost of a goal conceded.
    progress: float = 0.5  # Reward for each metre that the ball goes upfield, however it gets there.
    collision: float = -0.002  # Reward for an action during which the robot touched a wall or a robot.
    no_collision: float = 0.0  # Reward for any other action.
    goal_ends: bool = True  # Whether the values before a goal are cut off from those after it.


class Memory(Record):
    ball_x: float
    advance: float
    just_acted: bool
    touched: bool


def observe(robot: Robot, memory: Memory) -> None:
    soccer.predict(robot)
    memory.advance = 0.0 if robot.scored or robot.conceded else robot.ball.x - memory.ball_x
    memory.ball_x = robot.ball.x


def zone(robot: Robot) -> int:
    ball = robot.ball
    if soccer.in_big_area(robot.field, -abs(ball.x), ball.y):
        return 0 if ball.x < 0 else 3
    return 1 if ball.x < 0 else 2


def offset(ball: Mover, other: Mover, wing: float) -> tuple[float, float]:
    scale = 1.0 / (REACH + soccer.distance(ball, other))
    return scale * (other.x - ball.x), wing * scale * (other.y - ball.y)


def nearest_opponent(robot: Robot, apart_from: int) -> int:
    """Return the number of the opponent that is nearest to the ball, leaving out the one numbered `apart_from`."""
    nearest, least = 0, math.inf
    for number in range(len(robot.opponents)):
        away = soccer.distance(robot.opponents[number], robot.ball)
        if number != apart_from and away < least:
            nearest, least = number, away
    return nearest


def nearest_mate(robot: Robot) -> Mover:
    nearest = 0
    for number in range(1, len(robot.mates)):
        if soccer.distance(robot.mates[number], robot.ball) < soccer.distance(robot.mates[nearest], robot.ball):
            nearest = number
    return robot.mates[nearest]


def state(robot: Robot) -> tuple[float, ...]:
    ball, wing = robot.ball, math.copysign(1.0, robot.ball.y)
    ahead, behind, left, right = soccer.gaps(robot)
    bearing = soccer.bearing(robot, ball)
    first = nearest_opponent(robot, -1)
    rival, cover = robot.opponents[first], robot.opponents[nearest_opponent(robot, first)]
    mate = nearest_mate(robot)
    own_dx, own_dy = offset(ball, robot, wing)
    mate_dx, mate_dy = offset(ball, mate, wing)
    rival_dx, rival_dy = offset(ball, rival, wing)
    cover_dx, cover_dy = offset(ball, cover, wing)
    return (
        ahead, behind, left, right,
        min(soccer.mates_nearer_ball(robot), 2), min(soccer.mates_further_back(robot), 2), zone(robot),
        soccer.distance(robot, ball), bearing,
        ball.x, wing * ball.y, ball.vx, wing * ball.vy,
        robot.vx, wing * robot.vy, abs(math.cos(bearing)),
        own_dx, own_dy, mate_dx, mate_dy, rival_dx, rival_dy, cover_dx, cover_dy,
        soccer.distance(rival, ball), rival.vx, wing * rival.vy,
    )  # fmt: skip


def act(robot: Robot, memory: Memory) -> None:
    memory.just_acted, memory.touched = True, False


def steer(robot: Robot, action: int) -> None:
    soccer.perform(robot, action)


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    earned = settings.goal * (int(robot.scored) - int(robot.conceded)) + settings.progress * memory.advance
    # An action is paid as harmless when it starts, and that is corrected at its first touch.
    if memory.just_acted:
        earned += settings.no_collision
    if robot.touching and not memory.touched:
        earned += settings.collision - settings.no_collision
    memory.just_acted, memory.touched = False, memory.touched or robot.touching
    return earned


def terminal(robot: Robot, settings: Settings) -> bool:
    return settings.goal_ends and (robot.scored or robot.conceded)

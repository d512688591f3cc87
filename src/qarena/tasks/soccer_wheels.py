"""A team, or its keeper alone, that chooses its own wheel speeds. No skill steers it.

A robot senses what the striker does, and also its role and the other robots. Goals are rare at first, so each role is
also paid for nearing a post. How to get there, and when to leave it, is for the robot to learn.
"""

from qarena import Choice, Flag, Range, Record, clamp, soccer
from qarena.soccer import Mover, Robot

from . import vss_striker as striker
from .vss_striker import face, shot, towards, wing

ROLES = ("keeper", "attacker", "helper")
KEEPER, ATTACKER, HELPER = range(len(ROLES))
REACH = 0.2  # offsets are squashed, so that centimetres count nearby and little counts beyond this
OFFSET, SPEED = Range(-0.6, 0.6), Range(-0.7, 0.7, unit="m/s")
STATE = striker.STATE | {
    "role": Choice(ROLES),
    "post_ahead": OFFSET,
    "post_left": OFFSET,
    "mate_dx": OFFSET,
    "mate_dy": OFFSET,
    "rival_dx": OFFSET,
    "rival_dy": OFFSET,
    "rival_vx": SPEED,
    "rival_vy": SPEED,
    "their_keeper_y": Range(-0.3, 0.3, unit="m"),
    "ball_in_area": Flag,
    "mate_in_area": Flag,
}
ACTIONS = striker.ACTIONS
STATE_MEANINGS = striker.STATE_MEANINGS | {
    "role": "Robot 0 keeps goal. Of the others, the nearest to the ball attacks.",
    "post_ahead": "Where its role's post lies along its heading, squashed to between -1 and 1.",
    "post_left": "Where that post lies across its heading, squashed likewise.",
    "mate_dx": "How far upfield of the ball the team-mate nearest to the ball is, squashed.",
    "mate_dy": "How far outside the ball that team-mate is, squashed.",
    "rival_dx": "How far upfield of the ball the opponent nearest to the ball is, squashed.",
    "rival_dy": "How far outside the ball that opponent is, squashed.",
    "rival_vx": "That opponent's velocity upfield.",
    "rival_vy": "That opponent's velocity towards the ball's side wall.",
    "their_keeper_y": "How far the opponent nearest to the other goal is from its middle, towards the ball's wing.",
    "ball_in_area": "Whether the ball is in either goal area.",
    "mate_in_area": "Whether the team-mate nearest to the ball is in either goal area.",
}
ACTION_MEANINGS = striker.ACTION_MEANINGS
BEHIND_BALL, HELPER_BEHIND_BALL, OFF_LINE = 0.06, 0.35, 0.06  # metres


class Settings(Record):
    goal: float = 1.0  # Reward for a goal scored, and cost of a goal conceded.
    foul: float = 0.2  # Reward for a penalty or a goal kick won, and cost of one given away.
    progress: float = 0.5  # Reward for each metre by which the ball nears the other goal.
    approach: float = 0.3  # Reward for each metre by which the robot nears its post.
    until_cleared: bool = False  # Whether a drill's round is won as soon as the ball rolls away from the own goal.


class Memory(Record):
    role: int
    post_x: float
    post_y: float
    x: float
    y: float
    to_goal: float
    gain: float


def role(robot: Robot) -> int:
    if robot.number == 0:
        return KEEPER
    own = soccer.distance(robot, robot.ball)
    for mate in range(1, len(robot.mates)):
        if soccer.distance(robot.mates[mate], robot.ball) < own:
            return HELPER
    return ATTACKER


def post(robot: Robot, its_role: int) -> tuple[float, float]:
    ball, field = robot.ball, robot.field
    is_at_home = soccer.in_goal_area(field, ball.x, ball.y)
    if its_role == KEEPER and not is_at_home:
        x = OFF_LINE - field.half_length
        seconds = clamp((x - ball.x) / min(ball.vx, -0.01), 0.0, 0.5)  # until the ball is there
        return x, clamp(ball.y + seconds * ball.vy, -field.goal_half_width, field.goal_half_width)
    outside_area = field.big_area_depth + OFF_LINE - field.half_length
    if its_role == HELPER or (its_role == ATTACKER and is_at_home):
        return max(ball.x - HELPER_BEHIND_BALL, outside_area), ball.y / 2
    shot_x, shot_y, _ = shot(robot)
    return ball.x - BEHIND_BALL * shot_x, ball.y - BEHIND_BALL * shot_y


def observe(robot: Robot, settings: Settings, memory: Memory) -> None:
    soccer.predict(robot)
    memory.role = role(robot)
    x, y = memory.post_x, memory.post_y = post(robot, memory.role)
    nearer = towards(x - memory.x, y - memory.y)[2] - towards(x - robot.x, y - robot.y)[2]
    to_goal = shot(robot)[2]
    progress = memory.to_goal - to_goal
    memory.gain = 0.0 if robot.restarted else settings.approach * nearer + settings.progress * progress
    memory.x, memory.y, memory.to_goal = robot.x, robot.y, to_goal
    if settings.until_cleared and robot.ball.vx > 0.0 and robot.ball.x > robot.x:
        soccer.end_round(robot, True)


def nearest(movers: list[Mover], x: float, y: float) -> Mover:
    best, least = 0, towards(movers[0].x - x, movers[0].y - y)[2]
    for number in range(1, len(movers)):
        away = towards(movers[number].x - x, movers[number].y - y)[2]
        if away < least:
            best, least = number, away
    return movers[best]


def squashed(dx: float, dy: float) -> tuple[float, float]:
    scale = 1.0 / (REACH + towards(dx, dy)[2])
    return scale * dx, scale * dy


def state(robot: Robot, memory: Memory) -> tuple[float, ...]:
    ball, field, front, side = robot.ball, robot.field, face(robot), wing(robot)
    mate, rival = nearest(robot.mates, ball.x, ball.y), nearest(robot.opponents, ball.x, ball.y)
    post_x, post_y = squashed(memory.post_x - robot.x, memory.post_y - robot.y)
    return (
        *striker.state(robot),
        memory.role,
        front * soccer.ahead_of(robot, post_x, post_y),
        front * side * soccer.left_of(robot, post_x, post_y),
        *squashed(mate.x - ball.x, side * (mate.y - ball.y)),
        *squashed(rival.x - ball.x, side * (rival.y - ball.y)),
        rival.vx,
        side * rival.vy,
        side * nearest(robot.opponents, field.half_length, 0.0).y,
        soccer.in_goal_area(field, -abs(ball.x), ball.y),
        soccer.in_goal_area(field, -abs(mate.x), mate.y),
    )


def act(robot: Robot, action: int) -> None:
    striker.act(robot, action)


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    earned = settings.goal * (int(robot.scored) - int(robot.conceded)) + memory.gain
    if robot.may_place and robot.call in (soccer.PENALTY, soccer.GOAL_KICK):
        earned += settings.foul if robot.our_call else -settings.foul
    return earned


def terminal(robot: Robot) -> bool:
    return robot.scored or robot.conceded

"""One policy sets all six wheels of a soccer team. Each robot has the team's state, and obeys its own two numbers."""

from qarena import Range, Record, fail, soccer
from qarena.soccer import HALF_LENGTH, HALF_WIDTH, Mover, Robot

NUMBERS = range(3)
REACH = 0.2  # offsets are squashed, so that centimetres count near a robot and little counts beyond this
UNIT, SPEED = Range(-1, 1), Range(-1, 1, unit="m/s")
PLACE = {"x": Range(-HALF_LENGTH, HALF_LENGTH, unit="m"), "y": Range(-HALF_WIDTH, HALF_WIDTH, unit="m")}
MOTION = PLACE | {"vx": SPEED, "vy": SPEED}
# Of each robot: its motion, the ways to the ball and from there to the goal, and how well those two agree.
OWN = PLACE | {"cos": UNIT, "sin": UNIT, "speed": SPEED, "spin": Range(-20, 20, unit="rad/s")}
OWN |= dict.fromkeys(("ball_ahead", "ball_left", "goal_ahead", "goal_left"), UNIT) | {"lined_up": UNIT}
STATE = {f"ball_{name}": axis for name, axis in MOTION.items()}
STATE |= {f"robot{number}_{name}": axis for number in NUMBERS for name, axis in OWN.items()}
STATE |= {f"opponent{number}_{name}": axis for number in NUMBERS for name, axis in MOTION.items()}
ACTIONS = {f"{side}{number}": Range(-1, 1, bins=2) for number in NUMBERS for side in ("left", "right")}
ENDINGS = {
    "x": "How far upfield it is from the halfway line.",
    "y": "How far left of the middle it is.",
    "vx": "Its velocity upfield.",
    "vy": "Its velocity to the left.",
    "cos": "How far it points upfield, from -1 to 1.",
    "sin": "How far it points to the left, from -1 to 1.",
    "speed": "Its velocity forwards.",
    "spin": "How fast it turns.",
    "ball_ahead": "How far in front of it the ball is, squashed.",
    "ball_left": "How far to its left the ball is, squashed.",
    "goal_ahead": "The ball's way to the goal, along its own heading.",
    "goal_left": "The ball's way to the goal, across its own heading.",
    "lined_up": "How well its way to the ball agrees with the ball's way to the goal.",
}
STATE_MEANINGS = {name: ENDINGS[name.partition("_")[2]] for name in STATE}
ACTION_MEANINGS = dict.fromkeys(ACTIONS, "The speed of this wheel, as a share of the top speed.")


class Settings(Record):
    goal: float = 3.0  # Reward for a goal scored, and cost of a goal conceded.
    progress: float = 3.0  # Reward for each metre that the ball goes upfield.
    approach: float = 3.0  # Reward to a robot for each metre that it drives towards the ball.


class Memory(Record):
    ball_x: float
    advance: float


def motion(body: Mover) -> tuple[float, ...]:
    return body.x, body.y, body.vx, body.vy


def own(body: Mover, ball: Mover) -> tuple[float, ...]:
    away = REACH + soccer.distance(body, ball)
    dx, dy = (ball.x - body.x) / away, (ball.y - body.y) / away
    gx, gy = HALF_LENGTH - ball.x, -ball.y
    far = REACH + (gx * gx + gy * gy) ** 0.5
    return (
        body.x, body.y, body.cos, body.sin, soccer.ahead_of(body, body.vx, body.vy), body.omega,
        soccer.ahead_of(body, dx, dy), soccer.left_of(body, dx, dy),
        soccer.ahead_of(body, gx, gy) / far, soccer.left_of(body, gx, gy) / far, (dx * gx + dy * gy) / far,
    )  # fmt: skip


def member(robot: Robot, number: int) -> tuple[float, ...]:
    """Return the features of the robot with this number in the team."""
    if number == robot.number:
        return own(robot, robot.ball)
    return own(robot.mates[number if number < robot.number else number - 1], robot.ball)


def state(robot: Robot) -> tuple[float, ...]:
    ball, others = robot.ball, robot.opponents
    ours = (*member(robot, 0), *member(robot, 1), *member(robot, 2))
    return (*motion(ball), *ours, *motion(others[0]), *motion(others[1]), *motion(others[2]))


def act(robot: Robot, left0: float, right0: float, left1: float, right1: float, left2: float, right2: float) -> None:
    robot.left, robot.right = (left0, left1, left2)[robot.number], (right0, right1, right2)[robot.number]


def observe(robot: Robot, memory: Memory) -> None:
    if len(robot.mates) + 1 != len(NUMBERS):
        fail("This task sets the wheels of three robots, so game.team_size must be 3.")
    memory.advance = 0.0 if robot.restarted else robot.ball.x - memory.ball_x
    memory.ball_x = robot.ball.x


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    if robot.restarted:
        return settings.goal * (int(robot.scored) - int(robot.conceded))
    ball = robot.ball
    closing = (robot.vx * (ball.x - robot.x) + robot.vy * (ball.y - robot.y)) / soccer.distance(robot, ball)
    return settings.progress * memory.advance + settings.approach * closing * robot.reality.step_seconds

"""rSoccer's VSS-v0 as rSoccer poses it: its 40 observations, its reward, and the running sums of its `info`."""

import math

from qarena import Range, Record, clamp, soccer
from qarena.soccer import PLACE_SCALE, SPEED_SCALE, SPIN_SCALE, STEP_SECONDS, TOP_WHEEL_SPEED, Mover, Robot

SUMS = ("goal_score", "goals_blue", "goals_yellow", "move", "ball_grad", "energy")
OBSERVED = Range(-soccer.OBSERVATION_BOUND, soccer.OBSERVATION_BOUND)
STATE = dict.fromkeys(soccer.OBSERVATION_NAMES, OBSERVED) | dict.fromkeys(SUMS, Range(-1, 1))
ACTIONS = {"left": Range(-1, 1, bins=3), "right": Range(-1, 1, bins=3)}
STATE_MEANINGS = dict.fromkeys(
    soccer.OBSERVATION_NAMES, "As rSoccer observes it, scaled to about 1. The player is blue0."
)
STATE_MEANINGS |= dict.fromkeys(SUMS, "The running sum of this name in rSoccer's `info`.")
ACTION_MEANINGS = dict.fromkeys(ACTIONS, "The speed of this wheel, as a share of the top speed.")


class Settings(Record):
    goal: float = 10.0  # Reward for a goal scored, and cost of a goal conceded.
    move: float = 0.2  # Weight of the robot's speed towards the ball.
    progress: float = 0.8  # Weight of the ball's progress towards the goal.
    energy: float = 0.0002  # Cost of each rad/s that is asked of a wheel.


class Memory(Record):
    started: bool
    potential: float
    move: float
    progress: float
    energy: float


def motion(body: Mover) -> tuple[float, float, float, float, float]:
    x, y = body.x / PLACE_SCALE, body.y / PLACE_SCALE
    return x, y, body.vx / SPEED_SCALE, body.vy / SPEED_SCALE, body.omega / SPIN_SCALE


def state(robot: Robot, memory: Memory) -> tuple[float, ...]:
    ball, first, second = robot.ball, robot.mates[0], robot.mates[1]
    x, y, vx, vy, _ = motion(ball)
    x0, y0, vx0, vy0, omega0 = motion(robot)
    x1, y1, vx1, vy1, omega1 = motion(first)
    x2, y2, vx2, vy2, omega2 = motion(second)
    x3, y3, vx3, vy3, omega3 = motion(robot.opponents[0])
    x4, y4, vx4, vy4, omega4 = motion(robot.opponents[1])
    x5, y5, vx5, vy5, omega5 = motion(robot.opponents[2])
    return (
        x, y, vx, vy,
        x0, y0, robot.sin, robot.cos, vx0, vy0, omega0,
        x1, y1, first.sin, first.cos, vx1, vy1, omega1,
        x2, y2, second.sin, second.cos, vx2, vy2, omega2,
        x3, y3, vx3, vy3, omega3,
        x4, y4, vx4, vy4, omega4,
        x5, y5, vx5, vy5, omega5,
        int(robot.scored) - int(robot.conceded), robot.scored, robot.conceded,
        memory.move, memory.progress, memory.energy,
    )  # fmt: skip


def act(robot: Robot, left: float, right: float) -> None:
    robot.left, robot.right = left, right


def potential(ball: Mover) -> float:
    """It runs from about -1 at the own goal to 0 at the other."""
    from_own = math.sqrt((0.85 + ball.x) ** 2 + 2.0 * ball.y**2)
    to_theirs = math.sqrt((0.85 - ball.x) ** 2 + 2.0 * ball.y**2)
    return ((from_own - to_theirs) / 1.5 - 1.0) / 2.0


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    if robot.scored or robot.conceded:
        return settings.goal if robot.scored else -settings.goal
    ball, now = robot.ball, potential(robot.ball)
    closing = (robot.vx * (ball.x - robot.x) + robot.vy * (ball.y - robot.y)) / soccer.distance(robot, ball)
    gain = now - memory.potential if memory.started else 0.0
    move = settings.move * clamp(closing / 0.4, -5.0, 5.0)
    progress = settings.progress * clamp(3.0 * gain / STEP_SECONDS, -5.0, 5.0)
    effort = abs(soccer.past_dead_zone(robot.left)) + abs(soccer.past_dead_zone(robot.right))
    energy = -settings.energy * TOP_WHEEL_SPEED * effort
    memory.started, memory.potential = True, now
    memory.move += move
    memory.progress += progress
    memory.energy += energy
    return move + progress + energy

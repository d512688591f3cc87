"""The paper's obstacle task: drive to the ball, which marks the target, without touching a wall or a robot."""

from qarena import Angle, Record, soccer
from qarena.soccer import GAP, Robot

STATE = {"ahead": GAP, "behind": GAP, "left": GAP, "right": GAP, "target": Angle(8)}
ACTIONS = ["ahead", "back", "ahead-left", "ahead-right", "spin-left", "spin-right"]
STATE_MEANINGS = {
    "ahead": "The free space in front of it.",
    "behind": "The free space behind it.",
    "left": "The free space to its left.",
    "right": "The free space to its right.",
    "target": "Where the ball lies, against its own heading.",
}
ACTION_MEANINGS = {"action": "It drives straight, drives in a curve, or spins on the spot."}
LEFT_WHEEL = (1.0, -1.0, 0.5, 1.0, -0.5, 0.5)
RIGHT_WHEEL = (1.0, -1.0, 1.0, 0.5, 0.5, -0.5)


class Settings(Record):
    speed: float = 0.25  # Of the faster wheel, as a share of the top speed.
    collision: float = -1.0  # Reward for a collision.
    arrival: float = 1.0  # Reward for reaching the target.
    approach: float = 2.0  # Reward for each metre by which the target comes nearer.


class Memory(Record):
    distance: float
    gained: float


def observe(robot: Robot, memory: Memory) -> None:
    distance = soccer.distance(robot, robot.ball)
    memory.gained, memory.distance = memory.distance - distance, distance


def state(robot: Robot) -> tuple[float, float, float, float, float]:
    ahead, behind, left, right = soccer.gaps(robot)
    return ahead, behind, left, right, soccer.bearing(robot, robot.ball)


def act(robot: Robot, action: int, settings: Settings) -> None:
    robot.left, robot.right = settings.speed * LEFT_WHEEL[action], settings.speed * RIGHT_WHEEL[action]


def reward(robot: Robot, settings: Settings, memory: Memory) -> float:
    return settings.collision * robot.collided + settings.arrival * robot.arrived + settings.approach * memory.gained

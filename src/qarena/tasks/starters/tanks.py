"""What this tank senses, what it can do and what it is paid. Change any of it, and train again.

The manual's page docs/tanks.md lists all that `robot` senses, and every command in `tanks`.
"""

import math

from qarena import Angle, Range, Record, tanks
from qarena.tanks import Robot

# state() returns one raw number for each entry, in this order. A table bins them, and a network scales them.
STATE = {
    "distance": Range(0, 800, bins=[100, 200, 400], unit="px"),
    "bearing": Angle(8),
    "velocity": Range(-8, 8, bins=[-2, 2], unit="px/turn"),
    "wall_distance": Range(0, 300, bins=[60], unit="px"),
}
ACTIONS = ["ahead", "back", "left", "right"]
AHEAD, BACK, LEFT, RIGHT = range(len(ACTIONS))  # act() gets an action's place in the list


class Settings(Record):
    """Numbers that you can set or sweep without touching the code, as in --set task.power=3."""

    power: float = 2.0  # Fire power, from 0.1 to 3.
    win: float = 20.0  # Reward for winning the round.


def state(robot: Robot) -> tuple[float, ...]:
    """Runs at each decision."""
    return robot.enemy.distance, robot.enemy.bearing, robot.velocity, tanks.wall_distance(robot)


def act(robot: Robot, action: int) -> None:
    """Runs once, when an action has been chosen. Angles are radians, clockwise."""
    tanks.set_ahead(robot, -100 if action == BACK else 100)
    if action in (LEFT, RIGHT):
        tanks.set_turn(robot, math.radians(-45 if action == LEFT else 45))


def steer(robot: Robot, settings: Settings) -> None:
    """Runs every turn, for whatever is not learned."""
    tanks.lock_radar(robot)
    if robot.enemy.seen:
        tanks.shoot(robot, tanks.linear_aim(robot, settings.power), settings.power, math.radians(5))


def reward(robot: Robot, settings: Settings) -> float:
    """Runs every turn. The rewards between two decisions are added up."""
    return robot.damage_dealt - robot.damage_taken - robot.wall_damage + settings.win * robot.won

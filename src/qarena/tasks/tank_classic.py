"""The classic Q-learning tank (Hang's QLearningBot), by the text of the IBM developerWorks article on it.

It learns only how to move. The radar and the gun are fixed.
"""

import math

from qarena import Angle, Flag, Range, Record, tanks
from qarena.tanks import Robot

STATE = {
    "heading": Angle(4),
    "distance": Range(0, 600, bins=20, unit="px"),
    "bearing": Angle(4),
    "hit_wall": Flag,
    "hit_by_bullet": Flag,
}
ACTIONS = ["ahead", "back", "ahead-left", "ahead-right", "back-left", "back-right"]
STATE_MEANINGS = {
    "heading": "Where its body points, clockwise from north.",
    "distance": "From it to where the enemy was last seen.",
    "bearing": "Where the enemy was last seen, clockwise from its own heading.",
    "hit_wall": "Whether it has hit a wall since the last decision.",
    "hit_by_bullet": "Whether a bullet has hit it since the last decision.",
}
ACTION_MEANINGS = {"action": "It drives ahead or back by task.move, and may turn by task.turn meanwhile."}
DRIVE = (1, -1, 1, 1, -1, -1)
TURN = (0, 0, -1, 1, -1, 1)


class Settings(Record):
    move: float = 300.0  # Pixels that an action drives.
    turn: float = 45.0  # Degrees that an action turns.
    power_distance: float = 400.0  # Fire power is this over the distance, up to 3.
    aim_tolerance: float = 10.0  # Degrees off its aim within which the gun fires.
    hit: float = 3.0  # Reward for each unit of power that hits.
    damage: float = -1.0  # Reward for each unit of damage from bullets.
    wall: float = -1.0  # Reward for each unit of damage from walls.
    collision: float = -6.0  # Reward for a collision with a robot.


class Memory(Record):
    """What has happened since the last decision."""

    hit_wall: bool
    hit_by_bullet: bool


def observe(robot: Robot, memory: Memory) -> None:
    memory.hit_wall = memory.hit_wall or robot.hit_wall
    memory.hit_by_bullet = memory.hit_by_bullet or robot.hit_by > 0.0


def state(robot: Robot, memory: Memory) -> tuple[float, float, float, bool, bool]:
    return robot.heading, robot.enemy.distance, robot.enemy.bearing, memory.hit_wall, memory.hit_by_bullet


def act(robot: Robot, action: int, settings: Settings, memory: Memory) -> None:
    tanks.set_ahead(robot, DRIVE[action] * settings.move)
    tanks.set_turn(robot, TURN[action] * math.radians(settings.turn))
    memory.hit_wall = memory.hit_by_bullet = False


def steer(robot: Robot, settings: Settings) -> None:
    tanks.lock_radar(robot)
    if robot.enemy.seen:
        power = min(3.0, settings.power_distance / max(robot.enemy.distance, 1.0))
        tanks.shoot(robot, tanks.linear_aim(robot, power), power, math.radians(settings.aim_tolerance))


def reward(robot: Robot, settings: Settings) -> float:
    return (
        settings.hit * robot.hit
        + settings.damage * robot.damage_taken
        + settings.wall * robot.wall_damage
        + settings.collision * robot.collided
    )
